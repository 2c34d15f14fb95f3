//! Copies, phis, constants, branches, and the putting together and taking apart of values.

use super::{Generic, Pseudo};
use crate::declare::*;

instructions! {
    pub GENERIC_STRUCTURE;

    /// What is left of an instruction that was removed.
    ERASED: Pseudo();
    /// An opcode that is not declared. It is carried through as it was written.
    FOREIGN: Pseudo(operands: anything.many()) -> anything.many(), side_effects, source_of_divergence, opaque;

    /// Between registers of different sizes, the low bits are copied and the others undefined.
    COPY: Pseudo(value: any_value) -> any_value;
    /// Takes a value and a block for each predecessor.
    PHI: Pseudo(incoming: anything.many()) -> any_value;
    IMPLICIT_DEF: Pseudo() -> any_value;
    /// Takes a value and a subregister index for each part.
    REG_SEQUENCE: Pseudo(parts: anything.many()) -> any_value;
    INSERT_SUBREG: Pseudo(whole: any_value, part: any_value, index: anything) -> any_value;
    INLINEASM: Pseudo(operands: anything.many()), side_effects, source_of_divergence, opaque;
    for NAME in [LIFETIME_START, LIFETIME_END, FAKE_USE] {
        NAME: Pseudo(operands: anything.many()), side_effects;
    }
    for NAME in [DBG_VALUE, DBG_VALUE_LIST, DBG_INSTR_REF, DBG_PHI, DBG_LABEL] {
        NAME: Pseudo(operands: anything.many()), debug_info;
    }

    G_PHI: Generic(incoming: anything.many()) -> T;
    G_IMPLICIT_DEF: Generic() -> T;
    G_FREEZE: Generic(value: T) -> T;
    /// In memory the result can be any type of up to 64 bits, vectors included.
    G_CONSTANT: Generic(value: integer_literal) -> T, moves_immediate;
    G_FCONSTANT: Generic(value: float_literal) -> T, moves_immediate;
    G_CONSTANT_FOLD_BARRIER: Generic(value: T) -> T;
    G_FRAME_INDEX: Generic(object: anything) -> T;
    G_GLOBAL_VALUE: Generic(global: anything) -> T;
    G_ASSERT_ZEXT: Generic(value: T, bits: imm) -> T;
    G_ASSERT_SEXT: Generic(value: T, bits: imm) -> T;
    G_ASSERT_ALIGN: Generic(value: T, bytes: imm) -> T;

    for NAME in [G_BITCAST, G_INTTOPTR, G_PTRTOINT, G_TRUNC, G_ANYEXT, G_ZEXT, G_SEXT] {
        NAME: Generic(value: U) -> T;
    }
    for NAME in [G_MERGE_VALUES, G_BUILD_VECTOR, G_BUILD_VECTOR_TRUNC, G_CONCAT_VECTORS] {
        NAME: Generic(parts: U.many()) -> T;
    }
    G_UNMERGE_VALUES: Generic(whole: U) -> T.many();
    G_EXTRACT: Generic(whole: U, offset: imm) -> T;
    G_INSERT: Generic(whole: T, part: U, offset: imm) -> T;
    G_EXTRACT_VECTOR_ELT: Generic(vector: U, index: V) -> T;
    G_INSERT_VECTOR_ELT: Generic(vector: T, element: U, index: V) -> T;

    /// Only the lowest bit of the condition counts, here and in `G_BRCOND`.
    G_SELECT: Generic(condition: U, if_true: T, if_false: T) -> T;
    G_BR: Generic(to: block), terminator, no_fallthrough;
    G_BRCOND: Generic(condition: T, to: block), terminator;
    G_TRAP: Generic(), side_effects;
    G_DEBUGTRAP: Generic(), side_effects;
}
