//! Sharing the scalar constants that many blocks need.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use amdgpu_target::prelude::*;
use isel_core::analysis::{ControlFlow, Dominators};
use isel_core::isa::Subtarget;
use isel_core::isa::attributes::calls;
use isel_core::mir::{Block, Function, Inst, InstHeader};
use isel_core::pipeline::{Pass, SelectError};

/// How many scalar registers the shared constants may take.
const BUDGET: usize = 32;
/// In how many blocks a constant must be made to be worth a register.
const LEAST_BLOCKS: usize = 2;

/// Makes a constant once, where no encoding could hold it and several blocks each make their own.
/// That is common where a math function is inlined more than once. If registers run short, llc's
/// allocator makes the constant again beside its users.
pub struct ShareConstants;

/// The instructions that make one constant, in the order of the blocks.
#[derive(Default)]
struct Makers {
    insts: Vec<Inst>,
    blocks: Vec<Block>,
}

/// The size in words and the value of a constant that `inst` puts in a scalar register.
fn literal(inst: InstRef) -> Option<(usize, i64)> {
    let words = match inst.opcode {
        S_MOV_B32 => 1,
        S_MOV_B64_IMM_PSEUDO => 2,
        _ => return None,
    };
    let value = inst.result(0).reg().and(inst.source(0).imm())?;
    (!(-16..=64).contains(&value)).then_some((words, value))
}

/// Makes the constant at the start of `block`, and copies of it where it was made.
fn share(function: &mut Function, insts: &[Inst], block: Block) {
    let model = function.inst(insts[0]);
    let (header, value) = (InstHeader::new(model.opcode, block), model.source(0));
    let (ty, form) = (function.ty(model.result(0)), model.form);
    let shared = Operand::from(function.add_reg(ty, Sgpr));
    let maker = function.create(InstHeader { form, ..header }, &[shared], &[value]);
    let list = &function.blocks[block].insts;
    let phis = list.iter().take_while(|&&inst| function.inst(inst).opcode == PHI).count();
    function.blocks[block].insts.insert(phis, maker);
    for &inst in insts {
        let old = *function.inst(inst);
        *function.header_mut(inst) =
            InstHeader { origin: old.origin, ..InstHeader::new(COPY, old.block) };
        function.set_source(inst, 0, shared);
    }
}

impl Pass for ShareConstants {
    fn name(&self) -> &'static str {
        "share-constants"
    }

    fn run(
        &self,
        function: &mut Function,
        subtarget: &Subtarget,
        flow: &mut ControlFlow,
    ) -> Result<(), SelectError> {
        if flow.order.len() <= LEAST_BLOCKS {
            return Ok(());
        }
        let mut constants = BTreeMap::<_, Makers>::new();
        for inst in flow.order.iter().flat_map(|&block| function.block_insts(block)) {
            // Few scalar registers outlive a call.
            if subtarget.is(inst.opcode, calls) {
                return Ok(());
            }
            if let Some(constant) = literal(inst) {
                let makers = constants.entry(constant).or_default();
                makers.insts.push(inst.id);
                makers
                    .blocks
                    .extend((makers.blocks.last() != Some(&inst.block)).then_some(inst.block));
            }
        }
        let mut repeated: Vec<_> =
            constants.into_iter().filter(|(_, it)| it.blocks.len() >= LEAST_BLOCKS).collect();
        if repeated.is_empty() {
            return Ok(());
        }
        repeated.sort_by_key(|(_, makers)| Reverse(makers.blocks.len()));
        let (dominators, mut taken) = (Dominators::new(function, flow), 0);
        for ((words, _), Makers { insts, blocks }) in repeated {
            taken += words;
            if taken > BUDGET {
                break;
            }
            let first = flow.rank(blocks[0]) as usize;
            let is_home = |&&home: &&Block| {
                flow.cycles.innermost(home).is_none()
                    && blocks.iter().all(|&block| dominators.dominates(home, block))
            };
            if let Some(&home) = flow.order[..=first].iter().rev().find(is_home) {
                share(function, &insts, home);
            }
        }
        Ok(())
    }
}
