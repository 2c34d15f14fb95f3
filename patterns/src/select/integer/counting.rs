//! Booleans that are added, as the carry into an addition.

use amdgpu_target::prelude::*;

use super::sources::fit_one_instruction as fit;

fragments! {
    /// `step` in the lanes of `mask`, and 0 in the others.
    step_where(mask, step) = G_SELECT::<s32>(mask: s1 + Vcc, step, 0);
}

patterns! {
    pub COUNTING for Amdgpu;

    for (NAME, OP, STEP, CARRYING) in [
        (add_one, G_ADD, 1, V_ADDC_U32), (add_minus_one, G_ADD, -1, V_SUBB_U32),
        (sub_one, G_SUB, 1, V_SUBB_U32), (sub_minus_one, G_SUB, -1, V_ADDC_U32),
    ] {
        rule count { OP::<s32, Vgpr>(a, step_where(mask, STEP)) if fit(cx, &[a, mask]) => CARRYING(a, 0, mask) }
    }
    for (OP, STEP, CARRYING) in [(G_ADD, 1, V_ADDC_U32), (G_SUB, -1, V_SUBB_U32)] {
        rule count_after {
            G_ADD::<s32, Vgpr>(OP(a, b), step_where(mask, STEP)) if fit(cx, &[a, b, mask]) => CARRYING(a, b, mask)
        }
    }
    rule count_before over count_after {
        G_ADD::<s32, Vgpr>(G_ADD(a, step_where(mask, 1)), b) if fit(cx, &[a, b, mask]) => V_ADDC_U32(a, b, mask)
    }
    for OP in [G_OR, G_ADD] {
        rule shift_in { OP::<s32, Vgpr>(G_SHL(a: Vgpr, 1), step_where(mask, 1)) => V_ADDC_U32(a, a, mask) }
    }
}
