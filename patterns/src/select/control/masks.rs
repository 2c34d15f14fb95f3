//! Lane masks. The bits of inactive lanes are undefined, so whatever reads a mask as a whole
//! clears them first.

use amdgpu_target::prelude::*;

/// The register that holds the active lanes.
pub fn exec(cx: &Context) -> Operand {
    if cx.has(wave32) { EXEC_LO.into() } else { EXEC.into() }
}

/// How many levels of logic are searched for a comparison.
const DEPTH: u32 = 3;

/// Whether the bits of the lanes that are inactive at the root are known to be zero.
pub fn is_clear_outside_exec(cx: &Context, mask: Operand) -> bool {
    is_clear(cx, mask, DEPTH)
}

fn is_clear(cx: &Context, mask: Operand, depth: u32) -> bool {
    let Some(def) = cx.function().def_of(mask) else { return false };
    let side = |index| depth > 0 && is_clear(cx, def.source(index), depth - 1);
    match def.opcode {
        G_ICMP | G_FCMP => cx.bank(mask) == Vcc && has_same_lanes(cx, def),
        G_AND => side(0) || side(1),
        G_OR | G_XOR => side(0) && side(1),
        _ => false,
    }
}

/// How many instructions are searched for a change of the active lanes.
const REACH: usize = 32;

/// Whether `def` runs with the root's active lanes.
fn has_same_lanes(cx: &Context, def: InstRef) -> bool {
    let may_switch = amdgpu_target::formats::writes_exec.and(isel_core::isa::attributes::opaque);
    let stops = |inst: &InstRef| inst.id == def.id || cx.subtarget().is(inst.opcode, may_switch);
    cx.preceding().take(REACH).find(stops).is_some_and(|inst| inst.id == def.id)
}

/// `mask` with zeros for the inactive lanes.
#[emitter]
pub fn active_part(emit: &mut Emitter, mask: Operand) -> Operand {
    if is_clear_outside_exec(emit, mask) { mask } else { S_AND_MASK::<s1>(mask, exec(emit)) }
}
