//! The rules. Bits of a register above its value's type are undefined.

use isel_core::mir::sign_extend;
use isel_core::prelude::*;

// The instruction, and not the predicate of the same name.
use crate::instructions::{SLT, *};
use crate::machine::X0;

fn fits(value: i64, bits: u32) -> bool {
    sign_extend(value, bits) == value
}

/// Any constant, twelve bits at a time.
#[emitter]
fn materialize(emit: &mut Emitter, value: i64) -> Operand {
    let (high, low) = (value.wrapping_add(0x800) >> 12 & 0xfffff, sign_extend(value, 12));
    if fits(value, 12) {
        ADDI(X0, value)
    } else if fits(value, 32) {
        if low == 0 { LUI(high) } else { ADDIW(LUI(high), low) }
    } else {
        let rest = value.wrapping_sub(low);
        let shifted = SLLI(materialize(emit, rest >> rest.trailing_zeros()), rest.trailing_zeros());
        if low == 0 { shifted } else { ADDI(shifted, low) }
    }
}

/// The low `bits` bits of a value, zero-extended or sign-extended by `shift_back`.
#[emitter]
fn extend(emit: &mut Emitter, value: Operand, bits: i64, shift_back: Opcode) -> Operand {
    let raised = SLLI(value, 64 - bits);
    emit.build(Emission::of(shift_back), &[raised, (64 - bits).into()])
}

patterns! {
    pub VALUES for crate::Riscv;

    rule constant { G_CONSTANT(k) if let Some(k) = k.imm() => materialize(emit, k) }
    rule undefined { G_IMPLICIT_DEF() => IMPLICIT_DEF() }
    rule stack_object { G_FRAME_INDEX(object) => ADDI(object, 0) }
    for OP in [G_GLOBAL_VALUE, G_CONSTANT_POOL, G_JUMP_TABLE] {
        rule address { OP(symbol) => LOCAL_ADDRESS(symbol) }
    }
    for OP in [G_TRUNC, G_ANYEXT, G_FREEZE, G_CONSTANT_FOLD_BARRIER] {
        rule same_bits { OP(value) => value }
    }
    for OP in [G_INTTOPTR, G_PTRTOINT] {
        rule cast { OP::<b64>(value: b64) => value }
    }
    for OP in [G_ASSERT_ZEXT, G_ASSERT_SEXT, G_ASSERT_ALIGN] {
        rule hint { OP(value, _) => value }
    }
    for (OP, SHIFT) in [(G_ZEXT, SRLI), (G_SEXT, SRAI)] {
        rule extend { OP(value) => extend(emit, value, cx.bits(value).into(), SHIFT) }
    }
    rule extend_word { G_SEXT(value: s32) => ADDIW(value, 0) }
    rule extend_in_place { G_SEXT_INREG(value, bits) if let Some(bits) = bits.imm() => extend(emit, value, bits, SRAI) }
    rule extend_word_in_place { G_SEXT_INREG(value, 32) => ADDIW(value, 0) }
}

patterns! {
    pub ARITHMETIC for crate::Riscv;

    for (OP, INSTRUCTION) in [
        (G_ADD, ADD), (G_SUB, SUB), (G_AND, AND), (G_OR, OR), (G_XOR, XOR), (G_PTR_ADD, ADD),
        (G_SHL, SLL), (G_LSHR, SRL), (G_ASHR, SRA), (G_SLLW, SLLW), (G_SRLW, SRLW), (G_SRAW, SRAW),
        (G_MUL, MUL), (G_SMULH, MULH), (G_UMULH, MULHU), (G_SDIV, DIV), (G_UDIV, DIVU), (G_SREM, REM), (G_UREM, REMU),
        (G_DIVW, DIVW), (G_DIVUW, DIVUW), (G_REMUW, REMUW),
    ] {
        rule registers { OP::<b64>(a, b: b64) => INSTRUCTION(a, b) }
    }
    for (OP, INSTRUCTION) in [(G_ADD, ADDI), (G_AND, ANDI), (G_OR, ORI), (G_XOR, XORI), (G_PTR_ADD, ADDI)] {
        rule immediate { OP::<b64>(a, constant(k)) if fits(k, 12) => INSTRUCTION(a, k) }
    }
    for (OP, INSTRUCTION) in [(G_SHL, SLLI), (G_LSHR, SRLI), (G_ASHR, SRAI)] {
        rule shift { OP::<s64>(a, constant(k)) => INSTRUCTION(a, k & 63) }
    }
    for (OP, INSTRUCTION) in [(G_ADD, ADDW), (G_SUB, SUBW), (G_MUL, MULW)] {
        rule word { G_SEXT_INREG(OP::<s64>(a, b), 32) => INSTRUCTION(a, b) }
    }
    rule word_immediate { G_SEXT_INREG(G_ADD::<s64>(a, constant(k)), 32) if fits(k, 12) => ADDIW(a, k) }

    rule equal { G_ICMP(EQ, a: b64, b) => SLTIU(XOR(a, b), 1) }
    rule unequal { G_ICMP(NE, a: b64, b) => SLTU(0, XOR(a, b)) }
    for (P, SET, FIRST, SECOND) in [
        (ULT, SLTU, a, b), (UGT, SLTU, b, a), (LESS, SLT, a, b), (SGT, SLT, b, a),
    ] {
        rule strict { G_ICMP(P, a: b64, b) => SET(FIRST, SECOND) }
    }
    for (P, SET, FIRST, SECOND) in [(UGE, SLTU, a, b), (ULE, SLTU, b, a), (SGE, SLT, a, b), (SLE, SLT, b, a)] {
        rule or_equal { G_ICMP(P, a: b64, b) => XORI(SET(FIRST, SECOND), 1) }
    }
    for (P, SET) in [(ULT, SLTIU), (LESS, SLTI)] {
        rule under_constant { G_ICMP(P, a: b64, constant(k)) if fits(k, 12) => SET(a, k) }
    }
}

const LESS: Predicate = Predicate::SLT;

/// A register or a stack object, and an offset of twelve bits.
#[complex_pattern(Address, accepts = [_, G_PTR_ADD(_, constant(_)), G_PTR_ADD(G_FRAME_INDEX(_), 8), G_FRAME_INDEX(_)])]
fn address(cx: &Context, address: Operand) -> Option<(Operand, i64)> {
    let near =
        |[base, offset]: [Operand; 2]| Some((base, cx.constant(offset).filter(|&k| fits(k, 12))?));
    let (base, offset) = cx.sources_of(address, G_PTR_ADD).and_then(near).unwrap_or((address, 0));
    Some((cx.sources_of(base, G_FRAME_INDEX).map_or(base, |[object]| object), offset))
}

patterns! {
    pub MEMORY for crate::Riscv;

    for (SIZE, ZERO, SIGN) in [(mem8, LBU, LB), (mem16, LHU, LH), (mem32, LWU, LW)] {
        rule load_zero { G_ZEXTLOAD::<SIZE>(Address((base, offset))) => ZERO(base, offset) }
        rule load_sign { G_SEXTLOAD::<SIZE>(Address((base, offset))) => SIGN(base, offset) }
    }
    for (SIZE, LOAD, STORE) in [(mem8, LB, SB), (mem16, LH, SH), (mem32, LW, SW), (mem64, LD, SD)] {
        rule load { G_LOAD::<SIZE>(Address((base, offset))) => LOAD(base, offset) }
        rule store { G_STORE::<SIZE>(value, Address((base, offset))) => STORE(value, base, offset) }
    }
}

patterns! {
    pub CONTROL for crate::Riscv;

    rule phi { G_PHI(..) => PHI(..cx.root().sources().to_vec()) }
    rule jump { G_BR(to) => JUMP(to) }
    rule jump_indirect { G_BRINDIRECT(address) => JUMP_INDIRECT(address) }
    rule branch { G_BRCOND(condition: s64, to) => BNE(condition, 0, to) }
    for (P, BRANCH, FIRST, SECOND) in [
        (EQ, BEQ, a, b), (NE, BNE, a, b),
        (LESS, BLT, a, b), (SGT, BLT, b, a), (SGE, BGE, a, b), (SLE, BGE, b, a),
        (ULT, BLTU, a, b), (UGT, BLTU, b, a), (UGE, BGEU, a, b), (ULE, BGEU, b, a),
    ] {
        rule compare_and_branch { G_BRCOND(shared(G_ICMP(P, a: b64, b)), to) => BRANCH(FIRST, SECOND, to) }
    }
    rule select { G_SELECT(condition: s64, if_true, if_false) => SELECT(condition, 0, 1, if_true, if_false) }
}
