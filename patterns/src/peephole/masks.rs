//! Lane masks that need no `and` with `exec`.

use amdgpu_target::formats::{Vopc, writes_exec};
use amdgpu_target::prelude::*;
use isel_core::isa::attributes::opaque;

/// How many levels of logic are searched for a comparison.
const DEPTH: u32 = 3;
/// How many instructions are searched for a change of the active lanes.
const REACH: usize = 64;

/// Whether `def` runs with the root's active lanes.
fn has_same_lanes(cx: &Context, def: InstRef) -> bool {
    let may_switch = |inst: &InstRef| {
        cx.subtarget().is(inst.opcode, writes_exec.and(opaque))
            || inst.result(0).phys().is_some_and(|reg| reg.overlaps(EXEC))
    };
    let mut near = cx.preceding().take(REACH);
    near.find(|inst| inst.id == def.id || may_switch(inst)).is_some_and(|inst| inst.id == def.id)
}

/// A comparison writes zeros for the inactive lanes, and some logic keeps them.
fn is_clear(cx: &Context, mask: Operand, depth: u32) -> bool {
    let def = cx.function().def_of(mask).filter(|def| def.result(0) == mask.plain());
    let Some(def) = def else { return false };
    let side = |index| depth > 0 && is_clear(cx, def.source(index), depth - 1);
    match def.opcode {
        COPY | S_ANDN2_MASK => side(0),
        S_AND_MASK => side(0) || side(1),
        S_OR_MASK | S_XOR_MASK => side(0) && side(1),
        opcode => {
            (opcode == S_AND_EXEC || cx.subtarget().def(opcode).format == Vopc)
                && has_same_lanes(cx, def)
        }
    }
}

/// A mask with zeros for the lanes that are inactive at the root.
#[complex_pattern(Clear, accepts = [
    V_CMP_LT_U32(_, _), S_AND_MASK(_, Clear(_)), S_ANDN2_MASK(Clear(_), _),
    S_OR_MASK(Clear(_), Clear(_)), S_XOR_MASK(Clear(_), Clear(_)),
])]
fn clear(cx: &Context, mask: Operand) -> Option<Operand> {
    is_clear(cx, mask, DEPTH).then_some(mask)
}

patterns! {
    pub ACTIVE_LANES for Amdgpu;

    rule already_clear { S_AND_EXEC(_, Clear(mask)) => mask }
}
