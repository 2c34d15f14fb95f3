//! Operands that must be in one particular register, such as a condition code.
//!
//! Until here they are ordinary SSA values, so no rule or peephole has to know what is live in
//! such a register. This pass follows each block and notes which value the register holds. A
//! reader that finds its value there takes it directly. Otherwise the instruction that computes
//! nothing but that value is repeated, or else the value travels through a copy.

use smallvec::SmallVec;

use crate::analysis::ControlFlow;
use crate::generic::COPY;
use crate::isa::attributes::{calls, convergent, effects, loads, opaque, reads_mode};
use crate::isa::{Execution, Slot, Subtarget};
use crate::mir::{Block, Function, Inst, InstHeader, InstRef, Operand, OperandFlags, PhysReg};
use crate::rules::Emitter;

/// A result that an instruction writes to a fixed register.
struct Written {
    inst: Inst,
    index: usize,
    reg: PhysReg,
    is_read_directly: bool,
}

/// A fixed register, the value in it, and the entry of `written` that put it there.
type Held = (PhysReg, Operand, Option<usize>);

struct Placer<'a> {
    function: &'a mut Function,
    subtarget: &'a Subtarget,
    flow: &'a ControlFlow,
    written: Vec<Written>,
    held: SmallVec<[Held; 4]>,
    /// New instructions, each with the one that it goes before.
    before: Vec<(Inst, Inst)>,
}

pub(super) fn place_fixed_values(
    function: &mut Function,
    subtarget: &Subtarget,
    flow: &ControlFlow,
) {
    let (written, held, before) = Default::default();
    let mut placer = Placer { function, subtarget, flow, written, held, before };
    for &block in &flow.order {
        placer.follow_block(block);
    }
    placer.settle_results();
}

impl Placer<'_> {
    fn follow_block(&mut self, block: Block) {
        self.held.clear();
        for position in 0..self.function.blocks[block].insts.len() {
            self.follow(self.function.blocks[block].insts[position]);
        }
        if !self.before.is_empty() {
            let mut additions = self.before.drain(..).peekable();
            let insts = &mut self.function.blocks[block].insts;
            for inst in std::mem::take(insts) {
                while let Some((new, _)) = additions.next_if(|&(_, place)| place == inst) {
                    insts.push(new);
                }
                insts.push(inst);
            }
        }
    }

    #[inline]
    fn follow(&mut self, id: Inst) {
        let inst = self.function.inst(id);
        let spelling = self.subtarget.spelling(inst.opcode, inst.form);
        // Implicit operands come last, and most are reads of state that is no value.
        let slots = spelling.map_or(&[][..], |spelling| &spelling.slots);
        let last =
            slots.iter().rfind(|slot| !matches!(slot, Slot::Reads(_) | Slot::ImplicitTied(_)));
        if let Some(Slot::Fixed(..) | Slot::Writes(_) | Slot::Clobbers(_)) = last {
            self.follow_slots(id, slots);
        } else if !self.held.is_empty() {
            self.forget_overwritten(id);
        }
    }

    fn follow_slots(&mut self, id: Inst, slots: &[Slot]) {
        let results = self.function.inst(id).results().len();
        for slot in slots {
            if let Slot::Fixed(index, reg) = *slot
                && usize::from(index) >= results
            {
                self.read(id, index.into(), reg);
            }
        }
        self.forget_overwritten(id);
        for slot in slots {
            match *slot {
                Slot::Fixed(index, reg) if usize::from(index) < results => {
                    self.write(id, index.into(), reg)
                }
                Slot::Writes(reg) | Slot::Clobbers(reg) => {
                    self.held.retain(|held| !held.0.overlaps(reg))
                }
                _ => {}
            }
        }
        // A value without further readers is not worth following.
        self.held.retain(|held| held.1.reg().is_some_and(|reg| self.function.regs[reg].uses() > 0));
    }

    fn forget_overwritten(&mut self, id: Inst) {
        let inst = self.function.inst(id);
        if self.subtarget.is(inst.opcode, calls.and(opaque)) {
            self.held.clear();
        }
        for reg in
            inst.operands().iter().filter(|operand| operand.is_def()).filter_map(|def| def.phys())
        {
            self.held.retain(|held| !held.0.overlaps(reg));
        }
    }

    fn write(&mut self, inst: Inst, index: usize, reg: PhysReg) {
        let value = self.function.inst(inst).result(index);
        self.held.retain(|held| !held.0.overlaps(reg));
        if value.reg().is_some() {
            self.held.push((reg, value, Some(self.written.len())));
            self.written.push(Written { inst, index, reg, is_read_directly: false });
        }
    }

    fn read(&mut self, reader: Inst, index: usize, reg: PhysReg) {
        let operand = self.function.inst(reader).operands()[index];
        if operand.reg().is_none() {
            return;
        }
        let value = operand.plain();
        match self.held.iter().find(|held| (held.0, held.1) == (reg, value)) {
            Some(&(_, _, Some(entry))) => self.written[entry].is_read_directly = true,
            Some(_) => {}
            None => {
                let load = self.load(reader, reg, value);
                self.before.push((load, reader));
                self.held.retain(|held| !held.0.overlaps(reg));
                self.held.push((reg, value, None));
            }
        }
        self.function.set_operand(reader, index, operand.reading(reg.into()));
    }

    /// An instruction that puts `value` in `reg`, to stand before `reader`.
    fn load(&mut self, reader: Inst, reg: PhysReg, value: Operand) -> Inst {
        let at = *self.function.inst(reader);
        let (header, sources) = match self.function.def_of(value) {
            Some(def) if self.can_repeat(def, reg, at.block) => (*def, def.sources().into()),
            _ => (InstHeader::new(COPY, at.block), SmallVec::<[Operand; 4]>::from_slice(&[value])),
        };
        let header = InstHeader { block: at.block, origin: at.origin, ..header };
        self.function.create(header, &[reg.into()], &sources)
    }

    fn can_repeat(&self, def: InstRef, reg: PhysReg, block: Block) -> bool {
        let declared = self.subtarget.def(def.opcode);
        let reads_state = effects.and(loads).and(convergent);
        matches!(declared.results, [only] if only.fixed == Some(reg))
            && declared.format.execution == Execution::PerWave
            && declared.sources.iter().all(|source| source.ty.fixed.is_none())
            && def.sources().iter().all(|source| source.phys().is_none())
            && !self.subtarget.is(def.opcode, reads_state)
            && (def.block == block || !self.subtarget.is(def.opcode, reads_mode))
            && !self.flow.cycles.is_left(def.block, block)
    }

    /// Every reader is known now. Results that are read as ordinary values get a copy.
    fn settle_results(self) {
        let Self { function, subtarget, flow, written, .. } = self;
        let mut copies = hashbrown::HashMap::<Inst, SmallVec<[Inst; 1]>>::new();
        let mut unread = Vec::new();
        for Written { inst, index, reg, is_read_directly } in written {
            let (result, at) = (function.inst(inst).results()[index], *function.inst(inst));
            let needs_copy = result.reg().is_some_and(|reg| function.regs[reg].uses() > 0);
            let mut fixed = result.reading(reg.into());
            fixed.flags.set(OperandFlags::DEAD, !needs_copy && !is_read_directly);
            function.set_operand(inst, index, fixed);
            if needs_copy {
                let header = InstHeader { origin: at.origin, ..InstHeader::new(COPY, at.block) };
                copies.entry(inst).or_default().push(function.create(
                    header,
                    &[result.plain()],
                    &[reg.into()],
                ));
            } else if index == 0 && !is_read_directly {
                unread.push(inst);
            }
        }
        let mut blocks: Vec<_> = copies.keys().map(|&inst| function.inst(inst).block).collect();
        blocks.sort_unstable();
        blocks.dedup();
        for block in blocks {
            let insts = &mut function.blocks[block].insts;
            let with_copies =
                |&inst| std::iter::once(inst).chain(copies.remove(&inst).into_iter().flatten());
            *insts = insts.iter().flat_map(with_copies).collect();
        }
        if !unread.is_empty() {
            let mut emitter = Emitter::new(function, subtarget, flow);
            for inst in unread {
                if emitter.is_dead(emitter.function().inst(inst)) {
                    emitter.erase(inst);
                }
            }
        }
    }
}
