//! Lane masks as whole numbers. The bits of inactive lanes are undefined, so whatever reads a mask
//! as a whole clears them first. A peephole takes that away where they are known to be clear.

use amdgpu_target::prelude::*;

use super::copies::in_scalar;
use crate::fragments::pair;

/// The register that holds the active lanes.
pub fn exec(cx: &Context) -> Operand {
    if cx.has(wave32) { EXEC_LO.into() } else { EXEC.into() }
}

/// The type of an integer with a bit for each lane.
pub fn mask_type(cx: &Context) -> Type {
    Type::scalar(cx.subtarget().lanes())
}

/// `mask` with zeros for the inactive lanes.
#[emitter]
pub fn active_part(emit: &mut Emitter, mask: Operand) -> Operand {
    S_AND_EXEC::<s1>(exec(emit), mask)
}

/// A set of lanes as the root's result, which need not have the size of the wave.
#[emitter]
fn as_result(emit: &mut Emitter, lanes: Operand) -> Operand {
    let lanes = COPY::<{ mask_type(emit) }, Sgpr>(lanes);
    match (emit.bits(lanes), emit.bits(emit.result())) {
        (32, 64) => pair(emit, lanes, 0.into()),
        (64, 32) => lanes.low(),
        _ => lanes,
    }
}

patterns! {
    pub MASKS for Amdgpu;

    for SIZE in [s32, s64] {
        rule ballot { AMDGCN_BALLOT::<SIZE, Sgpr>(mask: s1 + Vcc) => as_result(emit, active_part(emit, mask)) }
        rule ballot_of_none { AMDGCN_BALLOT::<SIZE, Sgpr>(0: s1 + Vcc) => 0 }
        rule ballot_of_all { AMDGCN_BALLOT::<SIZE, Sgpr>(-1: s1 + Vcc) => as_result(emit, exec(cx)) }
    }

    rule merge { G_MERGE_LANES(old, new) => S_OR_MASK::<s1>(S_ANDN2_MASK::<s1>(old, exec(cx)), active_part(emit, new)) }
    rule merge_into_none { G_MERGE_LANES(0, new) => active_part(emit, new) }
    rule merge_into_all { G_MERGE_LANES(-1, new) => S_ORN2_MASK::<s1>(new, exec(cx)) }
    rule clear_active over merge_into_none, merge_into_all { G_MERGE_LANES(old, 0) => S_ANDN2_MASK::<s1>(old, exec(cx)) }
    rule set_active over merge_into_none, merge_into_all { G_MERGE_LANES(old, -1) => S_OR_MASK::<s1>(old, exec(cx)) }
    rule only_active over set_active { G_MERGE_LANES(0, -1) => COPY::<s1, Vcc>(exec(cx)) }
    rule only_inactive over clear_active { G_MERGE_LANES(-1, 0) => S_NOT_MASK::<s1>(exec(cx)) }
    rule merge_same over clear_active, set_active { G_MERGE_LANES(mask, mask) => mask }
    rule merge_into_undefined { G_MERGE_LANES(shared(G_IMPLICIT_DEF()), new) => new }
    rule merge_undefined over merge_into_undefined { G_MERGE_LANES(old, shared(G_IMPLICIT_DEF())) => old }

    rule inverse_ballot {
        AMDGCN_INVERSE_BALLOT::<s1, Vcc>(lanes) if cx.bits(lanes) == cx.subtarget().lanes() => in_scalar(emit, lanes)
    }
    for P in [EQ, NE, UGT, UGE, ULT, ULE, SGT, SGE, SLT, SLE] {
        rule integer_vote { AMDGCN_ICMP::<Sgpr>(a, b, P) => AMDGCN_BALLOT(G_ICMP::<s1, Vcc>(P, a, b)) }
    }
    for P in [F_OEQ, F_OGT, F_OGE, F_OLT, F_OLE, F_ONE, F_ORD, F_UNO, F_UEQ, F_UGT, F_UGE, F_ULT, F_ULE, F_UNE] {
        rule float_vote { AMDGCN_FCMP::<Sgpr>(a, b, P) => AMDGCN_BALLOT(G_FCMP::<s1, Vcc>(P, a, b)) }
    }
    rule quad_vote { AMDGCN_WQM_VOTE::<s1, Vcc>(mask: s1 + Vcc) => S_WQM_MASK::<s1>(active_part(emit, mask)) }

    for NAME in [WQM, QUADMASK] {
        rule quads32 { [<AMDGCN_S_ NAME>]::<s32>(mask) => [<S_ NAME _B32>](mask) }
        rule quads64 { [<AMDGCN_S_ NAME>]::<s64>(mask) => [<S_ NAME _B64>](mask) }
    }
    rule bit_replicate { AMDGCN_S_BITREPLICATE(bits) => S_BITREPLICATE_B64_B32(bits) }
}
