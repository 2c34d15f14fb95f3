//! Operands that must be in scalar registers, whatever the lanes hold.

use amdgpu_target::prelude::*;
use isel_core::banks::Unit;
use isel_core::isa::Subtarget;
use isel_core::isa::attributes::{calls, generic, loads, stores};
use isel_core::mir::{Function, Inst, RegClass};

use super::insertions::{Insertions, Place};
use super::table::unit_of;

/// The indices of the sources that hold a descriptor, a scalar offset or a callee.
pub fn scalar_sources(subtarget: &Subtarget, opcode: Opcode) -> impl Iterator<Item = usize> {
    let sources = subtarget.def(opcode).sources.iter().enumerate();
    sources.filter(|(_, source)| source.ty.bank == Sgpr).map(|(index, _)| index)
}

/// Reads the first lane of such operands where they are uniform, and returns the instructions in
/// which one is not.
pub fn settle(function: &mut Function, subtarget: &Subtarget) -> Vec<Inst> {
    let needs_scalars = |inst: &InstRef| {
        let has_scalar_class = |result: &Operand| {
            let info = result.reg().map(|reg| &function.regs[reg]);
            info.is_some_and(|info| info.class != RegClass::NONE && info.bank == Sgpr)
        };
        saved_lanes(*inst).is_some()
            || subtarget.is(inst.opcode, generic)
                && (inst.results().iter().any(has_scalar_class)
                    || subtarget.is(inst.opcode, loads.and(stores).and(calls))
                        && scalar_sources(subtarget, inst.opcode).next().is_some())
    };
    let found: Vec<_> = function.insts().filter(needs_scalars).map(|inst| inst.id).collect();
    for &inst in &found {
        if let Some(lanes) = saved_lanes(function.inst(inst)) {
            keep_scalar(function, lanes);
        }
    }
    let mut insertions = Insertions::default();
    let mut divergent = Vec::new();
    for inst in found {
        let opcode = function.inst(inst).opcode;
        if subtarget.is(opcode, generic) && saved_lanes(function.inst(inst)).is_none() {
            free_results(function, subtarget, inst, &mut insertions);
            divergent.extend(
                (!read_first_lanes(function, subtarget, inst, &mut insertions)).then_some(inst),
            );
        }
    }
    insertions.apply(function);
    divergent
}

/// The source that holds the lanes which structured control flow has switched off.
#[inline]
fn saved_lanes(inst: InstRef) -> Option<Operand> {
    match inst.opcode {
        AMDGCN_END_CF | SI_END_CF | SI_ELSE | SI_LOOP => Some(inst.source(0)),
        AMDGCN_IF_BREAK | SI_IF_BREAK => Some(inst.source(1)),
        _ => None,
    }
}

/// A set of lanes belongs to the wave, although it passes through phis where lanes meet.
fn keep_scalar(function: &mut Function, lanes: Operand) {
    let mut work: smallvec::SmallVec<[_; 4]> = lanes.reg().into_iter().collect();
    while let Some(reg) = work.pop() {
        let info = &mut function.regs[reg];
        if info.bank == Vgpr && info.class == RegClass::NONE {
            (info.bank, info.uniform) = (Sgpr, true);
            let def = function.def_of(reg.into()).filter(|def| matches!(def.opcode, G_PHI | COPY));
            work.extend(def.iter().flat_map(|def| def.sources()).filter_map(|source| source.reg()));
        }
    }
}

/// Where a result came with a scalar class but the vector unit computes it, a copy goes between.
fn free_results(
    function: &mut Function,
    subtarget: &Subtarget,
    id: Inst,
    insertions: &mut Insertions,
) {
    let inst = function.inst(id);
    let is_vector = |source: &Operand| matches!(subtarget.bank_of(function, *source), Vgpr | Vcc);
    match unit_of(function, subtarget, inst) {
        Unit::Shared => return,
        Unit::Either if !inst.sources().iter().any(is_vector) => return,
        _ => {}
    }
    for index in 0..inst.results().len() {
        let result = function.inst(id).result(index);
        if result.reg().is_some() && subtarget.bank_of(function, result) == Sgpr {
            let vector = function.add_reg(function.ty(result), Vgpr);
            let written = function.inst(id).results()[index].reading(vector.into());
            function.set_operand(id, index, written);
            insertions.define(function, Place::After(id), result, COPY, vector.into());
        }
    }
}

/// Returns whether all operands that must be scalar are so now.
fn read_first_lanes(
    function: &mut Function,
    subtarget: &Subtarget,
    inst: Inst,
    insertions: &mut Insertions,
) -> bool {
    let mut is_settled = true;
    for index in scalar_sources(subtarget, function.inst(inst).opcode) {
        let source = function.inst(inst).source(index);
        let Some(info) =
            source.reg().map(|reg| function.regs[reg]).filter(|info| info.bank != Sgpr)
        else {
            continue;
        };
        is_settled &= info.uniform;
        if info.uniform {
            let shape = (function.ty(source), Sgpr);
            let scalar =
                insertions.convert(function, Place::Before(inst), shape, COPY, source.plain());
            function.set_source(inst, index, source.reading(scalar.into()));
        }
    }
    is_settled
}
