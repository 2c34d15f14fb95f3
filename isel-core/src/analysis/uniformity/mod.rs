//! Which values are the same in all active lanes.
//!
//! Everything starts out uniform, and divergence spreads from its sources: to the users of a
//! value, from a branch to the phis where its lanes meet again, and from a cycle that lanes leave
//! in different rounds to whatever reads its values afterwards. A register of a shared bank holds
//! one value, and so stays uniform.

mod forks;

use cranelift_entity::{EntityRef, EntitySet};
use petgraph::algo::dominators::{self, Dominators};
use petgraph::graph::NodeIndex;

use self::forks::{Forks, Node};
use super::{ControlFlow, Cycle, Watchers};
use crate::generic::{COPY, G_PHI, PHI};
use crate::isa::attributes::{
    always_uniform, debug_info, generic, loads, moves_immediate, source_of_divergence, terminator,
};
use crate::isa::{Storage, Subtarget};
use crate::mir::{Block, Function, Inst, InstRef, Reg};

/// A value that is read outside more cycles than this is taken to be divergent there.
const MAX_CYCLES_LEFT: usize = 16;
/// Finding dominators can take quadratic time, so larger functions do without.
const MAX_BLOCKS_FOR_DOMINATORS: usize = 1 << 12;

/// Where the lanes of a wave part and meet.
#[derive(Default)]
pub struct Divergence {
    joins: EntitySet<Block>,
    split_cycles: EntitySet<Cycle>,
}

impl Divergence {
    /// Whether lanes can enter `block` together from different predecessors.
    pub fn is_join(&self, block: Block) -> bool {
        self.joins.contains(block)
    }

    /// Whether the lanes in `to` can have last run `from` at different times.
    pub fn is_temporal(&self, flow: &ControlFlow, from: Block, to: Block) -> bool {
        let mut left = flow.cycles.left(from, to).enumerate();
        left.any(|(depth, cycle)| depth == MAX_CYCLES_LEFT || self.split_cycles.contains(cycle))
    }
}

/// Sets [`RegInfo::uniform`](crate::mir::RegInfo::uniform) for every register.
pub fn analyse(function: &mut Function, subtarget: &Subtarget, flow: &ControlFlow) -> Divergence {
    let has_cycles = !flow.cycles.all.is_empty();
    let start = |bank| match subtarget.storage(bank) {
        Storage::Shared => State::Shared,
        _ => State::Uniform,
    };
    let mut analysis = Analysis {
        function,
        subtarget,
        flow,
        has_cycles,
        states: function.regs.values().map(|info| start(info.bank)).collect(),
        users: Watchers::new(if has_cycles { function.regs.len() } else { 0 }),
        later_users: Watchers::new(flow.cycles.all.len()),
        read_later: Vec::new(),
        work: Vec::new(),
        forks: None,
        dominators: None,
        parted: EntitySet::new(),
        scrambled: EntitySet::new(),
        has_given_up: false,
        found: Divergence::default(),
    };
    for &block in &flow.order {
        for &inst in &function.blocks[block].insts {
            analysis.visit(function.inst(inst));
        }
    }
    let Analysis { states, read_later, found, .. } = analysis;
    for (info, state) in function.regs.values_mut().zip(states) {
        info.uniform = state != State::Divergent;
    }
    // One flag serves all readers, so it must hold for those after the cycle too.
    for reg in read_later {
        function.regs[reg].uniform = false;
    }
    found
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Shared,
    /// As far as is known yet.
    Uniform,
    Divergent,
}

/// Something that has turned out divergent, and whose consequences are still to be drawn.
#[derive(Clone, Copy)]
enum Event {
    Inst(Inst),
    Fork(Node),
}

struct Analysis<'a> {
    function: &'a Function,
    subtarget: &'a Subtarget,
    flow: &'a ControlFlow,
    has_cycles: bool,
    states: Vec<State>,
    /// The instructions that are uniform only as long as a register is.
    users: Watchers<Reg, Inst>,
    /// The instructions outside a cycle that read a uniform register of it.
    later_users: Watchers<Cycle, (Inst, Reg)>,
    /// The registers that are uniform in their cycle, but not after it.
    read_later: Vec<Reg>,
    work: Vec<Event>,
    forks: Option<Forks>,
    dominators: Option<Dominators<NodeIndex>>,
    /// The forks where lanes do part.
    parted: EntitySet<Node>,
    /// The blocks of irreducible cycles in which lanes are out of step.
    scrambled: EntitySet<Block>,
    has_given_up: bool,
    found: Divergence,
}

impl Analysis<'_> {
    #[inline]
    fn visit(&mut self, inst: InstRef) {
        if self.subtarget.is(inst.opcode, debug_info) {
            return;
        }
        let (mut is_divergent, mut may_change) = (self.is_source(inst), false);
        for source in inst.sources().iter().filter(|source| !source.is_def()) {
            if let Some(reg) = source.reg() {
                is_divergent |= self.states[reg.index()] == State::Divergent;
                may_change |= self.states[reg.index()] == State::Uniform;
            } else if let Some(reg) = source.phys() {
                let bank = self.subtarget.registers.phys_bank(reg);
                is_divergent |= self.subtarget.storage(bank) != Storage::Shared;
            }
        }
        if may_change && self.has_cycles {
            self.watch_sources(inst, is_divergent);
        }
        if is_divergent {
            self.diverge(inst);
        }
        while let Some(event) = self.work.pop() {
            match event {
                Event::Inst(inst) => self.diverge(self.function.inst(inst)),
                Event::Fork(node) => self.part_at(node),
            }
        }
    }

    #[inline]
    fn is_source(&self, inst: InstRef) -> bool {
        let is = |properties| self.subtarget.is(inst.opcode, properties);
        let reads_own_memory =
            || inst.memory().is_none_or(|memory| self.subtarget.target.is_per_lane(memory.space));
        // Selected code can put a mask together from those of different lanes.
        let merges_masks = || {
            let bank = self.subtarget.bank_of(self.function, inst.result(0));
            self.subtarget.storage(bank) == Storage::LaneMask
        };
        is(source_of_divergence)
            || is(loads) && reads_own_memory()
            || !is(generic.and(moves_immediate)) && inst.opcode != COPY && merges_masks()
    }

    fn watch_sources(&mut self, inst: InstRef, is_divergent: bool) {
        for reg in inst.sources().iter().filter_map(|source| source.used_reg()) {
            if self.states[reg.index()] != State::Uniform {
                continue;
            }
            let Some(def) = self.function.def_of(reg.into()).filter(|&def| !is_constant(def))
            else {
                continue;
            };
            if !is_divergent {
                self.users.add(reg, inst.id);
            }
            if !self.flow.cycles.is_left(def.block, inst.block) {
                continue;
            }
            if self.found.is_temporal(self.flow, def.block, inst.block) {
                self.read_later.push(reg);
                self.work.push(Event::Inst(inst.id));
            } else {
                for cycle in self.flow.cycles.left(def.block, inst.block) {
                    self.later_users.add(cycle, (inst.id, reg));
                }
            }
        }
    }

    #[inline(always)]
    fn diverge(&mut self, inst: InstRef) {
        if self.subtarget.is(inst.opcode, terminator) {
            self.work.push(Event::Fork(Node::of_block(self.flow, inst.block)));
        }
        if self.subtarget.is(inst.opcode, always_uniform) {
            return;
        }
        let is_generic = self.subtarget.is(inst.opcode, generic);
        let operands = if is_generic { inst.results() } else { inst.operands() };
        for reg in operands.iter().filter(|operand| operand.is_def()).filter_map(|def| def.reg()) {
            if self.states[reg.index()] == State::Uniform {
                self.states[reg.index()] = State::Divergent;
                self.users.of(reg).for_each(|user| self.work.push(Event::Inst(user)));
            }
        }
    }

    fn part_at(&mut self, node: Node) {
        let flow = self.flow;
        if !self.parted.insert(node) {
            return;
        }
        if let Some(cycle) = node.cycle(flow) {
            self.found.split_cycles.insert(cycle);
            for (inst, reg) in self.later_users.of(cycle) {
                self.read_later.push(reg);
                self.work.push(Event::Inst(inst));
            }
        }
        let forks = self.forks.take().unwrap_or_else(|| Forks::new(flow));
        let (fork, joins) = (forks.of(node), forks.joins(node));
        if !fork.is_traced {
            self.give_up();
        }
        for &join in joins {
            match join.cycle(flow).filter(|&cycle| flow.cycles.is_irreducible(cycle)) {
                Some(cycle) => self.scramble(cycle),
                None => self.join_at(join.block(flow)),
            }
        }
        if let Some(level) = node.level(flow) {
            if fork.joins_at_header {
                self.join_at(flow.cycles.all[level].entries[0]);
            }
            if fork.splits_cycle {
                self.work.push(Event::Fork(Node::of_cycle(flow, level)));
            }
            if flow.cycles.is_irreducible(level)
                && (fork.joins_at_header || fork.splits_cycle || !self.dominates(node, joins))
            {
                self.scramble(level);
            }
        }
        self.forks = Some(forks);
    }

    /// A phi that has the same value on every edge does not care which was taken.
    fn join_at(&mut self, block: Block) {
        if !self.found.joins.insert(block) {
            return;
        }
        let phis = self.function.block_insts(block);
        for phi in phis.take_while(|inst| matches!(inst.opcode, PHI | G_PHI)) {
            if phi.sources().iter().step_by(2).any(|value| value.plain() != phi.source(0).plain()) {
                self.work.push(Event::Inst(phi.id));
            }
        }
    }

    /// Joins that a fork dominates are the same whichever entry of its cycle counts as the header.
    fn dominates(&mut self, fork: Node, joins: &[Node]) -> bool {
        let flow = self.flow;
        let index = |node: Node| NodeIndex::new(node.block(flow).index());
        flow.order.len() <= MAX_BLOCKS_FOR_DOMINATORS && {
            let entry = NodeIndex::new(flow.order[0].index());
            let tree =
                self.dominators.get_or_insert_with(|| dominators::simple_fast(&flow.graph, entry));
            let above = |join| tree.strict_dominators(index(join)).into_iter().flatten();
            joins.iter().all(|&join| above(join).any(|block| block == index(fork)))
        }
    }

    /// Lanes can be in different rounds of an irreducible cycle, so nothing that changes from
    /// round to round is uniform in it, or in an irreducible cycle around it.
    fn scramble(&mut self, mut cycle: Cycle) {
        let cycles = &self.flow.cycles;
        if self.scrambled.contains(cycles.all[cycle].entries[0]) {
            return;
        }
        while let Some(outer) = cycles.all[cycle].parent.filter(|&it| cycles.is_irreducible(it)) {
            cycle = outer;
        }
        let mut blocks = vec![cycles.all[cycle].entries[0]];
        let mut seen = hashbrown::HashSet::new();
        while let Some(block) = blocks.pop() {
            if cycles.contains(cycle, block) && seen.insert(block) {
                self.scramble_block(block);
                blocks.extend(self.function.blocks[block].successors.iter().map(|edge| edge.to));
            }
        }
    }

    fn scramble_block(&mut self, block: Block) {
        if self.scrambled.insert(block) {
            self.found.joins.insert(block);
            let insts = self.function.block_insts(block).filter(|&inst| !is_constant(inst));
            self.work.extend(insts.map(|inst| Event::Inst(inst.id)));
            let cycle = self.flow.cycles.innermost(block);
            self.work.extend(cycle.map(|cycle| Event::Fork(Node::of_cycle(self.flow, cycle))));
        }
    }

    /// Takes every block for a join, and every cycle for one that lanes run out of step.
    fn give_up(&mut self) {
        if !std::mem::replace(&mut self.has_given_up, true) {
            for &block in &self.flow.order {
                match self.flow.cycles.innermost(block) {
                    Some(_) => self.scramble_block(block),
                    None => self.join_at(block),
                }
            }
        }
    }
}

fn is_constant(inst: InstRef) -> bool {
    use crate::generic::{G_CONSTANT, G_FCONSTANT, G_FRAME_INDEX, G_IMPLICIT_DEF};
    matches!(inst.opcode, G_CONSTANT | G_FCONSTANT | G_FRAME_INDEX | G_IMPLICIT_DEF)
}
