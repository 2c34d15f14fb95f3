//! Integer arithmetic and comparisons, at up to 128 bits.

use isel_macros::meanings;

use super::{bits::*, matched};
use crate::eval::Value;
use crate::mir::predicates::*;

/// A sum or a difference. A carry is undefined where the least and the greatest result differ in it.
#[inline]
fn carrying(a: &Value, b: &Value, subtracts: bool) -> Value {
    let (a, b) = matched(a, b);
    let [(a_least, a_most), (b_least, b_most)] = [&a, &b].map(|value| bounds(value, false));
    let op = if subtracts { u128::wrapping_sub } else { u128::wrapping_add };
    let (for_least, for_most) = if subtracts { (b_most, b_least) } else { (b_least, b_most) };
    let (exact, least, most) =
        (op(a.bits(), b.bits()), op(a_least, for_least), op(a_most, for_most));
    Value::new(a.width(), exact).undefining(a.undefined_bits() | b.undefined_bits() | least ^ most)
}

/// Each bit of a product depends only on the bits at or below it.
#[inline]
fn product(a: &Value, b: &Value) -> Value {
    let (a, b) = matched(a, b);
    let open = a.undefined_bits() | b.undefined_bits();
    Value::new(a.width(), a.bits().wrapping_mul(b.bits())).undefining(open | open.wrapping_neg())
}

/// A quotient or a remainder, which is undefined where there is none.
fn dividing(a: &Value, b: &Value, op: fn(&Value, &Value) -> Option<u128>) -> Value {
    let (a, b) = matched(a, b);
    let result = op(&a, &b);
    Value::new(a.width(), result.unwrap_or(0)).poisoned_if(result.is_none())
}

/// The least and the greatest that a value can be, as numbers that order like it.
fn bounds(value: &Value, signed: bool) -> (u128, u128) {
    let sign = if value.width() == 0 { 1 << 127 } else { 1 << (value.width().min(128) - 1) };
    let bits = value.bits() ^ if signed { sign } else { 0 };
    (bits & !value.undefined_bits(), bits | value.undefined_bits())
}

fn compare_integers(predicate: Predicate, a: &Value, b: &Value) -> Value {
    let open = a.undefined_bits() | b.undefined_bits();
    let signed = matches!(predicate, SGT | SGE | SLT | SLE);
    let order = if signed { a.signed().cmp(&b.signed()) } else { a.bits().cmp(&b.bits()) };
    let holds = match predicate {
        EQ => order.is_eq(),
        NE => order.is_ne(),
        UGT | SGT => order.is_gt(),
        UGE | SGE => order.is_ge(),
        ULT | SLT => order.is_lt(),
        _ => order.is_le(),
    };
    let settled = open == 0 || {
        let ((a_least, a_most), (b_least, b_most)) = (bounds(a, signed), bounds(b, signed));
        let differ = (a.bits() ^ b.bits()) & !open != 0;
        a_most < b_least || b_most < a_least || differ && matches!(predicate, EQ | NE)
    };
    Value::from(holds).poisoned_if(!settled)
}

/// A count of zeros, which undefined bits beyond the first one do not change.
fn zeros(value: &Value, count: impl Fn(u128) -> u32) -> Value {
    let count = |bits| Value::new(value.width(), count(bits).min(value.width()).into());
    let open = value.undefined_bits();
    count(value.bits()).poisoned_if(count(value.bits() | open) != count(value.bits() & !open))
}

crate::primitives! {
    tracking:

    /// The sum, wrapping.
    pub fn add(_, a, b) { carrying(a, b, false) }
    /// The difference, wrapping.
    pub fn sub(_, a, b) { carrying(a, b, true) }
    /// The product, wrapping.
    pub fn mul(_, a, b) { product(a, b) }
    /// Compares integers or floats, as the [`Predicate`] says.
    pub fn compare(lane, predicate, a, b) {
        let (a, b) = matched(a, b);
        match Predicate::from_number(predicate.u64() as i64) {
            Some(predicate) if predicate.is_float() => super::float::compare_floats(lane, predicate, &a, &b),
            Some(predicate) => compare_integers(predicate, &a, &b),
            None => lane.machine.garbage(1),
        }
    }
    /// How many zeros stand above the highest one: the width for 0.
    pub fn leading_zeros(_, value) {
        zeros(value, |bits| bits.unbounded_shl(128 - value.width().min(128)).leading_zeros())
    }
    /// How many zeros stand below the lowest one: the width for 0.
    pub fn trailing_zeros(_, value) { zeros(value, u128::trailing_zeros) }
}

crate::primitives! {
    /// How many bits are set.
    pub fn count_ones(_, value) { Value::new(value.width(), value.bits().count_ones().into()) }
    /// The unsigned quotient.
    pub fn udiv(_, a, b) { dividing(a, b, |a, b| a.bits().checked_div(b.bits())) }
    /// The unsigned remainder.
    pub fn urem(_, a, b) { dividing(a, b, |a, b| a.bits().checked_rem(b.bits())) }
    /// The signed quotient, rounded towards zero.
    pub fn sdiv(_, a, b) { dividing(a, b, |a, b| Some(a.signed().checked_div(b.signed())? as u128)) }
    /// The signed remainder.
    pub fn srem(_, a, b) { dividing(a, b, |a, b| Some(a.signed().checked_rem(b.signed())? as u128)) }
}

meanings! {
    /// Zero minus the value.
    pub fn negate(value) = sub(0, value);
    /// The magnitude of a signed number, wrapping.
    pub fn iabs(value) = select(compare(SLT, value, 0), negate(value), value);
    /// The lesser, unsigned.
    pub fn umin(a, b) = select(compare(ULT, a, b), a, b);
    /// The greater, unsigned.
    pub fn umax(a, b) = select(compare(UGT, a, b), a, b);
    /// The lesser, signed.
    pub fn smin(a, b) = select(compare(SLT, a, b), a, b);
    /// The greater, signed.
    pub fn smax(a, b) = select(compare(SGT, a, b), a, b);

    /// Zero-extends to twice the width.
    pub fn zext_double(value) = zext(value, shl(bits_of(value), 1));
    /// Sign-extends to twice the width.
    pub fn sext_double(value) = sext(value, shl(bits_of(value), 1));
    /// The whole unsigned product, at twice the width.
    pub fn umul_wide(a, b) = mul(zext_double(a), zext_double(b));
    /// The whole signed product, at twice the width.
    pub fn smul_wide(a, b) = mul(sext_double(a), sext_double(b));
    /// The high half of the unsigned product.
    pub fn umul_high(a, b) = high_half(umul_wide(a, b));
    /// The high half of the signed product.
    pub fn smul_high(a, b) = high_half(smul_wide(a, b));

    /// Whether `a + b + carry` passes the width of `a`. Only the lowest bit of `carry` counts.
    pub fn carry_out(a, b, carry) =
        bit_at(add(add(zext_double(a), zext(b, bits_of(a))), zext(carry, 1)), bits_of(a));
    /// Whether `a - b - borrow` is below zero. Only the lowest bit of `borrow` counts.
    pub fn borrow_out(a, b, borrow) =
        bit_at(sub(sub(zext_double(a), zext(b, bits_of(a))), zext(borrow, 1)), bits_of(a));
    /// Whether the signed sum wraps.
    pub fn sadd_overflows(a, b) = xor(compare(SLT, add(a, b), a), compare(SLT, b, 0));
    /// Whether the signed difference wraps.
    pub fn ssub_overflows(a, b) = xor(compare(SGT, sub(a, b), a), compare(SLT, b, 0));

    /// The nearest unsigned number of `bits` bits to a wider unsigned one.
    pub fn saturate_unsigned(value, bits) = zext(umin(value, zext(-1, bits)), bits);
    /// The nearest signed number of `bits` bits to a wider signed one.
    pub fn saturate_signed(value, bits) = {
        let greatest = zext(lshr(zext(-1, bits), 1), bits_of(value));
        zext(smax(smin(value, greatest), not(greatest)), bits)
    };
    /// The unsigned sum, saturating.
    pub fn uadd_sat(a, b) = select(carry_out(a, b, 0), -1, add(a, b));
    /// The unsigned difference, saturating.
    pub fn usub_sat(a, b) = select(compare(ULT, a, b), 0, sub(a, b));
    /// The signed sum, saturating.
    pub fn sadd_sat(a, b) = saturate_signed(add(sext_double(a), sext_double(b)), bits_of(a));
    /// The signed difference, saturating.
    pub fn ssub_sat(a, b) = saturate_signed(sub(sext_double(a), sext_double(b)), bits_of(a));
}
