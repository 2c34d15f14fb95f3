//! Repeatable test values.

use super::{Value, ieee};

/// What kind of numbers a run is fed. No one kind gets far in all code: loops need small counts,
/// arithmetic needs ordinary floats, and faults hide at the edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flavour {
    /// Small integers.
    Small,
    /// Floats of moderate size.
    Ordinary,
    /// Any bits.
    Random,
    /// Zeros, limits, denormals, infinities and NaNs, among all of the above.
    Edges,
}

/// The source of everything that a run is not given: memory, registers and results of unknown
/// functions. Each value depends on the seed and a key alone, not on the order of asking.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seed {
    /// Tells runs apart.
    pub number: u64,
    /// What kind of numbers it gives.
    pub flavour: Flavour,
}

impl Seed {
    /// A seed for edge cases mixed with random values.
    pub const fn new(number: u64) -> Self {
        Self { number, flavour: Flavour::Edges }
    }

    /// An unrelated seed of the same flavour.
    #[must_use]
    pub fn fork(self, key: u64) -> Self {
        Self { number: self.bits(key), ..self }
    }

    /// The same number with another flavour.
    #[must_use]
    pub const fn flavoured(self, flavour: Flavour) -> Self {
        Self { flavour, ..self }
    }

    /// Uniformly random bits.
    pub fn bits(self, key: u64) -> u64 {
        let mixed = |state| fastrand::Rng::with_seed(state).u64(..);
        mixed(mixed(self.number) ^ key.wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }

    /// An integer of up to 64 bits.
    pub fn integer(self, key: u64, width: u32) -> Value {
        let (choice, random) = (self.bits(key), self.bits(!key));
        let power = 1u64 << (random % u64::from(width.clamp(1, 64)));
        let top = 1u64 << (width.clamp(1, 64) - 1);
        let bits = match (self.flavour, choice % 10) {
            (Flavour::Small | Flavour::Ordinary, _) => random % 9,
            (Flavour::Random, _) | (_, 0 | 1) => random,
            (_, 2) => random % 70,
            (_, 3) => (random % 18).wrapping_neg(),
            (_, 4) => power,
            (_, 5) => power - 1,
            (_, 6) => power.wrapping_neg(),
            (_, 7) => random >> (choice >> 8 & 63),
            _ => [0, 1, u64::MAX, top, top - 1, top | 1][random as usize % 6],
        };
        Value::new(width, bits.into())
    }

    /// A float of 16, 32 or 64 bits.
    pub fn float(self, key: u64, width: u32) -> Value {
        let (choice, random) = (self.bits(key), self.bits(!key));
        let ieee::Layout { sign, exponent, quiet } = ieee::Layout::of(width);
        let (least_normal, noise) = (quiet * 2, u128::from(random) & (quiet * 2 - 1));
        let fraction = (random >> 11) as f64 / (1u64 << 53) as f64;
        let number = |number: f64| ieee::encode(number, width).bits();
        let magnitude = match (self.flavour, choice % 12) {
            (Flavour::Small, _) => return ieee::encode(fraction, width),
            (Flavour::Random, _) | (Flavour::Edges, 0) => random.into(),
            (Flavour::Ordinary, _) | (_, 1..=4) => {
                number(fraction * f64::from(1 << (choice >> 8 & 7)))
            }
            (_, 5) => number((random % 9) as f64 / 2.0),
            (_, 6) => number(((random % 66) as f64).exp2()) - u128::from(choice >> 8 & 1),
            (_, 7) => noise,
            (_, 8) => [exponent | quiet | noise, exponent | noise >> 1 | 1][random as usize >> 63],
            (_, 9) => 0,
            _ => [1, least_normal - 1, least_normal, exponent - 1, exponent, number(1.0)]
                [random as usize % 6],
        };
        Value::new(width, if choice >> 63 == 0 { magnitude } else { magnitude ^ sign })
    }

    /// 32 bits whose type is not known.
    pub fn word(self, key: u64) -> u32 {
        let halves = |half: fn(Self, u64, u32) -> Value| {
            half(self, key, 16).concat(&half(self.fork(1), key, 16))
        };
        let value = match (self.flavour, self.fork(2).bits(key) % 8) {
            (Flavour::Ordinary, _) | (Flavour::Edges, 0..=2) => self.float(key, 32),
            (Flavour::Edges, 3) => halves(Self::float),
            (Flavour::Edges, 4) => halves(Self::integer),
            _ => self.integer(key, 32),
        };
        value.u32()
    }
}
