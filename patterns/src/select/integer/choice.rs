//! `G_SELECT`.

use amdgpu_target::prelude::*;

patterns! {
    pub CHOICE for Amdgpu;

    for (SIZE, TYPE, BANK) in [(B32, b32, Sgpr), (B64, b64, Sgpr), (MASK, s1, Vcc)] {
        rule scalar_select {
            G_SELECT::<TYPE, BANK>(condition: s32 + Sgpr, a, b) => [<S_CSELECT_ SIZE>](a, b, condition)
        }
    }
    for TYPE in [b16, b32] {
        rule vector_select { G_SELECT::<TYPE, Vgpr>(mask: s1 + Vcc, a, b) => V_CNDMASK_B32(b, a, mask) }
    }
    rule vector_select_by_scalar {
        G_SELECT::<Vgpr>(condition: s32 + Sgpr, a, b)
            => G_SELECT(S_CSELECT_MASK::<s1>(-1, 0, condition), a, b)
    }
    rule mask_select {
        G_SELECT::<s1, Vcc>(mask: s1 + Vcc, a, b) => S_OR_MASK(S_AND_MASK(a, mask), S_ANDN2_MASK(b, mask))
    }
}
