//! The values that meanings compute with.

use std::fmt;

use super::ieee;
use crate::mir::Type;

const LIMB: u32 = u128::BITS;
/// Two types of no size, which no register has.
const INTEGER_LITERAL: Type = Type::NONE;
const FLOAT_LITERAL: Type = Type::vector(2, Type::NONE);

/// A run of bits, some of which may be undefined. An undefined bit still has a concrete value,
/// as it has in hardware, but nothing may rely on it.
///
/// Arithmetic sees the low 128 bits. [`Self::extract`], [`Self::concat`] and [`Self::insert`] work
/// at any width. A literal has no width until it meets one in [`Self::resized`].
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Value {
    bits: u128,
    undefined: u128,
    ty: Type,
    /// The bits from 128 up.
    upper: Option<Box<Value>>,
}

/// The low `width` bits, or all for a literal.
#[inline]
pub(super) const fn ones(width: u32) -> u128 {
    if width == 0 || width >= LIMB { u128::MAX } else { (1 << width) - 1 }
}

impl Value {
    /// The low `width` bits of `bits`, for a width of up to 128.
    #[inline]
    pub const fn new(width: u32, bits: u128) -> Self {
        Self { bits: bits & ones(width), undefined: 0, ty: Type::scalar(width), upper: None }
    }

    /// An integer without a width.
    #[inline]
    pub const fn literal(value: i64) -> Self {
        Self { bits: value as u128, undefined: 0, ty: INTEGER_LITERAL, upper: None }
    }

    /// A float without a width.
    pub const fn float_literal(value: f64) -> Self {
        Self { bits: value.to_bits() as u128, undefined: 0, ty: FLOAT_LITERAL, upper: None }
    }

    /// A value of any width, from a function that gives the piece at each offset and width.
    /// No piece is wider than `step`.
    #[inline]
    pub fn from_pieces(width: u32, step: u32, mut piece: impl FnMut(u32, u32) -> Self) -> Self {
        let (mut whole, mut offset) = (piece(0, step.min(width)), step);
        while offset < width {
            whole = whole.concat(&piece(offset, step.min(width - offset)));
            offset += step;
        }
        whole
    }

    /// The low 128 bits.
    #[inline]
    pub fn bits(&self) -> u128 {
        self.bits
    }

    /// The low 64 bits.
    #[inline]
    pub fn u64(&self) -> u64 {
        self.bits as u64
    }

    /// The low 32 bits.
    #[inline]
    pub fn u32(&self) -> u32 {
        self.bits as u32
    }

    /// The bits as a signed number.
    #[inline]
    pub fn signed(&self) -> i128 {
        let spare = ones(self.width()).leading_zeros();
        (self.bits << spare) as i128 >> spare
    }

    /// Whether the lowest bit is set.
    #[inline]
    pub fn is_true(&self) -> bool {
        self.bits & 1 != 0
    }

    /// Which of the low 128 bits are undefined.
    #[inline]
    pub fn undefined_bits(&self) -> u128 {
        self.undefined
    }

    /// Whether every bit is defined.
    #[inline]
    pub fn is_defined(&self) -> bool {
        self.undefined == 0 && self.upper.as_ref().is_none_or(|upper| upper.is_defined())
    }

    /// Whether no bit is defined.
    pub fn is_poison(&self) -> bool {
        self.undefined == ones(self.width())
            && self.upper.as_ref().is_none_or(|upper| upper.is_poison())
    }

    /// How many bits it has: 0 for a literal.
    #[inline]
    pub fn width(&self) -> u32 {
        self.ty.bits()
    }

    /// Its type, which is a scalar unless it came from a vector or a pointer.
    #[inline]
    pub fn ty(&self) -> Type {
        self.ty
    }

    /// The same bits as a `ty`, cut or zero-extended to its size.
    #[inline]
    pub fn typed(&self, ty: Type) -> Self {
        let mut value = self.resized(ty.bits());
        value.ty = ty;
        value
    }

    /// The same, with these of the low 128 bits undefined too.
    #[inline]
    pub fn undefining(mut self, bits: u128) -> Self {
        self.undefined |= bits & ones(self.width());
        self
    }

    /// The same, with every bit undefined where `condition` holds.
    #[inline]
    pub fn poisoned_if(mut self, condition: bool) -> Self {
        if condition {
            self.undefined = ones(self.width());
            self.upper = self.upper.map(|upper| Box::new(upper.poisoned_if(true)));
        }
        self
    }

    /// Cut or zero-extended to `width` bits. A literal becomes a number of that width.
    #[inline]
    pub fn resized(&self, width: u32) -> Self {
        if self.ty == FLOAT_LITERAL && width != 0 {
            return ieee::encode(f64::from_bits(self.u64()), width);
        }
        if width == 0 { self.clone() } else { self.extract(0, width) }
    }

    /// `width` bits from bit `offset` up. Those past the end are zero.
    #[inline]
    pub fn extract(&self, offset: u32, width: u32) -> Self {
        if width <= LIMB && offset <= LIMB - width && offset < LIMB {
            return Self::new(width, self.bits >> offset).undefining(self.undefined >> offset);
        }
        self.extract_wide(offset, width)
    }

    fn extract_wide(&self, offset: u32, width: u32) -> Self {
        let zero = Self::literal(0);
        let upper = self.upper.as_deref().unwrap_or(&zero);
        match offset.checked_sub(LIMB) {
            Some(_) if self.upper.is_none() => zero.extract(0, width),
            Some(offset) => upper.extract(offset, width),
            None => {
                let here = LIMB - offset;
                self.extract(offset, here).concat(&upper.extract(0, width - here))
            }
        }
    }

    /// These bits, with `high` above them.
    #[inline]
    pub fn concat(&self, high: &Self) -> Self {
        let (below, width) = (self.width(), self.width() + high.width());
        if width > LIMB {
            return self.concat_wide(high);
        }
        Self::new(width, self.bits | high.bits.unbounded_shl(below))
            .undefining(self.undefined | high.undefined.unbounded_shl(below))
    }

    fn concat_wide(&self, high: &Self) -> Self {
        let (below, width) = (self.width(), self.width() + high.width());
        let upper = match &self.upper {
            Some(upper) => upper.concat(high),
            None => high.extract(LIMB - below, width - LIMB),
        };
        Self {
            bits: self.bits | high.bits.unbounded_shl(below),
            undefined: self.undefined | high.undefined.unbounded_shl(below),
            ty: Type::scalar(width),
            upper: Some(Box::new(upper)),
        }
    }

    /// These bits, with `part` in place of those from bit `offset` up.
    pub fn insert(&self, part: &Self, offset: u32) -> Self {
        if offset >= self.width() {
            return self.clone();
        }
        let end = offset + part.width();
        let below = if offset == 0 { part.clone() } else { self.extract(0, offset).concat(part) };
        match self.width().saturating_sub(end) {
            0 => below.typed(self.ty),
            above => below.concat(&self.extract(end, above)).typed(self.ty),
        }
    }

    /// This value, where it could as well have been `other`: the bits that differ are undefined.
    pub fn or_else(&self, other: &Self) -> Self {
        let mut merged = self.clone().undefining(self.bits ^ other.bits | other.undefined);
        if let (Some(upper), Some(other)) = (&mut merged.upper, &other.upper) {
            **upper = upper.or_else(other);
        }
        merged
    }

    /// Whether `other` has every bit that is defined here.
    pub fn is_refined_by(&self, other: &Self) -> bool {
        let zero = Self::literal(0);
        let other_upper = other.upper.as_deref().unwrap_or(&zero);
        (self.bits ^ other.bits) & !self.undefined & ones(self.width()) == 0
            && self.upper.as_ref().is_none_or(|upper| upper.is_refined_by(other_upper))
    }
}

impl From<bool> for Value {
    #[inline]
    fn from(value: bool) -> Self {
        Self::new(1, value.into())
    }
}

impl From<u32> for Value {
    #[inline]
    fn from(value: u32) -> Self {
        Self::new(32, value.into())
    }
}

impl From<u64> for Value {
    #[inline]
    fn from(value: u64) -> Self {
        Self::new(64, value.into())
    }
}

/// Hexadecimal, with `?` for a digit that has an undefined bit.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.width() == 0 {
            return write!(f, "{}", self.signed());
        }
        f.write_str("0x")?;
        (0..self.width().div_ceil(4)).rev().try_for_each(|place| match self.extract(place * 4, 4) {
            digit if digit.is_defined() => write!(f, "{:x}", digit.bits),
            _ => f.write_str("?"),
        })
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
