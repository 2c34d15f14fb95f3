use isel_core::prelude::*;

patterns! {
    pub BY_POSITION;

    rule by_position { G_SHL(a, b) => G_LSHR(a, value = b) }
}

patterns! {
    pub BY_NAME;

    rule by_name { G_ASHR(a, b) => G_LSHR(a, amount = b, amount = b) }
}

fn main() {}
