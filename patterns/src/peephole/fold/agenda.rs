//! What a further round of folding has to look at again.

use amdgpu_target::prelude::*;
use cranelift_entity::EntitySet;
use isel_core::mir::{Inst, Reg};

/// The first round looks at everything. After it, a decision can change only if it was deferred,
/// or if something has happened to one of the instruction's operands.
#[derive(Default)]
pub struct Agenda {
    is_past_first_round: bool,
    deferred: EntitySet<Inst>,
    touched: EntitySet<Reg>,
    has_changed: bool,
}

impl Agenda {
    /// Whether the decisions about `inst` are to be made in this round.
    #[inline]
    pub fn is_due(&self, inst: InstRef) -> bool {
        let is_touched =
            |operand: &Operand| operand.reg().is_some_and(|reg| self.touched.contains(reg));
        !self.is_past_first_round
            || self.deferred.contains(inst.id)
            || inst.operands().iter().any(is_touched)
    }

    /// Notes that a fold was given up for a reason that later changes can take away.
    pub fn defer(&mut self, inst: Inst) {
        self.deferred.insert(inst);
    }

    /// Has every instruction that mentions `value` looked at again.
    pub fn touch(&mut self, value: Operand) {
        self.touched.extend(value.reg());
    }

    /// Notes that the definition of `result` has changed.
    #[inline]
    pub fn note_change(&mut self, result: Operand) {
        self.has_changed = true;
        if self.is_past_first_round {
            self.touch(result);
        }
    }

    /// Ends a round, and says whether another one could change anything.
    pub fn needs_another_round(&mut self) -> bool {
        self.is_past_first_round = true;
        std::mem::take(&mut self.has_changed)
            && !(self.deferred.is_empty() && self.touched.is_empty())
    }
}
