//! Barriers, hints, messages, clocks and the hardware's registers.

use super::CONTROL;
use crate::FunctionInfo;
use crate::declare::*;
use crate::mode::MODE_ID;
use crate::registers::{M0, Sgpr};

/// A value that the instruction takes from `m0`.
pub(super) const in_m0: OperandType = b32.in_bank(Sgpr).in_register(M0);

const synchronizes: Properties = side_effects.and(convergent);
const asks_hardware: Properties = side_effects.and(always_uniform);
const sets_mode: Properties = reads_mode.and(writes_mode).and(side_effects);

/// The kinds of [`event`].
mod events {
    pub const MESSAGE: u32 = 1;
    pub const LAST_MESSAGE: u32 = 2;
    pub const TRACE: u32 = 3;
    pub const REGISTER: u32 = 4;
    pub const TRAP: u32 = 5;
}

/// The keys of [`unknown`], beside the 16-bit fields of hardware registers.
mod unknowns {
    pub const CLOCK: u32 = 1 << 16;
    pub const REAL_TIME: u32 = 2 << 16;
    pub const BARRIER: u32 = 4 << 16;
    pub const ANSWER: u32 = 5 << 16;
}

/// The trap that ends the program. Others return.
const FATAL_TRAP: u32 = 2;

isel_core::primitives! {
    fn static_lds_bytes(lane) { FunctionInfo::of(lane.function).lds_bytes.into() }
}

meanings! {
    // A field is a register's id in 6 bits, an offset in 5, and a size less one in 5.
    fn is_mode(field) = compare(EQ, zext(field, 6), MODE_ID);
    fn field_offset(field) = zext(extract(zext(field, 16), 6, 5), 32);
    fn field_size(field) = add(zext(extract(zext(field, 16), 11, 5), 32), 1);
    fn get_field(field) = if is_mode(field) {
        zext_in_place(lshr(read_mode(), field_offset(field)), field_size(field))
    } else {
        zext(unknown(zext(field, 16)), 32)
    };
    fn set_field(field, value) = if is_mode(field) {
        write_mode(insert(read_mode(), zext(value, field_size(field)), field_offset(field)))
    } else {
        event(events::REGISTER, concat(zext(field, 16), zext(value, 32)))
    };
    fn message(kind, id, data) = event(kind, concat(zext(id, 16), in_lane(data, first_active_lane())));
}

instructions! {
    pub SYSTEM after CONTROL;

    AMDGCN_S_BARRIER: Generic(), intrinsic("llvm.amdgcn.s.barrier"), synchronizes = barrier();
    S_BARRIER: ScalarPlain(), synchronizes, if !has_split_barriers = barrier();
    AMDGCN_S_BARRIER_SIGNAL: Generic(id: imm), intrinsic("llvm.amdgcn.s.barrier.signal"), synchronizes = nothing();
    S_BARRIER_SIGNAL_IMM: ScalarPlain(id: imm), synchronizes, if has_split_barriers = nothing();
    AMDGCN_S_BARRIER_WAIT: Generic(id: imm), intrinsic("llvm.amdgcn.s.barrier.wait"), synchronizes = barrier();
    S_BARRIER_WAIT: ScalarPlain(id: imm), synchronizes, if has_split_barriers = barrier();
    AMDGCN_S_BARRIER_SIGNAL_ISFIRST: Generic(id: imm) -> b1,
        intrinsic("llvm.amdgcn.s.barrier.signal.isfirst"), synchronizes, always_uniform
        = unknown(unknowns::BARRIER);
    /// In a work-group of one wave it does nothing, and so leaves `alone` as its answer.
    S_BARRIER_SIGNAL_ISFIRST_IMM: ScalarPlain(id: imm, alone: scc) -> scc, synchronizes, if has_split_barriers
        = zext(unknown(unknowns::BARRIER), 1);
    AMDGCN_S_GET_BARRIER_STATE: Generic(id: b32) -> b32,
        intrinsic("llvm.amdgcn.s.get.barrier.state"), synchronizes, always_uniform
        = unknown(unknowns::BARRIER);
    S_GET_BARRIER_STATE_IMM: ScalarPlain(id: imm) -> b32, synchronizes, if has_split_barriers
        = unknown(unknowns::BARRIER);
    S_GET_BARRIER_STATE_M0: ScalarPlain(id: in_m0) -> b32, synchronizes, if has_split_barriers
        = unknown(unknowns::BARRIER);

    // These wait for other work-groups, which the interpreter runs one after another.
    for (NAME, TEXT, COUNT) in [
        (INIT, "init", (count: any_value)), (BARRIER, "barrier", (count: any_value)), (SEMA_BR, "sema.br", (count: any_value)),
        (SEMA_V, "sema.v", ()), (SEMA_P, "sema.p", ()), (SEMA_RELEASE_ALL, "sema.release.all", ()),
    ] {
        [<AMDGCN_DS_GWS_ NAME>]: Generic(COUNT, resource: b32),
            intrinsic([<"llvm.amdgcn.ds.gws." TEXT>]), synchronizes, loads, stores, opaque;
        [<DS_GWS_ NAME>]: VectorPlain(COUNT, offset: imm, resource: in_m0),
            synchronizes, loads, stores, opaque, if has_global_wave_sync;
    }

    // Hints to the scheduler and to the hardware, which change when things happen and nothing else.
    AMDGCN_WAVE_BARRIER: Generic(), intrinsic("llvm.amdgcn.wave.barrier"), synchronizes = nothing();
    WAVE_BARRIER: ScalarPlain(), synchronizes = nothing();
    AMDGCN_S_DCACHE_INV: Generic(), intrinsic("llvm.amdgcn.s.dcache.inv"), side_effects = nothing();
    S_DCACHE_INV: ScalarPlain(), side_effects = nothing();
    AMDGCN_SCHED_GROUP_BARRIER: Generic(kinds: imm, size: imm, id: imm),
        intrinsic("llvm.amdgcn.sched.group.barrier"), synchronizes = nothing();
    SCHED_GROUP_BARRIER: ScalarPlain(kinds: imm, size: imm, id: imm), synchronizes = nothing();
    for (NAME, TEXT, KIND, CPUS) in [
        (SCHED_BARRIER, "sched.barrier", synchronizes, true),
        (IGLP_OPT, "iglp.opt", synchronizes, true),
        (S_SLEEP, "s.sleep", side_effects, true),
        (S_SETPRIO, "s.setprio", side_effects, true),
        (S_NOP, "s.nop", side_effects, true),
        (S_SETHALT, "s.sethalt", side_effects, true),
        (S_INCPERFLEVEL, "s.incperflevel", side_effects, true),
        (S_DECPERFLEVEL, "s.decperflevel", side_effects, true),
        (S_WAITCNT, "s.waitcnt", side_effects, true),
        (S_WAIT_LOADCNT, "s.wait.loadcnt", side_effects, has_split_counters),
        (S_WAIT_STORECNT, "s.wait.storecnt", side_effects, has_split_counters),
        (S_WAIT_SAMPLECNT, "s.wait.samplecnt", side_effects, has_split_counters),
        (S_WAIT_BVHCNT, "s.wait.bvhcnt", side_effects, has_split_counters),
        (S_WAIT_EXPCNT, "s.wait.expcnt", side_effects, has_split_counters),
        (S_WAIT_DSCNT, "s.wait.dscnt", side_effects, has_split_counters),
        (S_WAIT_KMCNT, "s.wait.kmcnt", side_effects, has_split_counters),
    ] {
        [<AMDGCN_ NAME>]: Generic(hint: imm), intrinsic([<"llvm.amdgcn." TEXT>]), KIND = nothing();
        NAME: ScalarPlain(hint: imm), KIND, if CPUS = nothing();
    }
    AMDGCN_S_SLEEP_VAR: Generic(time: b32), intrinsic("llvm.amdgcn.s.sleep.var"), side_effects = nothing();
    S_SLEEP_VAR: Salu(time: b32), side_effects, if has_split_counters = nothing();

    for (NAME, TEXT, KIND) in [(S_SENDMSG, "s.sendmsg", MESSAGE), (S_SENDMSGHALT, "s.sendmsghalt", LAST_MESSAGE)] {
        [<AMDGCN_ NAME>]: Generic(id: imm, data: b32), intrinsic([<"llvm.amdgcn." TEXT>]), side_effects
            = message(events::KIND, id, data);
        NAME: ScalarPlain(id: imm, data: in_m0), side_effects, reads_exec = message(events::KIND, id, data);
    }
    AMDGCN_S_SENDMSG_RTN: Generic(id: imm) -> T, intrinsic("llvm.amdgcn.s.sendmsg.rtn"), asks_hardware
        = unknown(add(unknowns::ANSWER, id));
    for (NAME, SIZE) in [(S_SENDMSG_RTN_B32, b32), (S_SENDMSG_RTN_B64, b64)] {
        NAME: ScalarPlain(id: imm) -> SIZE, side_effects, if has_message_answers = unknown(add(unknowns::ANSWER, id));
    }
    AMDGCN_S_TTRACEDATA: Generic(data: b32), intrinsic("llvm.amdgcn.s.ttracedata"), side_effects
        = message(events::TRACE, 0, data);
    S_TTRACEDATA: ScalarPlain(data: in_m0), side_effects = message(events::TRACE, 0, data);
    AMDGCN_S_TTRACEDATA_IMM: Generic(data: imm), intrinsic("llvm.amdgcn.s.ttracedata.imm"), side_effects
        = event(events::TRACE, zext(data, 16));
    S_TTRACEDATA_IMM: ScalarPlain(data: imm), side_effects, if has_permlane16 = event(events::TRACE, zext(data, 16));
    S_TRAP: ScalarPlain(id: imm, queue: anything.many()), side_effects
        = if compare(EQ, id, FATAL_TRAP) { trap() } else { event(events::TRAP, zext(id, 16)) };

    AMDGCN_S_GETREG: Generic(field: imm) -> b32, intrinsic("llvm.amdgcn.s.getreg"), asks_hardware = get_field(field);
    S_GETREG_B32: ScalarPlain(field: imm) -> b32, reads_mode, side_effects = get_field(field);
    AMDGCN_S_SETREG: Generic(field: imm, value: b32), intrinsic("llvm.amdgcn.s.setreg"), sets_mode
        = set_field(field, in_lane(value, first_active_lane()));
    S_SETREG_B32: ScalarPlain(value: b32, field: imm), sets_mode = set_field(field, value);
    S_SETREG_IMM32_B32: ScalarPlain(value: imm, field: imm), sets_mode = set_field(field, value);
    S_ROUND_MODE: ScalarPlain(value: imm), sets_mode, if has_denorm_mode
        = write_mode(insert(read_mode(), zext(value, 4), 0));
    S_DENORM_MODE: ScalarPlain(value: imm), sets_mode, if has_denorm_mode
        = write_mode(insert(read_mode(), zext(value, 4), 4));

    for (NAME, TEXT, KEY) in [(S_MEMTIME, "s.memtime", CLOCK), (S_MEMREALTIME, "s.memrealtime", REAL_TIME)] {
        [<AMDGCN_ NAME>]: Generic() -> b64, intrinsic([<"llvm.amdgcn." TEXT>]), asks_hardware = unknown(unknowns::KEY);
        NAME: ScalarPlain() -> b64, side_effects, if !has_message_answers = unknown(unknowns::KEY);
    }
    GET_SHADERCYCLESHILO: ScalarPlain() -> b64, side_effects, clobbers_scc, if has_wide_cycle_counter
        = unknown(unknowns::CLOCK);
    AMDGCN_GROUPSTATICSIZE: Generic() -> b32, intrinsic("llvm.amdgcn.groupstaticsize"), always_uniform
        = static_lds_bytes();

    // The interpreter's code has no addresses.
    AMDGCN_S_GETPC: Generic() -> b64, intrinsic("llvm.amdgcn.s.getpc"), always_uniform, opaque;
    S_GETPC_B64: ScalarPlain() -> b64, spelled("S_GETPC_B64_pseudo"), opaque;
    G_RETURN_ADDRESS: Generic(depth: imm) -> T, intrinsic("llvm.returnaddress"), always_uniform, opaque;
}
