//! Bitwise logic.

use amdgpu_target::prelude::*;

use crate::fragments::{not, pair};

patterns! {
    pub LOGIC for Amdgpu;

    for (BANK, INSTRUCTION) in [(Sgpr, S_XOR_B32), (Vgpr, V_XOR_B32)] {
        rule xor { G_XOR::<b32, BANK>(a, b) => INSTRUCTION(a, b) }
    }
    rule vector_xor64 {
        G_XOR::<b64, Vgpr>(a, b) => pair(emit, G_XOR::<s32>(a.low(), b.low()), G_XOR::<s32>(a.high(), b.high()))
    }
    rule vector_xnor { not(G_XOR::<b32, Vgpr>(a, b)) => V_XNOR_B32(a, b) }
}
