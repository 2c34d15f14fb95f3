//! Barriers, hints, messages, clocks and the hardware's registers.

use amdgpu_target::FunctionInfo;
use amdgpu_target::prelude::*;

use super::copies::in_scalar;
use crate::fragments::pair;

/// The 20 bits of the register `SHADER_CYCLES`, as `s_getreg_b32` names them.
const SHADER_CYCLES: u32 = 29 | 19 << 11;
/// The message that asks for the real time.
const GET_REAL_TIME: u32 = 131;

/// The 16 bits that name a field. LLVM wants them unsigned for reading, and signed for writing.
fn bits(field: Operand) -> u16 {
    field.imm().unwrap_or(0) as u16
}

/// The number of a wave sync resource, in the high half as `m0` holds it.
#[emitter]
fn resource_number(emit: &mut Emitter, id: Operand) -> Operand {
    G_SHL::<s32, Sgpr>(in_scalar(emit, id), 16)
}

/// Where an instruction wants an even register, MIR gives it a pair.
#[emitter]
fn in_even_register(emit: &mut Emitter, word: Operand) -> Operand {
    match emit.has(needs_aligned_vgprs) {
        true => G_MERGE_VALUES::<s64, Vgpr>(word, G_IMPLICIT_DEF::<s32, Vgpr>()),
        false => word,
    }
}

patterns! {
    pub SYSTEM_CALLS for Amdgpu;

    for NAME in [S_BARRIER, WAVE_BARRIER, S_DCACHE_INV, S_MEMTIME, S_MEMREALTIME] {
        rule bare { [<AMDGCN_ NAME>]() => NAME() }
    }
    for NAME in [
        SCHED_BARRIER, IGLP_OPT, S_SLEEP, S_SLEEP_VAR, S_SETPRIO, S_NOP, S_SETHALT, S_INCPERFLEVEL, S_DECPERFLEVEL,
        S_WAITCNT, S_WAIT_LOADCNT, S_WAIT_STORECNT, S_WAIT_SAMPLECNT, S_WAIT_BVHCNT, S_WAIT_EXPCNT, S_WAIT_DSCNT,
        S_WAIT_KMCNT, S_BARRIER_WAIT, S_TTRACEDATA, S_TTRACEDATA_IMM,
    ] {
        rule unary { [<AMDGCN_ NAME>](operand) => NAME(operand) }
    }
    rule sched_group { AMDGCN_SCHED_GROUP_BARRIER(kinds, size, id) => SCHED_GROUP_BARRIER(kinds, size, id) }

    rule signal { AMDGCN_S_BARRIER_SIGNAL(id) => S_BARRIER_SIGNAL_IMM(id) }
    rule signal_first { AMDGCN_S_BARRIER_SIGNAL_ISFIRST::<Sgpr>(id) => S_BARRIER_SIGNAL_ISFIRST_IMM(id, 1) }
    rule barrier_state { AMDGCN_S_GET_BARRIER_STATE(id) => S_GET_BARRIER_STATE_M0(id) }
    rule constant_barrier_state {
        AMDGCN_S_GET_BARRIER_STATE(constant(id)) if (-16..=64).contains(&id) => S_GET_BARRIER_STATE_IMM(id)
    }

    for NAME in [INIT, BARRIER, SEMA_BR] {
        rule count_waves {
            [<AMDGCN_DS_GWS_ NAME>](count: s32, id: s32) => [<DS_GWS_ NAME>](in_even_register(emit, count), 0, resource_number(emit, id))
        }
    }
    for NAME in [SEMA_V, SEMA_P, SEMA_RELEASE_ALL] {
        rule semaphore { [<AMDGCN_DS_GWS_ NAME>](id: s32) => [<DS_GWS_ NAME>](0, resource_number(emit, id)) }
    }

    for NAME in [S_SENDMSG, S_SENDMSGHALT] {
        rule send { [<AMDGCN_ NAME>](id, data) => NAME(id, data) }
    }
    for (SIZE, ASK) in [(s32, S_SENDMSG_RTN_B32), (s64, S_SENDMSG_RTN_B64)] {
        rule ask { AMDGCN_S_SENDMSG_RTN::<SIZE>(id) => ASK(id) }
    }

    rule get_register { AMDGCN_S_GETREG(field) => S_GETREG_B32(u32::from(bits(field))) }
    rule set_register { AMDGCN_S_SETREG(field, value) => S_SETREG_B32(value, i32::from(bits(field).cast_signed())) }
    rule program_counter { AMDGCN_S_GETPC() => S_GETPC_B64() }
    rule group_static_size { AMDGCN_GROUPSTATICSIZE() => FunctionInfo::of(cx.function()).lds_bytes }

    rule cycles_from_memory { G_READCYCLECOUNTER::<s64>() => S_MEMTIME() }
    rule narrow_cycles {
        G_READCYCLECOUNTER::<s64, Sgpr>() if has_message_answers && !has_wide_cycle_counter
            => pair(emit, S_GETREG_B32(SHADER_CYCLES), 0.into())
    }
    rule wide_cycles { G_READCYCLECOUNTER::<s64>() => GET_SHADERCYCLESHILO() }
    rule time_from_memory { G_READSTEADYCOUNTER::<s64>() => S_MEMREALTIME() }
    rule time_by_message { G_READSTEADYCOUNTER::<s64>() => S_SENDMSG_RTN_B64(GET_REAL_TIME) }
}
