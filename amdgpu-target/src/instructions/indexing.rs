//! Reading and writing the word of a vector that a register picks.

use isel_core::eval::{Halt, Lane, Value};
use isel_core::mir::OperandKind;

use super::{SYSTEM, in_m0};
use crate::declare::*;

/// What LLVM's own selector writes for the index `sub0`.
const SUB0: i64 = 3;

/// The word that a source names, as a part of a register or as a subregister index.
fn named_word(lane: &mut Lane, source: usize) -> Value {
    let operand = lane.inst.source(source);
    let part = match operand.kind() {
        OperandKind::SubReg(part) => part,
        OperandKind::Reg(_) | OperandKind::Imm(SUB0) => operand.sub,
        _ => {
            lane.halt(Halt::Unmodelled("a subregister index that is written as a number"));
            operand.sub
        }
    };
    (part.offset() / 32).into()
}

isel_core::primitives! {
    fn word_of(lane, source) { named_word(lane, source.u32() as usize) }
    fn register_of(lane, source) { lane.register(lane.inst.source(source.u32() as usize).whole().plain()) }
}

meanings! {
    fn word_start(index, first) = shl(add(zext(index, 32), first), 5);
}

const fn words(count: u16) -> OperandType {
    OperandType::sized(32 * count)
}

/// For an index that differs between lanes, LLVM expands the pseudo into a loop.
const may_loop: Properties = clobbers_m0.and(writes_exec).and(clobbers_scc);

instructions! {
    pub INDEXING after SYSTEM;

    /// `first` is a word of the vector, which follows as an implicit operand.
    S_MOVRELS_B32: ScalarPlain(first: anything, index: in_m0, vector: anything.many()) -> b32
        = extract(register_of(0), word_start(index, word_of(0)), 32);
    for N in [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 16, 32] {
        [<S_INDIRECT_REG_WRITE_MOVREL_B32_V N>]: ScalarPlain(
            vector: words(N).tied_to_result(), value: b32, first: anything, index: in_m0
        ) -> words(N)
            = insert(vector, value, word_start(index, word_of(2)));
        [<SI_INDIRECT_SRC_V N>]: VectorPlain(vector: words(N), index: anything, first: imm) -> b32,
            may_loop
            = extract(vector, word_start(index, first), 32);
        [<SI_INDIRECT_DST_V N>]: VectorPlain(
            vector: words(N).tied_to_result(), index: anything, first: imm, value: b32
        ) -> words(N), may_loop
            = insert(vector, value, word_start(index, first));
    }
}
