//! AMDGPU's own generic float opcodes, and its math intrinsics.

use isel_core::mir::predicates::*;

use super::VECTOR_INTEGER;
use super::float_meanings::*;
use crate::declare::*;

/// Its result is never a signalling NaN, nor a denormal that the mode would flush.
const canonical: Properties = quiets_nans.and(flushes_denormals);

instructions! {
    pub GENERIC_FLOAT_OPS after VECTOR_INTEGER;

    G_AMDGPU_CLAMP: GenericFloat(value: T.float()) -> T.float() = each(clamp_to_unit(hardware_max(value, value)));
    G_AMDGPU_FMED3: GenericFloat(a: T.float(), b: T.float(), c: T.float()) -> T.float() = float_median(a, b, c);
    AMDGCN_FMED3: GenericFloat(a: T.float(), b: T.float(), c: T.float()) -> T.float(),
        intrinsic("llvm.amdgcn.fmed3") = float_median(a, b, c);
    for (NAME, PREDICATE) in [(G_AMDGPU_FMIN_LEGACY, F_OLT), (G_AMDGPU_FMAX_LEGACY, F_OGE)] {
        NAME: GenericFloat(a: T.float(), b: T.float()) -> T.float() = select(compare(PREDICATE, a, b), a, b);
    }
    G_AMDGPU_RCP_IFLAG: GenericFloat(value: f32) -> f32, canonical = hardware_rcp(value);
    for INDEX in [0, 1, 2, 3] {
        [<G_AMDGPU_CVT_F32_UBYTE INDEX>]: Generic(word: b32) -> f32, canonical = byte_to_float(word, INDEX);
    }
    /// LLVM numbers the roundings: towards zero, to nearest, upward, downward.
    G_INTRINSIC_FPTRUNC_ROUND: GenericFloat(value: f32, rounding: imm) -> f16, canonical
        = half_rounded(value, and(sub(rounding, 1), 3));

    for (NAME, TEXT, MEANING) in [
        (RCP, "rcp", hardware_rcp), (RSQ, "rsq", hardware_rsq), (SQRT, "sqrt", hardware_sqrt),
        (EXP2, "exp2", hardware_exp2), (LOG, "log", hardware_log2), (FRACT, "fract", fract),
    ] {
        [<AMDGCN_ NAME>]: GenericFloat(value: T.float()) -> T.float(), canonical,
            intrinsic([<"llvm.amdgcn." TEXT>]) = MEANING(value);
    }
    // Sources disagree on whether the f16 sine and cosine flush.
    for (NAME, TEXT, MEANING) in [
        (SIN, "sin", fsin_turns), (COS, "cos", fcos_turns), (FREXP_MANT, "frexp.mant", frexp_fraction),
    ] {
        [<AMDGCN_ NAME>]: GenericFloat(value: T.float()) -> T.float(), quiets_nans,
            intrinsic([<"llvm.amdgcn." TEXT>]) = MEANING(value);
    }
    AMDGCN_FREXP_EXP: GenericFloat(value: U.float()) -> T, intrinsic("llvm.amdgcn.frexp.exp") = frexp_exponent(value);
    AMDGCN_CLASS: Generic(value: U.float(), classes: b32) -> T, intrinsic("llvm.amdgcn.class")
        = is_class(value, classes);
    AMDGCN_TRIG_PREOP: GenericFloat(value: f64, segment: b32) -> f64, intrinsic("llvm.amdgcn.trig.preop")
        = bits_of_two_over_pi(value, segment);

    AMDGCN_DIV_SCALE: GenericFloat(numerator: T.float(), denominator: T.float(), of_numerator: imm) -> (T.float(), U),
        intrinsic("llvm.amdgcn.div.scale") = (
            scaled_for_division(select(nonzero(of_numerator), numerator, denominator), denominator, numerator),
            quotient_is_scaled(denominator, numerator),
        );
    AMDGCN_DIV_FMAS: GenericFloat(a: T.float(), b: T.float(), c: T.float(), scaled: U) -> T.float(), quiets_nans,
        intrinsic("llvm.amdgcn.div.fmas") = corrected_quotient(a, b, c, scaled);
    AMDGCN_DIV_FIXUP: GenericFloat(quotient: T.float(), denominator: T.float(), numerator: T.float()) -> T.float(),
        canonical, intrinsic("llvm.amdgcn.div.fixup") = fixed_up_quotient(quotient, denominator, numerator);

    AMDGCN_FMAD_FTZ: GenericFloat(a: T.float(), b: T.float(), c: T.float()) -> T.float(), commutative, canonical,
        intrinsic("llvm.amdgcn.fmad.ftz") = flushing_mad(a, b, c);
    AMDGCN_FMUL_LEGACY: GenericFloat(a: f32, b: f32) -> f32, commutative, canonical,
        intrinsic("llvm.amdgcn.fmul.legacy") = legacy_product(a, b);
    AMDGCN_FMA_LEGACY: GenericFloat(a: f32, b: f32, c: f32) -> f32, commutative,
        intrinsic("llvm.amdgcn.fma.legacy") = legacy_fma(a, b, c);
    AMDGCN_FDOT2: GenericFloat(a: v2f16, b: v2f16, sum: f32, saturate: imm) -> f32, intrinsic("llvm.amdgcn.fdot2") = {
        let total = half_dot_product(a, b, sum);
        if nonzero(saturate) { clamp_to_unit(total) } else { total }
    };
    AMDGCN_FDOT2_F16_F16: GenericFloat(a: v2f16, b: v2f16, sum: f16) -> f16, intrinsic("llvm.amdgcn.fdot2.f16.f16")
        = fconvert(half_dot_product(a, b, fconvert(sum, 32)), 16);

    for (NAME, TEXT, MEANING) in [(ID, "id", cube_face), (SC, "sc", cube_s), (TC, "tc", cube_t), (MA, "ma", cube_major)] {
        [<AMDGCN_CUBE NAME>]: GenericFloat(x: f32, y: f32, z: f32) -> f32, intrinsic([<"llvm.amdgcn.cube" TEXT>])
            = MEANING(x, y, z);
    }

    AMDGCN_CVT_PKRTZ: GenericFloat(low: f32, high: f32) -> v2f16, canonical, intrinsic("llvm.amdgcn.cvt.pkrtz")
        = concat(half_towards_zero(low), half_towards_zero(high));
    for (NAME, TEXT, FROM, MEANING) in [
        (PKNORM_I16, "pknorm.i16", f32, signed_norm), (PKNORM_U16, "pknorm.u16", f32, unsigned_norm),
        (PK_I16, "pk.i16", b32, signed_short), (PK_U16, "pk.u16", b32, unsigned_short),
    ] {
        [<AMDGCN_CVT_ NAME>]: Generic(low: FROM, high: FROM) -> v2b16, intrinsic([<"llvm.amdgcn.cvt." TEXT>])
            = concat(MEANING(low), MEANING(high));
    }
    AMDGCN_CVT_PK_U8_F32: GenericFloat(value: f32, place: b32, word: b32) -> b32,
        intrinsic("llvm.amdgcn.cvt.pk.u8.f32") = with_byte(value, place, word);
    AMDGCN_CVT_OFF_F32_I4: Generic(value: b32) -> f32, canonical, intrinsic("llvm.amdgcn.cvt.off.f32.i4")
        = sixteenths(value);
}
