//! Registers, and the target's numbers for their banks and classes.

use bytemuck::{Pod, Zeroable};
use cranelift_entity::packed_option::PackedOption;

use super::{Inst, Type};

/// An index into the target's [banks](crate::isa::Registers::banks).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bank(pub u8);

impl Bank {
    /// The bank of a register that has not been given one.
    pub const NONE: Self = Self(u8::MAX);
}

/// A register class. Only the target knows what the number stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RegClass(pub u16);

impl RegClass {
    /// No constraint beyond the bank.
    pub const NONE: Self = Self(u16::MAX);
}

/// A physical register: a run of the target's register units.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PhysReg {
    /// The first unit.
    pub first: u16,
    /// How many units follow one another. `$noreg` has none.
    pub count: u8,
}

impl PhysReg {
    /// `$noreg`.
    pub const NONE: Self = Self { first: 0, count: 0 };

    /// Whether the two have a unit in common.
    pub const fn overlaps(self, other: Self) -> bool {
        self.count != 0
            && other.count != 0
            && self.first < other.first + other.count as u16
            && other.first < self.first + self.count as u16
    }
}

/// A run of bits within a register, in multiples of 16.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct SubReg {
    offset: u8,
    size: u8,
}

impl SubReg {
    /// The register itself.
    pub const WHOLE: Self = Self { offset: 0, size: 0 };
    const STEP: u32 = 16;

    /// `bits` bits, from bit `offset` up.
    pub const fn new(offset: u32, bits: u32) -> Self {
        Self { offset: (offset / Self::STEP) as u8, size: (bits / Self::STEP) as u8 }
    }

    /// Whether this is the register itself.
    pub const fn is_whole(self) -> bool {
        self.size == 0
    }

    /// The lowest bit.
    pub const fn offset(self) -> u32 {
        self.offset as u32 * Self::STEP
    }

    /// The size, which is 0 for [`Self::WHOLE`].
    pub const fn bits(self) -> u32 {
        self.size as u32 * Self::STEP
    }

    /// The part `inner` of this part.
    pub const fn then(self, inner: Self) -> Self {
        if inner.is_whole() {
            return self;
        }
        Self { offset: self.offset.wrapping_add(inner.offset), size: inner.size }
    }
}

/// What a function knows of a virtual register.
#[derive(Clone, Copy, Debug)]
pub struct RegInfo {
    /// Its type. Selection keeps it, although selected MIR is written without.
    pub ty: Type,
    /// Its bank. A register with a class has the bank of that class.
    pub bank: Bank,
    /// Its class, where something constrains it.
    pub class: RegClass,
    /// Whether all active lanes are known to hold the same value.
    pub uniform: bool,
    pub(super) def: PackedOption<Inst>,
    pub(super) uses: u32,
}

impl RegInfo {
    /// The instruction that defines it.
    #[inline]
    pub fn def(&self) -> Option<Inst> {
        self.def.expand()
    }

    /// How many operands read it, those of debug instructions aside.
    #[inline]
    pub fn uses(&self) -> u32 {
        self.uses
    }
}
