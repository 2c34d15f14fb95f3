//! Giving each register a bank.
//!
//! An instruction runs on the shared unit where the target has a form of it there, and everything
//! that it reads is in shared registers. The rest runs per lane. So a uniform value that only the
//! lanes can compute stays with them, and takes its users along.

use crate::analysis::{ControlFlow, Watchers};
use crate::isa::attributes::debug_info;
use crate::isa::{Storage, Subtarget};
use crate::mir::types::s1;
use crate::mir::{Bank, Function, Inst, InstRef, Reg};

/// Where an instruction can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// Once for the wave, or once for each lane.
    Either,
    /// Only once for each lane.
    PerLane,
    /// Its results are shared, wherever its sources are.
    Shared,
}

/// Gives a bank to each register that has none, after the uniformity analysis. `unit_of` is asked
/// only about instructions whose results are uniform.
///
/// Sources are not copied, and a register that came with a bank keeps it. So a shared register can
/// still be written by an instruction that reads other banks, and booleans can meet across banks.
pub fn assign(
    function: &mut Function,
    subtarget: &Subtarget,
    flow: &ControlFlow,
    unit_of: impl Fn(&Function, InstRef) -> Unit,
) {
    let per_lane = subtarget.bank_with(Storage::PerLane).unwrap_or(Bank(0));
    let shared = subtarget.bank_with(Storage::Shared).unwrap_or(per_lane);
    let lane_mask = subtarget.bank_with(Storage::LaneMask).unwrap_or(per_lane);
    let is_off_shared = |bank| bank != shared && bank != Bank::NONE;

    // Until the end, a register without a bank is one that can still be shared.
    for info in function.regs.values_mut().filter(|info| info.bank == Bank::NONE && !info.uniform) {
        info.bank = if info.ty == s1 { lane_mask } else { per_lane };
    }
    let has_cycles = !flow.cycles.all.is_empty();
    let mut users = Watchers::<Reg, Inst>::new(if has_cycles { function.regs.len() } else { 0 });
    let mut leaving = Vec::new();
    for &block in &flow.order {
        for position in 0..function.blocks[block].insts.len() {
            let inst = function.inst(function.blocks[block].insts[position]);
            let bank = |operand| subtarget.bank_of(function, operand);
            let is_open = inst.results().iter().any(|&result| bank(result) == Bank::NONE);
            if !is_open || subtarget.is(inst.opcode, debug_info) {
                continue;
            }
            match unit_of(function, inst) {
                Unit::Shared => continue,
                Unit::Either if !inst.operands().iter().any(|&it| is_off_shared(bank(it))) => {
                    if has_cycles {
                        let sources = inst.sources().iter().filter_map(|source| source.reg());
                        sources.for_each(|reg| users.add(reg, inst.id));
                    }
                    continue;
                }
                _ => leaving.push(inst.id),
            }
            while let Some(inst) = leaving.pop() {
                for index in 0..function.inst(inst).results().len() {
                    let Some(reg) = function.inst(inst).result(index).reg() else { continue };
                    let info = &mut function.regs[reg];
                    if info.bank == Bank::NONE {
                        info.bank = if info.ty == s1 { lane_mask } else { per_lane };
                        leaving.extend(users.of(reg));
                    }
                }
            }
        }
    }
    for info in function.regs.values_mut().filter(|info| info.bank == Bank::NONE) {
        info.bank = shared;
    }
}
