//! The bits of f16, f32 and f64.

use amdgpu_target::prelude::*;

/// An IEEE binary format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FloatFormat {
    /// The size of a float.
    pub bits: u32,
    fraction_bits: u32,
}

/// f16.
pub const HALF: FloatFormat = FloatFormat { bits: 16, fraction_bits: 10 };
/// f32.
pub const SINGLE: FloatFormat = FloatFormat { bits: 32, fraction_bits: 23 };
/// f64.
pub const DOUBLE: FloatFormat = FloatFormat { bits: 64, fraction_bits: 52 };

impl FloatFormat {
    /// The format of a type's elements.
    #[inline]
    pub const fn of(ty: Type) -> Self {
        match ty.element().bits() {
            16 => HALF,
            32 => SINGLE,
            _ => DOUBLE,
        }
    }

    /// The sign bit, which is also -0.0.
    pub const fn sign(self) -> u64 {
        1 << (self.bits - 1)
    }

    /// The bit that makes a NaN quiet.
    pub const fn quiet_bit(self) -> u64 {
        1 << (self.fraction_bits - 1)
    }

    /// Positive infinity.
    pub const fn infinity(self) -> u64 {
        self.sign() - (1 << self.fraction_bits)
    }

    /// 1.0.
    pub const fn one(self) -> u64 {
        self.power_of_two(0)
    }

    /// Two to the power of an exponent in the normal range.
    pub const fn power_of_two(self, exponent: i32) -> u64 {
        let bias = self.infinity() >> (self.fraction_bits + 1);
        bias.wrapping_add_signed(exponent as i64) << self.fraction_bits
    }

    /// The exponent of a normal float whose magnitude is a power of two.
    pub fn exact_log2(self, value: u64) -> Option<i32> {
        let magnitude = self.magnitude(value);
        let is_exact = magnitude.trailing_zeros() >= self.fraction_bits;
        (is_exact && (1..self.infinity()).contains(&magnitude))
            .then(|| ((magnitude as i64 - self.one() as i64) >> self.fraction_bits) as i32)
    }

    /// A float without its sign.
    pub const fn magnitude(self, value: u64) -> u64 {
        value & (self.sign() - 1)
    }

    /// Whether a float is a NaN.
    pub const fn is_nan(self, value: u64) -> bool {
        self.magnitude(value) > self.infinity()
    }

    /// A number that orders as floats other than NaNs do, with -0 below +0.
    pub const fn rank(self, value: u64) -> i64 {
        if value & self.sign() == 0 { value as i64 } else { !(self.magnitude(value) as i64) }
    }

    /// Whether a float is one of the inline constants 0, ±0.5, ±1, ±2 and ±4, with or without neg.
    pub fn is_inline(self, value: u64) -> bool {
        self.magnitude(value) == 0 || matches!(self.exact_log2(value), Some(-1..=2))
    }

    /// Whether a float is a denormal.
    pub const fn is_denormal(self, value: u64) -> bool {
        self.magnitude(value) != 0 && value & self.infinity() == 0
    }
}

/// The sign bit of each element of a type of up to 64 bits.
pub const fn sign_bits(ty: Type) -> u64 {
    splat(ty, FloatFormat::of(ty).sign())
}

/// 1.0 in each element of a type of up to 64 bits.
pub const fn ones(ty: Type) -> u64 {
    splat(ty, FloatFormat::of(ty).one())
}

const fn splat(ty: Type, element: u64) -> u64 {
    if ty.is_vector() { element | element << ty.element().bits() } else { element }
}
