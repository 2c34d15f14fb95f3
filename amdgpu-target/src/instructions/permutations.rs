//! Instructions in which each lane reads the register of another.

use isel_core::eval::{Lane, Value};

use super::INDEXING;
use crate::declare::*;
use crate::registers::Sgpr;

/// The lane that `lane` reads under a DPP control word, if there is one.
fn dpp_lane(control: u32, lane: u32) -> Option<u32> {
    let (row, place, amount) = (lane & !15, lane & 15, control & 15);
    match control {
        0x000..=0x0ff => Some(lane & !3 | control >> (2 * (lane & 3)) & 3),
        0x101..=0x10f => (place + amount < 16).then_some(lane + amount),
        0x111..=0x11f => place.checked_sub(amount).map(|place| row + place),
        0x121..=0x12f => Some(row + (place + 16 - amount) % 16),
        0x130 => (lane < 63).then_some(lane + 1),
        0x134 => Some((lane + 1) % 64),
        0x138 => lane.checked_sub(1),
        0x13c => Some((lane + 63) % 64),
        0x140 => Some(lane ^ 15),
        0x141 => Some(lane ^ 7),
        0x142 => row.checked_sub(1),
        0x143 => (lane >= 32).then_some(31),
        0x150..=0x15f => Some(row + amount),
        0x160..=0x16f => Some(lane ^ amount),
        _ => None,
    }
}

/// The lane that `lane` reads under a swizzle pattern, but for the rotating and FFT modes.
fn swizzle_lane(pattern: u32, lane: u32) -> Option<u32> {
    match pattern & 0xffff {
        0..0x8000 => Some(lane & 32 | ((lane & pattern | pattern >> 5) ^ pattern >> 10) & 31),
        0x8000..0xc000 => dpp_lane(pattern & 0xff, lane),
        _ => None,
    }
}

/// What the last active lane that addresses this one sends, or zero.
fn received(lane: &mut Lane, offset: u32) -> Value {
    let (own, lanes) = (lane.index, lane.subtarget.lanes());
    lane.active_lanes().fold(0u32.into(), |held: Value, sender| {
        let (address, data) = lane.as_lane(sender, |lane| (lane.source(0), lane.source(1)));
        let is_addressed = address.u32().wrapping_add(offset) / 4 % lanes == own;
        if is_addressed { data } else { held }.poisoned_if(!address.is_defined())
    })
}

/// Stands for a lane that does not exist.
const NO_LANE: u32 = 64;

isel_core::primitives! {
    fn dpp_source(lane, control) { dpp_lane(control.u32(), lane.index).unwrap_or(NO_LANE).into() }
    fn swizzle_source(lane, pattern) {
        let source = swizzle_lane(pattern.u32(), lane.index);
        Value::from(source.unwrap_or(0)).poisoned_if(source.is_none())
    }
    fn permuted(lane, offset) { received(lane, offset.u32()) }
}

meanings! {
    /// `value` in lane `source` if that is active, and `otherwise` if not.
    fn from_active(value, source, otherwise) =
        select(bit_at(read_exec(), source), in_lane(value, source), otherwise);
    fn dpp(old, value, control, rows, banks, zero_fills) = {
        let is_written = and(
            bit_at(zext(rows, 4), lshr(lane_id(), 4)),
            bit_at(zext(banks, 4), and(lshr(lane_id(), 2), 3)),
        );
        select(is_written, from_active(value, dpp_source(control), select(nonzero(zero_fills), 0, old)), old)
    };
    fn dpp8(value, selects) = {
        let place = extract(zext(selects, 24), mul(and(lane_id(), 7), 3), 3);
        from_active(value, or(and(lane_id(), -8), place), 0)
    };
    /// `value` at `place` of this lane's row, or with 16 for `across`, of the row beside it.
    fn from_row(old, value, place, across, reads_inactive, zero_fills) = {
        let source = or(xor(and(lane_id(), -16), across), and(place, 15));
        select(
            nonzero(reads_inactive),
            in_lane(value, source),
            from_active(value, source, select(nonzero(zero_fills), 0, old)),
        )
    };
    /// This lane's four bits of a table that all lanes share.
    fn own_select(low, high) =
        extract(in_lane(concat(low, high), first_active_lane()), shl(and(lane_id(), 15), 2), 4);
    fn addressed_lane(address, offset) = and(lshr(add(address, offset), 2), sub(wave_size(), 1));
}

const crosses_lanes: Properties = convergent.and(source_of_divergence);
const selects: OperandType = b32.in_bank(Sgpr);

instructions! {
    pub PERMUTATIONS after INDEXING;

    AMDGCN_UPDATE_DPP: Generic(old: T, value: T, control: imm, rows: imm, banks: imm, zero_fills: imm) -> T,
        intrinsic("llvm.amdgcn.update.dpp"), crosses_lanes
        = dpp(old, value, control, rows, banks, zero_fills);
    AMDGCN_MOV_DPP: Generic(value: T, control: imm, rows: imm, banks: imm, zero_fills: imm) -> T,
        intrinsic("llvm.amdgcn.mov.dpp"), crosses_lanes
        = dpp(value, value, control, rows, banks, zero_fills);
    for (NAME, TEXT, SIZE) in [(V_MOV_B32_DPP, "V_MOV_B32_dpp", b32), (V_MOV_B64_DPP, "V_MOV_B64_DPP_PSEUDO", b64)] {
        NAME: VectorPlain(
            old: SIZE.tied_to_result(), src0: SIZE, control: imm, rows: imm, banks: imm, zero_fills: imm
        ) -> SIZE, spelled(TEXT), crosses_lanes
            = dpp(old, src0, control, rows, banks, zero_fills);
    }
    AMDGCN_MOV_DPP8: Generic(value: T, selects: imm) -> T, intrinsic("llvm.amdgcn.mov.dpp8"), crosses_lanes
        = dpp8(value, selects);
    /// 233 is the marker of the form that does not read inactive lanes.
    V_MOV_B32_DPP8: VectorPlain(old: b32.tied_to_result(), src0: b32, selects: imm, marker: imm = 233) -> b32,
        spelled("V_MOV_B32_dpp8_gfx12") if has_variable_permlane,
        spelled("V_MOV_B32_dpp8_gfx11") if has_permlane64,
        spelled("V_MOV_B32_dpp8_gfx10"), crosses_lanes, if has_permlane16
        = dpp8(src0, selects);

    // The instructions hold their two switches as the op_sel bit, 4, of a modifier word.
    for (NAME, TEXT, ACROSS) in [(PERMLANE16, "permlane16", 0), (PERMLANEX16, "permlanex16", 16)] {
        [<AMDGCN_ NAME>]: Generic(old: T, value: T, low: b32, high: b32, reads_inactive: imm, zero_fills: imm) -> T,
            intrinsic([<"llvm.amdgcn." TEXT>]), crosses_lanes
            = from_row(old, value, own_select(low, high), ACROSS, reads_inactive, zero_fills);
        [<V_ NAME _B32>]: VectorPlain(
            reads_inactive: imm, src0: b32, zero_fills: imm, low: selects, unused: imm, high: selects,
            old: b32.tied_to_result(), op_sel: imm = 0
        ) -> b32, spelled([<"V_" NAME _B32_e64>]), crosses_lanes, if has_permlane16
            = from_row(old, src0, own_select(low, high), ACROSS, reads_inactive, zero_fills);
        [<AMDGCN_ NAME _VAR>]: Generic(old: b32, value: b32, place: b32, reads_inactive: imm, zero_fills: imm) -> b32,
            intrinsic([<"llvm.amdgcn." TEXT ".var">]), crosses_lanes
            = from_row(old, value, place, ACROSS, reads_inactive, zero_fills);
        [<V_ NAME _VAR_B32>]: VectorPlain(
            reads_inactive: imm, src0: b32, zero_fills: imm, place: b32, old: b32.tied_to_result(), op_sel: imm = 0
        ) -> b32, spelled([<"V_" NAME _VAR_B32_e64>]), crosses_lanes, if has_variable_permlane
            = from_row(old, src0, place, ACROSS, reads_inactive, zero_fills);
    }
    AMDGCN_PERMLANE64: Generic(value: T) -> T, intrinsic("llvm.amdgcn.permlane64"), crosses_lanes
        = in_lane(value, xor(lane_id(), 32));
    V_PERMLANE64_B32: VectorPlain(src0: b32) -> b32, crosses_lanes, if has_permlane64
        = in_lane(src0, xor(lane_id(), 32));

    AMDGCN_DS_PERMUTE: Generic(address: b32, value: b32) -> b32,
        intrinsic("llvm.amdgcn.ds.permute"), crosses_lanes = permuted(0);
    DS_PERMUTE_B32: VectorPlain(address: b32, value: b32, offset: imm = 0) -> b32, crosses_lanes
        = permuted(offset);
    AMDGCN_DS_BPERMUTE: Generic(address: b32, value: b32) -> b32,
        intrinsic("llvm.amdgcn.ds.bpermute"), crosses_lanes
        = from_active(value, addressed_lane(address, 0), 0);
    DS_BPERMUTE_B32: VectorPlain(address: b32, value: b32, offset: imm = 0) -> b32, crosses_lanes
        = from_active(value, addressed_lane(address, offset), 0);
    AMDGCN_WAVE_SHUFFLE: Generic(value: T, lane: b32) -> T, intrinsic("llvm.amdgcn.wave.shuffle"), crosses_lanes
        = poison_if(compare(UGE, lane, wave_size()), in_lane(value, lane));
    AMDGCN_DS_BPERMUTE_FI: Generic(address: b32, value: b32) -> b32,
        intrinsic("llvm.amdgcn.ds.bpermute.fi.b32"), crosses_lanes
        = in_lane(value, addressed_lane(address, 0));
    DS_BPERMUTE_FI_B32: VectorPlain(address: b32, value: b32, offset: imm = 0) -> b32,
        crosses_lanes, names_m0, if has_variable_permlane
        = in_lane(value, addressed_lane(address, offset));
    AMDGCN_DS_SWIZZLE: Generic(value: b32, pattern: imm) -> b32,
        intrinsic("llvm.amdgcn.ds.swizzle"), crosses_lanes
        = from_active(value, swizzle_source(pattern), 0);
    DS_SWIZZLE_B32: VectorPlain(value: b32, pattern: imm, gds: imm = 0) -> b32, crosses_lanes
        = from_active(value, swizzle_source(pattern), 0);
}
