//! The encodings of vector arithmetic. Which of them an instruction has follows from its format.

use isel_core::isa::{Form, Opcode, OpcodeDef, OperandClass, Subtarget};

use crate::features::*;
use crate::formats::*;
use crate::registers::Vcc;

/// The 64-bit encoding of vector arithmetic, and the only one of everything else.
pub const E64: Form = Form::DEFAULT;
/// The 32-bit encoding. It has no modifiers, and its lane masks are in `vcc`.
pub const E32: Form = Form(1);
/// The 32-bit encoding, with a second word that names a field of each operand.
pub const SDWA: Form = Form(2);
/// SDWA that keeps the bits around the result's field.
pub const SDWA_PRESERVE: Form = Form(3);

/// Whether it is a 32-bit instruction with a literal that is always there, such as `v_fmaak_f32`.
#[inline]
pub(super) fn has_own_literal(def: &OpcodeDef) -> bool {
    def.format == Vop2 && def.sources.iter().any(|source| source.ty.class != OperandClass::Value)
}

pub(super) fn has_e32(subtarget: &Subtarget, opcode: Opcode) -> bool {
    let def = subtarget.def(opcode);
    let starts_carry = def.results.len() == 2 && def.sources.len() == 2;
    // A short `_fake16` form reaches only the first 128 registers, so it must wait for allocation.
    let is_fake = subtarget.is(opcode, fake16) && subtarget.has(has_true16);
    matches!(def.format, Vop1 | Vop2 | Vopc)
        && !has_own_literal(def)
        && !is_fake
        && (!starts_carry || subtarget.has(has_short_carry_out))
}

pub(super) fn has_sdwa_form(subtarget: &Subtarget, opcode: Opcode) -> bool {
    let def = subtarget.def(opcode);
    let mut types = def.results.iter().chain(def.sources.iter().map(|source| &source.ty));
    subtarget.has(has_sdwa)
        && has_e32(subtarget, opcode)
        && types.all(|ty| ty.bits <= 32 && !ty.tied)
}

/// LLVM has the SDWA form of `v_cmp_class` write `vcc`, whichever register it names.
fn is_class_test(def: &OpcodeDef) -> bool {
    matches!(def.sources, [value, classes] if value.ty.number != classes.ty.number)
}

/// Whether the lane masks of this form must be in `vcc`.
#[inline]
pub fn needs_vcc(subtarget: &Subtarget, opcode: Opcode, form: Form) -> bool {
    let def = subtarget.def(opcode);
    match def.format {
        _ if form == E64 => false,
        Vopc => form == E32 || !subtarget.has(has_full_sdwa) || is_class_test(def),
        _ => def.results.len() > 1 || def.sources.last().is_some_and(|last| last.ty.bank == Vcc),
    }
}
