//! Opcodes and their declarations, as `instructions!` writes them.

use super::{Attribute, OperandType, Properties, Requirement};
use crate::eval::Meaning;
use crate::mir::Bank;

/// An operation, generic or of the target. An intrinsic is an opcode of its own, and the
/// encodings of one operation share theirs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Opcode(u16);

impl Opcode {
    #[doc(hidden)]
    pub const fn numbered(number: u16) -> Self {
        Self(number)
    }

    /// Its place among all opcodes of its target.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// The instructions of one `instructions!`, which have consecutive numbers.
#[derive(Clone, Copy, Debug)]
pub struct InstructionSet {
    #[doc(hidden)]
    pub first: u16,
    #[doc(hidden)]
    pub count: u16,
    /// A function, so that a declaration can name an opcode of a later set.
    #[doc(hidden)]
    pub declarations: fn() -> &'static [OpcodeDef],
}

impl InstructionSet {
    #[doc(hidden)]
    pub const fn end(self) -> u16 {
        self.first + self.count
    }
}

/// How often an instruction runs when a wave meets it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Execution {
    /// Once for each active lane.
    PerLane,
    /// Once, on values that all lanes share.
    PerWave,
    /// As the bank of its result says.
    ByBank,
}

/// A kind of instruction. The target derives encodings and spellings from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    /// Tells the target's formats apart, in one comparison.
    pub id: u8,
    /// How often its instructions run.
    pub execution: Execution,
    /// The bank of results whose type names none.
    pub result_bank: Bank,
    /// What all its instructions have.
    pub properties: Properties,
}

/// A declared source.
#[derive(Clone, Copy, Debug)]
pub struct SourceDef {
    /// Its name in the meaning, and in rules.
    pub name: &'static str,
    /// Its type.
    pub ty: OperandType,
    /// Its value where a rule leaves it out.
    pub default: Option<i64>,
}

/// The declaration of an instruction.
#[derive(Debug)]
pub struct OpcodeDef {
    /// The declared name.
    pub name: &'static str,
    /// Its format.
    pub format: Format,
    /// The types of its results.
    pub results: &'static [OperandType],
    /// Its sources.
    pub sources: &'static [SourceDef],
    /// Its attributes, each with the features under which it holds.
    pub attributes: &'static [(Attribute, &'static [Requirement])],
    /// What a CPU needs to have it.
    pub requires: &'static [Requirement],
    /// What it computes.
    pub meaning: Option<Meaning>,
}

impl OpcodeDef {
    /// Whether the last source stands for any number.
    pub const fn is_variadic(&self) -> bool {
        matches!(self.sources.last(), Some(last) if last.ty.repeated)
    }

    /// The type of the source at `index`.
    #[inline]
    pub fn source_type(&self, index: usize) -> Option<&OperandType> {
        let repeated = || self.sources.last().filter(|last| last.ty.repeated);
        self.sources.get(index).or_else(repeated).map(|source| &source.ty)
    }

    /// The type of the result at `index`.
    #[inline]
    pub const fn result_type(&self, index: usize) -> Option<&OperandType> {
        match self.results.last() {
            _ if index < self.results.len() => Some(&self.results[index]),
            Some(last) if last.repeated => Some(last),
            _ => None,
        }
    }

    /// The bank of the result at `index`, where the declaration fixes it.
    #[inline]
    pub const fn result_bank(&self, index: usize) -> Bank {
        match self.result_type(index) {
            Some(ty) if ty.bank.0 != Bank::NONE.0 => ty.bank,
            _ => self.format.result_bank,
        }
    }
}
