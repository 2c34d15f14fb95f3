//! Making the sources of a selected instruction legal, and verifying that they are.

use isel_core::generic::COPY;
use isel_core::isa::attributes::{generic, moves_immediate};
use isel_core::isa::{Execution, OpcodeDef, OperandClass, OperandType, Subtarget};
use isel_core::mir::{
    Bank, Function, Inst, InstRef, Modifiers, Operand, RegClass, Type, sign_extend,
};
use isel_core::rules::{Context, Emission, Emitter};

use super::constants::{ConstantKind, cheapest, classify};
use super::{Draft, Encoding, Place, Refusal, Source, VccUse};
use crate::formats::is_vector_arithmetic;
use crate::instructions::*;
use crate::registers::classes::{Family, class};
use crate::registers::{Sgpr, Vcc, Vgpr};

/// Why the operands of a selected instruction are not legal.
pub fn verify(subtarget: &Subtarget, function: &Function, inst: InstRef) -> Result<(), Refusal> {
    match Draft::of(subtarget, function, inst) {
        Some(draft) => draft.check(subtarget, inst.form),
        None => (0..inst.sources().len()).try_for_each(|index| {
            match misplaced(subtarget, function, inst, index) {
                Some(Place::Vector) => Err(Refusal::NeedsVector(index as u8)),
                Some(_) => Err(Refusal::NeedsScalar(index as u8)),
                None => Ok(()),
            }
        }),
    }
}

/// Moves as few sources as it takes. Inline constants are folded on the way, since most would
/// otherwise crowd the constant bus, and be selected only to die.
pub fn repair(emit: &mut Emitter, inst: Inst) {
    let subtarget = emit.subtarget();
    let def = subtarget.def(emit.function().inst(inst).opcode);
    if def.format.execution == Execution::ByBank {
        return;
    }
    match Draft::of(subtarget, emit.function(), emit.function().inst(inst)) {
        Some(draft) => repair_arithmetic(emit, inst, def, draft),
        None => repair_registers(emit, inst, def),
    }
}

#[inline]
fn repair_arithmetic(emit: &mut Emitter, inst: Inst, def: &OpcodeDef, mut draft: Draft) {
    let (subtarget, form) = (emit.subtarget(), emit.function().inst(inst).form);
    for (index, (source, declared)) in draft.sources_mut().iter_mut().zip(def.sources).enumerate() {
        let ty = &declared.ty;
        if source.place != Place::Scalar {
            continue;
        }
        if ty.bank == Vcc && is_vector_arithmetic(def.format) {
            keep_out_of_exec(emit, source.value);
        } else if let Some(constant) = constant_bits(emit, source.value)
            && let value = source.value.reading(sign_extend(constant, ty.bits.into()).into())
            && ty.bank == Bank::NONE
            && !ty.tied
            && form == Default::default()
            && classify(subtarget, def, ty, value) == ConstantKind::Inline
        {
            *source = Source { value, ..Source::default() };
            emit.replace_source(inst, index, value);
        }
    }
    if draft.check(subtarget, form).is_err() {
        relocate_sources(emit, inst, def, draft);
    }
}

#[cold]
fn relocate_sources(emit: &mut Emitter, inst: Inst, def: &OpcodeDef, mut draft: Draft) {
    let subtarget = emit.subtarget();
    for (source, declared) in draft.sources_mut().iter_mut().zip(def.sources) {
        let constant = source.value.imm().or_else(|| constant_bits(emit, source.value));
        let Some(constant) = constant.filter(|_| declared.ty.class == OperandClass::Value) else {
            continue;
        };
        source.value = source.value.reading(constant.into());
        let value = cheapest(def, &declared.ty, source.value);
        if classify(subtarget, def, &declared.ty, value) == ConstantKind::Inline {
            *source = Source { value, ..Source::default() };
        }
    }
    // What no move can mend is a fault of the rule, which the verifier reports.
    if let Ok(encoding) = draft.fit(subtarget, VccUse::Never) {
        rewrite(emit, inst, &draft, encoding, materialize);
    }
}

/// A vector instruction cannot name `exec` as its lane mask.
fn keep_out_of_exec(emit: &mut Emitter, mask: Operand) {
    if mask.reg().is_some_and(|reg| emit.function().regs[reg].class != RegClass::NONE) {
        emit.constrain(mask, class(Family::ScalarNoExec, emit.subtarget().lanes()));
    }
}

fn repair_registers(emit: &mut Emitter, inst: Inst, def: &OpcodeDef) {
    for (index, declared) in def.sources.iter().enumerate() {
        let at = emit.function().inst(inst);
        let mut value = at.source(index);
        if let Some(place) = misplaced(emit.subtarget(), emit.function(), at, index) {
            value = value.reading(materialize(emit, &declared.ty, value.plain(), place));
            emit.replace_source(inst, index, value);
        }
        if declared.ty.reg_class != RegClass::NONE {
            emit.constrain(value, declared.ty.reg_class);
        }
    }
}

/// Where a source must go, for an instruction whose values are all registers of a declared bank.
/// An address may stand for a register: LLVM resolves it when it lays out the frame.
#[inline]
fn misplaced(
    subtarget: &Subtarget,
    function: &Function,
    inst: InstRef,
    index: usize,
) -> Option<Place> {
    let (def, value) = (subtarget.def(inst.opcode), inst.source(index));
    let ty = def.sources.get(index).map(|source| &source.ty)?;
    let wanted = match (ty.bank, def.format.execution) {
        _ if ty.class != OperandClass::Value => return None,
        (_, Execution::ByBank) => return None,
        (Sgpr | Vcc, _) | (Bank::NONE, Execution::PerWave) => Place::Scalar,
        (Vgpr | Bank::NONE, _) => Place::Vector,
        _ => return None,
    };
    let is_wrong = match value.imm() {
        Some(_) => !subtarget.is(inst.opcode, moves_immediate),
        None => value.reg().is_some() && Place::of(subtarget, function, value) != wanted,
    };
    is_wrong.then_some(wanted)
}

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
        emit.function_mut().header_mut(def).form = super::forms::E32;
    }
    register
}

fn wide_constant(emit: &mut Emitter, bits: u32, value: Operand, place: Place) -> Operand {
    let mut parts = Vec::new();
    for offset in (0..bits).step_by(32) {
        let word = materialize(emit, &OperandType::sized(32), value.part(offset, 32), place);
        parts.extend([word, isel_core::mir::SubReg::new(offset, 32).into()]);
    }
    let whole = Emission::of(isel_core::generic::REG_SEQUENCE).result(Type::scalar(bits));
    emit.build(whole.result(emit.bank(parts[0])), &parts)
}

/// Gives `inst` the draft's sources and this encoding, and erases what only the old sources kept
/// alive. `provide` supplies a register for a value that is not in its place yet.
pub fn rewrite(
    emit: &mut Emitter,
    inst: Inst,
    draft: &Draft,
    encoding: Encoding,
    mut provide: impl FnMut(&mut Emitter, &OperandType, Operand, Place) -> Operand,
) {
    let (subtarget, count) = (emit.subtarget(), draft.sources().len());
    let old: [Operand; Draft::MAX_SOURCES] =
        std::array::from_fn(|index| emit.function().inst(inst).source(index));
    let mut new = [Operand::NONE; Draft::MAX_SOURCES];
    for (index, &Source { value, place, .. }) in draft.sources().iter().enumerate() {
        let place_of = |value| Place::of(subtarget, emit.function(), value);
        if place_of(value) == place {
            new[index] = value;
            continue;
        }
        let word = OperandType::sized(32);
        let ty = subtarget.def(draft.opcode).source_type(index).unwrap_or(&word);
        let size = if ty.bank == Vcc { subtarget.lanes() } else { u32::from(ty.bits).max(32) };
        let moved = draft.sources().iter().zip(new).take(index);
        let moved = moved.filter(|(source, _)| source.value.plain() == value.plain());
        let held = old.into_iter().filter(|&old| {
            value.imm().is_some_and(|constant| constant_bits(emit, old) == Some(constant))
        });
        let present = moved.map(|(_, register)| register).chain(held).find(|&register| {
            place_of(register) == place && subtarget.register_bits(emit.function(), register) == size
        });
        new[index] = value.reading(present.unwrap_or_else(|| provide(emit, ty, value.plain(), place)));
    }
    if encoding.is_swapped {
        new.swap(0, 1);
    }
    let header = emit.function_mut().header_mut(inst);
    (header.opcode, header.form) = (encoding.opcode, encoding.form);
    if old[..count] != new[..count] {
        for (index, &value) in new[..count].iter().enumerate() {
            emit.function_mut().set_source(inst, index, value);
        }
        for value in old {
            if let Some(def) = emit.function().def_of(value).filter(|&def| emit.is_dead(def)) {
                emit.erase(def.id);
            }
        }
    }
}
