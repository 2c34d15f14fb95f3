//! The instructions, each with its meaning.

use isel_core::declare::*;
use isel_core::generic::GENERIC;
use isel_core::generic::formats::Generic;
use isel_core::mir::Predicate;

use crate::machine::{Gpr, JUMP_TARGETS, has_multiply};

/// MIR writes every instruction just as it is declared, so one format is enough.
const Rv: Format =
    Format { id: 0, execution: Execution::PerWave, result_bank: Gpr, properties: Properties::NONE };

meanings! {
    fn low(value) = zext(value, 32);
    /// The `w` instructions compute in 32 bits, and sign-extend.
    fn word(value) = sext(low(value), 64);
    fn less(a, b) = compare(Predicate::SLT, a, b);
    fn below(a, b) = compare(Predicate::ULT, a, b);
    fn simm12(value) = sext(zext(value, 12), 64);
}

instructions! {
    pub RV64IM after GENERIC;

    LUI: Rv(upper: imm) -> b64 = word(shl(zext(upper, 32), 12));
    /// LLVM turns it into `auipc` and `addi`.
    LOCAL_ADDRESS: Rv(symbol: imm) -> b64, spelled("PseudoLLA") = symbol;
    for (NAME, IMMEDIATE, OP) in [
        (ADD, ADDI, add), (AND, ANDI, and), (OR, ORI, or), (XOR, XORI, xor), (SLT, SLTI, less), (SLTU, SLTIU, below),
    ] {
        NAME: Rv(a: b64, b: b64) -> b64 = OP(a, b);
        IMMEDIATE: Rv(a: b64, k: imm) -> b64 = OP(a, simm12(k));
    }
    SUB: Rv(a: b64, b: b64) -> b64 = sub(a, b);
    ADDW: Rv(a: b64, b: b64) -> b64 = word(add(a, b));
    SUBW: Rv(a: b64, b: b64) -> b64 = word(sub(a, b));
    ADDIW: Rv(a: b64, k: imm) -> b64 = word(add(a, simm12(k)));
    for (NAME, OP) in [(SLL, shl), (SRL, lshr), (SRA, ashr)] {
        NAME: Rv(a: b64, b: b64) -> b64 = OP(a, and(b, 63));
        [<NAME I>]: Rv(a: b64, k: imm) -> b64 = OP(a, k);
        [<NAME W>]: Rv(a: b64, b: b64) -> b64 = word(OP(low(a), and(b, 31)));
        /// What LLVM's legalizer makes of a 32-bit shift.
        [<G_ NAME W>]: Generic(a: b64, b: b64) -> b64 = word(OP(low(a), and(b, 31)));
    }
    for (NAME, OP) in [
        (MUL, mul), (MULH, smul_high), (MULHU, umul_high), (DIV, sdiv), (DIVU, udiv), (REM, srem), (REMU, urem),
    ] {
        NAME: Rv(a: b64, b: b64) -> b64, if has_multiply = OP(a, b);
    }
    MULW: Rv(a: b64, b: b64) -> b64, if has_multiply = word(mul(a, b));
    for (NAME, OP) in [(DIVW, sdiv), (DIVUW, udiv), (REMUW, urem)] {
        NAME: Rv(a: b64, b: b64) -> b64, if has_multiply = word(OP(low(a), low(b)));
        [<G_ NAME>]: Generic(a: b64, b: b64) -> b64 = word(OP(low(a), low(b)));
    }

    for (NAME, BITS, EXTEND) in [
        (LB, 8, sext), (LH, 16, sext), (LW, 32, sext), (LD, 64, sext), (LBU, 8, zext), (LHU, 16, zext), (LWU, 32, zext),
    ] {
        NAME: Rv(base: b64, offset: imm) -> b64, loads = EXTEND(load(0, add(base, simm12(offset)), BITS), 64);
    }
    for (NAME, BITS) in [(SB, 8), (SH, 16), (SW, 32), (SD, 64)] {
        NAME: Rv(value: b64, base: b64, offset: imm), stores = store(0, add(base, simm12(offset)), zext(value, BITS));
    }

    for (NAME, PREDICATE) in [(BEQ, EQ), (BNE, NE), (BLT, SLT), (BGE, SGE), (BLTU, ULT), (BGEU, UGE)] {
        NAME: Rv(a: b64, b: b64, to: block), terminator = if compare(Predicate::PREDICATE, a, b) { jump(to) };
    }
    JUMP: Rv(to: block), spelled("PseudoBR"), terminator, no_fallthrough = jump(to);
    /// The interpreter's blocks have no addresses.
    JUMP_INDIRECT: Rv(address: b64.in_class(JUMP_TARGETS), offset: imm = 0),
        spelled("PseudoBRIND"), terminator, no_fallthrough, opaque;
    /// LLVM turns it into a branch. Condition 1, the only one used here, is "not equal".
    SELECT: Rv(a: b64, b: b64, condition: imm, if_true: b64, if_false: b64) -> b64, spelled("Select_GPR_Using_CC_GPR")
        = if compare(Predicate::EQ, condition, 1) { select(compare(Predicate::NE, a, b), if_true, if_false) } else { unmodelled() };

    // Generic MIR holds these already.
    RETURN: Rv(values: anything.many()), spelled("PseudoRET"), terminator, no_fallthrough = return_to_caller();
    for (SUFFIX, TEXT) in [("", ""), (_INDIRECT, "Indirect")] {
        [<CALL SUFFIX>]: Rv(callee: anything, rest: anything.many()), spelled([<"PseudoCALL" TEXT>]), calls
            = call_function(callee);
        [<TAIL SUFFIX>]: Rv(callee: anything, rest: anything.many()), spelled([<"PseudoTAIL" TEXT>]),
            calls, terminator, no_fallthrough = tail_call(callee);
    }
}
