use isel_core::prelude::*;

mod machine {
    use isel_core::declare::*;
    use isel_core::generic::{GENERIC, formats::Pseudo};

    instructions! {
        pub MACHINE after GENERIC;

        SHIFT: Pseudo(value: b32, amount: imm = 1) -> b32;
    }
}
use machine::SHIFT;

patterns! {
    pub RESULT;

    rule result { SHIFT::<s64>(a) => a }
}

patterns! {
    pub SOURCE;

    rule source { SHIFT(a: s64) => a }
}

patterns! {
    pub BUILT;

    rule built { G_ABS(a) => SHIFT::<s64>(a) }
}

fn main() {}
