//! Loops that run an instruction once for each value that the lanes have for a scalar operand.
//!
//! ```text
//! before:  all = exec
//! header:  value = readfirstlane(operand); waiting = and_saveexec(operand == value)
//! body:    the instruction, on value; exec ^= waiting; repeat while any lane is left
//! restore: exec = all
//! after:
//! ```

use amdgpu_target::prelude::*;
use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntitySet, SecondaryMap};
use isel_core::isa::Subtarget;
use isel_core::mir::{Bank, Block, Function, Inst, InstHeader, OriginId};

use super::scalars::scalar_sources;

/// Cuts the blocks of a function into pieces, in the order of the code.
struct Splitter<'a> {
    function: &'a mut Function,
    subtarget: &'a Subtarget,
    /// The piece that is being filled.
    block: Block,
    origin: PackedOption<OriginId>,
}

/// Puts each of `insts` in a loop of its own.
pub fn wrap(function: &mut Function, subtarget: &Subtarget, insts: &[Inst]) {
    let mut wrapped = EntitySet::new();
    wrapped.extend(insts.iter().copied());
    let mut last_piece = SecondaryMap::<Block, PackedOption<Block>>::new();
    for block in std::mem::take(&mut function.layout) {
        function.layout.push(block);
        let mut rest = std::mem::take(&mut function.blocks[block].insts);
        let successors = std::mem::take(&mut function.blocks[block].successors);
        let mut splitter = Splitter { function, subtarget, block, origin: None.into() };
        rest.reverse();
        while let Some(inst) = rest.pop() {
            if wrapped.contains(inst) {
                splitter.add_loop(inst, &mut rest)
            } else {
                splitter.take(inst)
            }
        }
        let last = splitter.block;
        function.blocks[last].successors = successors;
        last_piece[block] = last.into();
    }
    let phis = function.insts().filter(|inst| matches!(inst.opcode, PHI | G_PHI));
    for phi in phis.map(|phi| phi.id).collect::<Vec<_>>() {
        for index in 0..function.inst(phi).sources().len() {
            let from = function.inst(phi).source(index).block();
            if let Some(last) = from.and_then(|from| last_piece[from].expand()) {
                function.set_source(phi, index, last.into());
            }
        }
    }
}

impl Splitter<'_> {
    fn take(&mut self, inst: Inst) {
        self.function.header_mut(inst).block = self.block;
        self.function.blocks[self.block].insts.push(inst);
    }

    fn append(&mut self, opcode: Opcode, results: &[Operand], sources: &[Operand]) {
        let header = InstHeader { origin: self.origin, ..InstHeader::new(opcode, self.block) };
        self.function.append(header, results, sources);
    }

    fn value(&mut self, opcode: Opcode, ty: Type, bank: Bank, sources: &[Operand]) -> Operand {
        let result = self.function.add_reg(ty, bank).into();
        self.append(opcode, &[result], sources);
        result
    }

    fn fall_into_new_block(&mut self) -> Block {
        let next = self.function.add_block();
        self.function.blocks[self.block].successors.push(next.into());
        self.block = next;
        next
    }

    /// `rest` holds the instructions after `inst`, the nearest last.
    fn add_loop(&mut self, inst: Inst, rest: &mut Vec<Inst>) {
        self.origin = self.function.inst(inst).origin;
        let is_call = self.function.inst(inst).opcode == G_SI_CALL;
        let (arguments, returned) =
            if is_call { self.passed_registers(rest) } else { Default::default() };
        let lanes = Type::scalar(self.subtarget.lanes());
        let exec = Operand::from(if self.subtarget.has(wave32) { EXEC_LO } else { EXEC });
        let all = self.value(COPY, lanes, Sgpr, &[exec]);

        let header = self.fall_into_new_block();
        let agreeing = self.read_first_lane(inst);
        let chosen = self.value(AMDGCN_BALLOT, lanes, Sgpr, &[agreeing]);
        let waiting = self.value(S_AND_SAVEEXEC, lanes, Sgpr, &[chosen]);

        let body = self.fall_into_new_block();
        arguments.into_iter().chain([inst]).chain(returned).for_each(|inst| self.take(inst));
        self.append(S_XOR_TERMINATOR, &[exec], &[exec, waiting]);
        self.append(SI_WATERFALL_LOOP, &[], &[header.into()]);
        self.function.blocks[body].successors.push(header.into());

        self.fall_into_new_block();
        self.append(S_MOV_TERMINATOR, &[exec], &[all]);
        self.fall_into_new_block();
    }

    /// Takes out the copies to the registers of a call's arguments, and from those of its results.
    /// Physical registers do not live across blocks, so these go into the loop with the call.
    fn passed_registers(&mut self, rest: &mut Vec<Inst>) -> (Vec<Inst>, Vec<Inst>) {
        let mut before = std::mem::take(&mut self.function.blocks[self.block].insts);
        let take_copies = |insts: &mut Vec<Inst>, bound: Opcode, side: usize| {
            let start = insts.iter().rposition(|&inst| self.function.inst(inst).opcode == bound);
            let is_passed = |inst: &mut Inst| {
                let inst = self.function.inst(*inst);
                inst.opcode == COPY && inst.operands()[side].phys().is_some()
            };
            insts.extract_if(start.unwrap_or(0).., is_passed).collect::<Vec<_>>()
        };
        let arguments = take_copies(&mut before, ADJCALLSTACKUP, 0);
        let mut returned = take_copies(rest, ADJCALLSTACKDOWN, 1);
        returned.reverse();
        self.function.blocks[self.block].insts = before;
        (arguments, returned)
    }

    /// Gives `inst` the first lane's operands, and returns the lanes that have the same.
    fn read_first_lane(&mut self, inst: Inst) -> Operand {
        let mut agreeing = None;
        for index in scalar_sources(self.subtarget, self.function.inst(inst).opcode) {
            let source = self.function.inst(inst).source(index);
            if self.subtarget.bank_of(self.function, source) != Vgpr {
                continue;
            }
            let (own, ty) = (source.plain(), self.function.ty(source));
            let first = self.value(AMDGCN_READFIRSTLANE, ty, Sgpr, &[own]);
            self.function.set_source(inst, index, source.reading(first));
            for offset in (0..ty.bits()).step_by(64) {
                let part =
                    |value: Operand| if ty.bits() > 64 { value.part(offset, 64) } else { value };
                let agrees = self.value(G_ICMP, s1, Vcc, &[EQ.into(), part(first), part(own)]);
                let both = agreeing.map(|earlier| self.value(G_AND, s1, Vcc, &[earlier, agrees]));
                agreeing = both.or(Some(agrees));
            }
        }
        agreeing.unwrap_or_default()
    }
}
