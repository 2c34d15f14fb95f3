//! Making the sources of a selected instruction legal, and verifying that they are.

use isel_core::isa::attributes::moves_immediate;
use isel_core::isa::{Execution, OpcodeDef, OperandClass, Subtarget};
use isel_core::mir::{Bank, Function, Inst, InstRef, Operand, RegClass, sign_extend};
use isel_core::rules::Emitter;

use super::constants::{ConstantKind, cheapest, classify};
use super::{Draft, Place, Refusal, Source, VccUse, constant_bits, materialize, rewrite};
use crate::formats::is_vector_arithmetic;
use crate::registers::classes::{Family, class};
use crate::registers::{Sgpr, Vcc, Vgpr};

/// Why the operands of a selected instruction are not legal.
pub fn verify(subtarget: &Subtarget, function: &Function, inst: InstRef) -> Result<(), Refusal> {
    match Draft::of(subtarget, function, inst) {
        Some(draft) => draft.check(subtarget, inst.form),
        None if subtarget.def(inst.opcode).format.execution == Execution::ByBank => Ok(()),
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
        Some(ref mut draft) => repair_arithmetic(emit, inst, def, draft),
        None => repair_registers(emit, inst, def),
    }
}

#[inline]
fn repair_arithmetic(emit: &mut Emitter, inst: Inst, def: &OpcodeDef, draft: &mut Draft) {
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
fn relocate_sources(emit: &mut Emitter, inst: Inst, def: &OpcodeDef, draft: &mut Draft) {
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
        rewrite(emit, inst, draft, encoding, materialize);
    }
}

/// A vector instruction cannot name `exec` or `m0` as its lane mask.
fn keep_out_of_exec(emit: &mut Emitter, mask: Operand) {
    if mask.reg().is_some_and(|reg| emit.function().regs[reg].class != RegClass::NONE) {
        let lanes = emit.subtarget().lanes();
        let family = if lanes == 32 { Family::ScalarNoM0NoExec } else { Family::ScalarNoExec };
        emit.constrain(mask, class(family, lanes));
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
