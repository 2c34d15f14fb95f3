//! The low-level types of generic MIR.

use std::fmt;

/// The number of an address space. The target says what each one is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AddressSpace(pub u8);

/// A scalar, a pointer or a vector of either. Integers and floats are not told apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type {
    element_bits: u16,
    /// 0 for what is not a vector.
    lanes: u8,
    space: u8,
}

const NOT_A_POINTER: u8 = u8::MAX;

impl Type {
    /// The type of a register that has only a class.
    pub const NONE: Self = Self::scalar(0);

    /// `s{bits}`.
    pub const fn scalar(bits: u32) -> Self {
        Self { element_bits: bits as u16, lanes: 0, space: NOT_A_POINTER }
    }

    /// `p{space}`. Address spaces go up to 254.
    pub const fn pointer(space: AddressSpace, bits: u32) -> Self {
        Self { element_bits: bits as u16, lanes: 0, space: space.0 }
    }

    /// `<{lanes} x {element}>`, or the element itself for one lane.
    pub const fn vector(lanes: u8, element: Self) -> Self {
        Self { lanes: if lanes == 1 { 0 } else { lanes }, ..element }
    }

    /// The size of the whole value.
    pub const fn bits(self) -> u32 {
        self.element_bits as u32 * self.lanes()
    }

    /// How many elements there are: 1 for a scalar or a pointer.
    pub const fn lanes(self) -> u32 {
        if self.lanes == 0 { 1 } else { self.lanes as u32 }
    }

    /// The type of one lane.
    pub const fn element(self) -> Self {
        Self { lanes: 0, ..self }
    }

    /// Whether there is more than one lane.
    pub const fn is_vector(self) -> bool {
        self.lanes != 0
    }

    /// Whether this is neither a vector nor a pointer.
    pub const fn is_scalar(self) -> bool {
        !self.is_vector() && self.space == NOT_A_POINTER && self.element_bits != 0
    }

    /// Where a pointer, or each of a vector of pointers, points.
    pub const fn address_space(self) -> Option<AddressSpace> {
        if self.space == NOT_A_POINTER { None } else { Some(AddressSpace(self.space)) }
    }

    /// The type with this [key](Self::key).
    pub(crate) const fn from_key(key: u32) -> Self {
        Self { element_bits: key as u16, lanes: (key >> 16) as u8, space: (key >> 24) as u8 }
    }

    /// A number that differs for each type.
    pub(crate) const fn key(self) -> u32 {
        self.element_bits as u32 | (self.lanes as u32) << 16 | (self.space as u32) << 24
    }
}

impl Default for Type {
    fn default() -> Self {
        Self::NONE
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.address_space() {
            _ if *self == Self::NONE => f.write_str("no type"),
            _ if self.is_vector() => write!(f, "<{} x {}>", self.lanes, self.element()),
            Some(AddressSpace(space)) => write!(f, "p{space}"),
            None => write!(f, "s{}", self.element_bits),
        }
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The common types, by the names that rules use: `v2s16` is `<2 x s16>`.
#[allow(missing_docs)]
pub mod types {
    use super::Type;

    pub const s1: Type = Type::scalar(1);
    pub const s8: Type = Type::scalar(8);
    pub const s16: Type = Type::scalar(16);
    pub const s32: Type = Type::scalar(32);
    pub const s64: Type = Type::scalar(64);
    pub const s128: Type = Type::scalar(128);
    pub const v2s16: Type = Type::vector(2, s16);
    pub const v4s16: Type = Type::vector(4, s16);
    pub const v2s32: Type = Type::vector(2, s32);
    pub const v3s32: Type = Type::vector(3, s32);
    pub const v4s32: Type = Type::vector(4, s32);
    pub const v2s64: Type = Type::vector(2, s64);
}
