//! Scalar loads, through a pointer or a buffer descriptor.

use super::places::*;
use super::{descriptor, scalar_base, scalar32};
use crate::declare::*;
use crate::instructions::GENERIC_MEMORY_OPS;
use crate::registers::classes::{Family, class};

const loaded32: OperandType = b32.in_class(class(Family::ScalarNoM0NoExec, 32));
const loaded64: OperandType = b64.in_class(class(Family::ScalarNoExec, 64));

meanings! {
    fn through_pointer(base, soffset, offset) = global_place(add(base, soffset), offset);
    fn through_descriptor(base, soffset, offset) = raw_place(base, 0, soffset, offset);
}

instructions! {
    pub SCALAR_MEMORY after GENERIC_MEMORY_OPS;

    for (PREFIX, BASE, THROUGH) in [
        (S_LOAD_, scalar_base, through_pointer), (S_BUFFER_LOAD_, descriptor, through_descriptor),
    ] {
        for (MODE, OFFSETS, PLACE, HAS_MODE) in [
            (_IMM, (offset: imm), THROUGH(base, 0, offset), true),
            (_SGPR, (soffset: scalar32), THROUGH(base, soffset, 0), !has_wide_offsets),
            (_SGPR_IMM, (soffset: scalar32, offset: imm), THROUGH(base, soffset, offset), has_scalar_load_with_both_offsets),
        ] {
            for (NAME, RESULT, READ, BITS, HAS_SIZE) in [
                (U8, loaded32, read, 8, has_all_scalar_load_sizes),
                (I8, loaded32, read_signed, 8, has_all_scalar_load_sizes),
                (U16, loaded32, read, 16, has_all_scalar_load_sizes),
                (I16, loaded32, read_signed, 16, has_all_scalar_load_sizes),
                (DWORD, loaded32, read, 32, true),
                (DWORDX3, b96, read, 96, has_all_scalar_load_sizes),
            ] {
                [<PREFIX NAME MODE>]: Smem(base: BASE, OFFSETS, cache: imm = 0) -> RESULT,
                    loads, if HAS_MODE && HAS_SIZE = READ(PLACE, BITS);
            }
            for (NAME, RESULT) in [(DWORDX2, loaded64), (DWORDX4, b128), (DWORDX8, b256), (DWORDX16, b512)] {
                [<PREFIX NAME MODE>]: Smem(base: BASE, OFFSETS, cache: imm = 0) -> RESULT,
                    loads, if HAS_MODE = read(PLACE, result_bits());
                /// Its result is kept apart from its address, so that it can be repeated.
                [<PREFIX NAME MODE _ec>]: Smem(base: BASE, OFFSETS, cache: imm = 0) -> RESULT.written_early(),
                    loads, if HAS_MODE && has_xnack = read(PLACE, result_bits());
            }
        }
    }
}
