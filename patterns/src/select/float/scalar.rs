//! Floats that stay in scalar registers.

use amdgpu_target::prelude::*;

use super::operands::*;
use crate::floats::Lane;

/// The register whose high half is this f16.
#[complex_pattern(HighHalf, accepts = [G_TRUNC(G_LSHR::<s32>(_, 16))])]
pub fn high_half(cx: &Context, value: Operand) -> Option<Operand> {
    let is_high =
        |lane: Lane| lane.offset == 16 && lane.sign == PLAIN && cx.bits(lane.register) == 32;
    let lane = Lane::new(value, 16, 0).earliest(cx, false, is_high);
    is_high(lane).then_some(lane.register)
}

patterns! {
    pub SCALAR_FLOAT_RULES for Amdgpu;

    for (SIZE, TYPE) in [(F16, s16), (F32, s32)] {
        for (OP, NAME) in [
            (G_FADD, ADD), (G_FSUB, SUB), (G_FMUL, MUL),
            (G_STRICT_FADD, ADD), (G_STRICT_FSUB, SUB), (G_STRICT_FMUL, MUL),
            (G_FMINNUM_IEEE, MIN), (G_FMAXNUM_IEEE, MAX), (G_FMINIMUM, MINIMUM), (G_FMAXIMUM, MAXIMUM),
        ] {
            rule scalar { OP::<TYPE, Sgpr>(a, b) => [<S_ NAME _ SIZE>](a, b) }
        }
        for OP in [G_FMA, G_STRICT_FMA] {
            rule scalar { OP::<TYPE, Sgpr>(a, b, c) => [<S_FMAC_ SIZE>](a, b, c) }
        }
        for (OP, NAME) in [
            (G_FFLOOR, FLOOR), (G_FCEIL, CEIL), (G_INTRINSIC_TRUNC, TRUNC), (G_INTRINSIC_ROUNDEVEN, RNDNE),
        ] {
            rule scalar { OP::<TYPE, Sgpr>(a) => [<S_ NAME _ SIZE>](a) }
        }
        for (NAME, OP) in [
            (RCP, AMDGCN_RCP), (RSQ, AMDGCN_RSQ), (SQRT, AMDGCN_SQRT), (EXP, AMDGCN_EXP2), (LOG, AMDGCN_LOG),
        ] {
            rule scalar { OP::<TYPE, Sgpr>(VOP3Mods(a)) => [<V_S_ NAME _ SIZE>](a) }
        }
    }

    for (NAME, OP, TO, FROM) in [
        (F32_I32, G_SITOFP, s32, s32), (F32_U32, G_UITOFP, s32, s32),
        (I32_F32, G_FPTOSI, s32, s32), (U32_F32, G_FPTOUI, s32, s32),
        (F32_F16, G_FPEXT, s32, s16), (F16_F32, G_FPTRUNC, s16, s32),
    ] {
        rule scalar_convert { OP::<TO, Sgpr>(a: FROM) => [<S_CVT_ NAME>](a) }
    }
    rule scalar_widen_high { G_FPEXT::<s32, Sgpr>(HighHalf(word): s16) => S_CVT_HI_F32_F16(word) }
    rule scalar_pack { AMDGCN_CVT_PKRTZ::<Sgpr>(low, high) => S_CVT_PK_RTZ_F16_F32(low, high) }
}
