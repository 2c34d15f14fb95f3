//! gfx8 checks each access to local memory against `m0`, which must so hold no limit.

use amdgpu_target::formats::Ds;
use amdgpu_target::prelude::*;
use isel_core::analysis::ControlFlow;
use isel_core::isa::attributes::{calls, loads, stores};
use isel_core::isa::{Slot, Subtarget};
use isel_core::mir::{Block, Function, Inst, InstHeader};
use isel_core::pipeline::{Pass, SelectError};

/// Sets `m0` once for the function or, if anything else writes it, wherever a block needs it.
pub struct SetLocalLimit;

impl Pass for SetLocalLimit {
    fn name(&self) -> &'static str {
        "set-local-limit"
    }

    fn run(
        &self,
        function: &mut Function,
        subtarget: &Subtarget,
        flow: &mut ControlFlow,
    ) -> Result<(), SelectError> {
        if !subtarget.has(needs_m0_for_lds) {
            return Ok(());
        }
        let is_reader = |inst: &InstRef| reads_limit(subtarget, *inst);
        let readers = || function.insts().filter(is_reader).map(|inst| inst.block);
        let Some(first) = readers().next() else { return Ok(()) };
        let is_spread = readers().any(|block| block != first);
        if function.insts().any(|inst| overwrites_limit(subtarget, inst)) {
            for &block in &flow.order {
                set_before_readers(function, subtarget, block);
            }
        } else if is_spread || flow.cycles.is_left(first, flow.order[0]) {
            let set = set_limit(function, flow.order[0]);
            function.blocks[flow.order[0]].insts.insert(0, set);
        } else {
            set_before_readers(function, subtarget, first);
        }
        Ok(())
    }
}

fn set_before_readers(function: &mut Function, subtarget: &Subtarget, block: Block) {
    let mut is_set = false;
    for id in std::mem::take(&mut function.blocks[block].insts) {
        if !is_set && reads_limit(subtarget, function.inst(id)) {
            let set = set_limit(function, block);
            function.blocks[block].insts.push(set);
            is_set = true;
        }
        is_set &= !overwrites_limit(subtarget, function.inst(id));
        function.blocks[block].insts.push(id);
    }
}

fn set_limit(function: &mut Function, block: Block) -> Inst {
    function.create(InstHeader::new(S_MOV_B32, block), &[M0.into()], &[(-1).into()])
}

fn slots<'a>(subtarget: &'a Subtarget, inst: InstRef) -> &'a [Slot] {
    subtarget.spelling(inst.opcode, inst.form).map_or(&[], |spelling| &spelling.slots)
}

fn reads_limit(subtarget: &Subtarget, inst: InstRef) -> bool {
    subtarget.is(inst.opcode, loads.and(stores))
        && subtarget.def(inst.opcode).format == Ds
        && slots(subtarget, inst).iter().any(|slot| matches!(slot, Slot::Reads(M0)))
}

fn overwrites_limit(subtarget: &Subtarget, inst: InstRef) -> bool {
    let is_write =
        |slot: &Slot| matches!(slot, Slot::Fixed(_, M0) | Slot::Writes(M0) | Slot::Clobbers(M0));
    subtarget.is(inst.opcode, calls)
        || matches!(inst.opcode, INLINEASM | FOREIGN)
        || inst.operands().iter().any(|operand| operand.phys() == Some(M0))
        || slots(subtarget, inst).iter().any(is_write)
}
