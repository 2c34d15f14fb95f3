use isel_core::prelude::*;

patterns! {
    pub RULES;

    rule named { G_SHL(a, b) => G_LSHR(a, amuont = b) }
}

fn main() {}
