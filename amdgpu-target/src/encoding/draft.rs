//! An arithmetic instruction, described apart from its encoding.

use isel_core::isa::{Opcode, Subtarget};
use isel_core::mir::{Bank, Function, InstRef, Modifiers, Operand};

use crate::formats::{Salu, is_vector_arithmetic};
use crate::modifiers::PRESERVE;
use crate::registers::{Sgpr, Vcc, Vgpr};

/// Where an instruction finds a source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Place {
    /// In a vector register.
    Vector,
    /// In a scalar register, as a number or a lane mask.
    Scalar,
    /// In a register that arithmetic cannot read.
    Elsewhere,
    /// In the instruction itself: an inline constant, or a literal.
    #[default]
    Immediate,
}

impl Place {
    /// Where an operand is now.
    #[inline]
    pub fn of(subtarget: &Subtarget, function: &Function, value: Operand) -> Self {
        match subtarget.bank_of(function, value) {
            Vgpr => Self::Vector,
            Sgpr | Vcc => Self::Scalar,
            Bank::NONE if value.reg().is_none() => Self::Immediate,
            _ => Self::Elsewhere,
        }
    }
}

/// A source of a [`Draft`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Source {
    /// The register, constant or address, with its modifiers.
    pub value: Operand,
    /// Where the instruction is to find it. If the value is not there yet, that takes a move.
    pub place: Place,
    /// Whether an encoding may put the result in this source's register.
    pub is_spare: bool,
}

impl Source {
    /// An operand, where it is now.
    #[inline]
    pub fn of(subtarget: &Subtarget, function: &Function, value: Operand) -> Self {
        Self { value, place: Place::of(subtarget, function, value), is_spare: false }
    }
}

/// A scalar or vector arithmetic instruction that has no encoding yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Draft {
    /// The operation.
    pub opcode: Opcode,
    /// The modifiers of its first result.
    pub result: Modifiers,
    sources: [Source; Self::MAX_SOURCES],
    count: u8,
}

impl Draft {
    /// No arithmetic instruction has more.
    pub const MAX_SOURCES: usize = 4;

    /// An operation with a plain result.
    #[inline]
    pub fn new(opcode: Opcode, sources: impl IntoIterator<Item = Source>) -> Self {
        let mut draft =
            Self { opcode, result: Modifiers::NONE, sources: Default::default(), count: 0 };
        sources.into_iter().for_each(|source| draft.push(source));
        draft
    }

    /// What `inst` is now, if it is arithmetic.
    #[inline(always)]
    pub fn of(subtarget: &Subtarget, function: &Function, inst: InstRef) -> Option<Self> {
        let def = subtarget.def(inst.opcode);
        if !is_vector_arithmetic(def.format) && def.format.id != Salu.id {
            return None;
        }
        let result = inst.results().first().map_or(Modifiers::NONE, |result| result.modifiers);
        let values = inst.sources().get(..def.sources.len() + usize::from(result.has(PRESERVE)))?;
        let mut sources = [Source::default(); Self::MAX_SOURCES];
        for (source, &value) in sources.iter_mut().zip(values) {
            *source = Source::of(subtarget, function, value);
        }
        Some(Self {
            opcode: inst.opcode,
            result,
            sources,
            count: values.len().min(Self::MAX_SOURCES) as u8,
        })
    }

    /// The same sources, for another opcode.
    #[inline]
    pub fn as_opcode(&self, opcode: Opcode) -> Self {
        Self { opcode, ..*self }
    }

    /// The declared sources, then the register that [`PRESERVE`] keeps.
    #[inline]
    pub fn sources(&self) -> &[Source] {
        &self.sources[..self.count.into()]
    }

    /// The same, to change.
    #[inline]
    pub fn sources_mut(&mut self) -> &mut [Source] {
        &mut self.sources[..self.count.into()]
    }

    /// Adds a source, up to [`Self::MAX_SOURCES`].
    #[inline]
    pub fn push(&mut self, source: Source) {
        if let Some(free) = self.sources.get_mut(usize::from(self.count)) {
            *free = source;
            self.count += 1;
        }
    }
}
