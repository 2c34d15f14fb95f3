//! Floating-point arithmetic and conversions.

use super::{GENERIC_INTEGER, Generic, GenericFloat};
use crate::declare::*;

const StrictFloat: Format =
    Format { properties: GenericFloat.properties.and(strict), ..GenericFloat };

instructions! {
    pub GENERIC_FLOAT after GENERIC_INTEGER;

    for (NAME, OP) in [(G_FNEG, fneg), (G_FABS, fabs)] {
        NAME: Generic(value: T.float()) -> T.float() = each(OP(value));
    }
    G_FCOPYSIGN: Generic(magnitude: T.float(), sign: U.float()) -> T.float() = each(copy_sign(magnitude, sign));
    G_IS_FPCLASS: Generic(value: U.float(), classes: imm) -> T = each(is_class(value, classes));
    G_FCMP: GenericFloat(predicate: float_predicate, a: U.float(), b: U.float()) -> T
        = each(compare(predicate, a, b));

    for (NAME, FORMAT, OP) in [
        (G_FADD, GenericFloat, fadd), (G_STRICT_FADD, StrictFloat, fadd),
        (G_FMUL, GenericFloat, fmul), (G_STRICT_FMUL, StrictFloat, fmul),
    ] {
        NAME: FORMAT(a: T.float(), b: T.float()) -> T.float(), commutative, quiets_nans, flushes_denormals
            = each(OP(a, b));
    }
    for (NAME, FORMAT) in [(G_FSUB, GenericFloat), (G_STRICT_FSUB, StrictFloat)] {
        NAME: FORMAT(a: T.float(), b: T.float()) -> T.float(), quiets_nans, flushes_denormals
            = each(fsub(a, b));
    }
    for (NAME, FORMAT, OP) in [(G_FMA, GenericFloat, fma), (G_FMAD, GenericFloat, fmad), (G_STRICT_FMA, StrictFloat, fma)] {
        NAME: FORMAT(a: T.float(), b: T.float(), c: T.float()) -> T.float(),
            commutative, quiets_nans, flushes_denormals = each(OP(a, b, c));
    }
    for (NAME, FORMAT) in [(G_FLDEXP, GenericFloat), (G_STRICT_FLDEXP, StrictFloat)] {
        NAME: FORMAT(value: T.float(), exponent: U) -> T.float(), quiets_nans, flushes_denormals
            = each(ldexp(value, exponent));
    }
    for (WHICH, NUMBER, IEEE, STRICT) in [
        (MIN, fmin_number, fmin_ieee, fminimum), (MAX, fmax_number, fmax_ieee, fmaximum),
    ] {
        /// A signalling NaN may lose or give a NaN.
        [<G_F WHICH NUM>]: GenericFloat(a: T.float(), b: T.float()) -> T.float(), commutative
            = each(flushed_or_not(keeping_denormals(either(NUMBER(a, b), IEEE(a, b))), either(NUMBER(a, b), IEEE(a, b))));
        /// A signalling NaN gives a NaN, but loses where the mode has no `ieee` bit.
        [<G_F WHICH NUM_IEEE>]: GenericFloat(a: T.float(), b: T.float()) -> T.float(), commutative
            = each(if ieee_mode() {
                flushed_or_not(keeping_denormals(IEEE(a, b)), IEEE(a, b))
            } else {
                flushed_or_not(keeping_denormals(NUMBER(a, b)), NUMBER(a, b))
            });
        [<G_F WHICH IMUM>]: GenericFloat(a: T.float(), b: T.float()) -> T.float(), commutative
            = each(flushed_or_not(keeping_denormals(STRICT(a, b)), STRICT(a, b)));
        [<G_F WHICH IMUMNUM>]: GenericFloat(a: T.float(), b: T.float()) -> T.float(), commutative
            = each(flushed_or_not(keeping_denormals(NUMBER(a, b)), NUMBER(a, b)));
    }
    for (NAME, OP) in [
        (G_FCANONICALIZE, canonicalize), (G_FSQRT, fsqrt), (G_FFLOOR, ffloor), (G_FCEIL, fceil),
        (G_INTRINSIC_TRUNC, ftrunc), (G_INTRINSIC_ROUNDEVEN, fround_even), (G_FEXP2, fexp2), (G_FLOG2, flog2),
    ] {
        NAME: GenericFloat(value: T.float()) -> T.float(), quiets_nans, flushes_denormals = each(OP(value));
    }
    for NAME in [G_FPEXT, G_FPTRUNC] {
        NAME: GenericFloat(value: U.float()) -> T.float(), quiets_nans, flushes_denormals
            = each(fconvert(value, result_bits()));
    }
    G_FPTOSI: GenericFloat(value: U.float()) -> T
        = each(representable(value, sext(float_to_signed(value, result_bits()), 100)));
    G_FPTOUI: GenericFloat(value: U.float()) -> T
        = each(representable(value, zext(float_to_unsigned(value, result_bits()), 100)));
    for (NAME, OP) in [(G_SITOFP, signed_to_float), (G_UITOFP, unsigned_to_float)] {
        NAME: GenericFloat(value: U) -> T.float(), quiets_nans, flushes_denormals = each(OP(value, result_bits()));
    }
}

meanings! {
    /// A minimum or maximum passes a source through, and need not flush it.
    fn flushed_or_not(kept, flushed) = either(flushed, kept);
    /// Poison where saturation has changed the integer. No result has as many as 100 bits.
    fn representable(value, saturated) = poison_if(
        or(is_nan(value), compare(NE, saturated, float_to_signed(value, 100))),
        zext(saturated, result_bits()),
    );
}
