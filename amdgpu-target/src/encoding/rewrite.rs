//! Turning a draft into an instruction, with the moves that it asks for.

use isel_core::generic::{COPY, REG_SEQUENCE};
use isel_core::isa::OperandType;
use isel_core::isa::attributes::{generic, moves_immediate};
use isel_core::mir::{Inst, Modifiers, Operand, SubReg, Type, sign_extend};
use isel_core::rules::{Context, Emission, Emitter};

use super::forms::E32;
use super::{Draft, Encoding, Place, Source};
use crate::instructions::*;
use crate::registers::{Sgpr, Vcc, Vgpr};

/// The bits of a register that is written with a constant, sign-extended from its size.
#[inline]
pub fn constant_bits(cx: &Context, value: Operand) -> Option<i64> {
    let (subtarget, def) = (cx.subtarget(), cx.function().def_of(value)?);
    if !subtarget.is(def.opcode, moves_immediate) {
        return None;
    }
    if subtarget.is(def.opcode, generic) {
        // Selection decides what the other bits of a boolean are.
        return cx.constant(value.plain()).filter(|_| cx.bits(value) > 1);
    }
    let (source, size) = (def.source(0), subtarget.register_bits(cx.function(), value));
    let is_plain = (source.modifiers | def.results()[0].modifiers) == Modifiers::NONE;
    Some(sign_extend(source.imm().filter(|_| is_plain)? >> value.sub.offset().min(63), size))
}

/// Builds a move of `value` to a new register, for a source of type `ty`.
pub fn materialize(emit: &mut Emitter, ty: &OperandType, value: Operand, place: Place) -> Operand {
    let is_mask = ty.bank == Vcc;
    let bank = match place {
        Place::Vector => Vgpr,
        _ if is_mask => Vcc,
        _ => Sgpr,
    };
    if value.reg().is_some() || value.phys().is_some() {
        let copy = Emission::of(COPY).result(bank).result(match emit.ty(value) {
            Type::NONE => Type::scalar(emit.bits(value)),
            ty => ty,
        });
        return emit.build(copy, &[value]);
    }
    let bits = if ty.bits == 0 { emit.subtarget().lanes() } else { ty.bits.into() };
    let opcode = match (bank, bits) {
        (Vcc, _) => return emit.build(Emission::of(S_MOV_MASK).result(Type::scalar(1)), &[value]),
        (_, 65..) => return wide_constant(emit, bits, value, place),
        (Vgpr, 64) => V_MOV_B64_PSEUDO,
        (Vgpr, _) => V_MOV_B32,
        (_, 64) => S_MOV_B64_IMM_PSEUDO,
        _ => S_MOV_B32,
    };
    let register = emit.build(Emission::of(opcode), &[value]);
    if let (V_MOV_B32, Some(def)) = (opcode, emit.function().def_of(register).map(|def| def.id)) {
        emit.function_mut().header_mut(def).form = E32;
    }
    register
}

fn wide_constant(emit: &mut Emitter, bits: u32, value: Operand, place: Place) -> Operand {
    let mut parts = Vec::new();
    for offset in (0..bits).step_by(32) {
        let word = materialize(emit, &OperandType::sized(32), value.part(offset, 32), place);
        parts.extend([word, SubReg::new(offset, 32).into()]);
    }
    let whole = Emission::of(REG_SEQUENCE).result(Type::scalar(bits));
    emit.build(whole.result(emit.bank(parts[0])), &parts)
}

/// The operands for a draft in this encoding. A value that is not in its place yet is taken from
/// one of the `present` registers if that holds it, and else from `provide`.
pub fn place_sources(
    emit: &mut Emitter,
    draft: &Draft,
    encoding: Encoding,
    present: &[Operand],
    mut provide: impl FnMut(&mut Emitter, &OperandType, Operand, Place) -> Operand,
) -> [Operand; Draft::MAX_SOURCES] {
    const WORD: OperandType = OperandType::sized(32);
    let subtarget = emit.subtarget();
    let mut placed = [Operand::NONE; Draft::MAX_SOURCES];
    for (index, &Source { value, place, .. }) in draft.sources().iter().enumerate() {
        let is_there = |value| Place::of(subtarget, emit.function(), value) == place;
        if is_there(value) {
            placed[index] = value;
            continue;
        }
        let ty = subtarget.def(draft.opcode).source_type(index).unwrap_or(&WORD);
        let size = if ty.bank == Vcc { subtarget.lanes() } else { u32::from(ty.bits).max(32) };
        let earlier = draft.sources().iter().zip(placed).take(index);
        let moved = earlier.filter(|(source, _)| source.value.plain() == value.plain());
        let holding = present.iter().copied().filter(|&register| {
            value.imm().is_some_and(|constant| constant_bits(emit, register) == Some(constant))
        });
        let found = moved.map(|(_, register)| register).chain(holding).find(|&register| {
            is_there(register) && subtarget.register_bits(emit.function(), register) == size
        });
        placed[index] =
            value.reading(found.unwrap_or_else(|| provide(emit, ty, value.plain(), place)));
    }
    if encoding.is_swapped {
        placed.swap(0, 1);
    }
    placed
}

/// Gives `inst` the draft's sources and this encoding, and erases what only the old sources kept
/// alive. See [`place_sources`] for `provide`.
pub fn rewrite(
    emit: &mut Emitter,
    inst: Inst,
    draft: &Draft,
    encoding: Encoding,
    provide: impl FnMut(&mut Emitter, &OperandType, Operand, Place) -> Operand,
) {
    let header = emit.function_mut().header_mut(inst);
    (header.opcode, header.form) = (encoding.opcode, encoding.form);
    let (count, at) = (draft.sources().len(), emit.function().inst(inst));
    let old: [Operand; Draft::MAX_SOURCES] = std::array::from_fn(|index| at.source(index));
    let new = place_sources(emit, draft, encoding, &old, provide);
    for index in (0..count).filter(|&index| old[index] != new[index]) {
        emit.function_mut().set_source(inst, index, new[index]);
    }
    old[..count].iter().for_each(|&value| emit.erase_if_unread(value));
}
