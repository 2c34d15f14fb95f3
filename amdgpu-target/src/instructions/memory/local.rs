//! Accesses to local memory. MIR adds `_gfx9` to the name of a gfx8 instruction where it no longer
//! reads `m0`.

use super::FORMATTED_MEMORY;
use super::places::*;
use crate::declare::*;
use crate::registers::{M0, Sgpr};

meanings! {
    fn element_place(address, index, bytes, gds) = local_place(address, mul(zext(index, 32), bytes), gds);
}

instructions! {
    pub LOCAL_MEMORY after FORMATTED_MEMORY;

    for (ADDRESS, PLACE) in [((address: b32, offset: imm, gds: imm = 0), local_place(address, offset, gds))] {
        for (NAME, RESULT, READ, BITS) in [
            (U8, b32, read, 8), (I8, b32, read_signed, 8), (U16, b32, read, 16), (I16, b32, read_signed, 16),
            (B32, b32, read, 32), (B64, b64, read, 64), (B96, b96, read, 96), (B128, b128, read, 128),
        ] {
            [<DS_READ_ NAME>]: Ds(ADDRESS) -> RESULT,
                loads, spelled([<"DS_READ_" NAME "_gfx9">]) if !needs_m0_for_lds = READ(PLACE, BITS);
        }
        for (HALF, SHIFT) in [(_D16, 0), (_D16_HI, 16)] {
            for (NAME, READ, BITS) in [(U8, read, 8), (I8, read_signed, 8), (U16, read, 16)] {
                [<DS_READ_ NAME HALF>]: Ds(old: b32.tied_to_result(), ADDRESS) -> b32,
                    loads, if has_d16_memory = with_half(old, READ(PLACE, BITS), SHIFT);
            }
        }
        for (BITS, DATA) in [(8, b32), (16, b32), (32, b32), (64, b64), (96, b96), (128, b128)] {
            [<DS_WRITE_B BITS>]: Ds(data: DATA, ADDRESS),
                stores, spelled([<"DS_WRITE_B" BITS "_gfx9">]) if !needs_m0_for_lds
                = write(PLACE, zext(data, BITS));
        }
        for BITS in [8, 16] {
            [<DS_WRITE_B BITS _D16_HI>]: Ds(data: b32, ADDRESS), stores, if has_d16_memory
                = write(PLACE, extract(data, 16, BITS));
        }

        for (NAME, TYPE, UPDATE, VALUE, SUFFIX, HAS_IT) in [
            (ADD, U32, add, b32, "_gfx9", true),
            (ADD, U64, add, b64, "_gfx9", true),
            (SUB, U32, sub, b32, "_gfx9", true),
            (SUB, U64, sub, b64, "_gfx9", true),
            (INC, U32, increment_wrapping, b32, "_gfx9", true),
            (INC, U64, increment_wrapping, b64, "_gfx9", true),
            (DEC, U32, decrement_wrapping, b32, "_gfx9", true),
            (DEC, U64, decrement_wrapping, b64, "_gfx9", true),
            (AND, B32, and, b32, "_gfx9", true),
            (AND, B64, and, b64, "_gfx9", true),
            (OR, B32, or, b32, "_gfx9", true),
            (OR, B64, or, b64, "_gfx9", true),
            (XOR, B32, xor, b32, "_gfx9", true),
            (XOR, B64, xor, b64, "_gfx9", true),
            (MIN, I32, smin, b32, "_gfx9", true),
            (MIN, I64, smin, b64, "_gfx9", true),
            (MAX, I32, smax, b32, "_gfx9", true),
            (MAX, I64, smax, b64, "_gfx9", true),
            (MIN, U32, umin, b32, "_gfx9", true),
            (MIN, U64, umin, b64, "_gfx9", true),
            (MAX, U32, umax, b32, "_gfx9", true),
            (MAX, U64, umax, b64, "_gfx9", true),
            (MIN, F32, fmin_number, b32, "_gfx9", true),
            (MIN, F64, fmin_number, b64, "_gfx9", true),
            (MAX, F32, fmax_number, b32, "_gfx9", true),
            (MAX, F64, fmax_number, b64, "_gfx9", true),
            (ADD, F32, fadd, b32, "_gfx9", true),
            (ADD, F64, fadd, b64, "", has_atomic_add_f64),
            (PK_ADD, F16, fadd_halves, b32, "", has_flat_add_v2f16),
            (SUB_CLAMP, U32, usub_sat, b32, "", has_atomic_sub_variants),
            (COND_SUB, U32, subtract_if_possible, b32, "", has_atomic_sub_variants),
        ] {
            [<DS_ NAME _ TYPE>]: Ds(data: VALUE, ADDRESS),
                loads, stores, spelled([<"DS_" NAME _ TYPE SUFFIX>]) if !needs_m0_for_lds, if HAS_IT
                = write(PLACE, UPDATE(read(PLACE, VALUE.bits), data));
            [<DS_ NAME _RTN_ TYPE>]: Ds(data: VALUE, ADDRESS) -> VALUE,
                loads, stores, source_of_divergence,
                spelled([<"DS_" NAME _RTN_ TYPE SUFFIX>]) if !needs_m0_for_lds, if HAS_IT
                = { let old = read(PLACE, VALUE.bits); replace(PLACE, old, UPDATE(old, data)) };
        }

        for (BITS, VALUE) in [(32, b32), (64, b64)] {
            [<DS_WRXCHG_RTN_B BITS>]: Ds(data: VALUE, ADDRESS) -> VALUE,
                loads, stores, source_of_divergence,
                spelled([<"DS_WRXCHG_RTN_B" BITS "_gfx9">]) if !needs_m0_for_lds
                = replace(PLACE, read(PLACE, BITS), data);

            for (NAME, DATA, HAS_IT) in [
                (CMPST, (expected: VALUE, data: VALUE), !has_ds_cmpstore),
                (CMPSTORE, (data: VALUE, expected: VALUE), has_ds_cmpstore),
            ] {
                [<DS_ NAME _B BITS>]: Ds(DATA, ADDRESS),
                    loads, stores, spelled([<"DS_" NAME _B BITS "_gfx9">]) if !needs_m0_for_lds, if HAS_IT
                    = write(PLACE, swapped_if_equal(read(PLACE, BITS), concat(data, expected)));
                [<DS_ NAME _RTN_B BITS>]: Ds(DATA, ADDRESS) -> VALUE,
                    loads, stores, source_of_divergence,
                    spelled([<"DS_" NAME _RTN_B BITS "_gfx9">]) if !needs_m0_for_lds, if HAS_IT
                    = { let old = read(PLACE, BITS); replace(PLACE, old, swapped_if_equal(old, concat(data, expected))) };
            }
        }
    }

    for (BITS, BYTES, HALF, BOTH) in [(32, 4, b32, b64), (64, 8, b64, b128)] {
        /// Two loads, at offsets that count elements.
        [<DS_READ2_B BITS>]: Ds(address: b32, offset: imm, offset1: imm, gds: imm = 0) -> BOTH,
            loads, spelled([<"DS_READ2_B" BITS "_gfx9">]) if !needs_m0_for_lds = concat(
                read(element_place(address, offset, BYTES, gds), BITS),
                read(element_place(address, offset1, BYTES, gds), BITS),
            );
        /// Two stores, at offsets that count elements.
        [<DS_WRITE2_B BITS>]: Ds(data: HALF, data1: HALF, address: b32, offset: imm, offset1: imm, gds: imm = 0),
            stores, spelled([<"DS_WRITE2_B" BITS "_gfx9">]) if !needs_m0_for_lds = {
                write(element_place(address, offset, BYTES, gds), data);
                write(element_place(address, offset1, BYTES, gds), data1);
            };
    }

    for NAME in [DS_APPEND, DS_CONSUME] {
        /// Moves a counter by the number of active lanes. Opaque, as it acts once for the wave.
        NAME: Ds(base: b32.in_bank(Sgpr).in_register(M0), offset: imm, gds: imm = 0) -> b32,
            loads, stores, convergent, opaque;
    }
}
