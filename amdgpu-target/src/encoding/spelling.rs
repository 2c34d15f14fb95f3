//! How MIR writes each form of an instruction.

use isel_core::isa::attributes::reads_mode;
use isel_core::isa::{
    Form, Number, Opcode, OpcodeDef, OperandClass, OperandType, Slot, Spelling, Subtarget,
};
use isel_core::mir::PhysReg;

use super::fields::*;
use super::forms::*;
use super::{memory_spelling, plain_spelling};
use crate::features::{has_full_sdwa, has_true16, wave32};
use crate::formats::*;
use crate::registers::{EXEC, MODE, VCC, VCC_LO, Vcc};

pub fn spellings(subtarget: &Subtarget, opcode: Opcode) -> Vec<Spelling> {
    let def = subtarget.def(opcode);
    match def.format {
        Smem | Flat | Global | Scratch | Buffer | Ds => {
            vec![memory_spelling::spelling(subtarget, opcode)]
        }
        _ if has_own_literal(def) => {
            vec![plain_spelling::spelling(subtarget, opcode).then([Slot::Reads(EXEC)])]
        }
        format if is_vector_arithmetic(format) => {
            let has_fields = has_sdwa_form(subtarget, opcode);
            let forms = [
                (E64, true),
                (E32, has_e32(subtarget, opcode)),
                (SDWA, has_fields),
                (SDWA_PRESERVE, has_fields && format != Vopc),
            ];
            let present = forms.into_iter().filter(|&(_, is_present)| is_present);
            present.map(|(form, _)| Arithmetic { subtarget, opcode, def, form }.spell()).collect()
        }
        _ => vec![plain_spelling::spelling(subtarget, opcode)],
    }
}

/// One form of a vector arithmetic instruction.
struct Arithmetic<'a> {
    subtarget: &'a Subtarget,
    opcode: Opcode,
    def: &'static OpcodeDef,
    form: Form,
}

impl Arithmetic<'_> {
    fn spell(&self) -> Spelling {
        let (suffix, mut slots) = match self.form {
            E32 => ("_e32", self.short()),
            SDWA | SDWA_PRESERVE => ("_sdwa", self.sdwa()),
            _ if matches!(self.def.format, Mix | Vop3p) => ("", self.packed()),
            _ => ("_e64", self.wide()),
        };
        let count = (self.def.results.len() + self.def.sources.len()) as u8;
        let fixed = |(index, _)| Some(Slot::Fixed(index, self.fixed_register(index)?));
        slots.extend(self.results().filter_map(fixed));
        slots.extend(self.is(reads_mode).then_some(Slot::Reads(MODE)));
        slots.extend(self.sources().filter_map(fixed));
        slots.push(Slot::Reads(EXEC));
        slots.extend((self.form == SDWA_PRESERVE).then_some(Slot::ImplicitTied(count)));

        let is_fake = self.is(fake16) && self.subtarget.has(has_true16);
        let infix = if is_fake { "_fake16" } else { "" };
        let name = format!("{}{infix}{suffix}", self.subtarget.mir_name(self.opcode));
        Spelling { form: self.form, name, slots: slots.into() }
    }

    fn short(&self) -> Vec<Slot> {
        let operands = self.explicit(self.results().chain(self.sources()));
        operands.map(|(index, _)| Slot::Operand(index)).collect()
    }

    fn wide(&self) -> Vec<Slot> {
        let mut slots: Vec<_> = self.results().map(|(index, _)| Slot::Operand(index)).collect();
        for (index, ty) in self.explicit(self.sources()) {
            let has_halves = self.is(selects_halves) && ty.bits == 16;
            let has_word = self.is(integer_modifiers) || self.is(selects_halves);
            slots.extend(match ty.number {
                _ if ty.class != OperandClass::Value || ty.bank == Vcc => None,
                Number::Float if has_halves => Some(Slot::Field(index, &SIGNED_HALF)),
                Number::Float if self.def.results.len() > 1 => Some(Slot::Field(index, &NEGATED)),
                Number::Float => Some(Slot::Field(index, &SIGNED)),
                _ if has_halves => Some(Slot::Field(index, &INTEGER_HALF)),
                _ if self.is_select() => Some(Slot::Field(index, &SIGNED)),
                _ => has_word.then_some(Slot::Literal(0)),
            });
            slots.push(Slot::Operand(index));
        }
        let is_float =
            self.results().chain(self.sources()).any(|(_, ty)| ty.number == Number::Float);
        if self.is(clamps) || is_float && !self.is(never_clamps) {
            slots.push(Slot::Field(0, &CLAMP_BIT));
        }
        if self.is(scales) || self.has_float_result() && !self.is(never_scales) {
            slots.push(Slot::Field(0, &OMOD));
        }
        slots.extend(self.is(selects_halves).then_some(Slot::Literal(0)));
        slots
    }

    /// The op_sel and neg operands at the end are ignored: the modifier words hold those bits.
    fn packed(&self) -> Vec<Slot> {
        let mut slots = vec![Slot::Operand(0)];
        for (index, ty) in self.sources().filter(|(_, ty)| !ty.tied) {
            let codec = match ty.number {
                _ if self.def.format == Mix => &MIXED,
                Number::Float => &FLOAT_PAIR,
                Number::Integer => &INTEGER_PAIR,
            };
            slots.extend([Slot::Field(index, codec), Slot::Operand(index)]);
        }
        slots.push(Slot::Field(0, &CLAMP_BIT));
        slots.extend(self.sources().filter(|(_, ty)| ty.tied).map(|(at, _)| Slot::Operand(at)));
        let has_pairs = self.sources().any(|(_, ty)| ty.lanes == 2);
        let ignored = if has_pairs { 4 } else { 2 };
        slots.extend(std::iter::repeat_n(Slot::Literal(0), ignored));
        slots
    }

    /// A comparison names its result even where that must be `vcc`.
    fn sdwa(&self) -> Vec<Slot> {
        let mut slots = vec![Slot::Operand(0)];
        for (index, ty) in self.explicit(self.sources()) {
            let word = match ty.number {
                Number::Float => Slot::Field(index, &SIGNED),
                // Its words hold float modifiers, so the bit for sext would mean something else.
                _ if self.is_select() => Slot::Literal(0),
                _ => Slot::Field(index, &EXTENDED),
            };
            slots.extend([word, Slot::Operand(index)]);
        }
        let has_clamp = self.has_float_result() || self.is(clamps);
        slots.push(if has_clamp { Slot::Field(0, &CLAMP_BIT) } else { Slot::Literal(0) });
        if self.has_float_result() {
            let has_omod = self.subtarget.has(has_full_sdwa);
            slots.push(if has_omod { Slot::Field(0, &OMOD) } else { Slot::Literal(0) });
        }
        if self.def.format != Vopc {
            let unused = if self.form == SDWA_PRESERVE { &PRESERVING } else { &PADDING };
            slots.extend([Slot::Field(0, &SELECT), Slot::Field(0, unused)]);
        }
        slots.extend(self.explicit(self.sources()).map(|(index, _)| Slot::Field(index, &SELECT)));
        slots
    }

    fn is(&self, property: isel_core::isa::Properties) -> bool {
        self.subtarget.is(self.opcode, property)
    }

    fn is_select(&self) -> bool {
        self.is(integer_modifiers) && self.sources().any(|(_, ty)| ty.bank == Vcc)
    }

    fn has_float_result(&self) -> bool {
        self.def.results.first().is_some_and(|ty| ty.number == Number::Float)
    }

    fn results(&self) -> impl Iterator<Item = (u8, OperandType)> {
        (0..).zip(self.def.results.iter().copied())
    }

    fn sources(&self) -> impl Iterator<Item = (u8, OperandType)> {
        (self.def.results.len() as u8..).zip(self.def.sources.iter().map(|source| source.ty))
    }

    fn explicit(
        &self,
        operands: impl Iterator<Item = (u8, OperandType)>,
    ) -> impl Iterator<Item = (u8, OperandType)> {
        operands.filter(|&(index, _)| self.fixed_register(index).is_none())
    }

    fn fixed_register(&self, index: u8) -> Option<PhysReg> {
        let (_, ty) = self.results().chain(self.sources()).nth(index.into())?;
        let is_in_vcc = ty.bank == Vcc && needs_vcc(self.subtarget, self.opcode, self.form);
        let reg = ty.fixed.or(is_in_vcc.then_some(VCC))?;
        Some(if reg == VCC && self.subtarget.has(wave32) { VCC_LO } else { reg })
    }
}
