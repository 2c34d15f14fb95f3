//! Carries that are not needed, and booleans that can be carries.

use amdgpu_target::prelude::*;

use super::known::Known;

fn is_carry_unused(cx: &Context) -> bool {
    cx.uses(cx.root().result(1)) == 0
}

patterns! {
    pub CARRIES for Amdgpu;

    for (NAME, OP) in [(ADD, G_ADD), (SUB, G_SUB)] {
        rule carry_of_zero { [<G_U NAME O>](a, 0) => (a, 0) }
        rule no_carry_in { [<G_U NAME E>](a, b, 0) => [<G_U NAME O>](a, b) }
        rule unused_carry { [<G_U NAME O>](a, b) if is_carry_unused(cx) => (OP(a, b), 0) }
    }
    rule never_carries over unused_carry {
        G_UADDO(a @ Known(x), b @ Known(y)) if x.adds_without_carry(y) => (G_ADD(a, b, flags = InstFlags::NUW), 0)
    }

    for (NAME, OP, STEP, CARRYING) in [
        (add_one, G_ADD, 1, G_UADDE), (add_minus_one, G_ADD, -1, G_USUBE),
        (sub_one, G_SUB, 1, G_USUBE), (sub_minus_one, G_SUB, -1, G_UADDE),
    ] {
        rule count_by_carry {
            OP::<s32, Vgpr>(a, G_SELECT(mask: s1 + Vcc, STEP, 0)) => CARRYING::<s32, Vgpr, s1, Vcc>(a, 0, mask)
        }
    }
}
