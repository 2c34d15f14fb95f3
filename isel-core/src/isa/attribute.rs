//! What a declaration says of an instruction after its operands.

use super::Opcode;

/// A set of yes-or-no facts about an instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Properties(u64);

impl Properties {
    /// No property.
    pub const NONE: Self = Self(0);

    /// One of the 32 properties that a target may define for itself.
    pub const fn of_target(index: u32) -> Self {
        Self(1 << (32 + index))
    }

    /// Both sets together.
    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether any property of `other` is among these.
    #[inline]
    pub const fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    #[doc(hidden)]
    pub const fn attribute(self) -> Attribute {
        Attribute::Properties(self)
    }
}

/// One item of the list after a declaration's operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attribute {
    /// It has these properties.
    Properties(Properties),
    /// That opcode computes the same with the first two sources exchanged.
    SwapsTo(Opcode),
    /// MIR calls it by this name, and not by the declared one.
    Spelled(&'static str),
    /// It is the intrinsic of this name.
    Intrinsic(&'static str),
}

impl Attribute {
    #[doc(hidden)]
    pub const fn attribute(self) -> Self {
        self
    }
}

/// The attributes that every target shares, by the names that declarations use.
pub mod attributes {
    use super::{Attribute, Opcode, Properties};

    /// It must be replaced before the function counts as selected.
    pub const generic: Properties = Properties(1);
    /// Its first two sources may be exchanged.
    pub const commutative: Properties = Properties(1 << 1);
    /// It reads memory.
    pub const loads: Properties = Properties(1 << 2);
    /// It writes memory.
    pub const stores: Properties = Properties(1 << 3);
    /// It does something that its results and memory operands do not show.
    pub const side_effects: Properties = Properties(1 << 4);
    /// It stands among the branches at the end of a block.
    pub const terminator: Properties = Properties(1 << 5);
    /// Nothing after it runs, not even the next block of the layout.
    pub const no_fallthrough: Properties = Properties(1 << 6);
    /// It calls a function.
    pub const calls: Properties = Properties(1 << 7);
    /// Its result depends on which lanes are active.
    pub const convergent: Properties = Properties(1 << 8);
    /// Its result depends on the floating-point mode.
    pub const reads_mode: Properties = Properties(1 << 9);
    /// It changes the floating-point mode.
    pub const writes_mode: Properties = Properties(1 << 10);
    /// Its result is its first source, which is a constant where that is an immediate.
    pub const moves_immediate: Properties = Properties(1 << 11);
    /// It describes the program to a debugger, and never changes the code.
    pub const debug_info: Properties = Properties(1 << 12);
    /// Its result can differ between lanes whatever its sources are.
    pub const source_of_divergence: Properties = Properties(1 << 13);
    /// Its result is the same in all lanes whatever its sources are.
    pub const always_uniform: Properties = Properties(1 << 14);
    /// It has no meaning that could be written down.
    pub const opaque: Properties = Properties(1 << 15);
    /// Its float results are never signalling NaNs.
    pub const quiets_nans: Properties = Properties(1 << 16);
    /// It flushes denormal sources and results where the mode asks for that.
    pub const flushes_denormals: Properties = Properties(1 << 17);

    /// It is generic, and the floating-point exceptions that it raises count.
    pub const strict: Properties = Properties(1 << 24);

    /// What keeps an instruction alive without a user, and other reads from moving past it.
    pub const effects: Properties =
        stores.and(side_effects).and(terminator).and(calls).and(writes_mode);

    /// See [`Attribute::SwapsTo`].
    pub const fn swaps_to(opcode: Opcode) -> Attribute {
        Attribute::SwapsTo(opcode)
    }

    /// See [`Attribute::Spelled`].
    pub const fn spelled(name: &'static str) -> Attribute {
        Attribute::Spelled(name)
    }

    /// See [`Attribute::Intrinsic`].
    pub const fn intrinsic(name: &'static str) -> Attribute {
        Attribute::Intrinsic(name)
    }
}
