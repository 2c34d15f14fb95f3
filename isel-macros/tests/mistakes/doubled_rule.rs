use isel_core::prelude::*;

patterns! {
    pub RULES;

    rule same { G_ADD(a, 0) => a }
    rule same { G_SUB(a, 0) => a }
}

fn main() {}
