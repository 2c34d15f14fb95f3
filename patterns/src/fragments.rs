//! Pieces of patterns and of right sides that several families share.

use amdgpu_target::prelude::*;
use isel_core::mir::SubReg;

fragments! {
    /// The complement of a value.
    pub not(value) = G_XOR(value, -1);
}

/// A 64-bit register of the root's bank, from two 32-bit values.
#[emitter]
pub fn pair(emit: &mut Emitter, low: Operand, high: Operand) -> Operand {
    REG_SEQUENCE::<s64>(low, SubReg::new(0, 32), high, SubReg::new(32, 32))
}
