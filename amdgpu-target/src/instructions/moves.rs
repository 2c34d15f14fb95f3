//! Moves, and the lane read that acts as one.

use isel_core::generic::GENERIC;

use crate::declare::*;
use crate::registers::Sgpr;

instructions! {
    pub MOVES after GENERIC;

    S_MOV_B32: Salu(src0: b32) -> b32, moves_immediate = src0;
    S_MOV_B64: Salu(src0: b64) -> b64, moves_immediate = src0;
    S_MOV_MASK: Salu(src0: lane_mask) -> lane_mask, moves_immediate,
        spelled("S_MOV_B32") if wave32, spelled("S_MOV_B64") if !wave32 = src0;
    S_CSELECT_MASK: Salu(if_true: lane_mask, if_false: lane_mask, condition: scc) -> lane_mask,
        spelled("S_CSELECT_B32") if wave32, spelled("S_CSELECT_B64") if !wave32
        = select(condition, if_true, if_false);
    /// Any 64-bit constant. It becomes one move or two after register allocation.
    S_MOV_B64_IMM_PSEUDO: ScalarPlain(src0: b64) -> b64, moves_immediate = src0;
    V_MOV_B32: Vop1(src0: b32) -> b32, moves_immediate = src0;
    /// The same for a pair of vector registers.
    V_MOV_B64_PSEUDO: VectorPlain(src0: b64) -> b64, moves_immediate = src0;
    V_READFIRSTLANE_B32: VectorPlain(src0: b32) -> b32.in_bank(Sgpr), convergent, always_uniform
        = in_lane(src0, first_active_lane());
}
