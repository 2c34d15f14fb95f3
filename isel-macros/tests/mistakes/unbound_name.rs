use isel_core::prelude::*;

patterns! {
    pub RULES;

    rule built { G_ADD(a, b) => G_SUB(G_SUB(a, b), sum) }
}

fn main() {}
