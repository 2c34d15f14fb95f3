//! Visiting a function's instructions while they are being replaced.
//!
//! A block's list is taken apart and put together again, so inserting costs nothing. What
//! replaces an instruction is visited in its turn, which lets one rule build on another.

use super::Emitter;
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

/// How many instructions a walk may build for each that the function had.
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
        let mut after = Vec::new();
        for position in 0..order.len() {
            let at =
                if direction == Direction::Forward { position } else { order.len() - 1 - position };
            self.open_block(order[at], direction, &mut after);
            let outcome = self.walk_block(direction, &mut after, &mut visit, &mut endless);
            self.close_block(&mut after);
            outcome?;
        }
        Ok(())
    }

    /// `after` holds the instructions behind the root, the nearest last.
    fn open_block(&mut self, block: Block, direction: Direction, after: &mut Vec<Inst>) {
        self.cx.block = block;
        self.cx.before = std::mem::take(&mut self.cx.function.blocks[block].insts);
        if direction == Direction::Forward {
            after.extend(self.cx.before.drain(..).rev());
        }
    }

    fn close_block(&mut self, after: &mut Vec<Inst>) {
        let mut insts = std::mem::take(&mut self.cx.before);
        insts.extend(after.drain(..).rev());
        let function = &mut *self.cx.function;
        // What replaces a phi can stand among the other phis.
        let (mut past_phis, mut misplaced) = (false, false);
        let is_phi = |inst: InstRef| matches!(inst.opcode, PHI | G_PHI);
        insts.retain(|&inst| {
            let inst = function.inst(inst);
            misplaced |= past_phis && is_phi(inst);
            past_phis |= inst.opcode != ERASED && !is_phi(inst);
            inst.opcode != ERASED
        });
        if misplaced {
            insts.sort_by_key(|&inst| !is_phi(function.inst(inst)));
        }
        function.blocks[self.cx.block].insts = insts;
    }

    #[inline]
    fn walk_block<E>(
        &mut self,
        direction: Direction,
        after: &mut Vec<Inst>,
        visit: &mut impl FnMut(&mut Self) -> Result<(), E>,
        endless: &mut impl FnMut(&Self, Endless) -> E,
    ) -> Result<(), E> {
        let forward = direction == Direction::Forward;
        let known = self.function().inst_ids();
        let mut limit = known;
        while let Some(root) = if forward { after.pop() } else { self.cx.before.pop() } {
            let inst = self.function().inst(root);
            if inst.opcode == ERASED {
                continue;
            }
            if self.is_dead(inst) {
                self.erase(root);
                continue;
            }
            if (root.as_u32() as usize) < known {
                limit = self.function().inst_ids() + MAX_GROWTH + 8 * inst.operands().len();
            }
            self.set_root(root);
            if forward {
                self.read_through_copies(root);
            }
            let outcome = match self.function().inst_ids() > limit {
                true => Err(endless(self, Endless(root))),
                false => visit(self),
            };
            let survives = self.root().opcode != ERASED;
            match (forward, survives) {
                (true, false) => after.extend(self.built.drain(..).rev()),
                _ if self.built.is_empty() => {}
                _ => self.cx.before.append(&mut self.built),
            }
            if survives {
                if forward { self.cx.before.push(root) } else { after.push(root) }
            }
            outcome?;
        }
        Ok(())
    }

    #[inline]
    fn read_through_copies(&mut self, root: Inst) {
        let inst = self.function().inst(root);
        let Some(reader) = self.reader(inst.opcode) else { return };
        for index in 0..inst.sources().len() {
            let source = self.function().inst(root).sources()[index];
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
        if let Some(def) = self.function().def_of(old).filter(|&def| self.is_dead(def)) {
            self.erase(def.id);
        }
    }

    /// Whether nothing would miss the instruction.
    #[inline]
    pub fn is_dead(&self, inst: InstRef) -> bool {
        let is_unread =
            |def: &Operand| self.uses(*def) == 0 || def.flags.contains(OperandFlags::DEAD);
        inst.results().first().is_some_and(is_unread)
            && !self.subtarget().is(inst.opcode, effects)
            && !self.raises_exceptions(&inst)
            && inst.operands().iter().filter(|operand| operand.is_def()).all(is_unread)
            && inst.memory().is_none_or(|memory| memory.is_simple())
    }

    /// Erases an instruction, and whatever dies with it. Use counts are then exact again.
    #[inline]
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
