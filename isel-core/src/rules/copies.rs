//! Reading through copies, and through the parts of wide values.
//!
//! This happens once, as a forward walk meets each instruction, so no pattern has to know of it.
//! A result of `G_UNMERGE_VALUES` becomes a subregister of its source, and a subregister of a
//! merge becomes the merged part. What is left unread then dies.

use super::Context;
use crate::generic::{
    COPY, G_BITCAST, G_BUILD_VECTOR, G_CONCAT_VECTORS, G_INTTOPTR, G_MERGE_VALUES, G_PHI,
    G_PTRTOINT, G_UNMERGE_VALUES, PHI, REG_SEQUENCE,
};
use crate::isa::Opcode;
use crate::isa::attributes::{debug_info, generic, opaque};
use crate::mir::{InstRef, Operand, OperandFlags, OperandKind, Progress, RegClass, SubReg};

/// Earlier instructions are already resolved, so real chains are far shorter.
const MAX_STEPS: usize = 8;

/// What an instruction needs of a register that it reads in place of another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reader {
    /// The same type, from any bank that it can read.
    Generic,
    /// The same type and bank. A phi's move happens in another block, where it would stay a move.
    Phi,
    /// The same size, from any bank that it can read.
    Move,
    /// The same size, bank and class.
    Selected,
}

impl Context<'_> {
    /// How `opcode` reads its sources, unless they must stay as they are.
    #[inline]
    pub(super) fn reader(&self, opcode: Opcode) -> Option<Reader> {
        let is_move = matches!(opcode, COPY | REG_SEQUENCE);
        let is_selected = self.function.progress == Progress::Selected;
        if opcode == G_PHI || opcode == PHI && !is_selected {
            Some(Reader::Phi)
        } else if self.subtarget.is(opcode, generic.and(debug_info)) || is_move && !is_selected {
            Some(Reader::Generic)
        } else if self.subtarget.is(opcode, opaque) {
            None
        } else {
            Some(if is_move { Reader::Move } else { Reader::Selected })
        }
    }

    /// The earliest register that holds `value` and that `reader` can read in its place.
    #[inline]
    pub(super) fn resolve(&self, value: Operand, reader: Reader) -> Operand {
        match self.earlier(value) {
            Some(earlier) => self.resolve_from(value, earlier, reader),
            None => value,
        }
    }

    fn resolve_from(&self, value: Operand, first: Operand, reader: Reader) -> Operand {
        if value.flags.intersects(OperandFlags::DEF | OperandFlags::IMPLICIT | OperandFlags::UNDEF)
        {
            return value;
        }
        let bank = self.bank(value);
        let other_banks = match self.subtarget.bank_def(bank) {
            Some(def) if matches!(reader, Reader::Generic | Reader::Move) => def.also_reads,
            _ => &[],
        };
        let chain = std::iter::successors(Some(first), |&earlier| self.earlier(earlier));
        chain
            .take(MAX_STEPS)
            .take_while(|&earlier| {
                let from = self.bank(earlier);
                earlier.reg().is_some() && (from == bank || other_banks.contains(&from))
            })
            .filter(|&earlier| self.can_stand_for(earlier, value, reader))
            .last()
            .map_or(value, |earlier| value.reading(earlier))
    }

    fn can_stand_for(&self, earlier: Operand, value: Operand, reader: Reader) -> bool {
        let size = |operand| self.subtarget.register_bits(self.function, operand);
        let class = |operand: Operand| operand.reg().map(|reg| self.function.regs[reg].class);
        let is_nameable = earlier.sub.is_whole()
            || self.subtarget.registers.has_sub(earlier.sub)
                && !value.flags.contains(OperandFlags::DEBUG);
        is_nameable
            && match reader {
                Reader::Generic | Reader::Phi => self.ty(earlier) == self.ty(value),
                Reader::Move => size(earlier) == size(value),
                Reader::Selected => {
                    let is_free = class(value) == Some(RegClass::NONE) || !value.sub.is_whole();
                    let is_alike = class(value) == class(earlier) && earlier.sub.is_whole();
                    size(earlier) == size(value) && (is_free || is_alike)
                }
            }
    }

    /// The same bits, one copy or merge earlier, if the root can read them there.
    #[inline]
    pub fn earlier(&self, value: Operand) -> Option<Operand> {
        let def = self.function.def_of(value)?;
        let is_part = !value.sub.is_whole();
        let earlier = match (def.opcode, def.sources()) {
            (COPY | G_BITCAST | G_INTTOPTR | G_PTRTOINT, &[source]) => {
                Some(Operand::from(source.reg()?).with_sub(source.sub.then(value.sub)))
            }
            (G_UNMERGE_VALUES, &[whole]) => self.unmerged_part(def, whole, value),
            (G_MERGE_VALUES | G_BUILD_VECTOR | G_CONCAT_VECTORS, parts) if is_part => {
                let bits = self.bits(*parts.first()?).max(1);
                let index = value.sub.offset() / bits;
                part_within(*parts.get(index as usize)?, index * bits, bits, value.sub)
            }
            (REG_SEQUENCE, parts) if is_part => parts.chunks_exact(2).find_map(|pair| {
                let OperandKind::SubReg(place) = pair[1].kind() else { return None };
                part_within(pair[0], place.offset(), place.bits(), value.sub)
            }),
            _ => None,
        };
        earlier.filter(|_| !self.flow.cycles.is_left(def.block, self.block))
    }

    fn unmerged_part(&self, def: InstRef, whole: Operand, value: Operand) -> Option<Operand> {
        let bits = self.bits(value.whole());
        let place = SubReg::new(def.result_index(value)? as u32 * bits, bits);
        let is_exact = place.bits() == bits && self.subtarget.registers.has_sub(place);
        is_exact.then(|| whole.plain().with_sub(whole.sub.then(place).then(value.sub)))
    }
}

/// `wanted` as a piece of `part`, which covers `bits` bits from `offset` up.
fn part_within(part: Operand, offset: u32, bits: u32, wanted: SubReg) -> Option<Operand> {
    let start = wanted.offset().checked_sub(offset)?;
    if part.flags.contains(OperandFlags::UNDEF) || start + wanted.bits() > bits {
        return None;
    }
    Some(if wanted.bits() == bits { part.plain() } else { part.plain().part(start, wanted.bits()) })
}
