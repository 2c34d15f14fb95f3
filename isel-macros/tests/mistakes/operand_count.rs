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

fragments! { not(value) = G_XOR(value, -1); }

patterns! {
    pub TOO_FEW_MATCHED;

    rule too_few_matched { G_FMA(a, b) => G_FMUL(a, b) }
}

patterns! {
    pub TOO_MANY_MATCHED;

    rule too_many_matched { G_FNEG(a, b) => G_FMUL(a, b) }
}

patterns! {
    pub TOO_FEW_BUILT;

    rule too_few_built { G_ABS(_) => SHIFT(amount = 2) }
}

patterns! {
    pub TOO_MANY_BUILT;

    rule too_many_built { G_FADD(a, b) => G_FNEG(a, b) }
}

patterns! {
    pub NO_SUCH_RESULT;

    rule no_such_result { G_ADD(a, b).1 => G_SUB(a, b) }
}

patterns! {
    pub FRAGMENT;

    rule fragment { not(a, b) => G_SUB(a, b) }
}

fn main() {}
