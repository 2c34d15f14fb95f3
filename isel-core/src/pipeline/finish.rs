//! The last step of selection: every value gets a register that LLVM can allocate.

use super::fixed_registers::place_fixed_values;
use super::{SelectError, SelectErrorKind};
use crate::analysis::ControlFlow;
use crate::isa::Subtarget;
use crate::isa::attributes::{debug_info, terminator};
use crate::mir::{Function, InstRef, Operand, PhysReg, RegClass};

pub(super) fn finish(
    function: &mut Function,
    subtarget: &Subtarget,
    flow: &ControlFlow,
) -> Result<(), SelectError> {
    place_fixed_values(function, subtarget, flow);
    drop_debug_values_past_the_end(function, subtarget);
    function.sweep();
    forget_lost_debug_values(function, subtarget);
    assign_classes(function, subtarget)
}

/// An intrinsic in the middle of a block can have become its terminator.
fn drop_debug_values_past_the_end(function: &mut Function, subtarget: &Subtarget) {
    let is = |inst: &InstRef, properties| subtarget.is(inst.opcode, properties);
    let past_the_end = |block| {
        let backwards = function.block_insts(block).rev();
        let tail = backwards.take_while(|inst| is(inst, terminator.and(debug_info)));
        let end = tail.clone().enumerate().filter(|(_, inst)| is(inst, terminator)).last();
        tail.take(end.map_or(0, |(place, _)| place)).filter(|inst| is(inst, debug_info))
    };
    let past: Vec<_> = function.blocks.keys().flat_map(past_the_end).map(|inst| inst.id).collect();
    past.into_iter().for_each(|inst| function.erase(inst));
}

/// A debugger is told that a value which is no longer computed is unavailable.
fn forget_lost_debug_values(function: &mut Function, subtarget: &Subtarget) {
    let describing = function.insts().filter(|inst| subtarget.is(inst.opcode, debug_info));
    let is_lost = |value: &Operand| value.reg().is_some() && function.def_of(*value).is_none();
    let lost: Vec<_> = describing
        .flat_map(|inst| {
            let sources = inst.sources().iter().enumerate();
            sources
                .filter(|(_, value)| is_lost(value))
                .map(move |(index, &value)| (inst.id, index, value))
        })
        .collect();
    for (inst, index, value) in lost {
        function.set_source(inst, index, value.reading(PhysReg::NONE.into()));
    }
}

fn assign_classes(function: &mut Function, subtarget: &Subtarget) -> Result<(), SelectError> {
    for reg in function.regs.keys() {
        let info = function.regs[reg];
        if info.class != RegClass::NONE || info.def().is_none() && info.uses() == 0 {
            continue;
        }
        let bits = subtarget.register_bits(function, reg.into());
        let Some(class) = subtarget.registers.default_class(info.bank, bits, subtarget.features)
        else {
            let kind = SelectErrorKind::Invalid(format!("no register class holds a {}", info.ty));
            return Err(SelectError::new(function, info.def(), kind));
        };
        function.regs[reg].class = class;
    }
    Ok(())
}
