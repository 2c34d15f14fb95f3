//! New instructions for the passes that leave the old ones where they are.

use amdgpu_target::prelude::*;
use cranelift_entity::EntitySet;
use isel_core::mir::{Bank, Function, Inst, InstHeader, Reg};

/// Which side of an instruction a new one goes to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Before(Inst),
    /// After a phi means after all phis of its block.
    After(Inst),
}

impl Place {
    fn anchor(self) -> Inst {
        let (Self::Before(inst) | Self::After(inst)) = self;
        inst
    }
}

/// Instructions that exist, and wait to be put in their blocks' lists all at once.
#[derive(Default)]
pub struct Insertions(Vec<(Place, Inst)>);

impl Insertions {
    /// Adds `result = opcode source`.
    pub fn define(
        &mut self,
        function: &mut Function,
        place: Place,
        result: Operand,
        opcode: Opcode,
        source: Operand,
    ) {
        let at = function.inst(place.anchor());
        let header = InstHeader { origin: at.origin, ..InstHeader::new(opcode, at.block) };
        self.0.push((place, function.create(header, &[result], &[source])));
    }

    /// The same, with a new register for the result.
    pub fn convert(
        &mut self,
        function: &mut Function,
        place: Place,
        (ty, bank): (Type, Bank),
        opcode: Opcode,
        source: Operand,
    ) -> Reg {
        let reg = function.add_reg(ty, bank);
        function.regs[reg].uniform =
            bank == Sgpr || source.reg().is_none_or(|source| function.regs[source].uniform);
        self.define(function, place, reg.into(), opcode, source);
        reg
    }

    /// Puts them in place. Those with the same place keep their order.
    pub fn apply(mut self, function: &mut Function) {
        self.0.sort_by_key(|&(place, _)| place);
        let mut anchors = EntitySet::new();
        anchors.extend(self.0.iter().map(|(place, _)| place.anchor()));
        let mut blocks = EntitySet::new();
        blocks.extend(self.0.iter().map(|&(_, new)| function.inst(new).block));
        let at = |place| {
            let from = self.0.partition_point(|&(other, _)| other < place);
            self.0[from..].iter().take_while(move |entry| entry.0 == place).map(|entry| entry.1)
        };
        for block in blocks.iter() {
            let old = std::mem::take(&mut function.blocks[block].insts);
            let is_phi = |inst: &Inst| matches!(function.inst(*inst).opcode, PHI | G_PHI);
            let phis = &old[..old.iter().take_while(|inst| is_phi(inst)).count()];
            let mut new = Vec::with_capacity(old.len() + 8);
            new.extend(phis);
            new.extend(phis.iter().flat_map(|&phi| at(Place::After(phi))));
            for &inst in &old[phis.len()..] {
                if anchors.contains(inst) {
                    new.extend(at(Place::Before(inst)).chain([inst]).chain(at(Place::After(inst))));
                } else {
                    new.push(inst);
                }
            }
            function.blocks[block].insts = new;
        }
    }
}
