//! Addresses on the stack.
//!
//! Where private memory is a buffer, the stack pointer counts the bytes of all lanes together.

use amdgpu_target::prelude::*;

/// How far to shift a private address to the left, to make it a stack pointer.
fn wave_shift(cx: &Context) -> u32 {
    if cx.has(has_flat_scratch) { 0 } else { cx.subtarget().lanes().ilog2() }
}

patterns! {
    pub STACK for Amdgpu;

    for (BANK, MOVE) in [(Sgpr, S_MOV_B32), (Vgpr, V_MOV_B32)] {
        rule frame_index { G_FRAME_INDEX::<p5, BANK>(object) => MOVE(object) }
    }
    rule wave_address {
        G_AMDGPU_WAVE_ADDRESS::<p5>(stack_pointer) => {
            let scaled = COPY::<s32, Sgpr>(stack_pointer);
            match wave_shift(cx) {
                0 => scaled,
                shift => G_LSHR::<s32>(scaled, shift),
            }
        }
    }
}
