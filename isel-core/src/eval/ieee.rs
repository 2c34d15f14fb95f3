//! IEEE floats of 16, 32 and 64 bits, by way of `f64`.
//!
//! An `f64` has more than twice the precision of the narrower formats, so their sums, products,
//! quotients and square roots round through it to the bit that they would round to directly.

use rustc_apfloat::ieee::{Double, Half};
use rustc_apfloat::{Float, FloatConvert};

use super::Value;

/// Where a float of some width keeps its parts.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// The sign bit.
    pub sign: u128,
    /// The exponent field.
    pub exponent: u128,
    /// The bit that makes a NaN quiet.
    pub quiet: u128,
}

impl Layout {
    /// That of an f16, an f32 or, for any other width, an f64.
    #[inline]
    pub const fn of(width: u32) -> Self {
        match width {
            16 => Self { sign: 1 << 15, exponent: 0x1f << 10, quiet: 1 << 9 },
            32 => Self { sign: 1 << 31, exponent: 0xff << 23, quiet: 1 << 22 },
            _ => Self { sign: 1 << 63, exponent: 0x7ff << 52, quiet: 1 << 51 },
        }
    }
}

/// The bits of [`class`], as `llvm.is.fpclass` numbers them.
#[allow(missing_docs)]
pub mod classes {
    pub const SIGNALLING_NAN: u32 = 1;
    pub const QUIET_NAN: u32 = 1 << 1;
    pub const NAN: u32 = SIGNALLING_NAN | QUIET_NAN;
    pub const INFINITE: u32 = 1 << 2 | 1 << 9;
    pub const NORMAL: u32 = 1 << 3 | 1 << 8;
    pub const DENORMAL: u32 = 1 << 4 | 1 << 7;
    pub const ZERO: u32 = 1 << 5 | 1 << 6;
}

/// The one bit of [`classes`] that describes a float.
#[inline]
pub fn class(value: &Value) -> u32 {
    let Layout { sign, exponent, quiet } = Layout::of(value.width());
    let magnitude = value.bits() & (sign - 1);
    let steps_from_zero = match magnitude {
        _ if magnitude >= exponent | quiet => return classes::QUIET_NAN,
        _ if magnitude > exponent => return classes::SIGNALLING_NAN,
        _ if magnitude == exponent => 3,
        0 => 0,
        _ if magnitude & exponent == 0 => 1,
        _ => 2,
    };
    if value.bits() & sign == 0 { 1 << 6 << steps_from_zero } else { 1 << 5 >> steps_from_zero }
}

/// Whether a float is in any of these [`classes`].
#[inline]
pub fn is(value: &Value, classes: u32) -> bool {
    class(value) & classes != 0
}

/// Whether a float is a quiet NaN whatever its undefined bits are.
#[inline]
pub fn is_certain_nan(value: &Value) -> bool {
    let Layout { exponent, quiet, .. } = Layout::of(value.width());
    (value.bits() & !value.undefined_bits()) & (exponent | quiet) == exponent | quiet
}

/// A zero of the same sign in place of a denormal.
#[inline]
pub fn flushed(value: &Value) -> Value {
    let Layout { sign, exponent, .. } = Layout::of(value.width());
    let (bits, undefined) = (value.bits(), value.undefined_bits());
    let kept = if bits & exponent == 0 { bits & sign } else { bits };
    let may_be_denormal = bits & !undefined & exponent == 0 && undefined & exponent != 0;
    let fraction = if may_be_denormal { !(sign | exponent) } else { 0 };
    Value::new(value.width(), kept).undefining(undefined | fraction)
}

/// The number that a float stands for.
#[inline]
pub fn decode(value: &Value) -> f64 {
    match value.width() {
        16 => {
            let wide: Double = Half::from_bits(value.bits()).convert(&mut false).value;
            f64::from_bits(wide.to_bits() as u64)
        }
        32 => f32::from_bits(value.u32()).into(),
        _ => f64::from_bits(value.u64()),
    }
}

/// The nearest float of `width` bits. A NaN is quiet, and its sign and payload are undefined.
#[inline]
pub fn encode(number: f64, width: u32) -> Value {
    if number.is_nan() {
        let Layout { exponent, quiet, .. } = Layout::of(width);
        return Value::new(width, exponent | quiet).undefining(!(exponent | quiet));
    }
    let bits = match width {
        16 => {
            let narrow: Half = Double::from_bits(number.to_bits().into()).convert(&mut false).value;
            narrow.to_bits()
        }
        32 => (number as f32).to_bits().into(),
        _ => number.to_bits().into(),
    };
    Value::new(width, bits)
}

/// `number` times two to the power of `exponent`, rounded once.
pub fn scale(number: f64, exponent: i32) -> f64 {
    f64::from_bits(Double::from_bits(number.to_bits().into()).scalbn(exponent).to_bits() as u64)
}

/// A fraction in [0.5, 1) and a power of two. A zero, an infinity or a NaN is itself, and 0.
pub fn split(number: f64) -> (f64, i32) {
    if !number.is_finite() {
        return (number, 0);
    }
    let mut exponent = 0;
    let fraction = Double::from_bits(number.to_bits().into()).frexp(&mut exponent);
    (f64::from_bits(fraction.to_bits() as u64), exponent)
}
