//! Blocks, branches, phis, and that each use follows its one definition.

use super::{Check, Verifier, VerifyError, require};
use crate::generic::{FOREIGN, G_PHI, PHI};
use crate::isa::attributes::{debug_info, terminator};
use crate::mir::{Block, InstRef, Operand, OperandFlags};

/// The neighbours of the current block, sorted.
#[derive(Default)]
pub(super) struct Edges {
    predecessors: Vec<Block>,
    successors: Vec<Block>,
}

/// The parts of a block, in their order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Phis,
    Middle,
    Terminators,
}

impl Verifier<'_> {
    pub(super) fn check_block(&mut self, block: Block) -> Result<(), VerifyError> {
        let function = self.function;
        sort_into(&mut self.edges.predecessors, self.flow.predecessors(block));
        sort_into(
            &mut self.edges.successors,
            function.blocks[block].successors.iter().map(|edge| edge.to),
        );
        let mut reached = Part::Phis;
        for inst in function.block_insts(block) {
            let outcome = (self.check_place(inst, block, &mut reached))
                .and_then(|()| self.check_uses(inst))
                .and_then(|()| self.check_definitions(inst))
                .and_then(|()| self.check_operands(inst));
            outcome.map_err(|message| VerifyError { inst: Some(inst.id), message })?;
        }
        Ok(())
    }

    fn check_place(&self, inst: InstRef, block: Block, reached: &mut Part) -> Check {
        require!(inst.block == block, "the instruction is listed in another block than its own");
        let part = match inst.opcode {
            PHI | G_PHI => Part::Phis,
            opcode if self.subtarget.is(opcode, terminator) => Part::Terminators,
            opcode if opcode == FOREIGN || self.subtarget.is(opcode, debug_info) => {
                Part::Middle.max(*reached)
            }
            _ => Part::Middle,
        };
        require!(
            part >= *reached || part != Part::Phis,
            "a phi must come before the other instructions of its block"
        );
        require!(part >= *reached, "only a branch can follow a branch or a return");
        *reached = part;
        Ok(())
    }

    fn check_uses(&self, inst: InstRef) -> Check {
        if matches!(inst.opcode, PHI | G_PHI) {
            return self.check_phi(inst);
        }
        for &source in inst.sources() {
            if let Some(reg) = source.used_reg() {
                let is_later = self.check_reach(source, inst.block)?
                    && !self.is_defined[reg.as_u32() as usize];
                require!(!is_later, "{} is used before it is defined", self.name(source));
            } else if let Some(block) = source.block() {
                let is_listed = self.edges.successors.binary_search(&block).is_ok();
                require!(
                    is_listed,
                    "{} is missing from the block's `successors:`",
                    self.name(source)
                );
            }
        }
        Ok(())
    }

    /// Checks that the value is there at the end of `block`, and says whether that defines it.
    #[inline]
    fn check_reach(&self, value: Operand, block: Block) -> Result<bool, String> {
        if value.flags.contains(OperandFlags::UNDEF) {
            return Ok(false);
        }
        let Some(def) = self.function.def_of(value) else {
            return Err(format!("{} is used but never defined", self.name(value)));
        };
        let reaches = def.block == block || self.dominators.dominates(def.block, block);
        require!(reaches, "{} is not defined on every path to this use", self.name(value));
        Ok(def.block == block)
    }

    fn check_phi(&self, phi: InstRef) -> Check {
        let mut blocks = smallvec::SmallVec::<[Block; 4]>::new();
        for pair in phi.sources().chunks(2) {
            let (Some(_), Some(block)) = (pair[0].reg(), pair.get(1).and_then(|from| from.block()))
            else {
                return Err("a phi takes pairs of a register and a block".into());
            };
            let is_predecessor = self.edges.predecessors.binary_search(&block).is_ok();
            require!(is_predecessor, "{} is no predecessor of this block", self.name(pair[1]));
            self.check_reach(pair[0], block)?;
            blocks.push(block);
        }
        blocks.sort_unstable();
        let is_missing = |block: &&Block| {
            blocks.binary_search(block).is_err() && self.flow.is_reachable(**block)
        };
        match self.edges.predecessors.iter().find(is_missing) {
            Some(&block) => Err(format!("the phi has no value for {}", self.name(block.into()))),
            None => Ok(()),
        }
    }

    fn check_definitions(&mut self, inst: InstRef) -> Check {
        for &operand in inst.operands().iter().filter(|operand| operand.is_def()) {
            let Some(reg) = operand.reg() else { continue };
            let is_first = !std::mem::replace(&mut self.is_defined[reg.as_u32() as usize], true);
            let is_only = is_first && self.function.regs[reg].def() == Some(inst.id);
            require!(is_only, "{} is defined more than once", self.name(operand));
            require!(
                operand.sub.is_whole(),
                "in SSA form a register is defined whole, not as {}",
                self.name(operand)
            );
        }
        Ok(())
    }
}

fn sort_into(list: &mut Vec<Block>, blocks: impl Iterator<Item = Block>) {
    list.clear();
    list.extend(blocks);
    list.sort_unstable();
}
