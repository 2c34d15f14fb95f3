//! What is known of one value, and how operations carry that to their results.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use crate::mir::{sign_extend, zero_extend};

/// The bits that a value of up to 64 bits has on every run. Of a wider one nothing is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KnownBits {
    zeros: u64,
    ones: u64,
    bits: u16,
    sign_bits: u16,
}

impl KnownBits {
    #[inline]
    fn new(bits: u32, zeros: u64, ones: u64, sign_bits: u32) -> Self {
        if !(1..=64).contains(&bits) {
            return Self::unknown(bits);
        }
        let (zeros, ones) = (zero_extend(zeros as i64, bits), zero_extend(ones as i64, bits));
        let leading = |known: u64| (known << (64 - bits)).leading_ones();
        let sign_bits = sign_bits.max(leading(zeros)).max(leading(ones)).clamp(1, bits);
        // One known copy of the sign gives them all.
        let signs = zero_extend(-1 << (bits - sign_bits), bits);
        let spread = |known: u64| if known & signs == 0 { known } else { known | signs };
        Self {
            zeros: spread(zeros),
            ones: spread(ones),
            bits: bits as u16,
            sign_bits: sign_bits as u16,
        }
    }

    /// Any value of this size.
    #[inline]
    pub fn unknown(bits: u32) -> Self {
        Self { zeros: 0, ones: 0, bits: bits as u16, sign_bits: 1 }
    }

    /// Exactly this value.
    #[inline]
    pub fn exactly(value: i64, bits: u32) -> Self {
        Self::new(bits, !value as u64, value as u64, 1)
    }

    /// Any value from 0 to `limit`.
    pub fn at_most(limit: u64, bits: u32) -> Self {
        Self::new(bits, u64::MAX.unbounded_shl(u64::BITS - limit.leading_zeros()), 0, 1)
    }

    /// Any multiple of `alignment`, which is a power of two.
    pub fn aligned(alignment: u64, bits: u32) -> Self {
        Self::new(bits, alignment.saturating_sub(1), 0, 1)
    }

    /// The size of the value.
    #[inline]
    pub fn bits(self) -> u32 {
        self.bits.into()
    }

    /// The bits that are 0.
    #[inline]
    pub fn zeros(self) -> u64 {
        self.zeros
    }

    /// The bits that are 1, which is also the least unsigned value.
    #[inline]
    pub fn ones(self) -> u64 {
        self.ones
    }

    /// The bits that can be 1, which is also the greatest unsigned value.
    #[inline]
    pub fn max(self) -> u64 {
        zero_extend(!self.zeros as i64, self.bits())
    }

    /// The least and the greatest signed value.
    pub fn signed_range(self) -> (i64, i64) {
        let Some(unused) = 64_u32.checked_sub(self.bits()).filter(|&unused| unused < 64) else {
            return (i64::MIN, i64::MAX);
        };
        let (sign, limit) = (1 << (63 - unused), i64::MAX >> (unused + self.sign_bits() - 1));
        let least = sign_extend((self.ones | sign & !self.zeros) as i64, self.bits());
        let greatest = sign_extend((self.max() & !(sign & !self.ones)) as i64, self.bits());
        (least.max(!limit), greatest.min(limit))
    }

    /// The value, sign-extended, if every bit is known.
    #[inline]
    pub fn constant(self) -> Option<i64> {
        let is_whole = self.bits != 0 && (self.zeros | self.ones).count_ones() == self.bits();
        is_whole.then(|| sign_extend(self.ones as i64, self.bits()))
    }

    /// How many of the highest bits are 0.
    #[inline]
    pub fn leading_zeros(self) -> u32 {
        if self.is_non_negative() { self.sign_bits() } else { 0 }
    }

    /// How many of the lowest bits are 0.
    #[inline]
    pub fn trailing_zeros(self) -> u32 {
        self.zeros.trailing_ones()
    }

    /// How many of the highest bits are equal: 1 at least.
    #[inline]
    pub fn sign_bits(self) -> u32 {
        self.sign_bits.into()
    }

    /// Whether the highest bit is 0.
    #[inline]
    pub fn is_non_negative(self) -> bool {
        self.zeros.unbounded_shr(self.bits().wrapping_sub(1)) != 0
    }

    /// Whether the value is the zero extension of its low `bits` bits.
    #[inline]
    pub fn fits_unsigned(self, bits: u32) -> bool {
        self.bits() - self.leading_zeros() <= bits
    }

    /// Whether the value is the sign extension of its low `bits` bits.
    #[inline]
    pub fn fits_signed(self, bits: u32) -> bool {
        self.bits() < bits + self.sign_bits()
    }

    /// Whether no bit is 1 in both values, so that their sum is their or.
    #[inline]
    pub fn is_disjoint(self, other: Self) -> bool {
        self.max() & other.max() == 0
    }

    /// Whether the unsigned sum of the two fits their size.
    pub fn adds_without_carry(self, other: Self) -> bool {
        let sum = u128::from(self.max()) + u128::from(other.max());
        self.bits <= 64 && sum >> self.bits == 0
    }

    /// A value that is one of the two.
    pub fn either(self, other: Self) -> Self {
        let sign_bits = self.sign_bits().min(other.sign_bits());
        Self::new(self.bits(), self.zeros & other.zeros, self.ones & other.ones, sign_bits)
    }

    /// A value of which both descriptions hold.
    pub fn both(self, other: Self) -> Self {
        let sign_bits = self.sign_bits().max(other.sign_bits());
        Self::new(self.bits(), self.zeros | other.zeros, self.ones | other.ones, sign_bits)
    }

    /// `bits` bits from `offset` up. Those past the end of the value are unknown.
    pub fn part(self, offset: u32, bits: u32) -> Self {
        let above = self.bits().checked_sub(offset + bits);
        let sign_bits = above.map_or(1, |above| self.sign_bits().saturating_sub(above));
        Self::new(
            bits,
            self.zeros.unbounded_shr(offset),
            self.ones.unbounded_shr(offset),
            sign_bits,
        )
    }

    /// This value with `high` above it.
    pub fn below(self, high: Self) -> Self {
        let join = |low: u64, high: u64| low | high.unbounded_shl(self.bits());
        let (zeros, ones) = (join(self.zeros, high.zeros), join(self.ones, high.ones));
        Self::new(self.bits() + high.bits(), zeros, ones, high.sign_bits())
    }

    /// The zero extension to `bits` bits.
    pub fn zero_extended(self, bits: u32) -> Self {
        Self::new(bits, self.zeros | u64::MAX.unbounded_shl(self.bits()), self.ones, 1)
    }

    /// The sign extension to `bits` bits.
    pub fn sign_extended(self, bits: u32) -> Self {
        Self::new(bits, self.zeros, self.ones, self.sign_bits() + bits.saturating_sub(self.bits()))
    }

    /// The left shift. An amount of the size or more gives any value, here and below.
    pub fn shifted_left(self, amount: Self) -> Self {
        match self.amount(amount) {
            Some(by) => {
                let sign_bits = self.sign_bits().saturating_sub(by);
                Self::new(self.bits(), !(!self.zeros << by), self.ones << by, sign_bits)
            }
            None => {
                let low = !u64::MAX.unbounded_shl(self.trailing_zeros());
                let most = amount.max().min(64) as u32;
                let high = self.leading_zeros().saturating_sub(most);
                Self::new(self.bits(), low | u64::MAX.unbounded_shl(self.bits() - high), 0, 1)
            }
        }
    }

    /// The logical right shift.
    pub fn shifted_right(self, amount: Self) -> Self {
        match self.amount(amount) {
            Some(by) => self.part(by, self.bits() - by).zero_extended(self.bits()),
            None => Self::at_most(self.max(), self.bits()),
        }
    }

    /// The arithmetic right shift.
    pub fn shifted_right_signed(self, amount: Self) -> Self {
        match self.amount(amount) {
            Some(by) => self.part(by, self.bits() - by).sign_extended(self.bits()),
            None => self.signs_only(),
        }
    }

    fn signs_only(self) -> Self {
        let signs = u64::MAX.unbounded_shl(self.bits().saturating_sub(self.sign_bits()));
        Self::new(self.bits(), self.zeros & signs, self.ones & signs, self.sign_bits())
    }

    fn amount(self, amount: Self) -> Option<u32> {
        u32::try_from(amount.constant()?).ok().filter(|&by| by < self.bits().min(64))
    }

    /// The wrapping sum, with a carry into it that is one bit.
    pub fn plus_carrying(self, other: Self, carry: Self) -> Self {
        // A carry is known where the least sum and the greatest agree on it.
        let least = self.ones.wrapping_add(other.ones).wrapping_add(carry.ones & 1);
        let greatest = self.max().wrapping_add(other.max()).wrapping_add(carry.max() & 1);
        let carries = (least ^ self.ones ^ other.ones, greatest ^ self.max() ^ other.max());
        let known =
            (self.zeros | self.ones) & (other.zeros | other.ones) & !(carries.0 ^ carries.1);
        let sign_bits = self.sign_bits().min(other.sign_bits()) - 1;
        Self::new(self.bits(), !least & known, least & known, sign_bits)
    }

    /// The wrapping sum.
    pub fn plus(self, other: Self) -> Self {
        self.plus_carrying(other, Self::exactly(0, 1))
    }

    /// The wrapping difference.
    pub fn minus(self, other: Self) -> Self {
        self.plus_carrying(!other, Self::exactly(1, 1))
    }

    /// The wrapping product.
    pub fn times(self, other: Self) -> Self {
        let bits = self.bits();
        if let (Some(a), Some(b)) = (self.constant(), other.constant()) {
            return Self::exactly(a.wrapping_mul(b), bits);
        }
        let high = Self::at_most(self.max().saturating_mul(other.max()), bits).zeros;
        let low = !u64::MAX.unbounded_shl(self.trailing_zeros() + other.trailing_zeros());
        let sign_bits = (self.sign_bits() + other.sign_bits()).saturating_sub(bits + 1);
        Self::new(bits, high | low, 0, sign_bits)
    }

    /// The unsigned minimum.
    pub fn unsigned_min(self, other: Self) -> Self {
        self.either(other).both(Self::at_most(self.max().min(other.max()), self.bits()))
    }

    /// The signed maximum.
    pub fn signed_max(self, other: Self) -> Self {
        let (a, b) = (self.signed_range(), other.signed_range());
        self.either(other).both(Self::between(a.0.max(b.0), a.1.max(b.1), self.bits()))
    }

    /// The signed minimum.
    pub fn signed_min(self, other: Self) -> Self {
        !(!self).signed_max(!other)
    }

    /// Any signed value from `least` to `greatest`.
    pub fn between(least: i64, greatest: i64, bits: u32) -> Self {
        Self::exactly(least, bits).either(Self::exactly(greatest, bits)).signs_only()
    }
}

impl Not for KnownBits {
    type Output = Self;

    fn not(self) -> Self {
        Self { zeros: self.ones, ones: self.zeros, ..self }
    }
}

impl BitAnd for KnownBits {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        let sign_bits = self.sign_bits().min(other.sign_bits());
        Self::new(self.bits(), self.zeros | other.zeros, self.ones & other.ones, sign_bits)
    }
}

impl BitOr for KnownBits {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        !(!self & !other)
    }
}

impl BitXor for KnownBits {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        self & !other | !self & other
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BITS: u32 = 4;

    /// Every description of a four-bit value, with the values that it allows.
    fn descriptions() -> Vec<(KnownBits, Vec<i64>)> {
        let mut all = Vec::new();
        for (zeros, ones) in (0..256).map(|both| (both & 15, both >> 4)) {
            for sign_bits in 1..=BITS {
                let fits = |&value: &i64| {
                    value as u64 & zeros == 0
                        && !value as u64 & ones == 0
                        && sign_extend(value, BITS + 1 - sign_bits) == value
                };
                let entry: (_, Vec<_>) =
                    (KnownBits::new(BITS, zeros, ones, sign_bits), (-8..8).filter(fits).collect());
                if !entry.1.is_empty() && !all.contains(&entry) {
                    all.push(entry);
                }
            }
        }
        all
    }

    fn allows(known: KnownBits, value: i64) -> bool {
        let value = sign_extend(value, known.bits());
        let (least, greatest) = known.signed_range();
        value as u64 & known.zeros() == 0
            && !value as u64 & known.ones() == 0
            && sign_extend(value, known.bits() + 1 - known.sign_bits()) == value
            && (least..=greatest).contains(&value)
    }

    #[test]
    fn every_operation_allows_every_result() {
        type Row =
            (&'static str, fn(KnownBits, KnownBits) -> KnownBits, fn(i64, i64) -> Option<i64>);
        let rows: [Row; 16] = [
            ("and", |a, b| a & b, |a, b| Some(a & b)),
            ("or", |a, b| a | b, |a, b| Some(a | b)),
            ("xor", |a, b| a ^ b, |a, b| Some(a ^ b)),
            ("plus", KnownBits::plus, |a, b| Some(a + b)),
            ("minus", KnownBits::minus, |a, b| Some(a - b)),
            ("times", KnownBits::times, |a, b| Some(a * b)),
            ("umin", KnownBits::unsigned_min, |a, b| Some((a & 15).min(b & 15))),
            ("smin", KnownBits::signed_min, |a, b| Some(a.min(b))),
            ("smax", KnownBits::signed_max, |a, b| Some(a.max(b))),
            ("shl", KnownBits::shifted_left, |a, b| (0..4).contains(&b).then(|| a << b)),
            ("lshr", KnownBits::shifted_right, |a, b| (0..4).contains(&b).then(|| (a & 15) >> b)),
            ("ashr", KnownBits::shifted_right_signed, |a, b| (0..4).contains(&b).then(|| a >> b)),
            ("below", KnownBits::below, |a, b| Some(a & 15 | b << 4)),
            ("part", |a, _| a.part(1, 2), |a, _| Some(a >> 1)),
            ("zext", |a, _| a.zero_extended(64), |a, _| Some(a & 15)),
            ("sext", |a, _| a.sign_extended(64), |a, _| Some(a)),
        ];
        let all = descriptions();
        for (name, on_known, on_values) in rows {
            for ((a, xs), (b, ys)) in all.iter().flat_map(|a| all.iter().map(move |b| (a, b))) {
                let known = on_known(*a, *b);
                for (&x, &y) in xs.iter().flat_map(|x| ys.iter().map(move |y| (x, y))) {
                    let is_allowed = on_values(x, y).is_none_or(|result| allows(known, result));
                    assert!(
                        is_allowed,
                        "{name}({x}, {y}) is outside {known:?}, from {a:?} and {b:?}"
                    );
                }
            }
        }
    }

    #[test]
    fn an_index_into_aligned_memory_keeps_its_bounds() {
        let offset = KnownBits::at_most(1023, 32).shifted_left(KnownBits::exactly(2, 32));
        let address = offset.plus(KnownBits::exactly(4096, 32));
        assert_eq!((address.ones(), address.max()), (0x1000, 0x1ffc));
        assert!(address.fits_unsigned(13) && !address.fits_unsigned(12));
        assert!(address.fits_signed(14) && !address.fits_signed(13));
    }
}
