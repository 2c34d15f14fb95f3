//! The one place that decides whether an encoding can hold some operands.

use isel_core::isa::{Form, Number, Subtarget};
use isel_core::mir::{Modifiers, Operand, SubReg};

use super::constants::{ConstantKind, classify};
use super::forms::*;
use super::profile::{Fields, Profile, Profiles, source_type};
use super::{Draft, Place, Refusal, Source, SourceSet};
use crate::features::has_full_sdwa;
use crate::formats::*;
use crate::modifiers::{CLAMP, FIELD};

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
    #[inline]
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

/// The operands of a draft, with what each check asks first.
#[derive(Clone, Copy)]
pub(super) struct Operands<'a> {
    pub result: Modifiers,
    pub sources: &'a [Source],
    /// The modifiers of all operands together.
    pub modifiers: Modifiers,
    pub in_vector: SourceSet,
    pub off_vector: SourceSet,
}

impl<'a> Operands<'a> {
    #[inline]
    pub fn new(result: Modifiers, sources: &'a [Source]) -> Self {
        let (mut modifiers, mut in_vector, mut off_vector) =
            (result, SourceSet::EMPTY, SourceSet::EMPTY);
        for (index, source) in sources.iter().enumerate() {
            modifiers = modifiers | source.value.modifiers;
            in_vector = in_vector | SourceSet::one_if(source.place == Place::Vector, index);
            off_vector = off_vector | SourceSet::one_if(source.place != Place::Vector, index);
        }
        Self { result, sources, modifiers, in_vector, off_vector }
    }
}

impl Draft {
    /// Whether this form of the opcode can hold the sources as they stand, on this CPU.
    #[inline]
    pub fn check(&self, subtarget: &Subtarget, form: Form) -> Result<(), Refusal> {
        let operands = Operands::new(self.result, self.sources());
        Profiles::of(subtarget).get(self.opcode).check(subtarget, &operands, form)
    }
}

impl Profile {
    pub(super) fn check(
        &self,
        subtarget: &Subtarget,
        operands: &Operands,
        form: Form,
    ) -> Result<(), Refusal> {
        let Some(Some(fields)) = self.fields.get(usize::from(form.0)) else {
            return Err(Refusal::NoSuchForm);
        };
        if operands.modifiers != Modifiers::NONE {
            self.check_modifiers(operands, fields)?;
        }
        let demanded_by_form = match form {
            E64 => SourceSet::EMPTY,
            E32 => SourceSet::one_if(true, 1),
            _ if subtarget.has(has_full_sdwa) => SourceSet::EMPTY,
            _ => operands.off_vector,
        };
        let needs_vector =
            self.needs_vector | (demanded_by_form - self.needs_scalar - self.own_constants);
        let refuse = |set: SourceSet, refusal: fn(u8) -> Refusal| {
            set.first().map_or(Ok(()), |it| Err(refusal(it)))
        };
        refuse(operands.in_vector & self.own_constants, Refusal::NeedsShortConstant)?;
        refuse(operands.in_vector & self.needs_scalar, Refusal::NeedsScalar)?;
        refuse(operands.off_vector & needs_vector, Refusal::NeedsVector)?;
        if !operands.off_vector.is_empty() {
            self.check_bus(subtarget, operands, form)?;
        }
        if self.is_scale { check_division_scale(operands.sources) } else { Ok(()) }
    }

    #[inline]
    fn check_modifiers(
        &self,
        operands: &Operands,
        [on_result, on_sources @ ..]: &Fields,
    ) -> Result<(), Refusal> {
        let result = operands.result;
        // The manuals do not say whether an integer saturates before it is cut to a field.
        let saturates_field =
            result.has(CLAMP) && result.has(FIELD) && self.def.results[0].number == Number::Integer;
        if result.without(*on_result) != Modifiers::NONE || saturates_field {
            return Err(Refusal::ResultModifier);
        }
        let lacks = |(source, &present): (&Source, _)| {
            source.value.modifiers.without(present) != Modifiers::NONE
        };
        match operands.sources.iter().zip(on_sources).position(lacks) {
            Some(index) => Err(Refusal::SourceModifier(index as u8)),
            None => Ok(()),
        }
    }

    /// The sources that are in no vector register.
    #[inline]
    fn check_bus(
        &self,
        subtarget: &Subtarget,
        operands: &Operands,
        form: Form,
    ) -> Result<(), Refusal> {
        let mut bus = Bus::default();
        for index in operands.off_vector.members() {
            let (source, at) = (&operands.sources[index], index as u8);
            match source.place {
                _ if self.own_constants.has(index) => {
                    self.check_own_constant(subtarget, at, source, &mut bus)?
                }
                Place::Immediate => {
                    self.check_constant(subtarget, form, at, source.value, &mut bus)?
                }
                // One constant takes a register for each size that it is read in.
                Place::Scalar if source.value.imm().is_some() => {
                    let bits = source_type(self.def, index).bits.max(32);
                    bus.carry(source.value.with_sub(SubReg::new(0, bits.into())));
                }
                Place::Scalar => bus.carry(source.value),
                _ if self.needs_scalar.has(index) => return Err(Refusal::NeedsScalar(at)),
                _ => return Err(Refusal::NeedsVector(at)),
            }
        }
        if self.is_vector && bus.count > self.bus_slots.into() {
            Err(Refusal::ConstantBus(self.bus_slots))
        } else {
            Ok(())
        }
    }

    #[inline]
    fn check_constant(
        &self,
        subtarget: &Subtarget,
        form: Form,
        index: u8,
        value: Operand,
        bus: &mut Bus,
    ) -> Result<(), Refusal> {
        // From gfx9 on the hardware has inline constants in SDWA, but LLVM's verifier refuses them.
        if form >= SDWA || self.needs_register.has(index.into()) {
            return Err(Refusal::NeedsRegister(index));
        }
        match classify(subtarget, self.def, source_type(self.def, index.into()), value) {
            ConstantKind::Inline => Ok(()),
            ConstantKind::Literal if self.has_literal || form == E32 => {
                bus.carry_literal(value, index)
            }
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
        } else if matches!(self.def.format, Vop2 | Salu) {
            bus.carry_literal(source.value, index)
        } else {
            Ok(())
        }
    }
}

/// `v_div_scale` learns from its operands' names which of the two it is to scale.
fn check_division_scale(sources: &[Source]) -> Result<(), Refusal> {
    let name = |source: &Source| (source.value.plain(), source.place);
    match sources {
        [scaled, others @ ..] if others.iter().all(|it| name(it) != name(scaled)) => {
            Err(Refusal::ScalesAnotherValue)
        }
        _ => Ok(()),
    }
}
