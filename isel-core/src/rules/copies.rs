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
use crate::mir::{Inst, InstRef, Operand, OperandFlags, OperandKind, Progress, RegClass, SubReg};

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
        if self.may_have_earlier(value) { self.resolve_chain(value, reader) } else { value }
    }

    fn resolve_chain(&self, value: Operand, reader: Reader) -> Operand {
        if value.flags.intersects(OperandFlags::DEF | OperandFlags::IMPLICIT | OperandFlags::UNDEF)
        {
            return value;
        }
        let bank = self.bank(value);
        let is_readable = |from| {
            from == bank
                || matches!(reader, Reader::Generic | Reader::Move)
                    && self
                        .subtarget
                        .bank_def(bank)
                        .is_some_and(|def| def.also_reads.contains(&from))
        };
        let (mut best, mut latest) = (value, value);
        for _ in 0..MAX_STEPS {
            match self.earlier(latest) {
                Some(earlier) if earlier.reg().is_some() && is_readable(self.bank(earlier)) => {
                    latest = earlier
                }
                _ => break,
            }
            if self.can_stand_for(latest, value, reader) {
                best = value.reading(latest);
            }
        }
        best
    }

    #[inline]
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
                    let is_free = !value.sub.is_whole()
                        || class(value) == Some(RegClass::NONE) && self.has_narrow_class(earlier);
                    let is_alike = class(value) == class(earlier) && earlier.sub.is_whole();
                    size(earlier) == size(value) && (is_free || is_alike)
                }
            }
    }

    /// Whether `value` fits wherever a register of its bank's default class does.
    #[inline]
    pub(super) fn has_narrow_class(&self, value: Operand) -> bool {
        let class = value.reg().map_or(RegClass::NONE, |reg| self.function.regs[reg].class);
        let common = |default| self.subtarget.registers.common_class(default, class);
        class == RegClass::NONE || self.default_class(value).and_then(common) == Some(class)
    }

    pub(super) fn default_class(&self, value: Operand) -> Option<RegClass> {
        let bits = self.subtarget.register_bits(self.function, value.whole());
        self.subtarget.registers.default_class(self.bank(value), bits, self.subtarget.features)
    }

    /// The same bits, one copy or merge earlier, if the root can read them there.
    #[inline]
    pub fn earlier(&self, value: Operand) -> Option<Operand> {
        if self.may_have_earlier(value) { self.step_back(value) } else { None }
    }

    #[inline]
    pub(super) fn may_have_earlier(&self, value: Operand) -> bool {
        self.function.def_of(value).is_some_and(|def| match def.opcode {
            COPY => def.source(0).reg().is_some(),
            G_BITCAST | G_INTTOPTR | G_PTRTOINT | G_UNMERGE_VALUES => true,
            G_MERGE_VALUES | G_BUILD_VECTOR | G_CONCAT_VECTORS | REG_SEQUENCE => {
                !value.sub.is_whole()
            }
            _ => false,
        })
    }

    #[inline]
    fn step_back(&self, value: Operand) -> Option<Operand> {
        let def = self.function.def_of(value)?;
        let earlier = match (def.opcode, def.sources()) {
            (COPY | G_BITCAST | G_INTTOPTR | G_PTRTOINT, &[source]) => {
                Operand::from(source.reg()?).with_sub(source.sub.then(value.sub))
            }
            _ => self.earlier_part(def.id, value)?,
        };
        (!self.flow.cycles.is_left(def.block, self.block)).then_some(earlier)
    }

    fn earlier_part(&self, def: Inst, value: Operand) -> Option<Operand> {
        let def = self.function.inst(def);
        match (def.opcode, def.sources()) {
            (G_UNMERGE_VALUES, &[whole]) => self.unmerged_part(def, whole, value),
            (G_MERGE_VALUES | G_BUILD_VECTOR | G_CONCAT_VECTORS, parts) => {
                let bits = self.bits(*parts.first()?).max(1);
                let index = value.sub.offset() / bits;
                part_within(*parts.get(index as usize)?, index * bits, bits, value.sub)
            }
            (REG_SEQUENCE, parts) => parts.chunks_exact(2).find_map(|pair| {
                let OperandKind::SubReg(place) = pair[1].kind() else { return None };
                part_within(pair[0], place.offset(), place.bits(), value.sub)
            }),
            _ => None,
        }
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
