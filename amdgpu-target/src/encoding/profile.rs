//! What legality needs to know of an opcode on one CPU, worked out once from its declaration.

use std::sync::OnceLock;

use isel_core::isa::{Form, Number, Opcode, OpcodeDef, OperandClass, OperandType, Slot, Subtarget};
use isel_core::mir::Modifiers;
use isel_core::pipeline::linking;

use super::forms::*;
use super::{Draft, SourceSet};
use crate::features::{has_vop3_literal, has_wide_constant_bus};
use crate::formats::*;
use crate::instructions::*;
use crate::modifiers::Field;
use crate::registers::{Sgpr, Vcc, Vgpr};

/// The modifiers that a form has fields for: on the first result, then on each source.
pub(super) type Fields = [Modifiers; 1 + Draft::MAX_SOURCES];

/// The demands of an arithmetic opcode.
pub(super) struct Profile {
    pub opcode: Opcode,
    pub def: &'static OpcodeDef,
    pub is_vector: bool,
    /// The sources that are no values, but fields of the instruction.
    pub own_constants: SourceSet,
    pub needs_scalar: SourceSet,
    pub needs_vector: SourceSet,
    /// The values that cannot be constants.
    pub needs_register: SourceSet,
    pub tied: SourceSet,
    /// Whether its default form can have a literal.
    pub has_literal: bool,
    pub bus_slots: u8,
    /// Whether it is `v_div_scale`.
    pub is_scale: bool,
    /// Whether its 32-bit form has lane masks, which must be in `vcc`.
    pub is_masked: bool,
    /// By form, for those that it has.
    pub fields: [Option<Fields>; 4],
    /// The opcode that it is a short form of, or else itself.
    pub general: Opcode,
    /// The encodings that are shorter than its default one, the best first.
    pub shorter: Vec<(Opcode, Form)>,
    pub swapped: Option<Opcode>,
}

/// The profiles of one CPU.
#[derive(Clone, Copy)]
pub(super) struct Profiles<'a> {
    pub subtarget: &'a Subtarget,
    by_opcode: &'a [OnceLock<Box<Profile>>],
}

impl<'a> Profiles<'a> {
    #[inline]
    pub fn of(subtarget: &'a Subtarget) -> Self {
        let empty = || subtarget.opcodes().map(|_| OnceLock::new()).collect::<Vec<_>>();
        Self { subtarget, by_opcode: subtarget.notes(empty).map_or(&[], Vec::as_slice) }
    }

    #[inline]
    pub fn get(self, opcode: Opcode) -> &'a Profile {
        let make = || linking(|| Profile::new(self.subtarget, opcode).into());
        self.by_opcode[opcode.index()].get_or_init(make)
    }
}

/// Each general opcode, with those that compute the same from the same sources in fewer bytes.
macro_rules! short_forms {
    ($($general:ident: $($short:ident)*;)*) => {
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

impl Profile {
    fn new(subtarget: &Subtarget, opcode: Opcode) -> Self {
        let def = subtarget.def(opcode);
        let is_vector = is_vector_arithmetic(def.format);
        let sources = |is_member: &dyn Fn(&OperandType) -> bool| {
            (0..Draft::MAX_SOURCES).filter(|&index| is_member(source_type(def, index))).collect()
        };
        let is_value = |ty: &OperandType| ty.class == OperandClass::Value;
        let is_scalar = |ty: &OperandType| !is_vector || matches!(ty.bank, Sgpr | Vcc);
        let register_bank = if is_vector { Vcc } else { Sgpr };
        // A 64-bit shift has one slot on every CPU.
        let is_wide_shift =
            matches!(def.sources, [amount, value] if (amount.ty.bits, value.ty.bits) == (32, 64));
        let (general, short) = general_and_short(opcode);
        Self {
            opcode,
            def,
            is_vector,
            own_constants: sources(&|ty| !is_value(ty)),
            needs_scalar: sources(&|ty| is_value(ty) && is_scalar(ty)),
            needs_vector: sources(&|ty| {
                is_value(ty) && !is_scalar(ty) && (ty.bank == Vgpr || ty.tied)
            }),
            needs_register: sources(&|ty| {
                ty.tied || ty.fixed.is_some() || ty.bank == register_bank
            }),
            tied: sources(&|ty| ty.tied),
            has_literal: !is_vector || has_own_literal(def) || subtarget.has(has_vop3_literal),
            bus_slots: 1 + u8::from(subtarget.has(has_wide_constant_bus) && !is_wide_shift),
            is_scale: matches!(def.results, [value, _] if value.number == Number::Float),
            is_masked: needs_vcc(subtarget, opcode, E32),
            fields: [E64, E32, SDWA, SDWA_PRESERVE].map(|form| fields(subtarget, opcode, form)),
            general,
            shorter: shorter(subtarget, opcode, short),
            swapped: subtarget.swapped(opcode),
        }
    }
}

/// The register that SDWA preserves is not declared.
#[inline]
pub(super) fn source_type(def: &OpcodeDef, index: usize) -> &OperandType {
    const PRESERVED: OperandType = OperandType::sized(32).tied_to_result();
    def.sources.get(index).map_or(&PRESERVED, |source| &source.ty)
}

/// Without opcodes of its own for that, an instruction gets shorter by its 32-bit form.
fn shorter(subtarget: &Subtarget, opcode: Opcode, short_opcodes: &[Opcode]) -> Vec<(Opcode, Form)> {
    let with_form = |&short: &Opcode| {
        let def = subtarget.def(short);
        (short, if def.format == Salu || has_own_literal(def) { E64 } else { E32 })
    };
    let own = short_opcodes.is_empty().then_some((opcode, E32));
    let exists = |&(opcode, form): &_| {
        subtarget.supports(opcode) && subtarget.spelling(opcode, form).is_some()
    };
    // With one bus slot, llc 22 takes the result of `s_movk_i32` for an inline constant, puts it
    // in a multiply-add, and rejects its own code. It shrinks such a move after allocation anyway.
    let is_safe = |&&short: &&Opcode| short != S_MOVK_I32 || subtarget.has(has_wide_constant_bus);
    short_opcodes.iter().filter(is_safe).map(with_form).chain(own).filter(exists).collect()
}

/// A modifier exists where the spelling has a field that gives it back.
fn fields(subtarget: &Subtarget, opcode: Opcode, form: Form) -> Option<Fields> {
    let (results, mut fields) = (subtarget.def(opcode).results.len(), Fields::default());
    for &slot in &subtarget.spelling(opcode, form)?.slots {
        let Slot::Field(index, codec) = slot else { continue };
        let place = usize::from(index).checked_sub(results).map_or(0, |source| source + 1);
        let bits = (0..u16::BITS).map(|bit| Modifiers(1 << bit));
        let kept = bits
            .chain(Field::ALL.map(Field::modifiers))
            .filter_map(|it| (codec.decode)((codec.encode)(it)));
        fields[place] = kept.fold(fields[place], |all, more| all | more);
    }
    Some(fields)
}
