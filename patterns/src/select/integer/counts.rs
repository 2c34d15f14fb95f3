//! Counting and reversing bits.

use amdgpu_target::prelude::*;

use crate::fragments::pair;

patterns! {
    pub COUNTS for Amdgpu;

    for (TYPE, SIZE) in [(s32, B32), (s64, B64)] {
        rule scalar_ones { G_CTPOP::<s32, Sgpr>(a: TYPE) => [<S_BCNT1_I32_ SIZE>](a) }
        rule scalar_zeros { G_CTPOP::<s32, Sgpr>(G_XOR(a, -1): TYPE) => [<S_BCNT0_I32_ SIZE>](a) }
        rule scalar_reverse { G_BITREVERSE::<TYPE, Sgpr>(a) => [<S_BREV_ SIZE>](a) }
        for (OP, NAME) in [
            (G_CTLZ_ZERO_UNDEF, FLBIT), (G_AMDGPU_FFBH_U32, FLBIT),
            (G_CTTZ_ZERO_UNDEF, FF1), (G_AMDGPU_FFBL_B32, FF1),
        ] {
            rule scalar_search { OP::<s32, Sgpr>(a: TYPE) => [<S_ NAME _I32_ SIZE>](a) }
        }
    }

    rule vector_ones { G_CTPOP::<s32, Vgpr>(a: s32) => V_BCNT_U32_B32(a, 0) }
    rule vector_ones64 {
        G_CTPOP::<s32, Vgpr>(a: s64) => V_BCNT_U32_B32(a.high(), V_BCNT_U32_B32(a.low(), 0))
    }
    for (OP, INSTRUCTION) in [
        (G_CTLZ_ZERO_UNDEF, V_FFBH_U32), (G_AMDGPU_FFBH_U32, V_FFBH_U32),
        (G_CTTZ_ZERO_UNDEF, V_FFBL_B32), (G_AMDGPU_FFBL_B32, V_FFBL_B32),
    ] {
        rule vector_search { OP::<s32, Vgpr>(a: s32) => INSTRUCTION(a) }
    }
    rule vector_reverse { G_BITREVERSE::<s32, Vgpr>(a) => V_BFREV_B32(a) }
    rule vector_reverse64 {
        G_BITREVERSE::<s64, Vgpr>(a) => pair(emit, V_BFREV_B32(a.high()), V_BFREV_B32(a.low()))
    }

    for (TYPE, ORDER) in [(s16, 0x0c0c_0001), (s32, 0x0001_0203), (v2s16, 0x0203_0001)] {
        rule vector_swap_bytes { G_BSWAP::<TYPE, Vgpr>(a) => V_PERM_B32(0, a, ORDER) }
        rule scalar_swap_bytes { G_BSWAP::<TYPE, Sgpr>(a) => V_READFIRSTLANE_B32(V_PERM_B32(0, a, ORDER)) }
    }
}
