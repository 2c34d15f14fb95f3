//! Scalar float arithmetic, comparisons and conversions.

use isel_core::mir::predicates::*;

use super::VECTOR_FLOAT;
use super::float_meanings::*;
use crate::declare::*;
use crate::registers::Sgpr;

instructions! {
    pub SCALAR_FLOAT after VECTOR_FLOAT;

    for (SIZE, FLOAT) in [(F16, f16), (F32, f32)] {
        for (NAME, MEANING) in [(ADD, fadd), (MUL, fmul), (MIN, hardware_min), (MAX, hardware_max)] {
            [<S_ NAME _ SIZE>]: Salu(src0: FLOAT, src1: FLOAT) -> FLOAT, float_arithmetic, commutative,
                if has_scalar_float = MEANING(src0, src1);
        }
        [<S_SUB_ SIZE>]: Salu(src0: FLOAT, src1: FLOAT) -> FLOAT, float_arithmetic, if has_scalar_float
            = fsub(src0, src1);
        [<S_FMAC_ SIZE>]: Salu(src0: FLOAT, src1: FLOAT, src2: FLOAT.tied_to_result()) -> FLOAT,
            float_arithmetic, commutative, if has_scalar_float = fma(src0, src1, src2);
        for (NAME, MEANING) in [(MINIMUM, fminimum), (MAXIMUM, fmaximum)] {
            [<S_ NAME _ SIZE>]: Salu(src0: FLOAT, src1: FLOAT) -> FLOAT, quiets_nans, commutative,
                if has_min_max_num = MEANING(src0, src1);
        }
        for (NAME, MEANING) in [(FLOOR, ffloor), (CEIL, fceil), (TRUNC, ftrunc), (RNDNE, fround_even)] {
            [<S_ NAME _ SIZE>]: Salu(src0: FLOAT) -> FLOAT, float_arithmetic, if has_scalar_float = MEANING(src0);
        }
        for (NAME, PREDICATE, SWAPPED) in [
            (EQ, F_OEQ, EQ), (GT, F_OGT, LT), (GE, F_OGE, LE), (LT, F_OLT, GT), (LE, F_OLE, GE),
            (LG, F_ONE, LG), (O, F_ORD, O), (NEQ, F_UNE, NEQ), (NGT, F_ULE, NLT), (NGE, F_ULT, NLE),
            (NLT, F_UGE, NGT), (NLE, F_UGT, NGE), (NLG, F_UEQ, NLG), (U, F_UNO, U),
        ] {
            [<S_CMP_ NAME _ SIZE>]: Salu(src0: FLOAT, src1: FLOAT) -> scc, reads_mode,
                swaps_to([<S_CMP_ SWAPPED _ SIZE>]), if has_scalar_float = compare(PREDICATE, src0, src1);
        }
        for (NAME, MEANING) in [
            (RCP, hardware_rcp), (RSQ, hardware_rsq), (SQRT, hardware_sqrt), (EXP, hardware_exp2), (LOG, hardware_log2),
        ] {
            /// The vector unit computes it, from and into scalar registers.
            [<V_S_ NAME _ SIZE>]: Vop3(src0: FLOAT.in_bank(Sgpr)) -> FLOAT.in_bank(Sgpr), float_arithmetic,
                if has_scalar_transcendentals = MEANING(src0);
        }
    }

    for (NAME, TO, FROM, MEANING) in [
        (F32_I32, f32, b32, signed_to_float), (F32_U32, f32, b32, unsigned_to_float),
        (I32_F32, b32, f32, float_to_signed), (U32_F32, b32, f32, float_to_unsigned),
        (F32_F16, f32, f16, fconvert), (F16_F32, f16, f32, fconvert),
    ] {
        [<S_CVT_ NAME>]: Salu(src0: FROM) -> TO, reads_mode, if has_scalar_float = MEANING(src0, TO.bits);
    }
    S_CVT_HI_F32_F16: Salu(src0: b32) -> f32, float_arithmetic, if has_scalar_float = fconvert(high_half(src0), 32);
    S_CVT_PK_RTZ_F16_F32: Salu(src0: f32, src1: f32) -> v2f16, float_arithmetic, if has_scalar_float
        = concat(half_towards_zero(src0), half_towards_zero(src1));
}
