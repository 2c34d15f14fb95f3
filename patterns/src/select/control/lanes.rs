//! Reading and writing single lanes, reductions, and the modes in which inactive lanes run too.

use amdgpu_target::prelude::*;
use amdgpu_target::registers::classes::{Family, class};
use isel_core::mir::Bank;

use super::copies::{in_scalar, in_whole_register};
use super::masks::mask_type;
use super::parts::map_words;

/// An inline integer, or else a scalar register.
fn scalar_source(emit: &mut Emitter, value: Operand) -> Operand {
    match emit.constant(value) {
        Some(small @ -16..=64) => small.into(),
        _ => in_scalar(emit, value),
    }
}

#[emitter]
fn read_lane(emit: &mut Emitter, value: Operand, lane: Operand) -> Operand {
    let lane = scalar_source(emit, lane);
    map_words(emit, value, Sgpr, |emit: &mut Emitter, word| V_READLANE_B32(word, lane))
}

/// A lane number in `m0` takes no slot of the constant bus.
#[emitter]
fn write_lane(emit: &mut Emitter, value: Operand, lane: Operand, old: Operand) -> Operand {
    let (value, mut lane) = (scalar_source(emit, value), scalar_source(emit, lane));
    if !emit.has(has_wide_constant_bus) && value.reg().is_some() && lane.reg().is_some() {
        emit.insert(emit.header_for(&Emission::of(COPY)), &[M0.into()], &[lane]);
        lane = M0.into();
    }
    V_WRITELANE_B32(value, lane, old)
}

/// `value` in a register of its own, in the bank that it is in.
fn alone(emit: &mut Emitter, value: Operand) -> Operand {
    in_whole_register(emit, emit.bank(value), value)
}

/// LLVM sums a scalar pair with `s_mul_hi`, whether the CPU has that or not.
fn pair_to_reduce(emit: &mut Emitter, value: Operand) -> Operand {
    if emit.has(has_scalar_mul_hi) {
        alone(emit, value)
    } else {
        in_whole_register(emit, Vgpr, value)
    }
}

/// A reduction writes one of the numbered registers, whatever class its users ask for.
fn numbered(emit: &mut Emitter, total: Operand) -> Operand {
    emit.constrain(total, class(Family::ScalarNumbered, emit.bits(total)));
    emit.copy_to(Sgpr, total)
}

fn result_bank(cx: &Context) -> Bank {
    cx.bank(cx.result())
}

patterns! {
    pub LANES for Amdgpu;

    rule first_lane { AMDGCN_READFIRSTLANE(value) => in_scalar(emit, value) }
    rule read_lane { AMDGCN_READLANE(value: Vgpr, lane) => read_lane(emit, value, lane) }
    rule read_lane_of_scalar { AMDGCN_READLANE(value: Sgpr, _) => value }
    rule write_lane { AMDGCN_WRITELANE::<b32, Vgpr>(value, lane, old) => write_lane(emit, value, lane, old) }

    for HALF in [LO, HI] {
        rule count_lanes { [<AMDGCN_MBCNT_ HALF>]::<Vgpr>(mask, total) => [<V_MBCNT_ HALF _U32_B32>](mask, total) }
    }
    rule no_high_lanes { AMDGCN_MBCNT_HI::<Vgpr>(_, total) if wave32 => total }

    for OP in [UMIN, UMAX, MIN, MAX, ADD, SUB, AND, OR, XOR, FMIN, FMAX, FADD, FSUB] {
        rule reduce32 {
            [<AMDGCN_WAVE_REDUCE_ OP>]::<s32>(value, strategy) => numbered(emit, [<WAVE_REDUCE_ OP _32>](alone(emit, value), strategy))
        }
    }
    for OP in [UMIN, UMAX, MIN, MAX, ADD, SUB, AND, OR, XOR] {
        rule reduce64 {
            [<AMDGCN_WAVE_REDUCE_ OP>]::<s64>(value, strategy) => numbered(emit, [<WAVE_REDUCE_ OP _64>](pair_to_reduce(emit, value), strategy))
        }
    }

    for (INTRINSIC, PSEUDO) in [
        (AMDGCN_WQM, WQM), (AMDGCN_SOFTWQM, SOFT_WQM), (AMDGCN_STRICT_WQM, STRICT_WQM),
        (AMDGCN_WWM, STRICT_WWM), (AMDGCN_STRICT_WWM, STRICT_WWM),
    ] {
        rule lane_mode {
            INTRINSIC(value) if result_bank(cx) != Vcc => PSEUDO(in_whole_register(emit, result_bank(cx), value))
        }
    }
    rule set_inactive {
        AMDGCN_SET_INACTIVE::<b32, Vgpr>(active, inactive)
            => V_SET_INACTIVE_B32(0, active, 0, inactive, IMPLICIT_DEF::<{ mask_type(cx) }, Sgpr>())
    }
}
