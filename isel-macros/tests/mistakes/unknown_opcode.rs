use isel_core::prelude::*;

patterns! {
    pub RULES;

    rule matched { G_NONSENSE(a, b) => G_FADD(a, b) }
    rule built { G_FMUL(a, b) => G_GIBBERISH(a, b) }
}

fn main() {}
