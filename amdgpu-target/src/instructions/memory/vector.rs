//! Vector loads and stores outside local memory, in each addressing mode.

use super::{SCALAR_MEMORY, buffer_offset, descriptor, scalar_base, scalar32};
use crate::declare::*;

instructions! {
    pub VECTOR_MEMORY after SCALAR_MEMORY;

    for (PREFIX, MODE, FORMAT, ADDRESS, TAIL, HAS_MODE) in [
        (FLAT_, "", Flat, (vaddr: b64), (), true),
        (GLOBAL_, "", Global, (vaddr: b64), (), has_global_instructions),
        (GLOBAL_, _SADDR, Global, (saddr: scalar_base, vaddr: b32), (), has_global_instructions),
        (SCRATCH_, "", Scratch, (vaddr: b32), (), has_flat_scratch),
        (SCRATCH_, _SADDR, Scratch, (saddr: scalar32), (), has_flat_scratch),
        (SCRATCH_, _SVS, Scratch, (saddr: scalar32, vaddr: b32), (), has_scratch_with_both_addresses),
        (BUFFER_, _OFFSET, Buffer, (resource: descriptor, soffset: buffer_offset), (swizzle: imm = 0), true),
        (BUFFER_, _OFFEN, Buffer, (resource: descriptor, soffset: buffer_offset, vaddr: b32), (swizzle: imm = 0), true),
        (BUFFER_, _IDXEN, Buffer, (resource: descriptor, soffset: buffer_offset, vaddr: b32), (swizzle: imm = 0), true),
        (BUFFER_, _BOTHEN, Buffer, (resource: descriptor, soffset: buffer_offset, vaddr: b64), (swizzle: imm = 0), true),
    ] {
        for (NAME, RESULT) in [
            (UBYTE, b32), (SBYTE, b32), (USHORT, b32), (SSHORT, b32),
            (DWORD, b32), (DWORDX2, b64), (DWORDX3, b96), (DWORDX4, b128),
        ] {
            [<PREFIX LOAD_ NAME MODE>]: FORMAT(ADDRESS, offset: imm, cache: imm = 0, TAIL) -> RESULT,
                loads, if HAS_MODE;
        }
        for NAME in [UBYTE_D16, SBYTE_D16, SHORT_D16, UBYTE_D16_HI, SBYTE_D16_HI, SHORT_D16_HI] {
            [<PREFIX LOAD_ NAME MODE>]:
                FORMAT(old: b32.tied_to_result(), ADDRESS, offset: imm, cache: imm = 0, TAIL) -> b32,
                loads, if HAS_MODE && has_d16_memory;
        }
        for (NAME, DATA, HAS_SIZE) in [
            (BYTE, b32, true), (SHORT, b32, true),
            (BYTE_D16_HI, b32, has_d16_memory), (SHORT_D16_HI, b32, has_d16_memory),
            (DWORD, b32, true), (DWORDX2, b64, true), (DWORDX3, b96, true), (DWORDX4, b128, true),
        ] {
            [<PREFIX STORE_ NAME MODE>]: FORMAT(data: DATA, ADDRESS, offset: imm, cache: imm = 0, TAIL),
                stores, if HAS_MODE && HAS_SIZE;
        }
    }
}
