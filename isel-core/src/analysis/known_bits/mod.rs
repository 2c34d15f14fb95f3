//! Which bits of a value are the same on every run, and how many repeat its sign.
//!
//! A question walks back through definitions, and each register's answer is kept. So all the
//! questions of one walk over a function together cost one visit of each instruction. An answer
//! stays true while rules run, as a rule never changes the value of a register.

mod bits;

use std::cell::{Cell, OnceCell};

pub use bits::KnownBits;
use cranelift_entity::EntityRef;

use crate::generic::*;
use crate::isa::attributes::moves_immediate;
use crate::isa::{Storage, Subtarget};
use crate::mir::{Function, InstRef, Modifiers, Operand};

/// How many definitions deep one question goes.
const MAX_DEPTH: u32 = 12;

/// The answers so far, by register. Registers that were made later are not kept.
#[derive(Default)]
pub struct KnownBitsCache(OnceCell<Box<[Cell<Option<KnownBits>>]>>);

/// One question, part of the way through a function.
#[derive(Clone, Copy)]
pub struct KnownBitsQuery<'a> {
    function: &'a Function,
    subtarget: &'a Subtarget,
    answers: &'a [Cell<Option<KnownBits>>],
    depth: u32,
}

impl KnownBitsCache {
    /// A question about `function`, which must be the same on each call.
    #[inline]
    pub fn query<'a>(
        &'a self,
        function: &'a Function,
        subtarget: &'a Subtarget,
    ) -> KnownBitsQuery<'a> {
        // The spare room is for the registers that rules add.
        let answers =
            self.0.get_or_init(|| vec![Cell::new(None); function.regs.len() * 3 / 2 + 16].into());
        KnownBitsQuery { function, subtarget, answers, depth: 0 }
    }
}

impl KnownBitsQuery<'_> {
    /// What is known of a register, a part of one, or an immediate, which counts as 64 bits.
    #[inline]
    pub fn of(self, value: Operand) -> KnownBits {
        let Some(reg) = value.reg().filter(|_| value.modifiers == Modifiers::NONE) else {
            let constant = value.imm().filter(|_| value.modifiers == Modifiers::NONE);
            let unknown = KnownBits::unknown(self.function.ty(value).bits());
            return constant.map_or(unknown, |constant| KnownBits::exactly(constant, 64));
        };
        let slot = self.answers.get(reg.index());
        let whole = slot.and_then(Cell::get).unwrap_or_else(|| self.work_out(value.whole(), slot));
        if value.sub.is_whole() { whole } else { whole.part(value.sub.offset(), value.sub.bits()) }
    }

    fn work_out(self, value: Operand, slot: Option<&Cell<Option<KnownBits>>>) -> KnownBits {
        let bits = self.function.ty(value).bits();
        let unknown = KnownBits::unknown(bits);
        let is_in_reach = self.depth < MAX_DEPTH && (1..=64).contains(&bits);
        let Some(def) = self.function.def_of(value).filter(|_| is_in_reach) else { return unknown };
        let keep = |known| slot.inspect(|slot| slot.set(Some(known)));
        // A phi that depends on itself meets this answer, and stops.
        keep(unknown);
        let steps = if slot.is_some() { 1 } else { MAX_DEPTH / 3 };
        let deeper = Self { depth: self.depth + steps, ..self };
        let known = deeper.of_result(def, value, bits).filter(|known| known.bits() == bits);
        keep(known.unwrap_or(unknown));
        known.unwrap_or(unknown)
    }

    fn of_result(self, def: InstRef, value: Operand, bits: u32) -> Option<KnownBits> {
        let source = |index| self.of(def.source(index));
        if def.results().first()?.modifiers != Modifiers::NONE {
            return None;
        }
        Some(match def.opcode {
            G_AND | G_PTRMASK => source(0) & source(1),
            G_OR => source(0) | source(1),
            G_XOR => source(0) ^ source(1),
            G_SELECT => source(1).either(source(2)),
            G_PHI => def
                .sources()
                .iter()
                .step_by(2)
                .map(|&from| self.of(from))
                .reduce(KnownBits::either)?,
            COPY | G_BITCAST | G_INTTOPTR | G_PTRTOINT
                if self.is_same_kind(value, def.source(0)) =>
            {
                source(0)
            }
            G_MERGE_VALUES if self.is_sign_extension(def) => source(0).sign_extended(bits),
            G_MERGE_VALUES | G_BUILD_VECTOR | G_CONCAT_VECTORS => {
                def.sources().iter().map(|&part| self.of(part)).reduce(KnownBits::below)?
            }
            G_UNMERGE_VALUES => source(0).part(def.result_index(value)? as u32 * bits, bits),
            opcode if self.subtarget.is(opcode, moves_immediate) => {
                KnownBits::exactly(def.source(0).imm()?, bits)
            }
            _ if self.function.ty(value).is_vector() => return None,
            G_UADDO | G_USUBO | G_UADDE | G_USUBE if def.result_index(value)? == 1 => {
                KnownBits::at_most(1, bits)
            }
            _ => return self.of_number(def, value, bits),
        })
    }

    /// The operations that work on each lane of a vector apart, for what is no vector.
    fn of_number(self, def: InstRef, value: Operand, bits: u32) -> Option<KnownBits> {
        let source = |index| self.of(def.source(index));
        let count = |index| {
            u32::try_from(source(index).constant()?).ok().filter(|count| (1..=bits).contains(count))
        };
        // What a field reads past the top of its source depends on the instructions for it.
        let field = || match (source(1), count(2)?) {
            (offset, width) if offset.max() > (bits - width).into() => {
                Some(KnownBits::unknown(width))
            }
            (offset, width) => Some(source(0).shifted_right(offset).part(0, width)),
        };
        let memory_bits = || def.memory().map(|memory| memory.ty.bits());
        Some(match def.opcode {
            G_ADD | G_PTR_ADD | G_UADDO => source(0).plus(source(1)),
            G_UADDE => source(0).plus_carrying(source(1), KnownBits::unknown(1)),
            G_SUB | G_USUBO => source(0).minus(source(1)),
            G_MUL => source(0).times(source(1)),
            G_UMULH if bits <= 32 => {
                KnownBits::at_most((source(0).max() * source(1).max()) >> bits, bits)
            }
            G_SHL => source(0).shifted_left(source(1)),
            G_LSHR => source(0).shifted_right(source(1)),
            G_ASHR => source(0).shifted_right_signed(source(1)),
            G_UMIN => source(0).unsigned_min(source(1)),
            G_UMAX => source(0).either(source(1)),
            G_SMIN => source(0).signed_min(source(1)),
            G_SMAX => source(0).signed_max(source(1)),
            G_FABS => source(0).part(0, bits - 1).zero_extended(bits),
            G_USUBSAT => KnownBits::at_most(source(0).max(), bits),
            G_TRUNC | G_ANYEXT => source(0).part(0, bits),
            G_ZEXT => source(0).zero_extended(bits),
            G_SEXT => source(0).sign_extended(bits),
            G_SEXT_INREG | G_ASSERT_SEXT => source(0).part(0, count(1)?).sign_extended(bits),
            G_ASSERT_ZEXT => source(0).part(0, count(1)?).zero_extended(bits),
            G_ASSERT_ALIGN => source(0).both(KnownBits::aligned(source(1).ones(), bits)),
            G_UBFX => field()?.zero_extended(bits),
            G_SBFX => field()?.sign_extended(bits),
            G_ZEXTLOAD => KnownBits::unknown(memory_bits()?).zero_extended(bits),
            G_SEXTLOAD => KnownBits::unknown(memory_bits()?).sign_extended(bits),
            G_CTPOP | G_CTLZ | G_CTTZ => {
                KnownBits::at_most(self.function.ty(def.source(0)).bits().into(), bits)
            }
            G_ICMP | G_FCMP => KnownBits::at_most(1, bits),
            _ => {
                return self.subtarget.target.known_bits(self, def, def.result_index(value)?, bits);
            }
        })
    }

    /// Whether a merge puts copies of a value's sign above it.
    fn is_sign_extension(self, merge: InstRef) -> bool {
        let &[low, high] = merge.sources() else { return false };
        let top = i64::from(self.function.ty(low).bits()) - 1;
        self.function.def_of(high).is_some_and(|shift| {
            shift.opcode == G_ASHR
                && high.sub.is_whole()
                && shift.source(0).plain() == low.plain()
                && self.of(shift.source(1)).constant() == Some(top)
        })
    }

    /// A copy to or from a lane mask changes what the bits stand for.
    fn is_same_kind(self, a: Operand, b: Operand) -> bool {
        let is_mask = |value| {
            self.subtarget.storage(self.subtarget.bank_of(self.function, value))
                == Storage::LaneMask
        };
        is_mask(a) == is_mask(b)
    }
}
