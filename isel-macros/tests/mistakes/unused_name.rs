use isel_core::prelude::*;

patterns! {
    pub RULES;

    rule dropped { G_ADD(a, b) => G_ABS(a) }
}

fn main() {}
