//! The one place that decides whether an encoding can hold some operands.

use isel_core::isa::{Form, Number, OpcodeDef, OperandClass, OperandType, Slot, Subtarget};
use isel_core::mir::{Modifiers, Operand};

use super::constants::{ConstantKind, classify};
use super::forms::*;
use super::{Draft, Place, Refusal, Source};
use crate::features::*;
use crate::formats::*;
use crate::modifiers::{CLAMP, FIELD};
use crate::registers::{Sgpr, Vcc, Vgpr};

/// The scalar registers and the literal that an instruction reads. A repeated one counts once.
#[derive(Default)]
struct Bus {
    values: [Operand; Draft::MAX_SOURCES],
    count: usize,
    literal: Operand,
}

impl Bus {
    #[inline]
    fn carry(&mut self, value: Operand) {
        if !self.values[..self.count].contains(&value.plain()) {
            self.values[self.count] = value.plain();
            self.count += 1;
        }
    }

    /// An address is known only later, and so never shares the literal.
    fn carry_literal(&mut self, value: Operand, index: u8) -> Result<(), Refusal> {
        if self.literal != Operand::NONE && (self.literal != value.plain() || value.imm().is_none())
        {
            return Err(Refusal::SecondLiteral(index));
        }
        self.literal = value.plain();
        self.carry(value);
        Ok(())
    }
}

impl Draft {
    /// Whether this form of the opcode can hold the sources as they stand, on this CPU.
    #[inline]
    pub fn check(&self, subtarget: &Subtarget, form: Form) -> Result<(), Refusal> {
        let def = subtarget.def(self.opcode);
        if form != E64 || self.all_modifiers() != Modifiers::NONE {
            self.check_modifiers(subtarget, form)?;
        }
        let is_vector = is_vector_arithmetic(def.format);
        let mut bus = Bus::default();
        for (index, source) in (0..).zip(self.sources()) {
            // The register that SDWA preserves is not declared.
            const PRESERVED: OperandType = OperandType::sized(32).tied_to_result();
            let ty = def.sources.get(usize::from(index)).map_or(&PRESERVED, |source| &source.ty);
            if ty.class != OperandClass::Value {
                self.check_own_constant(subtarget, index, source, &mut bus)?;
                continue;
            }
            let must_be_scalar = !is_vector || matches!(ty.bank, Sgpr | Vcc);
            let must_be_vector = !must_be_scalar
                && (ty.bank == Vgpr
                    || ty.tied
                    || form == E32 && index == 1
                    || form >= SDWA && !subtarget.has(has_full_sdwa));
            match source.place {
                Place::Vector | Place::Elsewhere if must_be_scalar => {
                    return Err(Refusal::NeedsScalar(index));
                }
                Place::Vector => {}
                Place::Elsewhere => return Err(Refusal::NeedsVector(index)),
                _ if must_be_vector => return Err(Refusal::NeedsVector(index)),
                Place::Scalar => bus.carry(source.value),
                Place::Immediate => self.check_constant(subtarget, form, index, ty, &mut bus)?,
            }
        }
        if is_vector && bus.count > 1 {
            let slots = bus_slots(subtarget, def);
            if bus.count > slots.into() {
                return Err(Refusal::ConstantBus(slots));
            }
        }
        self.check_division_scale(def)
    }

    /// The modifiers of all operands together.
    #[inline]
    pub(super) fn all_modifiers(&self) -> Modifiers {
        self.sources().iter().fold(self.result, |all, source| all | source.value.modifiers)
    }

    /// A modifier exists where the spelling has a field that gives it back.
    fn check_modifiers(&self, subtarget: &Subtarget, form: Form) -> Result<(), Refusal> {
        let spelling = subtarget.spelling(self.opcode, form).ok_or(Refusal::NoSuchForm)?;
        let def = subtarget.def(self.opcode);
        let is_spelled = |operand: usize, modifiers: Modifiers| {
            let kept = spelling.slots.iter().filter_map(|slot| match *slot {
                Slot::Field(index, codec) if usize::from(index) == operand => {
                    (codec.decode)((codec.encode)(modifiers))
                }
                _ => None,
            });
            modifiers == Modifiers::NONE
                || kept.fold(Modifiers::NONE, |all, more| all | more) == modifiers
        };
        // The manuals do not say whether an integer saturates before it is cut to a field.
        let saturates_field = self.result.has(CLAMP)
            && self.result.has(FIELD)
            && def.results[0].number == Number::Integer;
        if !is_spelled(0, self.result) || saturates_field {
            return Err(Refusal::ResultModifier);
        }
        let mut sources = self.sources().iter().enumerate();
        match sources
            .find(|(at, source)| !is_spelled(def.results.len() + at, source.value.modifiers))
        {
            Some((index, _)) => Err(Refusal::SourceModifier(index as u8)),
            None => Ok(()),
        }
    }

    fn check_constant(
        &self,
        subtarget: &Subtarget,
        form: Form,
        index: u8,
        ty: &OperandType,
        bus: &mut Bus,
    ) -> Result<(), Refusal> {
        let (def, value) = (subtarget.def(self.opcode), self.sources()[usize::from(index)].value);
        let is_vector = is_vector_arithmetic(def.format);
        // From gfx9 on the hardware has inline constants in SDWA, but LLVM's verifier refuses them.
        let needs_register = form >= SDWA
            || ty.tied
            || ty.fixed.is_some()
            || is_vector && ty.bank == Vcc
            || !is_vector && ty.bank == Sgpr;
        let has_literal =
            || !is_vector || form == E32 || has_own_literal(def) || subtarget.has(has_vop3_literal);
        match classify(subtarget, def, ty, value) {
            _ if needs_register => Err(Refusal::NeedsRegister(index)),
            ConstantKind::Inline => Ok(()),
            ConstantKind::Literal if has_literal() => bus.carry_literal(value, index),
            ConstantKind::Literal => Err(Refusal::NoLiteral(index)),
            ConstantKind::TooWide => Err(Refusal::WideLiteral(index)),
            ConstantKind::Unsupported => Err(Refusal::NeedsRegister(index)),
        }
    }

    /// A source that is declared as an immediate.
    fn check_own_constant(
        &self,
        subtarget: &Subtarget,
        index: u8,
        source: &Source,
        bus: &mut Bus,
    ) -> Result<(), Refusal> {
        let refusal = Refusal::NeedsShortConstant(index);
        let constant = source.value.imm().filter(|_| source.place == Place::Immediate);
        let constant = constant.ok_or(refusal)?;
        if subtarget.is(self.opcode, signed_short_constant) {
            i16::try_from(constant).map(drop).or(Err(refusal))
        } else if subtarget.is(self.opcode, unsigned_short_constant) {
            u16::try_from(constant).map(drop).or(Err(refusal))
        } else if matches!(subtarget.def(self.opcode).format, Vop2 | Salu) {
            bus.carry_literal(source.value, index)
        } else {
            Ok(())
        }
    }

    /// `v_div_scale` learns from its operands' names which of the two it is to scale.
    #[inline]
    fn check_division_scale(&self, def: &OpcodeDef) -> Result<(), Refusal> {
        let is_scale = matches!(def.results, [value, _] if value.number == Number::Float);
        let name = |source: &Source| (source.value.plain(), source.place);
        match self.sources() {
            [scaled, others @ ..]
                if is_scale && others.iter().all(|it| name(it) != name(scaled)) =>
            {
                Err(Refusal::ScalesAnotherValue)
            }
            _ => Ok(()),
        }
    }
}

/// A 64-bit shift has one slot on every CPU.
fn bus_slots(subtarget: &Subtarget, def: &OpcodeDef) -> u8 {
    let is_wide_shift =
        matches!(def.sources, [amount, value] if (amount.ty.bits, value.ty.bits) == (32, 64));
    1 + u8::from(subtarget.has(has_wide_constant_bus) && !is_wide_shift)
}
