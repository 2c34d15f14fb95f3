//! Lane masks that cross blocks.
//!
//! Before selection, LLVM lowers a phi of divergent booleans into a phi of masks, and in each
//! predecessor three scalar instructions that merge the active lanes into the mask so far. Here
//! those become one generic instruction, which rules can select by what its sources are.

use amdgpu_target::prelude::*;
use isel_core::analysis::ControlFlow;
use isel_core::isa::Subtarget;
use isel_core::isa::attributes::{debug_info, effects};
use isel_core::mir::{Function, Inst, InstHeader};
use isel_core::pipeline::{Pass, SelectError};

/// Finds `(old & ~exec) | (exec & new)`, and makes it a [`G_MERGE_LANES`].
pub struct FindMerges;

/// How far the three instructions can be apart.
const REACH: usize = 8;

/// The two halves of the merge that ends `insts`, each with the mask that it reads.
fn merge_at(
    function: &Function,
    subtarget: &Subtarget,
    insts: &[Inst],
) -> Option<[(Inst, Operand); 2]> {
    let is_exec = |value: Operand| value.phys().is_some_and(|reg| reg.overlaps(EXEC));
    let (&last, before) = insts.split_last()?;
    let or = function.inst(last);
    let half = |index, opcodes: [Opcode; 2], exec_at: usize| {
        let near = before.iter().rev().map(|&inst| function.inst(inst));
        let def = near
            .filter(|inst| !subtarget.is(inst.opcode, debug_info))
            .take(REACH)
            .take_while(|inst| !subtarget.is(inst.opcode, effects) && !is_exec(inst.result(0)))
            .find(|inst| inst.result(0) == or.source(index).plain())?;
        let is_private = function.regs[def.result(0).reg()?].uses() == 1;
        (opcodes.contains(&def.opcode) && is_exec(def.source(exec_at)) && is_private)
            .then(|| (def.id, def.source(1 - exec_at)))
    };
    // Only LLVM's lowering gives these the type of a boolean, and nothing reads its `scc`.
    if subtarget.bank_of(function, or.result(0)) != Vcc {
        return None;
    }
    Some([half(0, [S_ANDN2_B32, S_ANDN2_B64], 1)?, half(1, [S_AND_B32, S_AND_B64], 0)?])
}

impl Pass for FindMerges {
    fn name(&self) -> &'static str {
        "find-lane-merges"
    }

    fn run(
        &self,
        function: &mut Function,
        subtarget: &Subtarget,
        flow: &mut ControlFlow,
    ) -> Result<(), SelectError> {
        // A merge is for a phi, so it stands in a block with a successor.
        for &block in &flow.order {
            let count = if function.blocks[block].successors.is_empty() {
                0
            } else {
                function.blocks[block].insts.len()
            };
            for place in 0..count {
                let insts = &function.blocks[block].insts[..=place];
                let or = function.inst(insts[place]);
                if matches!(or.opcode, S_OR_B32 | S_OR_B64)
                    && let Some([(kept, old), (added, new)]) = merge_at(function, subtarget, insts)
                {
                    let (header, result) =
                        (InstHeader { opcode: G_MERGE_LANES, ..*or }, or.result(0));
                    [or.id, kept, added].into_iter().for_each(|inst| function.erase(inst));
                    function.blocks[block].insts[place] =
                        function.create(header, &[result], &[old, new]);
                }
            }
        }
        Ok(())
    }
}
