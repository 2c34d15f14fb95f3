//! DPP, `permlane` and the permutations of the local data share.

use amdgpu_target::prelude::*;

/// An intrinsic writes a true switch as -1, and an instruction as one of its bits.
fn switch(value: Operand, bit: i64) -> i64 {
    if value.imm() == Some(0) { 0 } else { bit }
}

/// The bit of a modifier word that a `permlane` takes for a switch.
const OP_SEL: i64 = 4;

/// An address as a register and the offset that the instruction adds. Only the low bits of the
/// sum pick the lane, so it may wrap.
#[complex_pattern(LaneAddress, accepts = [_, G_ADD(_, 4), G_ADD(_, -4)])]
fn lane_address(cx: &Context, address: Operand) -> Option<(Operand, i64)> {
    let split = |[base, offset]: [Operand; 2]| Some((base, cx.constant(offset)? & 0xffff));
    Some(cx.sources_of(address, G_ADD).and_then(split).unwrap_or((address, 0)))
}

patterns! {
    pub PERMUTES for Amdgpu;

    for (SIZE, MOVE) in [(b32, V_MOV_B32_DPP), (b64, V_MOV_B64_DPP)] {
        rule update_dpp {
            AMDGCN_UPDATE_DPP::<SIZE, Vgpr>(old, value, control, rows, banks, zero_fills)
                => MOVE(old, value, control, rows, banks, switch(zero_fills, 1))
        }
        rule move_dpp {
            AMDGCN_MOV_DPP::<SIZE, Vgpr>(value, control, rows, banks, zero_fills)
                => MOVE(value, value, control, rows, banks, switch(zero_fills, 1))
        }
    }
    rule move_dpp8 { AMDGCN_MOV_DPP8::<b32, Vgpr>(value, selects) => V_MOV_B32_DPP8(value, value, selects) }

    for NAME in [PERMLANE16, PERMLANEX16] {
        rule by_table {
            [<AMDGCN_ NAME>]::<b32, Vgpr>(old, value, low, high, reads_inactive, zero_fills)
                => [<V_ NAME _B32>](switch(reads_inactive, OP_SEL), value, switch(zero_fills, OP_SEL), low, 0, high, old)
        }
        rule by_lane {
            [<AMDGCN_ NAME _VAR>]::<Vgpr>(old, value, place, reads_inactive, zero_fills)
                => [<V_ NAME _VAR_B32>](switch(reads_inactive, OP_SEL), value, switch(zero_fills, OP_SEL), place, old)
        }
    }
    rule swap_halves { AMDGCN_PERMLANE64::<b32, Vgpr>(value) => V_PERMLANE64_B32(value) }

    /// Where a CPU has both sizes of wave, `ds_bpermute` reaches only 32 lanes.
    rule shuffle {
        AMDGCN_WAVE_SHUFFLE::<s32, Vgpr>(value, lane) if cx.has(wave32) || !cx.has(has_both_wave_sizes)
            => AMDGCN_DS_BPERMUTE(G_SHL::<s32>(lane, 2), value)
    }
    for NAME in [DS_PERMUTE, DS_BPERMUTE, DS_BPERMUTE_FI] {
        rule by_address {
            [<AMDGCN_ NAME>]::<Vgpr>(LaneAddress((base, offset)), value) => [<NAME _B32>](base, value, offset)
        }
    }
    rule swizzle { AMDGCN_DS_SWIZZLE::<Vgpr>(value, pattern) => DS_SWIZZLE_B32(value, pattern) }
}
