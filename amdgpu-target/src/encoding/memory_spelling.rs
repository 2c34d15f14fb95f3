//! How MIR writes memory instructions.

use isel_core::isa::{Opcode, Slot, Spelling, Subtarget};

use crate::formats::Smem;
use crate::registers::EXEC;

pub(super) fn spelling(subtarget: &Subtarget, opcode: Opcode) -> Spelling {
    let def = subtarget.def(opcode);
    let plain = Spelling::plain(subtarget.mir_name(opcode), def);
    plain.then((def.format != Smem).then_some(Slot::Reads(EXEC)))
}
