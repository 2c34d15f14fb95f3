use isel_core::prelude::*;

patterns! {
    pub RULES;

    rule matched { G_ADD::<word>(a, b) => G_SUB(a, b) }
}

fn main() {}
