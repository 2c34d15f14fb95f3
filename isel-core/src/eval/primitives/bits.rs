//! Logic, shifts, and the cutting and joining of bits. All but logic and shifts work at any width.

use isel_macros::meanings;

use super::{integer::*, matched};
use crate::eval::Value;
use crate::mir::predicates::{EQ, NE};

/// Applies a bitwise operation at any width. It gets the bits and the undefined bits of each
/// operand, and gives those of the result.
#[inline]
fn bitwise(a: &Value, b: &Value, op: impl Fn([u128; 2], [u128; 2]) -> [u128; 2]) -> Value {
    let (a, b) = matched(a, b);
    Value::from_pieces(a.width(), u128::BITS, |offset, width| {
        let parts = |value: Value| [value.bits(), value.undefined_bits()];
        let [bits, open] = op(parts(a.extract(offset, width)), parts(b.extract(offset, width)));
        Value::new(width, bits).undefining(open)
    })
}

/// Moves the bits of a value, and its undefined bits with them.
#[inline]
fn rearranged(value: &Value, by: &Value, op: impl Fn(&Value) -> u128) -> Value {
    let open = op(&Value::new(value.width(), value.undefined_bits()));
    Value::new(value.width(), op(value)).undefining(open).poisoned_if(!by.is_defined())
}

fn distance(amount: &Value) -> u32 {
    amount.bits().min(1 << 16) as u32
}

crate::primitives! {
    tracking:

    /// Bitwise and.
    pub fn and(_, a, b) { bitwise(a, b, |[a, x], [b, y]| [a & b, (x | y) & (a | x) & (b | y)]) }
    /// Bitwise or.
    pub fn or(_, a, b) { bitwise(a, b, |[a, x], [b, y]| [a | b, (x | y) & (!a | x) & (!b | y)]) }
    /// Bitwise exclusive or.
    pub fn xor(_, a, b) { bitwise(a, b, |[a, x], [b, y]| [a ^ b, x | y]) }
    /// The complement.
    pub fn not(_, a) { bitwise(a, a, |[a, x], _| [!a, x]) }

    /// Shifts left. The amount is not masked, and the result has the width of `value`: give a
    /// literal one with [`zext`].
    pub fn shl(_, value, amount) {
        rearranged(value, amount, |value| value.bits().unbounded_shl(distance(amount)))
    }
    /// Shifts right, and fills with zeros.
    pub fn lshr(_, value, amount) {
        rearranged(value, amount, |value| value.bits().unbounded_shr(distance(amount)))
    }
    /// Shifts right, and fills with the sign.
    pub fn ashr(_, value, amount) {
        rearranged(value, amount, |value| value.signed().unbounded_shr(distance(amount)) as u128)
    }
    /// The bits in the opposite order.
    pub fn reverse_bits(_, value) {
        let spare = Value::literal(i64::from(u128::BITS) - i64::from(value.width()));
        rearranged(value, &spare, |value| value.bits().reverse_bits().unbounded_shr(spare.u32()))
    }
    /// The bytes in the opposite order.
    pub fn reverse_bytes(_, value) {
        let width = value.width();
        Value::from_pieces(width, 8, |offset, bits| value.extract(width - offset - bits, bits))
    }

    /// How many bits a value has, as a literal.
    pub fn bits_of(_, value) { Value::literal(value.width().into()) }
    /// Cuts or zero-extends to `bits` bits, or gives a literal that width.
    pub fn zext(_, value, bits) { value.resized(bits.u32()) }
    /// Cuts or sign-extends to `bits` bits, at most 128.
    pub fn sext(_, value, bits) {
        let open = Value::new(value.width(), value.undefined_bits()).signed();
        Value::new(bits.u32(), value.signed() as u128).undefining(open as u128)
    }
    /// Cuts to `bits` bits, or extends with undefined ones.
    pub fn anyext(lane, value, bits) {
        match bits.u32().checked_sub(value.width()) {
            Some(more @ 1..) if value.width() != 0 => value.concat(&lane.machine.garbage(more)),
            _ => value.resized(bits.u32()),
        }
    }
    /// A value of `bits` bits, taken from bit `offset` up. Bits past the end are zero.
    pub fn extract(_, value, offset, bits) {
        value.extract(distance(offset), bits.u32()).poisoned_if(!offset.is_defined())
    }
    /// `whole`, with `part` in place of its bits from `offset` up.
    pub fn insert(_, whole, part, offset) {
        whole.insert(part, distance(offset)).poisoned_if(!offset.is_defined())
    }
    /// Two values side by side, the low one first. Neither may be a literal.
    pub fn concat(_, low, high) { low.concat(high) }
    /// The bits of `value` with the type of `model`, so that [`each`](super::each) cuts both alike.
    pub fn shaped_as(_, value, model) { value.typed(model.ty()) }

    /// One of two values.
    pub fn select(_, condition, if_true, if_false) {
        let (if_true, if_false) = matched(if_true, if_false);
        let (taken, other) = if condition.is_true() { (if_true, if_false) } else { (if_false, if_true) };
        if condition.undefined_bits() & 1 == 0 { taken } else { taken.or_else(&other) }
    }
    /// `value`, with every bit undefined where any bit of `cause` is.
    pub fn tainted_by(_, cause, value) { value.clone().poisoned_if(!cause.is_defined()) }
    /// `a`, where `b` would be right too: the bits in which they differ are undefined.
    pub fn either(_, a, b) {
        let (a, b) = matched(a, b);
        a.or_else(&b)
    }
    /// `bits` undefined bits.
    pub fn undefined(lane, bits) { lane.machine.garbage(bits.u32()) }
    /// `value`, with every bit undefined where the condition holds.
    pub fn poison_if(lane, condition, value) {
        match (condition.bits() | condition.undefined_bits()) & 1 {
            0 => value.clone(),
            _ => lane.machine.garbage(value.width()),
        }
    }
}

meanings! {
    /// The low `bits` bits.
    pub fn trunc(value, bits) = zext(value, bits);
    /// The lower half of the bits.
    pub fn low_half(value) = zext(value, lshr(bits_of(value), 1));
    /// The upper half of the bits.
    pub fn high_half(value) = {
        let half = lshr(bits_of(value), 1);
        extract(value, half, half)
    };
    /// One bit, as a condition.
    pub fn bit_at(value, index) = extract(value, index, 1);
    /// Whether any bit is set.
    pub fn nonzero(value) = compare(NE, value, 0);
    /// Whether no bit is set.
    pub fn is_zero(value) = compare(EQ, value, 0);
    /// The same width, with zeros in place of all but the low `bits` bits. `bits` may be data.
    pub fn zext_in_place(value, bits) = and(value, not(shl(zext(-1, bits_of(value)), bits)));
    /// The same width, with copies of bit `bits - 1` above it, or 0 for no bits.
    pub fn sext_in_place(value, bits) = {
        let spare = usub_sat(zext(bits_of(value), 32), zext(bits, 32));
        ashr(shl(value, spare), spare)
    };
    /// The low half of `high:low`, shifted right by `amount` modulo the width of one.
    pub fn funnel_right(high, low, amount) =
        low_half(lshr(concat(low, high), modulo_width(amount, low)));
    /// The high half of `high:low`, shifted left by `amount` modulo the width of one.
    pub fn funnel_left(high, low, amount) =
        high_half(shl(concat(low, high), modulo_width(amount, low)));
    /// `amount` modulo the width of `value`, which is a power of two.
    pub fn modulo_width(amount, value) = and(amount, sub(bits_of(value), 1));
}
