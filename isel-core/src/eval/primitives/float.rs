//! Floats of 16, 32 and 64 bits, told apart by their width.
//!
//! Arithmetic rounds to nearest, and flushes denormal sources and results as the mode says. A NaN
//! that it gives is quiet, with an undefined sign and payload. Functions that hardware only
//! approximates are modelled by their `f64` value, rounded to the result.

use std::f64::consts::TAU;

use isel_macros::meanings;

use super::bits::*;
use crate::eval::ieee::{self, Layout, classes};
use crate::eval::{Expr, Frame, Lane, Primitive, Value};
use crate::mir::{Denormal, Denormals, Predicate};

fn input(lane: &Lane, value: &Value) -> Value {
    match lane.mode.denormals(value.width()).input {
        Denormal::Flushed => ieee::flushed(value),
        _ => value.clone(),
    }
}

fn output(lane: &Lane, value: Value) -> Value {
    match lane.mode.denormals(value.width()).output {
        Denormal::Flushed if ieee::is(&value, classes::DENORMAL) => ieee::flushed(&value),
        _ => value,
    }
}

fn rounded(lane: &Lane, number: f64, width: u32) -> Value {
    output(lane, ieee::encode(number, width))
}

/// Applies `op` to floats, after flushing them. A NaN's payload does not reach the result, and an
/// undefined sign is tried both ways. Any other undefined bit makes the whole result undefined.
#[inline]
fn on_floats<const N: usize>(
    lane: &Lane,
    values: [&Value; N],
    op: impl Fn(&[Value; N]) -> Value,
) -> Value {
    let width = values.iter().map(|value| value.width()).max().unwrap_or(0);
    let values = values.map(|value| input(lane, &value.resized(width)));
    let mut result = op(&values);
    if values.iter().all(Value::is_defined) {
        return result;
    }
    let sign = Layout::of(width).sign;
    let open = |value: &Value| if ieee::is_certain_nan(value) { 0 } else { value.undefined_bits() };
    if values.iter().any(|value| open(value) & !sign != 0) {
        return result.poisoned_if(true);
    }
    for flips in 1..1 << N {
        let flipped = |at: usize| values[at].bits() ^ (open(&values[at]) * (flips >> at & 1));
        result = result.or_else(&op(&std::array::from_fn(|at| Value::new(width, flipped(at)))));
    }
    result
}

#[inline]
fn arithmetic<const N: usize>(
    lane: &Lane,
    values: [&Value; N],
    op: impl Fn([f64; N]) -> f64,
) -> Value {
    on_floats(lane, values, |values| {
        rounded(lane, op(values.each_ref().map(ieee::decode)), values[0].width())
    })
}

pub(super) fn compare_floats(lane: &Lane, predicate: Predicate, a: &Value, b: &Value) -> Value {
    on_floats(lane, [a, b], |[a, b]| {
        let relation = match ieee::decode(a).partial_cmp(&ieee::decode(b)) {
            Some(std::cmp::Ordering::Equal) => 1,
            Some(std::cmp::Ordering::Greater) => 2,
            Some(std::cmp::Ordering::Less) => 4,
            None => 8,
        };
        (predicate as u8 & relation != 0).into()
    })
}

/// The lesser or the greater, with -0 below +0. A NaN in `ignored` loses against a number.
fn extreme(lane: &Lane, a: &Value, b: &Value, greater: bool, ignored: u32) -> Value {
    on_floats(lane, [a, b], |[a, b]| {
        let (x, y) = (ieee::decode(a), ieee::decode(b));
        let number = match (x.is_nan(), y.is_nan()) {
            (false, false) if x.total_cmp(&y).is_gt() == greater => x,
            (false, false) => y,
            (true, false) if ieee::is(a, ignored) => y,
            (false, true) if ieee::is(b, ignored) => x,
            _ => f64::NAN,
        };
        rounded(lane, number, a.width())
    })
}

fn to_integer(lane: &Lane, value: &Value, bits: u32, signed: bool) -> Value {
    let most = i128::MAX >> (127 - bits.clamp(1, 127) + u32::from(signed));
    let least = if signed { !most } else { 0 };
    on_floats(lane, [value], |[value]| {
        Value::new(bits, (ieee::decode(value) as i128).clamp(least, most) as u128)
    })
}

fn from_integer(number: i128, bits: u32) -> Value {
    ieee::encode(if bits == 32 { (number as f32).into() } else { number as f64 }, bits)
}

fn with_denormals(lane: &mut Lane, frame: &Frame, body: &Expr, treatment: Denormal) -> Value {
    let outer = lane.mode;
    (lane.mode.single, lane.mode.other) = (Denormals::both(treatment), Denormals::both(treatment));
    let value = lane.evaluate(frame, body);
    lane.mode = outer;
    value
}

/// `flushing(expression)`: evaluates it with denormals flushed, whatever the mode.
pub const flushing: Primitive = Primitive::form("flushing", 1, |lane, frame, arguments| {
    with_denormals(lane, frame, &arguments[0], Denormal::Flushed)
});

/// `keeping_denormals(expression)`: evaluates it with denormals kept, whatever the mode.
pub const keeping_denormals: Primitive =
    Primitive::form("keeping_denormals", 1, |lane, frame, arguments| {
        with_denormals(lane, frame, &arguments[0], Denormal::Kept)
    });

crate::primitives! {
    tracking:

    /// The sum.
    pub fn fadd(lane, a, b) { arithmetic(lane, [a, b], |[a, b]| a + b) }
    /// The difference.
    pub fn fsub(lane, a, b) { arithmetic(lane, [a, b], |[a, b]| a - b) }
    /// The product.
    pub fn fmul(lane, a, b) { arithmetic(lane, [a, b], |[a, b]| a * b) }
    /// The quotient. `fdiv(1.0, x)` is the model of a reciprocal.
    pub fn fdiv(lane, a, b) { arithmetic(lane, [a, b], |[a, b]| a / b) }
    /// `a * b + c`, rounded once.
    pub fn fma(lane, a, b, c) {
        match a.width().max(b.width()) {
            32 => arithmetic(lane, [a, b, c], |[a, b, c]| (a as f32).mul_add(b as f32, c as f32).into()),
            _ => arithmetic(lane, [a, b, c], |[a, b, c]| a.mul_add(b, c)),
        }
    }
    /// The square root.
    pub fn fsqrt(lane, a) { arithmetic(lane, [a], |[a]| a.sqrt()) }
    /// One over the square root.
    pub fn frsq(lane, a) { arithmetic(lane, [a], |[a]| a.sqrt().recip()) }
    /// Two to the power of `a`.
    pub fn fexp2(lane, a) { arithmetic(lane, [a], |[a]| a.exp2()) }
    /// The logarithm to base two.
    pub fn flog2(lane, a) { arithmetic(lane, [a], |[a]| a.log2()) }
    /// The sine of an angle in whole turns.
    pub fn fsin_turns(lane, a) { arithmetic(lane, [a], |[a]| (a % 1.0 * TAU).sin()) }
    /// The cosine of an angle in whole turns.
    pub fn fcos_turns(lane, a) { arithmetic(lane, [a], |[a]| (a % 1.0 * TAU).cos()) }
    /// Rounds down to an integer.
    pub fn ffloor(lane, a) { arithmetic(lane, [a], |[a]| a.floor()) }
    /// Rounds up to an integer.
    pub fn fceil(lane, a) { arithmetic(lane, [a], |[a]| a.ceil()) }
    /// Rounds towards zero to an integer.
    pub fn ftrunc(lane, a) { arithmetic(lane, [a], |[a]| a.trunc()) }
    /// Rounds to the nearest integer, and a tie to the even one.
    pub fn fround_even(lane, a) { arithmetic(lane, [a], |[a]| a.round_ties_even()) }
    /// Quiets a NaN, and flushes a denormal as the mode says.
    pub fn canonicalize(lane, a) { arithmetic(lane, [a], |[a]| a) }
    /// `a` times two to the power of a signed integer.
    pub fn ldexp(lane, a, exponent) {
        let power = exponent.signed().clamp(-4096, 4096) as i32;
        arithmetic(lane, [a], |[a]| ieee::scale(a, power)).poisoned_if(!exponent.is_defined())
    }
    /// The fraction in [0.5, 1). A zero, an infinity or a NaN is itself.
    pub fn frexp_fraction(lane, a) { arithmetic(lane, [a], |[a]| ieee::split(a).0) }
    /// The exponent that goes with it, in 32 bits: 0 for a zero, an infinity or a NaN.
    pub fn frexp_exponent(lane, a) {
        on_floats(lane, [a], |[a]| (ieee::split(ieee::decode(a)).1 as u32).into())
    }

    /// IEEE 754-2019's `minimumNumber`: any NaN loses, and -0 is below +0 here and in the next five.
    pub fn fmin_number(lane, a, b) { extreme(lane, a, b, false, classes::NAN) }
    /// IEEE 754-2019's `maximumNumber`.
    pub fn fmax_number(lane, a, b) { extreme(lane, a, b, true, classes::NAN) }
    /// IEEE 754-2008's `minNum`: a quiet NaN loses, and a signalling one gives a NaN.
    pub fn fmin_ieee(lane, a, b) { extreme(lane, a, b, false, classes::QUIET_NAN) }
    /// IEEE 754-2008's `maxNum`.
    pub fn fmax_ieee(lane, a, b) { extreme(lane, a, b, true, classes::QUIET_NAN) }
    /// IEEE 754-2019's `minimum`: any NaN gives a NaN.
    pub fn fminimum(lane, a, b) { extreme(lane, a, b, false, 0) }
    /// IEEE 754-2019's `maximum`.
    pub fn fmaximum(lane, a, b) { extreme(lane, a, b, true, 0) }

    /// To a float of `bits` bits. Each side is flushed as the mode for its size says.
    pub fn fconvert(lane, a, bits) {
        on_floats(lane, [a], |[a]| rounded(lane, ieee::decode(a), bits.u32()))
    }
    /// The same, rounding towards zero.
    pub fn fconvert_towards_zero(lane, a, bits) {
        on_floats(lane, [a], |[a]| {
            let (exact, bits) = (ieee::decode(a), bits.u32());
            let nearest = ieee::encode(exact, bits);
            let overshot = ieee::decode(&nearest).abs() > exact.abs();
            output(lane, if overshot { Value::new(bits, nearest.bits() - 1) } else { nearest })
        })
    }
    /// To a signed integer of `bits` bits, towards zero and saturating. A NaN gives 0.
    pub fn float_to_signed(lane, a, bits) { to_integer(lane, a, bits.u32(), true) }
    /// To an unsigned integer, likewise.
    pub fn float_to_unsigned(lane, a, bits) { to_integer(lane, a, bits.u32(), false) }

    /// Flips the sign bit, and nothing else.
    pub fn fneg(_, a) {
        Value::new(a.width(), a.bits() ^ Layout::of(a.width()).sign).undefining(a.undefined_bits())
    }
    /// Clears the sign bit, and nothing else.
    pub fn fabs(_, a) { a.resized(a.width().saturating_sub(1)).resized(a.width()) }
    /// A zero of the same sign for a denormal, whatever the mode. Anything else is unchanged.
    pub fn flush(_, a) { ieee::flushed(a) }
    /// The same, where the mode flushes sources of this size.
    pub fn flush_input(lane, a) { input(lane, a) }
    /// The same, where the mode flushes results of this size.
    pub fn flush_output(lane, a) { output(lane, a.clone()) }
    /// Whether a float is in any of the classes of `llvm.is.fpclass`. Nothing is flushed.
    pub fn is_class(_, a, mask) {
        let holds = |bits| Value::from(ieee::is(&Value::new(a.width(), bits), mask.u32()));
        let open = if ieee::is_certain_nan(a) { 0 } else { a.undefined_bits() };
        let settled = open & !Layout::of(a.width()).sign == 0 && mask.undefined_bits() & 0x3ff == 0;
        holds(a.bits()).or_else(&holds(a.bits() ^ open)).poisoned_if(!settled)
    }

    /// Whether the mode's `ieee` bit is set.
    pub fn ieee_mode(lane) { lane.mode.ieee.into() }
    /// Whether a clamp turns a NaN into zero.
    pub fn nan_clamps_to_zero(lane) { lane.mode.clamps_nan.into() }
    /// Whether the mode flushes results of `bits` bits.
    pub fn flushes_results(lane, bits) {
        (lane.mode.denormals(bits.u32()).output == Denormal::Flushed).into()
    }
}

crate::primitives! {
    /// A signed integer as a float of `bits` bits.
    pub fn signed_to_float(_, a, bits) { from_integer(a.signed(), bits.u32()) }
    /// An unsigned integer as a float of `bits` bits.
    pub fn unsigned_to_float(_, a, bits) { from_integer(a.bits() as i128, bits.u32()) }
}

meanings! {
    /// `a * b + c`, rounded twice.
    pub fn fmad(a, b, c) = fadd(fmul(a, b), c);
    /// The sign bit, as a condition.
    pub fn sign_bit(a) = bit_at(a, super::sub(bits_of(a), 1));
    /// `magnitude` with the sign of a float of any width.
    pub fn copy_sign(magnitude, sign) =
        insert(magnitude, sign_bit(sign), super::sub(bits_of(magnitude), 1));
    /// Whether it is a NaN.
    pub fn is_nan(a) = is_class(a, classes::NAN);
    /// Whether it is a signalling NaN.
    pub fn is_signalling(a) = is_class(a, classes::SIGNALLING_NAN);
    /// Whether it is an infinity.
    pub fn is_infinite(a) = is_class(a, classes::INFINITE);
    /// Limits to [+0, 1]. A NaN gives 0 or stays, as the mode says.
    pub fn clamp_to_unit(a) = select(
        and(is_nan(a), not(nan_clamps_to_zero())),
        canonicalize(a),
        keeping_denormals(fmin_number(fmax_number(a, 0.0), 1.0)),
    );
}
