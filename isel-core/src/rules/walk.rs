//! Visiting a function's instructions while they are being replaced.
//!
//! A block's list is taken apart and put together again, so inserting costs nothing. What
//! replaces an instruction is visited in its turn, which lets one rule build on another.

use std::ops::Range;

use cranelift_entity::EntityRef;

use super::{Context, Emitter};
use crate::generic::{ERASED, G_PHI, PHI};
use crate::isa::attributes::effects;
use crate::mir::{Block, Inst, InstRef, Operand, OperandFlags};

/// The order of a walk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Definitions before their users, so that each sees simplified operands. Sources are read
    /// through copies on the way.
    Forward,
    /// Users before their definitions, so that what a pattern folded dies unvisited.
    Backward,
}

/// Rules that keep undoing one another. This is the instruction that was being rewritten.
#[derive(Clone, Copy, Debug)]
pub struct Endless(pub Inst);

/// How many new instructions a walk may meet for each that the function had.
const MAX_GROWTH: usize = 1 << 10;

impl Emitter<'_> {
    /// Makes each live instruction the root in turn, and erases the dead ones.
    pub fn walk<E>(
        &mut self,
        direction: Direction,
        mut visit: impl FnMut(&mut Self) -> Result<(), E>,
        mut endless: impl FnMut(&Self, Endless) -> E,
    ) -> Result<(), E> {
        let order = &self.flow().order;
        for position in 0..order.len() {
            let at =
                if direction == Direction::Forward { position } else { order.len() - 1 - position };
            self.open_block(order[at], direction);
            let outcome = match direction {
                Direction::Forward => self.walk_block::<true, E>(&mut visit, &mut endless),
                Direction::Backward => self.walk_block::<false, E>(&mut visit, &mut endless),
            };
            self.close_block();
            outcome?;
        }
        Ok(())
    }

    fn open_block(&mut self, block: Block, direction: Direction) {
        let cx = &mut self.cx;
        cx.block = block;
        cx.before = std::mem::take(&mut cx.function.blocks[block].insts);
        let mut insts = cx.before.iter().map(|&inst| cx.function.inst(inst));
        self.has_phis = insts.find(|inst| inst.opcode != ERASED).is_some_and(is_phi);
        cx.after.reserve(cx.before.len() * 3 / 2);
        if direction == Direction::Forward {
            cx.after.extend(cx.before.drain(..).rev());
        }
    }

    fn close_block(&mut self) {
        let Context { function, before, after, block, .. } = &mut self.cx;
        let mut insts = std::mem::take(before);
        insts.extend(after.drain(..).rev());
        insts.retain(|&inst| function.inst(inst).opcode != ERASED);
        // What replaces a phi can stand among the other phis.
        let is_past_phis = |&inst: &Inst| !is_phi(function.inst(inst));
        if self.has_phis && !insts.is_sorted_by_key(is_past_phis) {
            insts.sort_by_key(is_past_phis);
        }
        function.blocks[*block].insts = insts;
    }

    #[inline]
    fn walk_block<const FORWARD: bool, E>(
        &mut self,
        visit: &mut impl FnMut(&mut Self) -> Result<(), E>,
        endless: &mut impl FnMut(&Self, Endless) -> E,
    ) -> Result<(), E> {
        let (known, mut allowance) = (self.function().inst_ids(), 0);
        while let Some(root) = if FORWARD { self.cx.after.pop() } else { self.cx.before.pop() } {
            let inst = self.function().inst(root);
            if inst.opcode == ERASED {
                continue;
            }
            if self.is_dead(inst) {
                self.erase(root);
                continue;
            }
            if root.index() < known {
                allowance = MAX_GROWTH + 8 * inst.operand_count();
            }
            allowance = allowance.saturating_sub(1);
            self.set_root(root);
            if FORWARD {
                self.read_through_copies(root);
            }
            let outcome =
                if allowance == 0 { Err(endless(self, Endless(root))) } else { visit(self) };
            let survives = self.root().opcode != ERASED;
            let (Context { before, after, .. }, built) = (&mut self.cx, &mut self.built);
            if FORWARD && !survives {
                built.iter().rev().for_each(|&inst| after.push(inst));
            } else {
                built.iter().for_each(|&inst| before.push(inst));
            }
            built.clear();
            if survives {
                if FORWARD { before } else { after }.push(root);
            }
            outcome?;
        }
        Ok(())
    }

    #[inline(always)]
    fn read_through_copies(&mut self, root: Inst) {
        let sources = self.function().inst(root).sources();
        if let Some(first) = sources.iter().position(|&source| self.may_have_earlier(source)) {
            self.resolve_sources(root, first..sources.len());
        }
    }

    fn resolve_sources(&mut self, root: Inst, indices: Range<usize>) {
        let Some(reader) = self.reader(self.function().inst(root).opcode) else { return };
        for index in indices {
            let source = self.function().inst(root).source(index);
            let resolved = self.resolve(source, reader);
            if resolved != source {
                self.replace_source(root, index, resolved);
            }
        }
    }

    /// Changes a source, and erases what only the old one kept alive.
    #[inline]
    pub fn replace_source(&mut self, inst: Inst, index: usize, value: Operand) {
        let old = self.function().inst(inst).source(index);
        self.cx.function.set_source(inst, index, value);
        self.erase_if_unread(old);
    }

    /// Erases the definition of a value that has lost a user, if nothing would miss it.
    #[inline]
    pub fn erase_if_unread(&mut self, value: Operand) {
        if self.uses(value) == 0
            && let Some(def) = self.function().def_of(value).filter(|&def| self.is_dead(def))
        {
            self.erase(def.id);
        }
    }

    /// Whether nothing would miss the instruction.
    #[inline]
    pub fn is_dead(&self, inst: InstRef) -> bool {
        inst.results().first().is_some_and(|first| self.is_unread(first))
            && self.is_dispensable(inst.id)
    }

    #[inline]
    fn is_unread(&self, result: &Operand) -> bool {
        self.uses(*result) == 0 || result.flags.contains(OperandFlags::DEAD)
    }

    fn is_dispensable(&self, inst: Inst) -> bool {
        let inst = self.function().inst(inst);
        !self.subtarget().is(inst.opcode, effects)
            && !self.raises_exceptions(&inst)
            && inst.operands()[1..].iter().all(|it| !it.is_def() || self.is_unread(it))
            && inst.memory().is_none_or(|memory| memory.is_simple())
    }

    /// Erases an instruction, and whatever dies with it. Use counts are then exact again.
    pub fn erase(&mut self, inst: Inst) {
        let mut next = Some(inst);
        while let Some(inst) = next {
            let function = &mut *self.cx.function;
            function.erase_with(inst, |unread| self.doomed.push(unread));
            next = loop {
                match self.doomed.pop() {
                    Some(def) if !self.is_dead(self.function().inst(def)) => {}
                    def => break def,
                }
            };
        }
    }
}

fn is_phi(inst: InstRef) -> bool {
    matches!(inst.opcode, PHI | G_PHI)
}
