//! Atomics outside local memory. The lowest bit of the cache policy asks for the old value.

use super::{VECTOR_MEMORY, buffer_offset, descriptor, scalar_base};
use crate::declare::*;

instructions! {
    pub VECTOR_ATOMICS after VECTOR_MEMORY;

    // A buffer returns the old value in place of the data. Names in capitals are the columns below.
    for (PREFIX, MODE, FORMAT, ADDRESS, SENT, RETURNED, HAS_IT) in [
        (FLAT_, "", Flat, (vaddr: b64), DATA, VALUE, IN_FLAT),
        (GLOBAL_, "", Global, (vaddr: b64), DATA, VALUE, has_global_instructions && IN_GLOBAL),
        (GLOBAL_, _SADDR, Global, (saddr: scalar_base, vaddr: b32), DATA, VALUE, has_global_instructions && IN_GLOBAL),
        (BUFFER_, _OFFSET, Buffer, (resource: descriptor, soffset: buffer_offset), DATA.tied_to_result(), DATA, IN_GLOBAL),
        (BUFFER_, _OFFEN, Buffer, (resource: descriptor, soffset: buffer_offset, vaddr: b32), DATA.tied_to_result(), DATA, IN_GLOBAL),
        (BUFFER_, _IDXEN, Buffer, (resource: descriptor, soffset: buffer_offset, vaddr: b32), DATA.tied_to_result(), DATA, IN_GLOBAL),
        (BUFFER_, _BOTHEN, Buffer, (resource: descriptor, soffset: buffer_offset, vaddr: b64), DATA.tied_to_result(), DATA, IN_GLOBAL),
    ] {
        for (NAME, VALUE, DATA, IN_FLAT, IN_GLOBAL, WITHOUT_RETURN) in [
            (SWAP, b32, b32, true, true, true),
            (SWAP_X2, b64, b64, true, true, true),
            (ADD, b32, b32, true, true, true),
            (ADD_X2, b64, b64, true, true, true),
            (SUB, b32, b32, true, true, true),
            (SUB_X2, b64, b64, true, true, true),
            (AND, b32, b32, true, true, true),
            (AND_X2, b64, b64, true, true, true),
            (OR, b32, b32, true, true, true),
            (OR_X2, b64, b64, true, true, true),
            (XOR, b32, b32, true, true, true),
            (XOR_X2, b64, b64, true, true, true),
            (SMIN, b32, b32, true, true, true),
            (SMIN_X2, b64, b64, true, true, true),
            (SMAX, b32, b32, true, true, true),
            (SMAX_X2, b64, b64, true, true, true),
            (UMIN, b32, b32, true, true, true),
            (UMIN_X2, b64, b64, true, true, true),
            (UMAX, b32, b32, true, true, true),
            (UMAX_X2, b64, b64, true, true, true),
            (INC, b32, b32, true, true, true),
            (INC_X2, b64, b64, true, true, true),
            (DEC, b32, b32, true, true, true),
            (DEC_X2, b64, b64, true, true, true),
            (CMPSWAP, b32, b64, true, true, true),
            (CMPSWAP_X2, b64, b128, true, true, true),
            (CSUB, b32, b32, has_atomic_sub_variants, has_global_sub_clamp, has_atomic_sub_variants),
            (COND_SUB_U32, b32, b32, has_atomic_sub_variants, has_atomic_sub_variants, true),
            (ADD_F32, b32, b32, has_flat_add_f32, has_global_add_f32, true),
            (ADD_F64, b64, b64, has_atomic_add_f64, has_atomic_add_f64, true),
            (PK_ADD_F16, b32, b32, has_flat_add_v2f16, has_global_add_v2f16, true),
            (FMIN, b32, b32, has_global_min_max_f32, has_global_min_max_f32, true),
            (FMAX, b32, b32, has_global_min_max_f32, has_global_min_max_f32, true),
            (MIN_F64, b64, b64, has_global_min_max_f64, has_global_min_max_f64, true),
            (MAX_F64, b64, b64, has_global_min_max_f64, has_global_min_max_f64, true),
        ] {
            [<PREFIX ATOMIC_ NAME MODE>]: FORMAT(data: DATA, ADDRESS, offset: imm, cache: imm = 0),
                loads, stores, if HAS_IT && WITHOUT_RETURN;
            [<PREFIX ATOMIC_ NAME MODE _RTN>]: FORMAT(data: SENT, ADDRESS, offset: imm, cache: imm = 1) -> RETURNED,
                loads, stores, source_of_divergence, if HAS_IT;
        }
    }
}
