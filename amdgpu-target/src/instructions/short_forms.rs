//! Instructions that hold a constant in a field of their own. No rule selects them: each is a
//! shorter encoding of a more general instruction.

use isel_core::mir::predicates::*;

use super::SCALAR_FLOAT;
use super::float_meanings::flushing_mad;
use crate::declare::*;
use crate::registers::{Sgpr, Vgpr};

instructions! {
    pub SHORT_FORMS after SCALAR_FLOAT;

    for (KIND, SIZE, FLOAT, FEATURE, MEANING) in [
        (FMA, F32, f32, has_fmaak_f32, fma), (FMA, F16, f16, has_fmac_f16 && !has_true16, fma),
        (MAD, F32, f32, has_mad_f32, flushing_mad), (MAD, F16, f16, has_mad_f16, flushing_mad),
    ] {
        [<V_ KIND AK_ SIZE>]: Vop2(src0: FLOAT, src1: FLOAT.in_bank(Vgpr), k: imm) -> FLOAT,
            float_arithmetic, if FEATURE = MEANING(src0, src1, zext(k, FLOAT.bits));
        [<V_ KIND MK_ SIZE>]: Vop2(src0: FLOAT, k: imm, src2: FLOAT.in_bank(Vgpr)) -> FLOAT,
            float_arithmetic, if FEATURE = MEANING(src0, zext(k, FLOAT.bits), src2);
    }
    S_FMAAK_F32: Salu(src0: f32, src1: f32, k: imm) -> f32, float_arithmetic, if has_scalar_float
        = fma(src0, src1, zext(k, 32));
    S_FMAMK_F32: Salu(src0: f32, k: imm, src2: f32) -> f32, float_arithmetic, if has_scalar_float
        = fma(src0, zext(k, 32), src2);

    S_MOVK_I32: Salu(k: imm) -> b32, signed_short_constant, moves_immediate = sext(zext(k, 16), 32);
    S_ADDK_I32: Salu(src0: b32.tied_to_result(), k: imm) -> (b32, scc), signed_short_constant
        = { let addend = sext(zext(k, 16), 32); (add(src0, addend), sadd_overflows(src0, addend)) };
    S_MULK_I32: Salu(src0: b32.tied_to_result(), k: imm) -> b32, signed_short_constant, clobbers_scc
        = mul(src0, sext(zext(k, 16), 32));
    for (KIND, SIGN, RANGE, EXTEND) in [
        (I32, S, signed_short_constant, sext), (U32, U, unsigned_short_constant, zext),
    ] {
        for (NAME, PREDICATE) in [
            (EQ, EQ), (LG, NE), (GT, [<SIGN GT>]), (GE, [<SIGN GE>]), (LT, [<SIGN LT>]), (LE, [<SIGN LE>]),
        ] {
            [<S_CMPK_ NAME _ KIND>]: Salu(src0: b32.in_bank(Sgpr), k: imm) -> scc, RANGE, if has_scalar_compare_k
                = compare(PREDICATE, src0, EXTEND(zext(k, 16), 32));
        }
    }
}
