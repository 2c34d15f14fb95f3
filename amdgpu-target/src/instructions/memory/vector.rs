//! Vector loads and stores outside local memory, in each addressing mode.

use super::places::*;
use super::{SCALAR_MEMORY, buffer_offset, descriptor, scalar_base, scalar32};
use crate::declare::*;

instructions! {
    pub VECTOR_MEMORY after SCALAR_MEMORY;

    for (PREFIX, MODE, FORMAT, ADDRESS, TAIL, HAS_MODE, PLACE) in [
        (FLAT_, "", Flat, (vaddr: b64), (), true,
            flat_place(vaddr, offset)),
        (GLOBAL_, "", Global, (vaddr: b64), (), has_global_instructions,
            global_place(vaddr, offset)),
        (GLOBAL_, _SADDR, Global, (saddr: scalar_base, vaddr: b32), (), has_global_instructions,
            global_place(add(saddr, vaddr), offset)),
        (SCRATCH_, "", Scratch, (vaddr: b32), (), has_flat_scratch,
            scratch_place(0, vaddr, offset)),
        (SCRATCH_, _SADDR, Scratch, (saddr: scalar32), (), has_flat_scratch,
            scratch_place(saddr, 0, offset)),
        (SCRATCH_, _SVS, Scratch, (saddr: scalar32, vaddr: b32), (), has_scratch_with_both_addresses,
            scratch_place(saddr, vaddr, offset)),
        (BUFFER_, _OFFSET, Buffer, (resource: descriptor, soffset: buffer_offset), (swizzle: imm = 0), true,
            raw_place(resource, soffset, 0, offset)),
        (BUFFER_, _OFFEN, Buffer, (resource: descriptor, soffset: buffer_offset, vaddr: b32), (swizzle: imm = 0), true,
            raw_place(resource, soffset, vaddr, offset)),
        (BUFFER_, _IDXEN, Buffer, (resource: descriptor, soffset: buffer_offset, vaddr: b32), (swizzle: imm = 0), true,
            structured_place(resource, soffset, vaddr, 0, offset)),
        (BUFFER_, _BOTHEN, Buffer, (resource: descriptor, soffset: buffer_offset, vaddr: b64), (swizzle: imm = 0), true,
            structured_place(resource, soffset, zext(vaddr, 32), extract(vaddr, 32, 32), offset)),
    ] {
        for (NAME, RESULT, READ, BITS) in [
            (UBYTE, b32, read, 8), (SBYTE, b32, read_signed, 8),
            (USHORT, b32, read, 16), (SSHORT, b32, read_signed, 16),
            (DWORD, b32, read, 32), (DWORDX2, b64, read, 64), (DWORDX3, b96, read, 96), (DWORDX4, b128, read, 128),
        ] {
            [<PREFIX LOAD_ NAME MODE>]: FORMAT(ADDRESS, offset: imm, cache: imm = 0, TAIL) -> RESULT,
                loads, if HAS_MODE = READ(PLACE, BITS);
        }
        for (HALF, SHIFT) in [(_D16, 0), (_D16_HI, 16)] {
            for (NAME, READ, BITS) in [(UBYTE, read, 8), (SBYTE, read_signed, 8), (SHORT, read, 16)] {
                [<PREFIX LOAD_ NAME HALF MODE>]:
                    FORMAT(old: b32.tied_to_result(), ADDRESS, offset: imm, cache: imm = 0, TAIL) -> b32,
                    loads, if HAS_MODE && has_d16_memory = with_half(old, READ(PLACE, BITS), SHIFT);
            }
        }
        for (NAME, DATA, SHIFT, BITS, HAS_SIZE) in [
            (BYTE, b32, 0, 8, true), (BYTE_D16_HI, b32, 16, 8, has_d16_memory),
            (SHORT, b32, 0, 16, true), (SHORT_D16_HI, b32, 16, 16, has_d16_memory),
            (DWORD, b32, 0, 32, true), (DWORDX2, b64, 0, 64, true),
            (DWORDX3, b96, 0, 96, true), (DWORDX4, b128, 0, 128, true),
        ] {
            [<PREFIX STORE_ NAME MODE>]: FORMAT(data: DATA, ADDRESS, offset: imm, cache: imm = 0, TAIL),
                stores, if HAS_MODE && HAS_SIZE = write(PLACE, extract(data, SHIFT, BITS));
        }
    }
}
