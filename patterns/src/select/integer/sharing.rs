//! Computing each scalar 64-bit sum once.

use std::collections::HashMap;

use amdgpu_target::prelude::*;
use isel_core::analysis::{ControlFlow, Dominators};
use isel_core::isa::Subtarget;
use isel_core::mir::{Function, Inst, InstHeader};
use isel_core::pipeline::{Pass, SelectError};

/// Replaces a repeated pair of `s_add_u32` and `s_addc_u32` with copies. llc removes other repeated
/// instructions by itself, but not those that `scc` links, such as the pointer to a kernel's
/// implicit arguments, which is made anew for each call.
pub struct ShareScalarSums;

/// The two instructions of the sum that ends with `high`, and their sources.
fn sum_ending(function: &Function, high: Inst) -> Option<([Inst; 2], [Operand; 4])> {
    let high = Some(function.inst(high)).filter(|high| high.opcode == S_ADDC_U32)?;
    let low = function.def_of(high.source(2)).filter(|low| low.opcode == S_ADD_U32)?;
    let uses = |carry: Operand| carry.reg().map(|reg| function.regs[reg].uses());
    let terms = [low.source(0), low.source(1), high.source(0), high.source(1)].map(Operand::plain);
    let is_closed = low.block == high.block
        && low.result(1) == high.source(2).plain()
        && (uses(low.result(1)), uses(high.result(1))) == (Some(1), Some(0))
        && terms.iter().all(|term| term.phys().is_none());
    is_closed.then_some(([low.id, high.id], terms))
}

impl Pass for ShareScalarSums {
    fn name(&self) -> &'static str {
        "share-scalar-sums"
    }

    fn run(
        &self,
        function: &mut Function,
        _: &Subtarget,
        flow: &mut ControlFlow,
    ) -> Result<(), SelectError> {
        let (mut sums, mut dominators) = (HashMap::new(), None);
        for &block in &flow.order {
            for place in 0..function.blocks[block].insts.len() {
                let insts = &function.blocks[block].insts;
                let Some((halves, terms)) = sum_ending(function, insts[place]) else { continue };
                let is_adjacent = place > 0 && insts[place - 1] == halves[0];
                let earlier = sums.entry(terms).or_insert(halves);
                let from = function.inst(earlier[0]).block;
                let mut dominates = || {
                    dominators
                        .get_or_insert_with(|| Dominators::new(function, flow))
                        .dominates(from, block)
                };
                let reaches = from == block || !flow.cycles.is_left(from, block) && dominates();
                if *earlier == halves || !is_adjacent || !reaches {
                    *earlier = halves;
                    continue;
                }
                for (half, at) in [(1, place), (0, place - 1)] {
                    let [new, old] = [halves, *earlier].map(|sum| function.inst(sum[half]));
                    let header = InstHeader { origin: new.origin, ..InstHeader::new(COPY, block) };
                    let (result, value) = (new.result(0), old.result(0));
                    function.erase(halves[half]);
                    function.blocks[block].insts[at] = function.create(header, &[result], &[value]);
                }
            }
        }
        Ok(())
    }
}
