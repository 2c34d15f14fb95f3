//! The left side of a rule, as data.

use crate::isa::{Opcode, OperandType};
use crate::mir::{Bank, Type};

/// A tree of instructions to match. A `u8` is the slot where the rule's code finds the operand.
#[derive(Debug)]
pub enum Pattern {
    /// `_`.
    Any,
    /// `name` or `name @ pattern`. A slot that is bound twice must be the same operand.
    Bind(u8, &'static Pattern),
    /// An immediate or a constant register, compared at its own width.
    Constant(i64),
    /// A result of an instruction that has no other user.
    Instruction {
        /// Its opcode.
        opcode: Opcode,
        /// Which of its results.
        result: u8,
        /// Its first sources.
        sources: &'static [Pattern],
        /// Whether there may be more.
        open: bool,
    },
    /// `pattern: Constraint + Constraint`.
    Where(&'static [Constraint], &'static Pattern),
    /// `shared(pattern)`: its outermost instruction may have other users.
    Shared(&'static Pattern),
    /// `ordered(pattern)`: its outermost instruction is not commuted.
    Ordered(&'static Pattern),
    /// `Matcher(binding)`.
    Complex(u8, &'static ComplexPattern),
    /// The body of a fragment, and the patterns for its parameters.
    Fragment(&'static Pattern, &'static [Pattern]),
    /// A parameter of the enclosing fragment.
    Parameter(u8),
}

impl Pattern {
    /// The opcode of the outermost instruction.
    pub fn root(&self) -> Option<Opcode> {
        match self.outermost()? {
            Self::Instruction { opcode, .. } => Some(*opcode),
            _ => None,
        }
    }

    /// The instruction at the top, or the parameter that stands for it.
    fn outermost(&self) -> Option<&Self> {
        match *self {
            Self::Instruction { .. } | Self::Parameter(_) => Some(self),
            Self::Bind(_, inner)
            | Self::Where(_, inner)
            | Self::Shared(inner)
            | Self::Ordered(inner) => inner.outermost(),
            Self::Fragment(body, arguments) => match body.outermost()? {
                &Self::Parameter(index) => arguments.get(usize::from(index))?.outermost(),
                instruction => Some(instruction),
            },
            _ => None,
        }
    }
}

/// A named piece of a pattern, from `fragments!`.
#[derive(Debug)]
pub struct Fragment {
    /// How many parameters it has.
    pub arity: usize,
    /// What it stands for.
    pub body: &'static Pattern,
}

impl Fragment {
    #[doc(hidden)]
    #[track_caller]
    pub const fn apply(&self, arguments: &'static [Pattern]) -> Pattern {
        assert!(arguments.len() == self.arity, "wrong number of operands for this fragment");
        Pattern::Fragment(self.body, arguments)
    }
}

/// A matcher in plain Rust, from `#[complex_pattern]`.
#[derive(Debug)]
pub struct ComplexPattern {
    /// The name that rules use.
    pub name: &'static str,
    /// The shapes that it accepts, which tests build. A function, as a shape can name the matcher.
    pub shapes: fn() -> &'static [Pattern],
}

/// Something that an operand must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constraint {
    /// Of exactly this type.
    Type(Type),
    /// Of any type of this size.
    Bits(u32),
    /// In this bank.
    Bank(Bank),
    /// The result of an instruction that accesses this much memory.
    MemoryBits(u32),
    /// Uniform, or divergent.
    Uniform(bool),
    /// A constant.
    IsConstant,
}

/// The size of a memory access, as a constraint: `mem8`.
#[derive(Clone, Copy, Debug)]
pub struct MemoryBits(pub u32);

macro_rules! constraint_from {
    ($($ty:ty, |$value:ident| $constraint:expr;)*) => {$(
        impl $ty {
            #[doc(hidden)]
            pub const fn constraint(self) -> Constraint {
                let $value = self;
                $constraint
            }
        }
    )*};
}

constraint_from! {
    Type, |ty| Constraint::Type(ty);
    Bank, |bank| Constraint::Bank(bank);
    OperandType, |ty| Constraint::Bits(ty.bits as u32);
    MemoryBits, |size| Constraint::MemoryBits(size.0);
}

/// The constraints on sizes: `b32` is any type of 32 bits, and `mem32` an access of as many.
#[allow(missing_docs)]
pub mod constraints {
    use super::MemoryBits;
    pub use crate::isa::operand_types::{b16, b32, b64, b96, b128, b256, b512};

    pub const mem8: MemoryBits = MemoryBits(8);
    pub const mem16: MemoryBits = MemoryBits(16);
    pub const mem32: MemoryBits = MemoryBits(32);
    pub const mem64: MemoryBits = MemoryBits(64);
    pub const mem96: MemoryBits = MemoryBits(96);
    pub const mem128: MemoryBits = MemoryBits(128);
    pub const mem256: MemoryBits = MemoryBits(256);
    pub const mem512: MemoryBits = MemoryBits(512);
}
