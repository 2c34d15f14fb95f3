//! Pieces of patterns and of right sides that several families share.

use amdgpu_target::prelude::*;
use isel_core::mir::SubReg;

fragments! {
    /// The complement of a value.
    pub not(value) = G_XOR(value, -1);
    /// The high word of a word's sign extension.
    pub sign_of(word) = shared(G_ASHR::<s32>(word, 31));
}

/// Whether `value` is computed in the root's own loop, so that slow work can move to the root.
pub fn runs_as_often(cx: &Context, value: Operand) -> bool {
    let cycle = |block| cx.flow().cycles.innermost(block);
    cx.function().def_of(value).is_some_and(|def| cycle(def.block) == cycle(cx.root().block))
}

/// A 64-bit register of the root's bank, from two 32-bit values.
#[emitter]
pub fn pair(emit: &mut Emitter, low: Operand, high: Operand) -> Operand {
    REG_SEQUENCE::<s64>(low, SubReg::new(0, 32), high, SubReg::new(32, 32))
}
