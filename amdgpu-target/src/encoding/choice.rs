//! Choosing the shortest encoding, and the moves that make one possible.

use isel_core::isa::{Form, Opcode, OperandClass, Subtarget};
use isel_core::mir::{Bank, Modifiers};

use super::constants::{ConstantKind, classify};
use super::forms::*;
use super::legality::Operands;
use super::profile::{Profile, Profiles, source_type};
use super::{Draft, Place, Refusal, Source};

use crate::features::has_fmac_f64;
use crate::instructions::V_FMA_F64;
use crate::modifiers::{FIELD, PRESERVE, SIGN_EXTEND};

/// How a [`Draft`] is to be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding {
    /// The draft's opcode, or one that computes the same.
    pub opcode: Opcode,
    /// The form of that opcode.
    pub form: Form,
    /// Whether the first two sources change places.
    pub is_swapped: bool,
}

/// When an encoding may put its lane masks in `vcc`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VccUse {
    /// Not at all.
    Never,
    /// Where no other encoding can hold the operands.
    IfNeeded,
    /// Wherever that is shorter.
    Freely,
}

impl Draft {
    /// The shortest encoding that holds the sources where they are, or else why the most general
    /// one does not. The sources are exchanged only where that is shorter, so an instruction that
    /// has been encoded once gets the same answer again.
    pub fn encode(&self, subtarget: &Subtarget, vcc: VccUse) -> Result<Encoding, Refusal> {
        let profiles = Profiles::of(subtarget);
        let general = profiles.get(profiles.get(self.opcode).general);
        let (opcode, operands) = (general.opcode, Operands::new(self.result, self.sources()));
        let form = match operands.modifiers.has(FIELD | SIGN_EXTEND) {
            _ if operands.modifiers.has(PRESERVE) => SDWA_PRESERVE,
            true => SDWA,
            false => E64,
        };
        let short = || {
            (operands.modifiers == Modifiers::NONE)
                .then(|| shorten(profiles, general, &operands))
                .flatten()
        };
        if (!general.is_masked || vcc == VccUse::Freely)
            && let Some(encoding) = short()
        {
            return Ok(encoding);
        }
        match general.check(subtarget, &operands, form) {
            Ok(()) if vcc == VccUse::Never && needs_vcc(subtarget, opcode, form) => {
                Err(Refusal::VccIsTaken)
            }
            Ok(()) => Ok(Encoding { opcode, form, is_swapped: false }),
            Err(refusal) if general.is_masked && vcc == VccUse::IfNeeded => short().ok_or(refusal),
            Err(refusal) => Err(refusal),
        }
    }

    /// Changes the places of sources until there is an encoding.
    pub fn fit(&mut self, subtarget: &Subtarget, vcc: VccUse) -> Result<Encoding, Refusal> {
        loop {
            let refusal = match self.encode(subtarget, vcc) {
                Ok(encoding) => return Ok(encoding),
                Err(refusal) => refusal,
            };
            let (index, place) = match refusal {
                Refusal::NeedsVector(index) => (index.into(), Place::Vector),
                Refusal::NeedsScalar(index)
                | Refusal::NeedsRegister(index)
                | Refusal::NoLiteral(index)
                | Refusal::WideLiteral(index)
                | Refusal::SecondLiteral(index) => (index.into(), Place::Scalar),
                Refusal::ConstantBus(_) => {
                    (self.cheapest_off_the_bus(subtarget).ok_or(refusal)?, Place::Vector)
                }
                _ => return Err(refusal),
            };
            self.relocate(subtarget, index, place);
        }
    }

    /// One move serves every source that is the same value, and free to follow.
    fn relocate(&mut self, subtarget: &Subtarget, index: usize, place: Place) {
        let (def, moved) = (subtarget.def(self.opcode), self.sources()[index]);
        for (at, source) in self.sources_mut().iter_mut().enumerate() {
            let is_free = def.source_type(at).is_none_or(|ty| {
                ty.class == OperandClass::Value && ty.bank == Bank::NONE && !ty.tied
            });
            let is_same =
                (source.value.plain(), source.place) == (moved.value.plain(), moved.place);
            if at == index || is_free && is_same {
                source.place = place;
            }
        }
    }

    /// A constant moves to a vector register in place of a scalar one, so that costs nothing.
    /// Otherwise a later source is better, since the short encodings want that in one.
    fn cheapest_off_the_bus(&self, subtarget: &Subtarget) -> Option<usize> {
        let def = subtarget.def(self.opcode);
        let candidates = self.sources().iter().zip(def.sources).enumerate();
        let on_bus = candidates.filter(|(_, (source, declared))| {
            let is_inline =
                || classify(subtarget, def, &declared.ty, source.value) == ConstantKind::Inline;
            (declared.ty.class, declared.ty.bank) == (OperandClass::Value, Bank::NONE)
                && (source.place == Place::Scalar
                    || source.place == Place::Immediate && !is_inline())
        });
        let is_free =
            |source: &Source| source.place == Place::Scalar && source.value.reg().is_none();
        // Where a constant addend is in vector registers, llc 22 takes any 64-bit constant in
        // scalar ones for an inline factor, and then rejects its own code.
        let keeps_addend = self.opcode == V_FMA_F64 && !subtarget.has(has_fmac_f64);
        let best = on_bus.max_by_key(|&(index, (source, declared))| {
            let may_move = !(keeps_addend && index == 2);
            (may_move, is_free(source), std::cmp::Reverse(declared.ty.bits.max(32)), index)
        });
        best.map(|(index, _)| index)
    }
}

fn shorten(profiles: Profiles, general: &Profile, operands: &Operands) -> Option<Encoding> {
    shorten_in_order(profiles, general, operands).or_else(|| {
        let general = profiles.get(general.swapped?);
        if general.shorter.is_empty() {
            return None;
        }
        let mut swapped = Draft::new(general.opcode, operands.sources.iter().copied());
        swapped.sources_mut().swap(0, 1);
        let operands = Operands::new(operands.result, swapped.sources());
        Some(Encoding { is_swapped: true, ..shorten_in_order(profiles, general, &operands)? })
    })
}

#[inline]
fn shorten_in_order(
    profiles: Profiles,
    general: &Profile,
    operands: &Operands,
) -> Option<Encoding> {
    let holds = |&&(opcode, form): &&(Opcode, Form)| {
        let short = profiles.get(opcode);
        (opcode == general.opcode || gains(profiles.subtarget, general, short, operands))
            && short.check(profiles.subtarget, operands, form).is_ok()
    };
    general.shorter.iter().find(holds).map(|&(opcode, form)| Encoding {
        opcode,
        form,
        is_swapped: false,
    })
}

/// A field for a constant is wasted on an inline one, and a tie costs a copy of a live source.
#[inline]
fn gains(subtarget: &Subtarget, general: &Profile, short: &Profile, operands: &Operands) -> bool {
    let is_literal = |index: usize| {
        let (Source { value, place, .. }, ty) =
            (operands.sources[index], source_type(general.def, index));
        place == Place::Immediate
            && classify(subtarget, general.def, ty, value) != ConstantKind::Inline
    };
    short.own_constants.members().all(is_literal)
        && (short.tied & (operands.in_vector | operands.off_vector))
            .members()
            .all(|index| operands.sources[index].is_spare)
}
