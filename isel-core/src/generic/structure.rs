//! Copies, phis, constants, branches, and the putting together and taking apart of values.

use super::flags::{NNEG, NSW, NUW};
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
    IMPLICIT_DEF: Pseudo() -> any_value = undefined(result_bits());
    /// Takes a value and a subregister index for each part.
    REG_SEQUENCE: Pseudo(parts: anything.many()) -> any_value;
    INSERT_SUBREG: Pseudo(whole: any_value, part: any_value, index: anything) -> any_value;
    INLINEASM: Pseudo(operands: anything.many()), side_effects, source_of_divergence, opaque;
    for NAME in [LIFETIME_START, LIFETIME_END, FAKE_USE] {
        NAME: Pseudo(operands: anything.many()), side_effects = nothing();
    }
    for NAME in [DBG_VALUE, DBG_VALUE_LIST, DBG_INSTR_REF, DBG_PHI, DBG_LABEL] {
        NAME: Pseudo(operands: anything.many()), debug_info = nothing();
    }

    G_PHI: Generic(incoming: anything.many()) -> T;
    G_IMPLICIT_DEF: Generic() -> T = undefined(result_bits());
    /// Undefined bits stay so, since each run may freeze them to another value.
    G_FREEZE: Generic(value: T) -> T = value;
    /// In memory the result can be any type of up to 64 bits, vectors included.
    G_CONSTANT: Generic(value: integer_literal) -> T, moves_immediate = value;
    G_FCONSTANT: Generic(value: float_literal) -> T, moves_immediate = value;
    G_CONSTANT_FOLD_BARRIER: Generic(value: T) -> T = value;
    G_FRAME_INDEX: Generic(object: anything) -> T = object;
    G_GLOBAL_VALUE: Generic(global: anything) -> T = global;
    // The interpreter has neither these tables nor the addresses of blocks.
    G_CONSTANT_POOL: Generic(entry: anything) -> T, opaque;
    G_JUMP_TABLE: Generic(table: anything) -> T, opaque;
    G_BRINDIRECT: Generic(address: T), terminator, no_fallthrough, opaque;
    for (NAME, EXTEND) in [(G_ASSERT_ZEXT, zext_in_place), (G_ASSERT_SEXT, sext_in_place)] {
        NAME: Generic(value: T, bits: imm) -> T = each(poison_if(compare(NE, EXTEND(value, bits), value), value));
    }
    G_ASSERT_ALIGN: Generic(value: T, bytes: imm) -> T = poison_if(nonzero(and(value, sub(bytes, 1))), value);

    G_BITCAST: Generic(value: U) -> T = value;
    for (NAME, RESIZE) in [
        (G_INTTOPTR, zext), (G_PTRTOINT, zext), (G_TRUNC, flagged_trunc), (G_ANYEXT, anyext),
        (G_ZEXT, flagged_zext), (G_SEXT, sext),
    ] {
        NAME: Generic(value: U) -> T = each(RESIZE(value, result_bits()));
    }
    for NAME in [G_MERGE_VALUES, G_BUILD_VECTOR, G_BUILD_VECTOR_TRUNC, G_CONCAT_VECTORS] {
        NAME: Generic(parts: U.many()) -> T = joined_sources();
    }
    /// The results share out the one value that the meaning gives.
    G_UNMERGE_VALUES: Generic(whole: U) -> T.many() = whole;
    G_EXTRACT: Generic(whole: U, offset: imm) -> T = extract(whole, offset, result_bits());
    G_INSERT: Generic(whole: T, part: U, offset: imm) -> T = insert(whole, part, offset);
    G_EXTRACT_VECTOR_ELT: Generic(vector: U, index: V) -> T
        = poison_if(is_past(vector, index), extract(vector, element_offset(vector, index), element_bits(vector)));
    G_INSERT_VECTOR_ELT: Generic(vector: T, element: U, index: V) -> T = poison_if(
        is_past(vector, index),
        insert(vector, zext(element, element_bits(vector)), element_offset(vector, index)),
    );

    /// Only the lowest bit of the condition counts, here and in `G_BRCOND`.
    G_SELECT: Generic(condition: U, if_true: T, if_false: T) -> T =
        each(tainted_by(zext(condition, 1), select(condition, if_true, if_false)));
    G_BR: Generic(to: block), terminator, no_fallthrough = jump(to);
    G_BRCOND: Generic(condition: T, to: block), terminator = if condition { jump(to) };
    G_TRAP: Generic(), side_effects = trap();
    G_DEBUGTRAP: Generic(), side_effects = nothing();
}

meanings! {
    fn flagged_trunc(value, bits) = promised(
        NUW,
        compare(NE, zext_in_place(value, bits), value),
        promised(NSW, compare(NE, sext_in_place(value, bits), value), zext(value, bits)),
    );
    fn flagged_zext(value, bits) = promised(NNEG, sign_bit(value), zext(value, bits));
    fn element_offset(vector, index) = mul(zext(index, 128), element_bits(vector));
    fn is_past(vector, index) = compare(UGE, element_offset(vector, index), bits_of(vector));
}
