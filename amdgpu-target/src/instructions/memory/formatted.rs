//! Buffer accesses that convert each component. They are opaque: the descriptor or the instruction
//! names the format in a code that differs by CPU.

use super::{VECTOR_ATOMICS, buffer_offset, descriptor};
use crate::declare::*;

instructions! {
    pub FORMATTED_MEMORY after VECTOR_ATOMICS;

    for (MODE, VADDR) in [(_OFFSET, ()), (_OFFEN, (vaddr: b32)), (_IDXEN, (vaddr: b32)), (_BOTHEN, (vaddr: b64))] {
        for (KIND, FORMAT) in [(BUFFER, ()), (TBUFFER, (format: imm))] {
            for NAME in [X, XY, XYZ, XYZW, D16_X, D16_XY, D16_XYZ, D16_XYZW] {
                [<KIND _LOAD_FORMAT_ NAME MODE>]: Buffer(
                    resource: descriptor, soffset: buffer_offset, VADDR, offset: imm, FORMAT, cache: imm = 0, swizzle: imm = 0,
                ) -> any_value, loads, opaque;
                [<KIND _STORE_FORMAT_ NAME MODE>]: Buffer(
                    data: any_value,
                    resource: descriptor, soffset: buffer_offset, VADDR, offset: imm, FORMAT, cache: imm = 0, swizzle: imm = 0,
                ), stores, opaque;
            }
        }
    }
}
