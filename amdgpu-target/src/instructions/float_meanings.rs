//! What the float hardware computes. An intrinsic and its instruction share these.

use isel_core::eval::ieee::{self, classes};
use isel_core::mir::predicates::*;

use crate::declare::*;

meanings! {
    pub fn hardware_min(a, b) =
        if has(has_flushing_min_max) { least(a, b) } else { keeping_denormals(least(a, b)) };
    pub fn hardware_max(a, b) =
        if has(has_flushing_min_max) { greatest(a, b) } else { keeping_denormals(greatest(a, b)) };
    fn least(a, b) = if ieee_mode() { fmin_ieee(a, b) } else { fmin_number(a, b) };
    fn greatest(a, b) = if ieee_mode() { fmax_ieee(a, b) } else { fmax_number(a, b) };

    /// With a NaN among the sources it is their minimum.
    pub fn float_median(a, b, c) = {
        let top = hardware_max(hardware_max(a, b), c);
        let others = select(compare(F_OEQ, top, b), hardware_max(a, c), hardware_max(a, b));
        select(
            or(compare(F_UNO, a, b), is_nan(c)),
            hardware_min(hardware_min(a, b), c),
            select(compare(F_OEQ, top, a), hardware_max(b, c), others),
        )
    };

    // The f32 approximations know no denormals.
    pub fn hardware_rcp(a) = if is_single(a) { flushing(fdiv(1.0, a)) } else { fdiv(1.0, a) };
    pub fn hardware_rsq(a) = if is_single(a) { flushing(frsq(a)) } else { frsq(a) };
    pub fn hardware_sqrt(a) = if is_single(a) { flushing(fsqrt(a)) } else { fsqrt(a) };
    pub fn hardware_exp2(a) = if is_single(a) { flushing(fexp2(a)) } else { fexp2(a) };
    pub fn hardware_log2(a) = if is_single(a) { flushing(flog2(a)) } else { flog2(a) };
    fn is_single(a) = compare(EQ, bits_of(a), 32);

    /// Where the difference rounds to 1, it is the float just below.
    pub fn fract(a) = {
        let rest = fsub(a, ffloor(a));
        select(compare(F_OEQ, rest, 1.0), sub(rest, 1), rest)
    };
    pub fn flushing_mad(a, b, c) = flushing(fmad(a, b, c));
    fn has_zero_factor(a, b) = or(compare(F_OEQ, a, 0.0), compare(F_OEQ, b, 0.0));
    /// Zero times anything is zero.
    pub fn legacy_product(a, b) = select(has_zero_factor(a, b), 0, fmul(a, b));
    pub fn legacy_fma(a, b, c) = select(has_zero_factor(a, b), canonicalize(c), fma(a, b, c));
    pub fn half_dot_product(a, b, sum) = {
        let low = fma(fconvert(low_half(a), 32), fconvert(low_half(b), 32), sum);
        fma(fconvert(high_half(a), 32), fconvert(high_half(b), 32), low)
    };

    // Division. Its operands are scaled so that no step overflows or meets a denormal.

    fn by_size(a, single, double) = if is_single(a) { single } else { double };
    fn exponent_gap(denominator, numerator) = sub(frexp_exponent(numerator), frexp_exponent(denominator));
    fn quotient_is_huge(denominator, numerator) =
        compare(SGE, exponent_gap(denominator, numerator), by_size(numerator, 96, 768));
    fn quotient_is_tiny(denominator, numerator) =
        compare(SLE, exponent_gap(denominator, numerator), by_size(numerator, -126, -1022));
    /// Whether only one operand is scaled, so that the quotient has to be scaled back.
    pub fn quotient_is_scaled(denominator, numerator) =
        or(quotient_is_huge(denominator, numerator), quotient_is_tiny(denominator, numerator));
    /// `value`, which is one of the operands, as it enters the division.
    pub fn scaled_for_division(value, denominator, numerator) = {
        let up = ldexp(value, by_size(value, 64, 128));
        let down = ldexp(value, by_size(value, -64, -128));
        let is_denominator = compare(F_OEQ, value, denominator);
        let reciprocal_is_tiny = compare(SGT, frexp_exponent(denominator), by_size(value, 126, 1022));
        let numerator_is_tiny = compare(SLE, frexp_exponent(numerator), by_size(value, -103, -969));
        let either_is_tiny = or(numerator_is_tiny, is_class(denominator, classes::DENORMAL));
        let both = select(reciprocal_is_tiny, down, select(either_is_tiny, up, value));
        let for_tiny = select(
            reciprocal_is_tiny,
            select(is_denominator, down, value),
            select(is_denominator, value, up),
        );
        let scaled = select(
            quotient_is_huge(denominator, numerator),
            select(is_denominator, up, value),
            select(quotient_is_tiny(denominator, numerator), for_tiny, both),
        );
        select(has_zero_factor(denominator, numerator), invalid(value), scaled)
    };
    /// The last correction of the quotient `c`, scaled back if `scaled`.
    pub fn corrected_quotient(a, b, c, scaled) = {
        let back = select(compare(F_OGE, fabs(c), 1.0), zext(by_size(c, 64, 128), 32), by_size(c, -64, -128));
        let wide = keeping_denormals(fma(fconvert(a, 64), fconvert(b, 64), fconvert(c, 64)));
        flush_output(keeping_denormals(select(scaled, fconvert(ldexp(wide, back), bits_of(c)), fma(a, b, c))))
    };
    /// The quotient, or what IEEE 754 asks for where an operand is a zero, an infinity or a NaN.
    pub fn fixed_up_quotient(quotient, denominator, numerator) = {
        let exact = fdiv(numerator, denominator);
        let is_special = is_class(exact, classes::NAN | classes::INFINITE | classes::ZERO);
        select(is_special, exact, copy_sign(canonicalize(quotient), exact))
    };
    fn invalid(like) = fdiv(zext(0, bits_of(like)), 0.0);

    // Cube maps. The major axis is the one of the greatest magnitude.

    fn by_axis(x, y, z, for_x, for_y, for_z) = {
        let is_z = and(compare(F_OGE, fabs(z), fabs(x)), compare(F_OGE, fabs(z), fabs(y)));
        select(is_z, for_z, select(compare(F_OGE, fabs(y), fabs(x)), for_y, for_x))
    };
    fn by_sign(axis, positive, negative) =
        select(compare(F_OLT, axis, 0.0), zext(negative, 32), zext(positive, 32));
    pub fn cube_face(x, y, z) = by_axis(x, y, z, by_sign(x, 0.0, 1.0), by_sign(y, 2.0, 3.0), by_sign(z, 4.0, 5.0));
    pub fn cube_s(x, y, z) = by_axis(x, y, z, by_sign(x, fneg(z), z), x, by_sign(z, x, fneg(x)));
    pub fn cube_t(x, y, z) = by_axis(x, y, z, fneg(y), by_sign(y, z, fneg(z)), fneg(y));
    pub fn cube_major(x, y, z) = fmul(by_axis(x, y, z, x, y, z), 2.0);

    // Conversions.

    pub fn byte_to_float(word, index) = unsigned_to_float(extract(word, mul(index, 8), 8), 32);
    pub fn sixteenths(a) = fmul(signed_to_float(trunc(a, 4), 32), 0.0625);
    pub fn with_byte(value, place, word) = insert(word, float_to_unsigned(value, 8), mul(and(place, 3), 8));
    /// A NaN is made quiet, and keeps its other bits.
    pub fn packed_half(a) = select(is_nan(a), or(a, 0x200), canonicalize(a));
    pub fn half_towards_zero(a) = fconvert_towards_zero(a, 16);
    pub fn signed_norm(a) = smax(float_to_signed(fround_even(fmul(a, 32767.0)), 16), -32767);
    pub fn unsigned_norm(a) = float_to_unsigned(fround_even(fmul(a, 65535.0)), 16);
    pub fn signed_short(a) = saturate_signed(a, 16);
    pub fn unsigned_short(a) = saturate_unsigned(a, 16);
    /// To an f16, with the hardware's numbers: to nearest, upward, downward, towards zero.
    pub fn half_rounded(a, rounding) = {
        let cut = keeping_denormals(half_towards_zero(a));
        let is_inexact = compare(F_OGT, fabs(a), keeping_denormals(fconvert(fabs(cut), 32)));
        let away = and(is_inexact, compare(EQ, rounding, add(zext(sign_bit(a), 2), 1)));
        if is_zero(rounding) { fconvert(a, 16) } else { flush_output(select(away, add(cut, 1), cut)) }
    };
}

/// The 1201 bits of 2/π that the hardware holds, the most significant first.
const TWO_OVER_PI: [u64; 19] = [
    0xa2f9836e4e441529,
    0xfc2757d1f534ddc0,
    0xdb6295993c439041,
    0xfe5163abdebbc561,
    0xb7246e3a424dd2e0,
    0x06492eea09d1921c,
    0xfe1deb1cb129a73e,
    0xe88235f52ebb4484,
    0xe99c7026b45f7e41,
    0x3991d639835339f4,
    0x9c845f8bbdf9283b,
    0x1ff897ffde05980f,
    0xef2f118b5a0a6d1f,
    0x6d367ecf27cb09b7,
    0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b,
    0x3d0739f78a5292ea,
    0x6bfb5fb11f8d5d08,
    0x56033046fc7b0000,
];

isel_core::primitives! {
    /// 53 bits of 2/π, from where they matter for reducing the angle `a`.
    pub fn bits_of_two_over_pi(_, a, segment) {
        let exponent = (a.u64() >> 52 & 0x7ff) as u32;
        let skipped = (segment.u32() & 31) * 53 + exponent.saturating_sub(1077);
        let word = |index: u32| u128::from(TWO_OVER_PI.get(index as usize).copied().unwrap_or(0));
        let window = (word(skipped / 64) << 64 | word(skipped / 64 + 1)) << (skipped % 64);
        let scale = if exponent >= 1968 { 128 } else { 0 } - 53 - skipped as i32;
        ieee::encode(ieee::scale((window >> (128 - 53)) as f64, scale), 64)
    }
}
