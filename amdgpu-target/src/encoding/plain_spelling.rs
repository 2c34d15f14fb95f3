//! How MIR writes the instructions that have no modifiers: their operands, then what they read and
//! write beside those.

use isel_core::isa::attributes::{reads_mode, writes_mode};
use isel_core::isa::{Opcode, Slot, Spelling, Subtarget};

use crate::features::wave32;
use crate::formats::*;
use crate::registers::{EXEC, M0, MODE, SCC, VCC, VCC_LO};

pub(super) fn spelling(subtarget: &Subtarget, opcode: Opcode) -> Spelling {
    let (def, is) = (subtarget.def(opcode), |property| subtarget.is(opcode, property));
    let state = [
        (is(writes_mode), Slot::Writes(MODE)),
        (is(reads_mode), Slot::Reads(MODE)),
        (is(clobbers_m0), Slot::Clobbers(M0)),
        (is(writes_exec), Slot::Writes(EXEC)),
        (is(clobbers_scc), Slot::Clobbers(SCC)),
        (is(names_m0), Slot::Reads(M0)),
        (is(reads_exec) || def.format == VectorPlain && !is(ignores_exec), Slot::Reads(EXEC)),
    ];
    let mut spelling = Spelling::plain(subtarget.mir_name(opcode), def);
    for slot in &mut spelling.slots {
        if let (Slot::Fixed(_, reg @ VCC), true) = (slot, subtarget.has(wave32)) {
            *reg = VCC_LO;
        }
    }
    spelling.then(state.into_iter().filter_map(|(holds, slot)| holds.then_some(slot)))
}
