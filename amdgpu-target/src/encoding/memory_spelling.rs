//! How MIR writes memory instructions.

use isel_core::isa::attributes::{loads, stores};
use isel_core::isa::{Opcode, OpcodeDef, Slot, Spelling, Subtarget};

use crate::features::{has_unpacked_d16, has_vbuffer, needs_m0_for_lds};
use crate::formats::{Buffer, Ds, Flat, Global, Scratch, Smem};
use crate::registers::{EXEC, FLAT_SCR, M0};

pub(super) fn spelling(subtarget: &Subtarget, opcode: Opcode) -> Spelling {
    let def = subtarget.def(opcode);
    let mut spelling = Spelling::plain(name(subtarget, opcode), def);
    spelling.slots.sort_by_key(|&slot| place(def, slot));
    let is_limited = subtarget.has(needs_m0_for_lds)
        && subtarget.is(opcode, loads.and(stores))
        && def.sources.iter().all(|source| source.ty.fixed.is_none());
    let read: &[_] = match def.format {
        Smem => &[],
        Flat | Scratch => &[EXEC, FLAT_SCR],
        Ds if is_limited => &[M0, EXEC],
        _ => &[EXEC],
    };
    spelling.then(read.iter().copied().map(Slot::Reads))
}

fn name(subtarget: &Subtarget, opcode: Opcode) -> String {
    let name = subtarget.mir_name(opcode);
    let Some(mode) = ["_OFF", "_IDXEN", "_BOTHEN"].iter().find_map(|mode| name.find(mode)) else {
        return name.replace("FLAT_ATOMIC_CSUB", "FLAT_ATOMIC_CSUB_U32");
    };
    let encoding = match subtarget.def(opcode).format {
        Buffer if subtarget.has(has_vbuffer) => "_VBUFFER",
        Buffer if subtarget.has(has_unpacked_d16) && name.contains("FORMAT_D16") => "_gfx80",
        _ => "",
    };
    format!("{}{encoding}{}", &name[..mode], &name[mode..])
}

/// Results come first, then the sources that the format lists, then the others, and a tied half.
fn place(def: &OpcodeDef, slot: Slot) -> usize {
    let order: &[_] = match def.format {
        Global if def.sources.iter().all(|source| source.name != "data") => &["saddr", "vaddr"],
        Flat | Global => &["vaddr", "data", "saddr"],
        Scratch | Buffer => &["data", "vaddr"],
        _ => &["address"],
    };
    let Slot::Operand(index) = slot else { return usize::MAX };
    let Some(source) = usize::from(index).checked_sub(def.results.len()) else { return 0 };
    match def.sources[source].name {
        "old" => order.len() + 2,
        name => 1 + order.iter().position(|&listed| listed == name).unwrap_or(order.len()),
    }
}
