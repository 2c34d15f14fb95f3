//! Votes, single lanes, reductions, and the modes in which inactive lanes run too.

use isel_core::eval::{Lane, Primitive, Value};

use super::{PERMUTATIONS, lane_set};
use crate::declare::*;
use crate::registers::Sgpr;
use crate::registers::classes::{Family, class};

/// The first source of all active lanes, combined by `operation`.
fn reduce(lane: &mut Lane, operation: &Primitive) -> Value {
    let bits = lane.type_of_result(0).bits();
    let total = lane.active_lanes().fold(None, |total, index| {
        let value = lane.as_lane(index, |lane| lane.source(0)).resized(bits);
        Some(total.map_or(value.clone(), |total| lane.apply(operation, &[total, value])))
    });
    total.unwrap_or_default()
}

/// The result of a reduction.
const fn total(bits: u16) -> OperandType {
    OperandType::sized(bits).in_class(class(Family::ScalarNumbered, bits as u32))
}

/// A bit for each group of four: whether any of them is set.
fn quads(mask: &Value) -> impl Iterator<Item = bool> {
    (0..mask.width() / 4).map(|quad| mask.bits() >> (4 * quad) & 15 != 0)
}

/// Each of `bits` as `copies` bits of a number, the first lowest.
fn spread(bits: impl Iterator<Item = bool>, copies: u32) -> u128 {
    (0..).zip(bits).map(|(at, bit)| (u128::from(bit) * ((1 << copies) - 1)) << (at * copies)).sum()
}

isel_core::primitives! {
    fn wave_umin(lane) { reduce(lane, &umin) }
    fn wave_umax(lane) { reduce(lane, &umax) }
    fn wave_min(lane) { reduce(lane, &smin) }
    fn wave_max(lane) { reduce(lane, &smax) }
    fn wave_add(lane) { reduce(lane, &add) }
    fn wave_and(lane) { reduce(lane, &and) }
    fn wave_or(lane) { reduce(lane, &or) }
    fn wave_xor(lane) { reduce(lane, &xor) }
    fn quad_mask(_, mask) { Value::new(mask.width(), spread(quads(mask), 1)) }
    fn whole_quads(_, mask) { Value::new(mask.width(), spread(quads(mask), 4)) }
    fn doubled_bits(_, bits) { Value::new(64, spread((0..32).map(|at| bits.bits() >> at & 1 == 1), 2)) }
}

meanings! {
    fn wave_sub() = negate(wave_add());
    fn write_lane(value, lane, old) =
        select(compare(EQ, lane_id(), and(zext(lane, 32), sub(wave_size(), 1))), zext(value, 32), zext(old, 32));
    /// `total` plus the bits of a word of a mask, which starts at lane `first`, below this lane.
    fn count_below(mask, total, first) =
        add(total, count_ones(zext_in_place(mask, usub_sat(lane_id(), zext(first, 32)))));
}

const reads_lanes: Properties = convergent.and(always_uniform);

instructions! {
    pub WAVE after PERMUTATIONS;

    /// `new` for the active lanes, and `old` for the others.
    G_MERGE_LANES: ScalarPlain(old: lane_mask, new: lane_mask) -> lane_mask, generic, convergent, source_of_divergence
        = or(and(old, not(read_exec())), and(new, read_exec()));
    /// An `s_and` whose first source is `exec`, as an opcode that patterns can name.
    S_AND_EXEC: ScalarPlain(exec: anything, mask: lane_mask) -> lane_mask, convergent, clobbers_scc,
        spelled("S_AND_B32") if wave32, spelled("S_AND_B64") if !wave32
        = and(read_exec(), mask);

    AMDGCN_BALLOT: Generic(condition: b1) -> T, intrinsic("llvm.amdgcn.ballot"), reads_lanes
        = ballot(condition);
    AMDGCN_INVERSE_BALLOT: Generic(lanes: T) -> b1,
        intrinsic("llvm.amdgcn.inverse.ballot"), convergent, source_of_divergence
        = own_bit(in_lane(lanes, first_active_lane()));
    AMDGCN_ICMP: Generic(a: U, b: U, predicate: imm) -> T, intrinsic("llvm.amdgcn.icmp"), reads_lanes
        = ballot(compare(predicate, a, b));
    AMDGCN_FCMP: GenericFloat(a: U.float(), b: U.float(), predicate: imm) -> T,
        intrinsic("llvm.amdgcn.fcmp"), reads_lanes
        = ballot(compare(predicate, a, b));
    AMDGCN_WQM_VOTE: Generic(condition: b1) -> b1,
        intrinsic("llvm.amdgcn.wqm.vote"), convergent, source_of_divergence
        = own_bit(whole_quads(ballot(condition)));
    S_WQM_MASK: Salu(src0: lane_mask) -> (lane_mask, scc),
        spelled("S_WQM_B32") if wave32, spelled("S_WQM_B64") if !wave32
        = (whole_quads(zext(src0, wave_size())), nonzero(src0));
    for (NAME, TEXT, MEANING) in [(WQM, "wqm", whole_quads), (QUADMASK, "quadmask", quad_mask)] {
        [<AMDGCN_S_ NAME>]: Generic(mask: T) -> T, intrinsic([<"llvm.amdgcn.s." TEXT>]), reads_lanes
            = MEANING(in_lane(mask, first_active_lane()));
        [<S_ NAME _B32>]: Salu(src0: b32) -> (b32, scc) = (MEANING(src0), nonzero(src0));
        [<S_ NAME _B64>]: Salu(src0: b64) -> (b64, scc) = (MEANING(src0), nonzero(src0));
    }
    AMDGCN_S_BITREPLICATE: Generic(bits: b32) -> b64, intrinsic("llvm.amdgcn.s.bitreplicate"), reads_lanes
        = doubled_bits(in_lane(bits, first_active_lane()));
    S_BITREPLICATE_B64_B32: Salu(src0: b32) -> b64, if has_scalar_pack = doubled_bits(src0);

    AMDGCN_READFIRSTLANE: Generic(value: T) -> T, intrinsic("llvm.amdgcn.readfirstlane"), reads_lanes
        = in_lane(value, first_active_lane());
    AMDGCN_READLANE: Generic(value: T, lane: b32) -> T, intrinsic("llvm.amdgcn.readlane"), reads_lanes
        = in_lane(value, in_lane(lane, first_active_lane()));
    AMDGCN_WRITELANE: Generic(value: T, lane: b32, old: T) -> T,
        intrinsic("llvm.amdgcn.writelane"), convergent, source_of_divergence
        = write_lane(in_lane(value, first_active_lane()), in_lane(lane, first_active_lane()), old);
    /// The lane, here and below, is a scalar register or an inline constant.
    V_READLANE_B32: VectorPlain(src0: b32, lane: anything) -> b32.in_bank(Sgpr), reads_lanes, ignores_exec
        = in_lane(src0, lane);
    V_WRITELANE_B32: VectorPlain(value: anything, lane: anything, old: b32.tied_to_result()) -> b32,
        convergent, source_of_divergence, ignores_exec
        = write_lane(value, lane, old);

    for (HALF, TEXT, FIRST) in [(LO, "lo", 0), (HI, "hi", 32)] {
        [<AMDGCN_MBCNT_ HALF>]: Generic(mask: b32, total: b32) -> b32,
            intrinsic([<"llvm.amdgcn.mbcnt." TEXT>]), source_of_divergence
            = count_below(mask, total, FIRST);
        [<V_MBCNT_ HALF _U32_B32>]: Vop3(src0: b32, src1: b32) -> b32, source_of_divergence
            = count_below(src0, src1, FIRST);
    }

    // LLVM expands these into loops, or into arithmetic for a source in a scalar register.
    for (OP, TEXT, MEANING, WORD, PAIR) in [
        (UMIN, "umin", wave_umin, U32, U64), (UMAX, "umax", wave_umax, U32, U64),
        (MIN, "min", wave_min, I32, I64), (MAX, "max", wave_max, I32, I64),
        (ADD, "add", wave_add, I32, U64), (SUB, "sub", wave_sub, I32, U64),
        (AND, "and", wave_and, B32, B64), (OR, "or", wave_or, B32, B64), (XOR, "xor", wave_xor, B32, B64),
    ] {
        [<AMDGCN_WAVE_REDUCE_ OP>]: Generic(value: T, strategy: imm) -> T,
            intrinsic([<"llvm.amdgcn.wave.reduce." TEXT>]), reads_lanes = MEANING();
        [<WAVE_REDUCE_ OP _32>]: ScalarPlain(value: anything, strategy: imm) -> total(32),
            spelled([<"WAVE_REDUCE_" OP _PSEUDO_ WORD>]), reads_lanes, reads_exec, clobbers_scc = MEANING();
        [<WAVE_REDUCE_ OP _64>]: ScalarPlain(value: anything, strategy: imm) -> total(64),
            spelled([<"WAVE_REDUCE_" OP _PSEUDO_ PAIR>]), reads_lanes, reads_exec, clobbers_scc = MEANING();
    }
    // The order in which floats are combined is not defined, so these have no one result.
    for (OP, TEXT) in [(FMIN, "fmin"), (FMAX, "fmax"), (FADD, "fadd"), (FSUB, "fsub")] {
        [<AMDGCN_WAVE_REDUCE_ OP>]: Generic(value: T, strategy: imm) -> T,
            intrinsic([<"llvm.amdgcn.wave.reduce." TEXT>]), reads_lanes, opaque;
        [<WAVE_REDUCE_ OP _32>]: ScalarPlain(value: anything, strategy: imm) -> total(32),
            spelled([<"WAVE_REDUCE_" OP _PSEUDO_F32>]), reads_lanes, reads_exec, clobbers_scc, opaque;
    }

    // These change which lanes run the instructions before them, which no meaning can say.
    AMDGCN_WQM: Generic(value: T) -> T, intrinsic("llvm.amdgcn.wqm"), opaque;
    AMDGCN_SOFTWQM: Generic(value: T) -> T, intrinsic("llvm.amdgcn.softwqm"), opaque;
    for (NAME, TEXT) in [(WWM, "wwm"), (STRICT_WWM, "strict.wwm"), (STRICT_WQM, "strict.wqm")] {
        [<AMDGCN_ NAME>]: Generic(value: T) -> T, intrinsic([<"llvm.amdgcn." TEXT>]), convergent, opaque;
    }
    for NAME in [WQM, SOFT_WQM] {
        NAME: Pseudo(value: T) -> T, reads_exec, opaque;
    }
    for NAME in [STRICT_WWM, STRICT_WQM] {
        NAME: Pseudo(value: T) -> T.written_early(), reads_exec, convergent, opaque;
    }
    AMDGCN_SET_INACTIVE: Generic(active: T, inactive: T) -> T,
        intrinsic("llvm.amdgcn.set.inactive"), convergent, source_of_divergence, opaque;
    V_SET_INACTIVE_B32: VectorPlain(
        active_modifiers: imm, active: b32, inactive_modifiers: imm, inactive: b32, scratch: lane_set
    ) -> b32, convergent, source_of_divergence, opaque;
}
