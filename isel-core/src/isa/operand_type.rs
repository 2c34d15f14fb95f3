//! The types of operands in instruction declarations.

use crate::mir::{Bank, PhysReg, RegClass};

/// What kind of thing an operand is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperandClass {
    /// A value in a register or, where the target's encoding allows, a constant.
    Value,
    /// A number that is part of the instruction.
    Immediate,
    /// The integer of a `G_CONSTANT`, written with its type.
    IntegerLiteral,
    /// The bits of a `G_FCONSTANT`, written as a float.
    FloatLiteral,
    /// An integer comparison.
    IntegerPredicate,
    /// A float comparison.
    FloatPredicate,
    /// A basic block.
    Block,
    /// Any operand at all.
    Any,
}

/// How an instruction understands the bits of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    /// As an integer, or not at all.
    Integer,
    /// As an IEEE float.
    Float,
}

/// The type of a declared operand. Start from a name of [`operand_types`] and refine it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OperandType {
    /// What kind of thing it is.
    pub class: OperandClass,
    /// Its size, or 0 where the register decides.
    pub bits: u16,
    /// How many numbers are packed in it.
    pub lanes: u8,
    /// What those numbers are.
    pub number: Number,
    /// Generic operands with the same variable have the same type.
    pub variable: Option<u8>,
    /// The bank that it must be in, where the format does not say.
    pub bank: Bank,
    /// The class that its register must fit.
    pub reg_class: RegClass,
    /// Whether it stands for any number of operands. Only the last source or result can.
    pub repeated: bool,
    /// For a result: it must not share a register with a source.
    pub early_clobber: bool,
    /// For a source: it shares its register with the first result.
    pub tied: bool,
    /// The one register that it is always in, which MIR writes as an implicit operand.
    pub fixed: Option<PhysReg>,
}

impl OperandType {
    const fn of(class: OperandClass) -> Self {
        Self {
            class,
            bits: 0,
            lanes: 1,
            number: Number::Integer,
            variable: None,
            bank: Bank::NONE,
            reg_class: RegClass::NONE,
            repeated: false,
            early_clobber: false,
            tied: false,
            fixed: None,
        }
    }

    /// A value of `bits` bits.
    pub const fn sized(bits: u16) -> Self {
        Self { bits, ..Self::of(OperandClass::Value) }
    }

    const fn variable(index: u8) -> Self {
        Self { variable: Some(index), ..Self::sized(0) }
    }

    /// The same, understood as a float.
    pub const fn float(self) -> Self {
        Self { number: Number::Float, ..self }
    }

    /// Two of these side by side.
    pub const fn pair(self) -> Self {
        Self { bits: self.bits * 2, lanes: 2, ..self }
    }

    /// See [`Self::bank`].
    pub const fn in_bank(self, bank: Bank) -> Self {
        Self { bank, ..self }
    }

    /// See [`Self::reg_class`].
    pub const fn in_class(self, reg_class: RegClass) -> Self {
        Self { reg_class, ..self }
    }

    /// See [`Self::fixed`].
    pub const fn in_register(self, reg: PhysReg) -> Self {
        Self { fixed: Some(reg), ..self }
    }

    /// Any number of these.
    pub const fn many(self) -> Self {
        Self { repeated: true, ..self }
    }

    /// See [`Self::early_clobber`].
    pub const fn written_early(self) -> Self {
        Self { early_clobber: true, ..self }
    }

    /// See [`Self::tied`].
    pub const fn tied_to_result(self) -> Self {
        Self { tied: true, ..self }
    }
}

/// The operand types that every target shares. `bN` is N bits, `fN` a float, `v2..` a packed
/// pair, and `T`, `U` and `V` are the type variables of generic instructions.
#[allow(missing_docs)]
pub mod operand_types {
    use super::{OperandClass, OperandType};

    pub const b1: OperandType = OperandType::sized(1);
    pub const b16: OperandType = OperandType::sized(16);
    pub const b32: OperandType = OperandType::sized(32);
    pub const b64: OperandType = OperandType::sized(64);
    pub const b96: OperandType = OperandType::sized(96);
    pub const b128: OperandType = OperandType::sized(128);
    pub const b256: OperandType = OperandType::sized(256);
    pub const b512: OperandType = OperandType::sized(512);
    pub const f16: OperandType = b16.float();
    pub const f32: OperandType = b32.float();
    pub const f64: OperandType = b64.float();
    pub const v2b16: OperandType = b16.pair();
    pub const v2f16: OperandType = f16.pair();
    pub const v2f32: OperandType = f32.pair();
    pub const T: OperandType = OperandType::variable(0);
    pub const U: OperandType = OperandType::variable(1);
    pub const V: OperandType = OperandType::variable(2);
    /// A value of any type, unrelated to the others.
    pub const any_value: OperandType = OperandType::sized(0);
    pub const imm: OperandType = OperandType::of(OperandClass::Immediate);
    pub const integer_literal: OperandType = OperandType::of(OperandClass::IntegerLiteral);
    pub const float_literal: OperandType = OperandType::of(OperandClass::FloatLiteral);
    pub const integer_predicate: OperandType = OperandType::of(OperandClass::IntegerPredicate);
    pub const float_predicate: OperandType = OperandType::of(OperandClass::FloatPredicate);
    pub const block: OperandType = OperandType::of(OperandClass::Block);
    pub const anything: OperandType = OperandType::of(OperandClass::Any);
}
