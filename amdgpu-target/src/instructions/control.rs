//! Branches, calls and the pseudos of divergent control flow.

use super::MEMORY;
use crate::declare::*;
use crate::registers::classes::{Family, class};
use crate::registers::{Sgpr, VCC};

/// A bit for each lane, as an integer of the wave's size.
pub const lane_set: OperandType = any_value.in_bank(Sgpr);
/// The address of a function.
const code_address: OperandType = b64.in_class(class(Family::ScalarNoExec, 64));

/// What the pseudos that switch lanes on and off have in common.
const switches_lanes: Properties = writes_exec.and(reads_exec).and(clobbers_scc).and(side_effects);
const parts_lanes: Properties =
    switches_lanes.and(terminator).and(source_of_divergence).and(always_uniform);
const leaves_function: Properties = terminator.and(no_fallthrough);

meanings! {
    /// Makes `lanes` the active ones, and skips to a block if there are none.
    fn continue_with(lanes, if_none) = { write_exec(lanes); if is_zero(lanes) { jump(if_none) } };
}

instructions! {
    pub CONTROL after MEMORY;

    S_BRANCH: ScalarPlain(to: block), terminator, no_fallthrough = jump(to);
    S_CBRANCH_SCC0: ScalarPlain(to: block, condition: scc), terminator = if not(condition) { jump(to) };
    S_CBRANCH_SCC1: ScalarPlain(to: block, condition: scc), terminator = if condition { jump(to) };
    S_CBRANCH_VCCZ: ScalarPlain(to: block, mask: lane_mask.in_register(VCC)), terminator
        = if is_zero(mask) { jump(to) };
    S_CBRANCH_VCCNZ: ScalarPlain(to: block, mask: lane_mask.in_register(VCC)), terminator
        = if nonzero(mask) { jump(to) };
    S_CBRANCH_EXECZ: ScalarPlain(to: block), terminator, reads_exec
        = if is_zero(read_exec()) { jump(to) };
    S_CBRANCH_EXECNZ: ScalarPlain(to: block), terminator, reads_exec
        = if nonzero(read_exec()) { jump(to) };

    /// Switches off the lanes where the condition is false, and gives those.
    SI_IF: ScalarPlain(condition: lane_mask, if_none: block) -> lane_set, parts_lanes
        = {
        let before = read_exec();
        continue_with(and(before, condition), if_none);
        and(before, not(condition))
    };
    /// Exchanges the active lanes for those that `SI_IF` switched off, and gives the former. Both
    /// sets are active from the start of its block.
    SI_ELSE: ScalarPlain(waiting: lane_set, if_none: block) -> lane_set, parts_lanes
        = {
        let done = and(read_exec(), not(waiting));
        continue_with(waiting, if_none);
        done
    };
    /// Adds the active lanes where the condition holds to those that have left a loop.
    SI_IF_BREAK: ScalarPlain(condition: lane_mask, left: lane_set) -> lane_set, convergent, clobbers_scc
        = or(and(condition, read_exec()), left);
    /// Switches off the lanes that have left, and repeats the loop while any other remains.
    SI_LOOP: ScalarPlain(left: lane_set, header: block), parts_lanes
        = {
        write_exec(and(read_exec(), not(left)));
        if nonzero(read_exec()) { jump(header) }
    };
    /// Switches lanes on again.
    SI_END_CF: ScalarPlain(waiting: lane_set), switches_lanes = write_exec(or(read_exec(), waiting));
    AMDGCN_IF_BREAK: Generic(condition: b1, left: T) -> T, intrinsic("llvm.amdgcn.if.break"), always_uniform
        = or(ballot(condition), left);
    AMDGCN_END_CF: Generic(waiting: T), intrinsic("llvm.amdgcn.end.cf"), side_effects, writes_exec
        = write_exec(or(read_exec(), waiting));

    // The loop that runs an instruction once for each value that the lanes have for a scalar operand.
    S_AND_SAVEEXEC: ScalarPlain(lanes: lane_set) -> lane_set, switches_lanes,
        spelled("S_AND_SAVEEXEC_B32") if wave32, spelled("S_AND_SAVEEXEC_B64") if !wave32
        = { let before = read_exec(); write_exec(and(before, lanes)); before };
    S_XOR_TERMINATOR: ScalarPlain(src0: lane_set, src1: lane_set) -> lane_set, terminator, clobbers_scc,
        spelled("S_XOR_B32_term") if wave32, spelled("S_XOR_B64_term") if !wave32
        = xor(src0, src1);
    S_MOV_TERMINATOR: ScalarPlain(src0: lane_set) -> lane_set, terminator,
        spelled("S_MOV_B32_term") if wave32, spelled("S_MOV_B64_term") if !wave32
        = src0;
    SI_WATERFALL_LOOP: ScalarPlain(header: block), terminator, reads_exec, source_of_divergence
        = if nonzero(read_exec()) { jump(header) };

    /// Lanes that get here are left out of the program's meaning.
    AMDGCN_UNREACHABLE: Generic(), intrinsic("llvm.amdgcn.unreachable"), side_effects, convergent = nothing();
    SI_MASKED_UNREACHABLE: ScalarPlain(), side_effects = nothing();
    // A killed lane must stay off at every later join, which the masks that are held cannot say.
    AMDGCN_KILL: Generic(lives: b1), intrinsic("llvm.amdgcn.kill"), side_effects, opaque;
    SI_KILL_I1_PSEUDO: ScalarPlain(lives: lane_mask, inverted: imm = 0), switches_lanes, opaque;

    AMDGCN_ENDPGM: Generic(), intrinsic("llvm.amdgcn.endpgm"), side_effects, convergent = end_program();
    S_ENDPGM: ScalarPlain(code: imm), leaves_function = end_program();
    SI_RETURN: ScalarPlain(values: anything.many()), leaves_function = return_to_caller();
    SI_RETURN_TO_EPILOG: ScalarPlain(values: anything.many()), leaves_function = return_to_caller();

    /// After the address come the callee's name, the registers that it keeps, and its arguments.
    G_SI_CALL: Generic(address: T.in_bank(Sgpr), rest: anything.many()) -> U, calls = {
        // A wave has one program counter. Bank assignment makes a loop of such a call.
        if nonzero(ballot(compare(NE, address, in_lane(address, first_active_lane())))) { unmodelled() };
        call_function(address);
        undefined(64)
    };
    SI_CALL: ScalarPlain(address: code_address, rest: anything.many()) -> b64, calls
        = { call_function(address); undefined(64) };
    for (NAME, FAMILY) in [(SI_TCRETURN, TailCall), (SI_TCRETURN_GFX, GraphicsTailCall)] {
        NAME: ScalarPlain(address: b64.in_class(class(Family::FAMILY, 64)), rest: anything.many()),
            calls, leaves_function = tail_call(address);
    }
    for NAME in [ADJCALLSTACKUP, ADJCALLSTACKDOWN] {
        NAME: ScalarPlain(bytes: imm, popped: imm), side_effects, clobbers_scc = nothing();
    }
    /// The address of a symbol, from the halves of its distance to this instruction.
    SI_PC_ADD_REL_OFFSET: ScalarPlain(low: anything, high: anything) -> b64, clobbers_scc
        = concat(zext(low, 32), zext(high, 32));
}
