//! The parts of a register that SDWA can name.

use isel_core::mir::Modifiers;

use super::FIELD;

/// A byte or a word of a 32-bit register, or all of it. The numbers are the hardware's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Field {
    Byte0,
    Byte1,
    Byte2,
    Byte3,
    Word0,
    Word1,
    Whole,
}

impl Field {
    /// Every field, by its number.
    pub const ALL: [Self; 7] =
        [Self::Byte0, Self::Byte1, Self::Byte2, Self::Byte3, Self::Word0, Self::Word1, Self::Whole];

    /// The field of `bits` bits from bit `offset` up, if there is one.
    pub fn at(offset: u32, bits: u32) -> Option<Self> {
        Self::ALL.into_iter().find(|field| (field.offset(), field.bits()) == (offset, bits))
    }

    /// The field that an operand's modifiers name.
    pub const fn of(modifiers: Modifiers) -> Self {
        let stored = (modifiers.0 & FIELD.0) >> FIELD.0.trailing_zeros();
        Self::ALL[(stored as usize + Self::Whole as usize) % Self::ALL.len()]
    }

    /// The modifiers that name it, which are none for the whole register.
    pub const fn modifiers(self) -> Modifiers {
        Modifiers(((self as u16 + 1) % Self::ALL.len() as u16) << FIELD.0.trailing_zeros())
    }

    /// Its lowest bit.
    pub const fn offset(self) -> u32 {
        [0, 8, 16, 24, 0, 16, 0][self as usize]
    }

    /// Its size.
    pub const fn bits(self) -> u32 {
        [8, 8, 8, 8, 16, 16, 32][self as usize]
    }

    /// Its bits, in their place.
    pub const fn mask(self) -> u32 {
        u32::MAX >> (32 - self.bits()) << self.offset()
    }
}
