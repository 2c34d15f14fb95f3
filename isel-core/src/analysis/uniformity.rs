//! Which values are the same in all active lanes.

use super::ControlFlow;
use crate::isa::{Storage, Subtarget};
use crate::mir::Function;

/// Sets [`RegInfo::uniform`](crate::mir::RegInfo::uniform) for every register.
pub fn analyse(function: &mut Function, subtarget: &Subtarget, _flow: &ControlFlow) {
    for info in function.regs.values_mut() {
        info.uniform = subtarget.storage(info.bank) == Storage::Shared;
    }
}
