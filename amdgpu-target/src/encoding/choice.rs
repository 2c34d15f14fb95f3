//! Choosing the shortest encoding, and the moves that make one possible.

use isel_core::isa::{Form, Opcode, OperandClass, Subtarget};
use isel_core::mir::{Bank, Modifiers};

use super::constants::{ConstantKind, classify};
use super::forms::*;
use super::{Draft, Place, Refusal, Source};
use crate::formats::*;
use crate::instructions::*;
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

/// Each general opcode, with those that compute the same from the same sources in fewer bytes.
macro_rules! short_forms {
    ($($general:ident: $($short:ident)*;)*) => {
        #[inline]
        fn general_and_short(opcode: Opcode) -> (Opcode, &'static [Opcode]) {
            match opcode {
                $($general $(| $short)* => ($general, &[$($short),*]),)*
                _ => (opcode, &[]),
            }
        }
    };
}

short_forms! {
    V_FMA_F32: V_FMAAK_F32 V_FMAMK_F32 V_FMAC_F32;
    V_FMA_F16: V_FMAAK_F16 V_FMAMK_F16 V_FMAC_F16;
    V_FMA_F64: V_FMAC_F64;
    V_MAD_F32: V_MADAK_F32 V_MADMK_F32 V_MAC_F32;
    V_MAD_F16: V_MADAK_F16 V_MADMK_F16 V_MAC_F16;
    S_FMAC_F32: S_FMAAK_F32 S_FMAMK_F32;
    S_MOV_B32: S_MOVK_I32;
    S_ADD_I32: S_ADDK_I32;
    S_CMP_EQ_I32: S_CMPK_EQ_I32;
    S_CMP_LG_I32: S_CMPK_LG_I32;
    S_CMP_GT_I32: S_CMPK_GT_I32;
    S_CMP_GE_I32: S_CMPK_GE_I32;
    S_CMP_LT_I32: S_CMPK_LT_I32;
    S_CMP_LE_I32: S_CMPK_LE_I32;
    S_CMP_EQ_U32: S_CMPK_EQ_U32;
    S_CMP_LG_U32: S_CMPK_LG_U32;
    S_CMP_GT_U32: S_CMPK_GT_U32;
    S_CMP_GE_U32: S_CMPK_GE_U32;
    S_CMP_LT_U32: S_CMPK_LT_U32;
    S_CMP_LE_U32: S_CMPK_LE_U32;
    S_MUL_I32: S_MULK_I32;
}

impl Draft {
    /// The shortest encoding that holds the sources where they are, or else why the most general
    /// one does not. The sources are exchanged only where that is shorter, so an instruction that
    /// has been encoded once gets the same answer again.
    pub fn encode(&self, subtarget: &Subtarget, vcc: VccUse) -> Result<Encoding, Refusal> {
        let opcode = general_and_short(self.opcode).0;
        let general = self.as_opcode(opcode);
        let modifiers = self.all_modifiers();
        let form = match modifiers.has(FIELD | SIGN_EXTEND) {
            _ if modifiers.has(PRESERVE) => SDWA_PRESERVE,
            true => SDWA,
            false => E64,
        };
        let is_masked = needs_vcc(subtarget, opcode, E32);
        let short = || (modifiers == Modifiers::NONE).then(|| general.shorten(subtarget)).flatten();
        if (!is_masked || vcc == VccUse::Freely)
            && let Some(encoding) = short()
        {
            return Ok(encoding);
        }
        match general.check(subtarget, form) {
            Ok(()) if vcc == VccUse::Never && needs_vcc(subtarget, opcode, form) => {
                Err(Refusal::VccIsTaken)
            }
            Ok(()) => Ok(Encoding { opcode, form, is_swapped: false }),
            Err(refusal) if is_masked && vcc == VccUse::IfNeeded => short().ok_or(refusal),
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
        let best = on_bus.max_by_key(|(index, (source, declared))| {
            (is_free(source), std::cmp::Reverse(declared.ty.bits.max(32)), *index)
        });
        best.map(|(index, _)| index)
    }

    #[inline]
    fn shorten(&self, subtarget: &Subtarget) -> Option<Encoding> {
        let is_vop = matches!(subtarget.def(self.opcode).format, Vop1 | Vop2 | Vopc);
        if !is_vop && general_and_short(self.opcode).1.is_empty() {
            return None;
        }
        self.shorten_in_order(subtarget).or_else(|| {
            let mut swapped = self.as_opcode(subtarget.swapped(self.opcode)?);
            swapped.sources_mut().swap(0, 1);
            Some(Encoding { is_swapped: true, ..swapped.shorten_in_order(subtarget)? })
        })
    }

    fn shorten_in_order(&self, subtarget: &Subtarget) -> Option<Encoding> {
        let holds = |opcode, form| {
            let is_legal = self.as_opcode(opcode).check(subtarget, form).is_ok();
            is_legal.then_some(Encoding { opcode, form, is_swapped: false })
        };
        match general_and_short(self.opcode).1 {
            [] => holds(self.opcode, E32),
            short => short.iter().filter(|&&opcode| self.gains_from(subtarget, opcode)).find_map(
                |&opcode| {
                    let def = subtarget.def(opcode);
                    holds(
                        opcode,
                        if def.format == Salu || has_own_literal(def) { E64 } else { E32 },
                    )
                },
            ),
        }
    }

    /// A field for a constant is wasted on an inline one, and a tie costs a copy of a live source.
    fn gains_from(&self, subtarget: &Subtarget, short: Opcode) -> bool {
        let general = subtarget.def(self.opcode);
        let mut sources =
            self.sources().iter().zip(general.sources).zip(subtarget.def(short).sources);
        sources.all(|((source, plain), declared)| match declared.ty.class {
            OperandClass::Value => !declared.ty.tied || source.is_spare,
            _ => {
                source.place == Place::Immediate
                    && classify(subtarget, general, &plain.ty, source.value) != ConstantKind::Inline
            }
        }) && subtarget.supports(short)
    }
}
