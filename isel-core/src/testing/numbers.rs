//! The numbers that tests try: edge cases, near misses of a rule's own constants, and noise.

use fastrand::Rng;

use crate::mir::{Type, sign_extend};

/// Draws constants and input values.
pub struct Numbers {
    rng: Rng,
    /// What the rule mentions, and what has been drawn. Guards often relate one to another.
    seen: Vec<i64>,
}

impl Numbers {
    pub fn new(rng: Rng, mentioned: &[i64]) -> Self {
        Self { rng, seen: mentioned.into() }
    }

    pub fn remember(&mut self, value: i64) {
        self.seen.push(value);
    }

    /// An immediate operand. Those are mostly sizes, offsets and sets of flags.
    pub fn immediate(&mut self) -> i64 {
        match self.rng.u8(..8) {
            0 | 1 => 0,
            2 => 1,
            3 | 4 => 1 << self.rng.u8(..6),
            5 => self.rng.i64(..0x400) & 0x3ff,
            6 if !self.seen.is_empty() => self.related(32),
            _ => self.rng.i64(0..33),
        }
    }

    /// A constant of a type of up to 64 bits.
    pub fn constant(&mut self, ty: Type, is_float: bool) -> i64 {
        let value = self.value(ty, is_float);
        self.remember(value);
        value
    }

    /// A value of a type of up to 64 bits, sign-extended.
    pub fn value(&mut self, ty: Type, is_float: bool) -> i64 {
        let bits = ty.element().bits().min(64);
        let mut lane = self.element(ty, bits, is_float);
        let (mut value, is_splat) = (0, self.rng.bool());
        for index in (0..ty.lanes()).take_while(|index| index * bits < 64) {
            value |= (lane & low_ones(bits)) << (index * bits);
            lane = if is_splat { lane } else { self.element(ty, bits, is_float) };
        }
        sign_extend(value, ty.bits())
    }

    fn element(&mut self, ty: Type, bits: u32, is_float: bool) -> i64 {
        match self.rng.u8(..16) {
            0..14 if ty.address_space().is_some() => self.address(bits),
            0..3 if !self.seen.is_empty() => self.related(bits),
            3..14 if is_float => self.float(bits),
            3 => self.float(bits),
            _ => self.integer(bits),
        }
    }

    /// Mostly aligned and far from the ends, so that an access through it is defined.
    fn address(&mut self, bits: u32) -> i64 {
        let low = self.rng.i64(0x100..0x200) << if self.rng.u8(..8) == 0 { 2 } else { 6 };
        match self.rng.u8(..4) {
            _ if bits < 64 => low,
            0 => (self.rng.i64(2..0x7000) << 32) - (self.rng.i64(0..4) << 6),
            _ => self.rng.i64(1..0x7000) << 32 | low,
        }
    }

    fn integer(&mut self, bits: u32) -> i64 {
        let (place, byte) =
            (self.rng.u32(..bits.max(1)), 8 * self.rng.u32(..bits.div_ceil(8).max(1)));
        let value = match self.rng.u8(..16) {
            0 | 1 => self.rng.i64(-2..3),
            2 | 3 => self.rng.i64(0..=i64::from(bits)),
            4 => byte.into(),
            5 => 1 << place,
            6 => low_ones(place),
            7 => low_ones(byte + 8),
            8 => low_ones(8 << self.rng.u8(..2)) << byte,
            9 => low_ones(self.rng.u32(..=bits)) << place,
            10 => (1i64 << (bits.max(1) - 1)).wrapping_sub(self.rng.i64(0..2)),
            11 => (1i64 << place.min(24)) - (self.rng.i64(0..3) << self.rng.u8(..5)),
            12 => self.rng.i64(-4..64) << 4,
            13 => self.rng.i64(..) >> (63 - place.min(63)),
            _ => self.rng.i64(..),
        };
        if self.rng.u8(..8) == 0 { !value } else { value }
    }

    fn float(&mut self, bits: u32) -> i64 {
        let fraction = match bits {
            16 => 10,
            32 => 23,
            64 => 52,
            _ => return self.integer(bits),
        };
        let top = low_ones(bits - 1 - fraction);
        let (bias, noise) = (top / 2, self.rng.i64(..) & low_ones(fraction));
        let (exponent, mantissa) = match self.rng.u8(..20) {
            0..3 => (0, 0),
            3..5 => (bias, 0),
            5..7 => (bias + self.rng.i64(-1..3), 0),
            7 => (top, 0),
            8 => (top, noise | 1 << (fraction - 1)),
            9 => (top, noise >> 1 | 1),
            10 => (0, noise >> self.rng.u32(..fraction) | 1),
            11 => (self.rng.i64(1..3), noise),
            12 => (top - 1, noise | low_ones(fraction - 1)),
            // Exact in f16, and down to its denormals.
            13 | 14 => {
                ((bias + self.rng.i64(-26..16)).clamp(0, top - 1), noise & !low_ones(fraction - 10))
            }
            15 => (self.rng.i64(0..top), noise),
            _ => (bias + self.rng.i64(-4..8), noise),
        };
        i64::from(self.rng.u8(..3) == 0) << (bits - 1) | exponent << fraction | mantissa
    }

    fn related(&mut self, bits: u32) -> i64 {
        let known = self.seen[self.rng.usize(..self.seen.len())];
        let place = (known & 63) as u32;
        match self.rng.u8(..16) {
            0 => known.wrapping_add(1),
            1 => known.wrapping_sub(1),
            2 => known.wrapping_neg(),
            3 | 4 => !known,
            5 | 6 => i64::from(bits).wrapping_sub(known),
            7 => low_ones(place),
            8 => 1 << place,
            9 => known ^ 1 << (bits.max(1) - 1),
            _ => known,
        }
    }
}

fn low_ones(count: u32) -> i64 {
    crate::mir::zero_extend(-1, count) as i64
}

/// The integers that a piece of Rust mentions.
pub fn mentioned_in(text: &str) -> impl Iterator<Item = i64> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter_map(|word| {
        let digits = word.replace('_', "");
        let parsed =
            digits.strip_prefix("0x").map_or(digits.parse(), |hex| u64::from_str_radix(hex, 16));
        parsed.ok().map(|value| value as i64)
    })
}
