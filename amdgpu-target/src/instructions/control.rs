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
const parts_lanes: Properties = switches_lanes.and(terminator).and(source_of_divergence);
const leaves_function: Properties = terminator.and(no_fallthrough);

instructions! {
    pub CONTROL after MEMORY;

    S_BRANCH: ScalarPlain(to: block), terminator, no_fallthrough;
    S_CBRANCH_SCC0: ScalarPlain(to: block, condition: scc), terminator;
    S_CBRANCH_SCC1: ScalarPlain(to: block, condition: scc), terminator;
    S_CBRANCH_VCCZ: ScalarPlain(to: block, mask: lane_mask.in_register(VCC)), terminator;
    S_CBRANCH_VCCNZ: ScalarPlain(to: block, mask: lane_mask.in_register(VCC)), terminator;
    S_CBRANCH_EXECZ: ScalarPlain(to: block), terminator, reads_exec;
    S_CBRANCH_EXECNZ: ScalarPlain(to: block), terminator, reads_exec;

    /// Switches off the lanes where the condition is false, and gives those.
    SI_IF: ScalarPlain(condition: lane_mask, if_none: block) -> lane_set, parts_lanes;
    /// Exchanges the active lanes for those that `SI_IF` switched off, and gives the former.
    SI_ELSE: ScalarPlain(waiting: lane_set, if_none: block) -> lane_set, parts_lanes;
    /// Adds the active lanes where the condition holds to those that have left a loop.
    SI_IF_BREAK: ScalarPlain(condition: lane_mask, left: lane_set) -> lane_set, convergent, clobbers_scc;
    /// Switches off the lanes that have left, and repeats the loop while any other remains.
    SI_LOOP: ScalarPlain(left: lane_set, header: block), parts_lanes;
    /// Switches lanes on again.
    SI_END_CF: ScalarPlain(waiting: lane_set), switches_lanes;
    AMDGCN_IF_BREAK: Generic(condition: U, left: T) -> T, intrinsic("llvm.amdgcn.if.break");
    AMDGCN_END_CF: Generic(waiting: T), intrinsic("llvm.amdgcn.end.cf"), side_effects;

    S_ENDPGM: ScalarPlain(code: imm), leaves_function;
    SI_RETURN: ScalarPlain(values: anything.many()), leaves_function;
    SI_RETURN_TO_EPILOG: ScalarPlain(values: anything.many()), leaves_function;

    /// After the address come the callee's name, the registers that it keeps, and its arguments.
    G_SI_CALL: Generic(address: T, rest: anything.many()) -> U, calls;
    SI_CALL: ScalarPlain(address: code_address, rest: anything.many()) -> b64, calls;
    for (NAME, FAMILY) in [(SI_TCRETURN, TailCall), (SI_TCRETURN_GFX, GraphicsTailCall)] {
        NAME: ScalarPlain(address: b64.in_class(class(Family::FAMILY, 64)), rest: anything.many()),
            calls, leaves_function;
    }
    for NAME in [ADJCALLSTACKUP, ADJCALLSTACKDOWN] {
        NAME: ScalarPlain(bytes: imm, popped: imm), side_effects, clobbers_scc;
    }
    /// The address of a symbol, from the halves of its distance to this instruction.
    SI_PC_ADD_REL_OFFSET: ScalarPlain(low: anything, high: anything) -> b64, clobbers_scc;

    S_GETREG_B32: ScalarPlain(field: imm) -> b32, reads_mode, side_effects;
    S_SETREG_B32: ScalarPlain(value: b32, field: imm), reads_mode, writes_mode;
    S_SETREG_IMM32_B32: ScalarPlain(value: imm, field: imm), reads_mode, writes_mode;
    S_DENORM_MODE: ScalarPlain(value: imm), reads_mode, writes_mode, if has_denorm_mode;
    S_ROUND_MODE: ScalarPlain(value: imm), reads_mode, writes_mode, if has_denorm_mode;
}
