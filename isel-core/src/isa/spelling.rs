//! How an instruction is written in MIR. The reader and the writer follow the same description.

use smallvec::SmallVec;

use super::{OpcodeDef, OperandType};
use crate::mir::{Modifiers, PhysReg};

/// One of the encodings of an opcode. The target numbers them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Form(pub u8);

impl Form {
    /// The most general encoding, which rules build and match.
    pub const DEFAULT: Self = Self(0);
}

/// Converts between an operand's modifiers and an immediate that MIR writes for some of them.
#[derive(Debug)]
pub struct FieldCodec {
    /// The immediate for these modifiers.
    pub encode: fn(Modifiers) -> i64,
    /// The modifiers for this immediate, unless it has bits that they cannot express.
    pub decode: fn(i64) -> Option<Modifiers>,
}

/// One operand in the text. Indices count an instruction's results first, then its sources.
#[derive(Clone, Copy, Debug)]
pub enum Slot {
    /// An operand of the instruction. A result stands before the `=`.
    Operand(u8),
    /// An immediate made from the modifiers of an operand.
    Field(u8, &'static FieldCodec),
    /// An immediate that is always the same.
    Literal(i64),
    /// `intrinsic(@name)`.
    Intrinsic(&'static str),
    /// An operand that must be in this register: `implicit $reg` or `implicit-def $reg`.
    Fixed(u8, PhysReg),
    /// A source that shares the first result's register: `implicit %x(tied-def 0)`.
    ImplicitTied(u8),
    /// `implicit $reg`, for state that is no operand.
    Reads(PhysReg),
    /// `implicit-def $reg`, for state that is no operand.
    Writes(PhysReg),
    /// `implicit-def dead $reg`.
    Clobbers(PhysReg),
}

impl Slot {
    /// The instruction's operand that this slot shows.
    pub fn operand(self) -> Option<usize> {
        match self {
            Self::Operand(index) | Self::Fixed(index, _) | Self::ImplicitTied(index) => {
                Some(index.into())
            }
            _ => None,
        }
    }
}

/// The text of one form of an opcode. Repeated operands and those past the declared ones have no
/// slot: they follow the explicit slots or, if they are implicit, come last.
#[derive(Clone, Debug)]
pub struct Spelling {
    /// The form that is written this way.
    pub form: Form,
    /// The opcode's name in MIR.
    pub name: String,
    /// The operands in the order of the text.
    pub slots: SmallVec<[Slot; 8]>,
}

impl Spelling {
    /// The declared operands in their order, with those in fixed registers last.
    pub fn plain(name: impl Into<String>, def: &OpcodeDef) -> Self {
        let types = def.results.iter().chain(def.sources.iter().map(|source| &source.ty));
        let slot = |(index, ty): (u8, &OperandType)| match ty.fixed {
            Some(reg) => Slot::Fixed(index, reg),
            None => Slot::Operand(index),
        };
        let mut slots: SmallVec<_> =
            (0..).zip(types).filter(|(_, ty)| !ty.repeated).map(slot).collect();
        slots.sort_by_key(|slot| matches!(slot, Slot::Fixed(..)));
        Self { form: Form::DEFAULT, name: name.into(), slots }
    }

    /// This spelling with more slots at its end.
    pub fn then(mut self, slots: impl IntoIterator<Item = Slot>) -> Self {
        self.slots.extend(slots);
        self
    }
}
