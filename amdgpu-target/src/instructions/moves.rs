//! Moves, and the selects and lane reads that act as moves.

use isel_core::generic::GENERIC;

use crate::declare::*;
use crate::registers::Sgpr;

instructions! {
    pub MOVES after GENERIC;

    S_MOV_B32: Salu(src0: b32) -> b32, moves_immediate;
    S_MOV_B64: Salu(src0: b64) -> b64, moves_immediate;
    V_MOV_B32: Vop1(src0: b32) -> b32, moves_immediate;
    V_READFIRSTLANE_B32: VectorPlain(src0: b32) -> b32.in_bank(Sgpr), convergent, always_uniform;
}
