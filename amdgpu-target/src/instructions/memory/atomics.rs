//! Atomics outside local memory. The lowest bit of the cache policy asks for the old value.

use super::places::*;
use super::{VECTOR_MEMORY, buffer_offset, descriptor, scalar_base};
use crate::declare::*;

instructions! {
    pub VECTOR_ATOMICS after VECTOR_MEMORY;

    // A buffer returns the old value in place of the data. Names in capitals are the columns below.
    for (PREFIX, MODE, FORMAT, ADDRESS, SENT, RETURNED, HAS_IT, PLACE) in [
        (FLAT_, "", Flat, (vaddr: b64), DATA, VALUE, IN_FLAT,
            flat_place(vaddr, offset)),
        (GLOBAL_, "", Global, (vaddr: b64), DATA, VALUE, has_global_instructions && IN_GLOBAL,
            global_place(vaddr, offset)),
        (GLOBAL_, _SADDR, Global, (saddr: scalar_base, vaddr: b32), DATA, VALUE, has_global_instructions && IN_GLOBAL,
            global_place(add(saddr, vaddr), offset)),
        (BUFFER_, _OFFSET, Buffer, (resource: descriptor, soffset: buffer_offset), DATA.tied_to_result(), DATA, IN_GLOBAL,
            raw_place(resource, soffset, 0, offset)),
        (BUFFER_, _OFFEN, Buffer, (resource: descriptor, soffset: buffer_offset, vaddr: b32), DATA.tied_to_result(), DATA, IN_GLOBAL,
            raw_place(resource, soffset, vaddr, offset)),
        (BUFFER_, _IDXEN, Buffer, (resource: descriptor, soffset: buffer_offset, vaddr: b32), DATA.tied_to_result(), DATA, IN_GLOBAL,
            structured_place(resource, soffset, vaddr, 0, offset)),
        (BUFFER_, _BOTHEN, Buffer, (resource: descriptor, soffset: buffer_offset, vaddr: b64), DATA.tied_to_result(), DATA, IN_GLOBAL,
            structured_place(resource, soffset, zext(vaddr, 32), extract(vaddr, 32, 32), offset)),
    ] {
        for (NAME, UPDATE, VALUE, DATA, IN_FLAT, IN_GLOBAL, WITHOUT_RETURN) in [
            (SWAP, exchanged, b32, b32, true, true, true),
            (SWAP_X2, exchanged, b64, b64, true, true, true),
            (ADD, add, b32, b32, true, true, true),
            (ADD_X2, add, b64, b64, true, true, true),
            (SUB, sub, b32, b32, true, true, true),
            (SUB_X2, sub, b64, b64, true, true, true),
            (AND, and, b32, b32, true, true, true),
            (AND_X2, and, b64, b64, true, true, true),
            (OR, or, b32, b32, true, true, true),
            (OR_X2, or, b64, b64, true, true, true),
            (XOR, xor, b32, b32, true, true, true),
            (XOR_X2, xor, b64, b64, true, true, true),
            (SMIN, smin, b32, b32, true, true, true),
            (SMIN_X2, smin, b64, b64, true, true, true),
            (SMAX, smax, b32, b32, true, true, true),
            (SMAX_X2, smax, b64, b64, true, true, true),
            (UMIN, umin, b32, b32, true, true, true),
            (UMIN_X2, umin, b64, b64, true, true, true),
            (UMAX, umax, b32, b32, true, true, true),
            (UMAX_X2, umax, b64, b64, true, true, true),
            (INC, increment_wrapping, b32, b32, true, true, true),
            (INC_X2, increment_wrapping, b64, b64, true, true, true),
            (DEC, decrement_wrapping, b32, b32, true, true, true),
            (DEC_X2, decrement_wrapping, b64, b64, true, true, true),
            (CMPSWAP, swapped_if_equal, b32, b64, true, true, true),
            (CMPSWAP_X2, swapped_if_equal, b64, b128, true, true, true),
            (CSUB, usub_sat, b32, b32, has_atomic_sub_variants, has_global_sub_clamp, has_atomic_sub_variants),
            (COND_SUB_U32, subtract_if_possible, b32, b32, has_atomic_sub_variants, has_atomic_sub_variants, true),
            (ADD_F32, fadd, b32, b32, has_flat_add_f32, has_global_add_f32, true),
            (ADD_F64, fadd, b64, b64, has_atomic_add_f64, has_atomic_add_f64, true),
            (PK_ADD_F16, fadd_halves, b32, b32, has_flat_add_v2f16, has_global_add_v2f16, true),
            (FMIN, fmin_number, b32, b32, has_global_min_max_f32, has_global_min_max_f32, true),
            (FMAX, fmax_number, b32, b32, has_global_min_max_f32, has_global_min_max_f32, true),
            (MIN_F64, fmin_number, b64, b64, has_global_min_max_f64, has_global_min_max_f64, true),
            (MAX_F64, fmax_number, b64, b64, has_global_min_max_f64, has_global_min_max_f64, true),
        ] {
            [<PREFIX ATOMIC_ NAME MODE>]: FORMAT(data: DATA, ADDRESS, offset: imm, cache: imm = 0),
                loads, stores, if HAS_IT && WITHOUT_RETURN
                = write(PLACE, UPDATE(read(PLACE, VALUE.bits), data));
            [<PREFIX ATOMIC_ NAME MODE _RTN>]: FORMAT(data: SENT, ADDRESS, offset: imm, cache: imm = 1) -> RETURNED,
                loads, stores, source_of_divergence, if HAS_IT
                = { let old = read(PLACE, VALUE.bits); replace(PLACE, old, UPDATE(old, data)) };
        }
    }
}
