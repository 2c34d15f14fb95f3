//! Vector float arithmetic, comparisons and conversions.

use isel_core::mir::predicates::*;

use super::GENERIC_FLOAT_OPS;
use super::float_meanings::*;
use crate::declare::*;
use crate::modifiers::CLAMP;
use crate::registers::VCC;

/// For the rows of a family that need no property.
const plain: Properties = Properties::NONE;
/// An f16 instruction with three sources, as it is from gfx9 on.
const wide_half: Properties = fake16.and(selects_halves);
/// Minimum, maximum and median. Whether they flush depends on the CPU.
const ordering: Properties = reads_mode.and(quiets_nans);

meanings! {
    /// The f16 result of a mix instruction. It is rounded to f32 first, and clamped last.
    fn narrowed(single) = {
        let half = fconvert(single, 16);
        if result_has(CLAMP.0) { clamp_to_unit(half) } else { half }
    };
    fn fused_mix_half(a, b, c) = narrowed(fma(a, b, c));
    fn unfused_mix_half(a, b, c) = flushing(narrowed(fmad(a, b, c)));
}

instructions! {
    pub VECTOR_FLOAT after GENERIC_FLOAT_OPS;

    // Sums and products.

    for (SIZE, FLOAT, FORMS) in [(F16, f16, fake16), (F32, f32, plain)] {
        for (NAME, MEANING) in [(ADD, fadd), (MUL, fmul)] {
            [<V_ NAME _ SIZE>]: Vop2(src0: FLOAT, src1: FLOAT) -> FLOAT, float_arithmetic, FORMS, commutative
                = MEANING(src0, src1);
        }
        [<V_SUB_ SIZE>]: Vop2(src0: FLOAT, src1: FLOAT) -> FLOAT, float_arithmetic, FORMS, swaps_to([<V_SUBREV_ SIZE>])
            = fsub(src0, src1);
        [<V_SUBREV_ SIZE>]: Vop2(src0: FLOAT, src1: FLOAT) -> FLOAT, float_arithmetic, FORMS, swaps_to([<V_SUB_ SIZE>])
            = fsub(src1, src0);
    }
    for (NAME, MEANING) in [(ADD, fadd), (MUL, fmul)] {
        [<V_ NAME _F64>]: Vop3(src0: f64, src1: f64) -> f64, float_arithmetic, commutative,
            spelled([<"V_" NAME _F64_pseudo>]) if has_vop2_f64 = MEANING(src0, src1);
        [<V_PK_ NAME _F16>]: Vop3p(src0: v2f16, src1: v2f16) -> v2f16, float_arithmetic, commutative,
            if has_packed_math = each(MEANING(src0, src1));
        [<V_PK_ NAME _F32>]: Vop3p(src0: v2f32, src1: v2f32) -> v2f32, float_arithmetic, commutative,
            if has_packed_f32 = each(MEANING(src0, src1));
    }
    V_MUL_LEGACY_F32: Vop3(src0: f32, src1: f32) -> f32, float_arithmetic, commutative = legacy_product(src0, src1);
    V_LDEXP_F16: Vop2(src0: f16, src1: b16) -> f16, float_arithmetic, integer_modifiers, fake16 = ldexp(src0, src1);
    for (SIZE, FLOAT) in [(F32, f32), (F64, f64)] {
        [<V_LDEXP_ SIZE>]: Vop3(src0: FLOAT, src1: b32) -> FLOAT, float_arithmetic, integer_modifiers
            = ldexp(src0, src1);
    }

    // Multiply-adds.

    V_FMA_F16: Vop3(src0: f16, src1: f16, src2: f16) -> f16, float_arithmetic, commutative,
        wide_half if has_packed_math, spelled("V_FMA_F16_gfx9") if has_packed_math = fma(src0, src1, src2);
    for (NAME, FORMAT, FLOAT, FEATURE, MEANING) in [
        (FMA_F32, Vop3, f32, true, fma), (FMA_F64, Vop3, f64, true, fma),
        (FMA_LEGACY_F32, Vop3, f32, has_fma_legacy, legacy_fma),
        (MAD_F16, Vop3, f16, has_mad_f16, flushing_mad), (MAD_F32, Vop3, f32, has_mad_f32, flushing_mad),
        (PK_FMA_F16, Vop3p, v2f16, has_packed_math, fma), (PK_FMA_F32, Vop3p, v2f32, has_packed_f32, fma),
    ] {
        [<V_ NAME>]: FORMAT(src0: FLOAT, src1: FLOAT, src2: FLOAT) -> FLOAT, float_arithmetic, commutative,
            if FEATURE = each(MEANING(src0, src1, src2));
    }
    for (NAME, FLOAT, FORMS, FEATURE, MEANING) in [
        (FMAC_F16, f16, fake16, has_fmac_f16, fma), (FMAC_F32, f32, plain, has_fmac_f32, fma),
        (FMAC_F64, f64, plain, has_fmac_f64, fma),
        (MAC_F16, f16, plain, has_mad_f16, flushing_mad), (MAC_F32, f32, plain, has_mad_f32, flushing_mad),
    ] {
        [<V_ NAME>]: Vop2(src0: FLOAT, src1: FLOAT, src2: FLOAT.tied_to_result()) -> FLOAT,
            float_arithmetic, FORMS, commutative, if FEATURE = MEANING(src0, src1, src2);
    }
    for (KIND, FEATURE, SINGLE, HALF) in [
        (FMA, has_fma_mix, fma, fused_mix_half), (MAD, has_mad_mix, flushing_mad, unfused_mix_half),
    ] {
        [<V_ KIND _MIX_F32>]: Mix(src0: f32, src1: f32, src2: f32) -> f32, float_arithmetic, commutative, if FEATURE
            = SINGLE(src0, src1, src2);
        [<V_ KIND _MIXLO_F16>]: Mix(src0: f32, src1: f32, src2: f32, old: b32.tied_to_result()) -> b32,
            reads_mode, commutative, if FEATURE = concat(HALF(src0, src1, src2), high_half(old));
        [<V_ KIND _MIXHI_F16>]: Mix(src0: f32, src1: f32, src2: f32, old: b32.tied_to_result()) -> b32,
            reads_mode, commutative, if FEATURE = concat(low_half(old), HALF(src0, src1, src2));
    }
    V_DOT2_F32_F16: Vop3p(src0: v2f16, src1: v2f16, src2: f32) -> f32, reads_mode, commutative, if has_dot2_f32_f16
        = half_dot_product(src0, src1, src2);
    V_DOT2_F16_F16: Vop3(src0: v2f16, src1: v2f16, src2: f16) -> f16,
        reads_mode, wide_half, never_clamps, never_scales, commutative, if has_dot2_f16_f16
        = fconvert(half_dot_product(src0, src1, fconvert(src2, 32)), 16);

    // Minimum, maximum and median.

    for (NAME, MEANING, STRICT) in [(MIN, hardware_min, fminimum), (MAX, hardware_max, fmaximum)] {
        for (SIZE, FLOAT, FORMS) in [(F16, f16, fake16), (F32, f32, plain)] {
            [<V_ NAME _ SIZE>]: Vop2(src0: FLOAT, src1: FLOAT) -> FLOAT, ordering, FORMS, commutative,
                flushes_denormals if has_flushing_min_max = MEANING(src0, src1);
        }
        [<V_ NAME _F64>]: Vop3(src0: f64, src1: f64) -> f64, ordering, commutative,
            flushes_denormals if has_flushing_min_max, spelled([<"V_" NAME _NUM_F64>]) if has_min_max_num
            = MEANING(src0, src1);
        [<V_PK_ NAME _F16>]: Vop3p(src0: v2f16, src1: v2f16) -> v2f16, ordering, flushes_denormals, commutative,
            if has_packed_math = each(MEANING(src0, src1));

        for (SIZE, FLOAT, FORMS) in [(F16, f16, wide_half), (F32, f32, plain), (F64, f64, plain)] {
            [<V_ NAME IMUM_ SIZE>]: Vop3(src0: FLOAT, src1: FLOAT) -> FLOAT, quiets_nans, FORMS, commutative,
                if has_min_max_num = STRICT(src0, src1);
        }
        [<V_PK_ NAME IMUM_F16>]: Vop3p(src0: v2f16, src1: v2f16) -> v2f16, quiets_nans, commutative,
            if has_min_max_num = each(STRICT(src0, src1));
    }
    for (SIZE, FLOAT, FORMS, SIZE_FEATURE) in [(F16, f16, wide_half, has_packed_math), (F32, f32, plain, true)] {
        for (NAME, KIND, FEATURE, FIRST, SECOND) in [
            (MIN3, ordering, true, hardware_min, hardware_min), (MAX3, ordering, true, hardware_max, hardware_max),
            (MINMAX, ordering, has_min_max_pair, hardware_min, hardware_max),
            (MAXMIN, ordering, has_min_max_pair, hardware_max, hardware_min),
            (MINIMUM3, quiets_nans, has_min_max_num, fminimum, fminimum),
            (MAXIMUM3, quiets_nans, has_min_max_num, fmaximum, fmaximum),
            (MINIMUMMAXIMUM, quiets_nans, has_min_max_num, fminimum, fmaximum),
            (MAXIMUMMINIMUM, quiets_nans, has_min_max_num, fmaximum, fminimum),
        ] {
            [<V_ NAME _ SIZE>]: Vop3(src0: FLOAT, src1: FLOAT, src2: FLOAT) -> FLOAT, KIND, FORMS, commutative,
                if SIZE_FEATURE && FEATURE = SECOND(FIRST(src0, src1), src2);
        }
        [<V_MED3_ SIZE>]: Vop3(src0: FLOAT, src1: FLOAT, src2: FLOAT) -> FLOAT, ordering, FORMS,
            flushes_denormals if has_flushing_min_max, if SIZE_FEATURE = float_median(src0, src1, src2);
    }

    // Functions of one float, and comparisons.

    for (SIZE, FLOAT, FORMS) in [(F16, f16, fake16), (F32, f32, plain), (F64, f64, plain)] {
        for (NAME, MEANING) in [
            (FLOOR, ffloor), (CEIL, fceil), (TRUNC, ftrunc), (RNDNE, fround_even), (FRACT, fract),
            (RCP, hardware_rcp), (RSQ, hardware_rsq), (SQRT, hardware_sqrt), (FREXP_MANT, frexp_fraction),
        ] {
            [<V_ NAME _ SIZE>]: Vop1(src0: FLOAT) -> FLOAT, float_arithmetic, FORMS = MEANING(src0);
        }
        for (NAME, PREDICATE, SWAPPED) in [
            (EQ, F_OEQ, EQ), (GT, F_OGT, LT), (GE, F_OGE, LE), (LT, F_OLT, GT), (LE, F_OLE, GE),
            (LG, F_ONE, LG), (O, F_ORD, O), (NEQ, F_UNE, NEQ), (NGT, F_ULE, NLT), (NGE, F_ULT, NLE),
            (NLT, F_UGE, NGT), (NLE, F_UGT, NGE), (NLG, F_UEQ, NLG), (U, F_UNO, U),
        ] {
            [<V_CMP_ NAME _ SIZE>]: Vopc(src0: FLOAT, src1: FLOAT) -> lane_bit, reads_mode, FORMS,
                swaps_to([<V_CMP_ SWAPPED _ SIZE>]) = compare(PREDICATE, src0, src1);
        }
    }
    for (SIZE, FLOAT, FORMS) in [(F16, f16, fake16), (F32, f32, plain)] {
        for (NAME, MEANING) in [(EXP, hardware_exp2), (LOG, hardware_log2), (SIN, fsin_turns), (COS, fcos_turns)] {
            [<V_ NAME _ SIZE>]: Vop1(src0: FLOAT) -> FLOAT, reads_mode, quiets_nans, FORMS = MEANING(src0);
        }
    }
    V_RCP_IFLAG_F32: Vop1(src0: f32) -> f32, float_arithmetic = hardware_rcp(src0);
    V_FREXP_EXP_I16_F16: Vop1(src0: f16) -> b16, reads_mode, scales, fake16 = frexp_exponent(src0);
    V_FREXP_EXP_I32_F32: Vop1(src0: f32) -> b32, reads_mode = frexp_exponent(src0);
    V_FREXP_EXP_I32_F64: Vop1(src0: f64) -> b32, reads_mode, scales = frexp_exponent(src0);
    V_CMP_CLASS_F16: Vopc(src0: f16, src1: b32) -> lane_bit, never_clamps, fake16, integer_modifiers if has_true16
        = is_class(src0, src1);
    for (SIZE, FLOAT) in [(F32, f32), (F64, f64)] {
        [<V_CMP_CLASS_ SIZE>]: Vopc(src0: FLOAT, src1: b32) -> lane_bit, never_clamps = is_class(src0, src1);
    }

    // The steps of division, of reducing an angle and of addressing a cube map.

    for (SIZE, FLOAT) in [(F32, f32), (F64, f64)] {
        /// `src0` must be the same operand as the denominator `src1` or the numerator `src2`.
        [<V_DIV_SCALE_ SIZE>]: Vop3(src0: FLOAT, src1: FLOAT, src2: FLOAT) -> (FLOAT, lane_bit), reads_mode
            = (scaled_for_division(src0, src1, src2), quotient_is_scaled(src1, src2));
        [<V_DIV_FMAS_ SIZE>]: Vop3(src0: FLOAT, src1: FLOAT, src2: FLOAT, scaled: lane_bit.in_register(VCC)) -> FLOAT,
            reads_mode, quiets_nans, commutative = corrected_quotient(src0, src1, src2, scaled);
        [<V_DIV_FIXUP_ SIZE>]: Vop3(src0: FLOAT, src1: FLOAT, src2: FLOAT) -> FLOAT, float_arithmetic
            = fixed_up_quotient(src0, src1, src2);
    }
    V_DIV_FIXUP_F16: Vop3(src0: f16, src1: f16, src2: f16) -> f16, float_arithmetic, wide_half if has_packed_math,
        spelled("V_DIV_FIXUP_F16_gfx9") if has_packed_math = fixed_up_quotient(src0, src1, src2);
    V_TRIG_PREOP_F64: Vop3(src0: f64, src1: b32) -> f64, reads_mode, integer_modifiers
        = bits_of_two_over_pi(src0, src1);
    for (NAME, MEANING) in [(ID, cube_face), (SC, cube_s), (TC, cube_t), (MA, cube_major)] {
        [<V_CUBE NAME _F32>]: Vop3(src0: f32, src1: f32, src2: f32) -> f32, reads_mode = MEANING(src0, src1, src2);
    }

    // Conversions.

    for (NAME, TO, FROM, FORMS) in [
        (F32_F16, f32, f16, fake16), (F16_F32, f16, f32, fake16), (F64_F32, f64, f32, plain), (F32_F64, f32, f64, plain),
    ] {
        [<V_CVT_ NAME>]: Vop1(src0: FROM) -> TO, float_arithmetic, FORMS = fconvert(src0, TO.bits);
    }
    for (SIGN, TO_FLOAT, TO_INTEGER) in [(I, signed_to_float, float_to_signed), (U, unsigned_to_float, float_to_unsigned)] {
        for (SIZE, FLOAT, BITS, FORMS) in [(F16, f16, 16, fake16), (F32, f32, 32, plain), (F64, f64, 32, plain)] {
            [<V_CVT_ SIZE _ SIGN BITS>]: Vop1(src0: [<b BITS>]) -> FLOAT, float_arithmetic, FORMS
                = TO_FLOAT(src0, FLOAT.bits);
            [<V_CVT_ SIGN BITS _ SIZE>]: Vop1(src0: FLOAT) -> [<b BITS>], reads_mode, scales, FORMS
                = TO_INTEGER(src0, BITS);
        }
    }
    V_CVT_FLR_I32_F32: Vop1(src0: f32) -> b32, reads_mode = float_to_signed(ffloor(src0), 32);
    for INDEX in [0, 1, 2, 3] {
        [<V_CVT_F32_UBYTE INDEX>]: Vop1(src0: b32) -> f32, quiets_nans, flushes_denormals = byte_to_float(src0, INDEX);
    }
    V_CVT_OFF_F32_I4: Vop1(src0: b32) -> f32 = sixteenths(src0);
    /// LLVM sets the rounding mode around it.
    FPTRUNC_ROUND_F16_F32_PSEUDO: VectorPlain(src0: f32, rounding: imm) -> f16, reads_mode,
        spelled("FPTRUNC_ROUND_F16_F32_PSEUDO_fake16_e32") if has_true16 = half_rounded(src0, rounding);

    V_PACK_B32_F16: Vop3(src0: f16, src1: f16) -> b32, reads_mode, wide_half, if has_packed_math
        = concat(packed_half(src0), packed_half(src1));
    V_CVT_PKRTZ_F16_F32: Vop3(src0: f32, src1: f32) -> v2f16, float_arithmetic
        = concat(half_towards_zero(src0), half_towards_zero(src1));
    for (NAME, FROM, MEANING) in [
        (PKNORM_I16_F32, f32, signed_norm), (PKNORM_U16_F32, f32, unsigned_norm),
        (PK_I16_I32, b32, signed_short), (PK_U16_U32, b32, unsigned_short),
    ] {
        [<V_CVT_ NAME>]: Vop3(src0: FROM, src1: FROM) -> b32 = concat(MEANING(src0), MEANING(src1));
    }
    V_CVT_PK_U8_F32: Vop3(src0: f32, src1: b32, src2: b32) -> b32, reads_mode, integer_modifiers
        = with_byte(src0, src1, src2);
}
