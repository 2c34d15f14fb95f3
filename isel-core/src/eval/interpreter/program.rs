//! Functions, laid out for running.

use cranelift_entity::SecondaryMap;
use hashbrown::HashMap;

use super::memory::{Layers, symbol_address};
use super::wave::{Wave, World};
use super::{Ending, Memory, Outcome, Start};
use crate::analysis::ControlFlow;
use crate::eval::{Environment, Halt};
use crate::generic::{G_PHI, PHI};
use crate::isa::Subtarget;
use crate::isa::attributes::{debug_info, terminator};
use crate::mir::{Block, Function, Inst, InstRef, Operand};

/// A phi, as LLVM lowers it: each predecessor writes a register of the phi's own, which is copied
/// to the result when the block is entered.
#[derive(Clone, Copy)]
pub(super) struct Phi {
    pub result: Operand,
    /// The number of that register.
    pub inbox: usize,
    pub is_generic: bool,
}

#[derive(Clone, Default)]
pub(super) struct BlockCode {
    pub phis: Vec<Phi>,
    /// The masks of the lanes that are switched on after the phis.
    pub rejoining: Vec<Operand>,
    pub insts: Vec<Inst>,
    /// How many of them come before the terminators.
    pub body: usize,
    /// What it gives to the phis of its successors.
    pub gives: Vec<(Phi, Operand)>,
    pub falls_to: Option<Block>,
    pub rank: u32,
}

pub(super) struct Code<'a> {
    pub function: &'a Function,
    pub subtarget: &'a Subtarget,
    pub environment: &'static dyn Environment,
    pub blocks: SecondaryMap<Block, BlockCode>,
    /// How many virtual registers there are, with those of the phis.
    pub registers: usize,
}

impl<'a> Code<'a> {
    fn new(function: &'a Function, subtarget: &'a Subtarget) -> Self {
        let (environment, registers) = (subtarget.target.environment(), function.regs.len());
        let mut code =
            Self { function, subtarget, environment, blocks: SecondaryMap::new(), registers };
        let flow = (function.layout.len() > 1).then(|| ControlFlow::new(function));
        for (position, &block) in function.layout.iter().enumerate() {
            function.block_insts(block).for_each(|inst| code.add(block, inst));
            let goes_on = !function.blocks[block].successors.is_empty();
            code.blocks[block].falls_to =
                function.layout.get(position + 1).copied().filter(|_| goes_on);
            code.blocks[block].rank = flow.as_ref().map_or(0, |flow| flow.rank(block));
        }
        code
    }

    fn add(&mut self, block: Block, inst: InstRef) {
        let is_phi = |inst: InstRef| matches!(inst.opcode, PHI | G_PHI);
        if is_phi(inst) {
            let phi = Phi {
                result: inst.result(0),
                inbox: self.registers,
                is_generic: inst.opcode == G_PHI,
            };
            self.registers += 1;
            self.blocks[block].phis.push(phi);
            for pair in inst.sources().chunks_exact(2) {
                if let Some(from) = pair[1].block() {
                    self.blocks[from].gives.push((phi, pair[0]));
                }
            }
        } else if !self.subtarget.is(inst.opcode, debug_info) {
            let is_ready = |&mask: &Operand| {
                self.function.def_of(mask).is_none_or(|def| def.block != block || is_phi(def))
            };
            let code = &mut self.blocks[block];
            code.rejoining.extend(self.environment.rejoining_lanes(inst).filter(is_ready));
            if code.body == code.insts.len() && !self.subtarget.is(inst.opcode, terminator) {
                code.body += 1;
            }
            code.insts.push(inst.id);
        }
    }
}

/// Functions that can call one another. A call to any other function is an [`Event`](super::Event).
pub struct Program<'a> {
    pub(super) functions: Vec<Code<'a>>,
    pub(super) by_address: HashMap<u64, usize>,
}

impl<'a> Program<'a> {
    /// Lays out functions, which keep their order.
    pub fn new(functions: impl IntoIterator<Item = (&'a Function, &'a Subtarget)>) -> Self {
        let functions: Vec<_> = functions
            .into_iter()
            .map(|(function, subtarget)| Code::new(function, subtarget))
            .collect();
        let addresses = functions.iter().map(|code| symbol_address(&code.function.name));
        Self { by_address: addresses.zip(0..).collect(), functions }
    }

    /// Lays out one function.
    pub fn of(function: &'a Function, subtarget: &'a Subtarget) -> Self {
        Self::new([(function, subtarget)])
    }

    /// Runs the first function as hardware would, whatever is undefined. The outcome has the
    /// last values of the `watched` registers.
    pub fn run(&self, start: &Start, watched: &[Operand]) -> Outcome {
        self.run_function(0, start, watched, false)
    }

    /// The same, but it halts where a branch or a store depends on undefined bits.
    pub fn run_as_reference(&self, start: &Start, watched: &[Operand]) -> Outcome {
        self.run_function(0, start, watched, true)
    }

    /// Runs the function at `index`, in either of those ways.
    pub fn run_function(
        &self,
        index: usize,
        start: &Start,
        watched: &[Operand],
        is_reference: bool,
    ) -> Outcome {
        let memory =
            Layers { written: Memory::default(), given: start.memory.clone(), seed: start.seed };
        let blocks = self.functions[index].function.blocks.len();
        let outcome = Outcome::new(memory, blocks);
        let garbage = fastrand::Rng::with_seed(start.seed.bits(is_reference.into()));
        let mut world = World {
            outcome,
            garbage,
            is_reference,
            is_traced: start.is_traced,
            step_limit: start.steps,
        };
        world.outcome.ending = self.run_groups(index, start, watched, &mut world);
        world.outcome
    }

    /// Work-groups run one after another, and their waves take turns between barriers.
    fn run_groups(
        &self,
        index: usize,
        start: &Start,
        watched: &[Operand],
        world: &mut World,
    ) -> Result<Ending, Halt> {
        let (mut ending, mut numbers) = (Ending::Finished, 0..);
        for group in start.waves.chunk_by(|a, b| a.group == b.group) {
            let numbered = group.iter().zip(&mut numbers);
            let mut waves: Vec<_> = numbered
                .map(|(wave, number)| Wave::new(self, index, wave, number, world))
                .collect();
            while !waves.is_empty() {
                for mut wave in std::mem::take(&mut waves) {
                    match wave.running(world).resume(watched)? {
                        None => waves.push(wave),
                        Some(Ending::Trapped) => return Ok(Ending::Trapped),
                        Some(Ending::Finished) => {}
                        Some(other) => ending = other,
                    }
                }
            }
        }
        Ok(ending)
    }
}
