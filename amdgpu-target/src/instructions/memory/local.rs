//! Accesses to local memory. MIR adds `_gfx9` to the name of a gfx8 instruction where it no longer
//! reads `m0`.

use super::FORMATTED_MEMORY;
use crate::declare::*;
use crate::registers::{M0, Sgpr};

instructions! {
    pub LOCAL_MEMORY after FORMATTED_MEMORY;

    for (NAME, RESULT) in [
        (U8, b32), (I8, b32), (U16, b32), (I16, b32), (B32, b32), (B64, b64), (B96, b96), (B128, b128),
    ] {
        [<DS_READ_ NAME>]: Ds(address: b32, offset: imm, gds: imm = 0) -> RESULT,
            loads, spelled([<"DS_READ_" NAME "_gfx9">]) if !needs_m0_for_lds;
    }
    for NAME in [U8_D16, I8_D16, U16_D16, U8_D16_HI, I8_D16_HI, U16_D16_HI] {
        [<DS_READ_ NAME>]: Ds(old: b32.tied_to_result(), address: b32, offset: imm, gds: imm = 0) -> b32,
            loads, if has_d16_memory;
    }
    for (NAME, DATA) in [(B8, b32), (B16, b32), (B32, b32), (B64, b64), (B96, b96), (B128, b128)] {
        [<DS_WRITE_ NAME>]: Ds(data: DATA, address: b32, offset: imm, gds: imm = 0),
            stores, spelled([<"DS_WRITE_" NAME "_gfx9">]) if !needs_m0_for_lds;
    }
    for NAME in [B8_D16_HI, B16_D16_HI] {
        [<DS_WRITE_ NAME>]: Ds(data: b32, address: b32, offset: imm, gds: imm = 0), stores, if has_d16_memory;
    }

    for (NAME, HALF, BOTH) in [(B32, b32, b64), (B64, b64, b128)] {
        /// Two loads, at offsets that count elements.
        [<DS_READ2_ NAME>]: Ds(address: b32, offset: imm, offset1: imm, gds: imm = 0) -> BOTH,
            loads, spelled([<"DS_READ2_" NAME "_gfx9">]) if !needs_m0_for_lds;
        /// Two stores, at offsets that count elements.
        [<DS_WRITE2_ NAME>]: Ds(data: HALF, data1: HALF, address: b32, offset: imm, offset1: imm, gds: imm = 0),
            stores, spelled([<"DS_WRITE2_" NAME "_gfx9">]) if !needs_m0_for_lds;
    }

    for (BITS, VALUE) in [(32, b32), (64, b64)] {
        for (NAME, KIND) in [
            (ADD, U), (SUB, U), (INC, U), (DEC, U), (AND, B), (OR, B), (XOR, B),
            (MIN, I), (MAX, I), (MIN, U), (MAX, U), (MIN, F), (MAX, F),
        ] {
            [<DS_ NAME _ KIND BITS>]: Ds(data: VALUE, address: b32, offset: imm, gds: imm = 0),
                loads, stores, spelled([<"DS_" NAME _ KIND BITS "_gfx9">]) if !needs_m0_for_lds;
            [<DS_ NAME _RTN_ KIND BITS>]: Ds(data: VALUE, address: b32, offset: imm, gds: imm = 0) -> VALUE,
                loads, stores, source_of_divergence,
                spelled([<"DS_" NAME _RTN_ KIND BITS "_gfx9">]) if !needs_m0_for_lds;
        }
        [<DS_WRXCHG_RTN_B BITS>]: Ds(data: VALUE, address: b32, offset: imm, gds: imm = 0) -> VALUE,
            loads, stores, source_of_divergence,
            spelled([<"DS_WRXCHG_RTN_B" BITS "_gfx9">]) if !needs_m0_for_lds;

        for (NAME, HAS_IT) in [(CMPST, !has_ds_cmpstore), (CMPSTORE, has_ds_cmpstore)] {
            [<DS_ NAME _B BITS>]: Ds(data: VALUE, data1: VALUE, address: b32, offset: imm, gds: imm = 0),
                loads, stores, spelled([<"DS_" NAME _B BITS "_gfx9">]) if !needs_m0_for_lds, if HAS_IT;
            [<DS_ NAME _RTN_B BITS>]: Ds(data: VALUE, data1: VALUE, address: b32, offset: imm, gds: imm = 0) -> VALUE,
                loads, stores, source_of_divergence,
                spelled([<"DS_" NAME _RTN_B BITS "_gfx9">]) if !needs_m0_for_lds, if HAS_IT;
        }
    }
    for (NAME, TYPE, VALUE, SUFFIX, HAS_IT) in [
        (ADD, F32, b32, "_gfx9", true),
        (ADD, F64, b64, "", has_atomic_add_f64),
        (PK_ADD, F16, b32, "", has_flat_add_v2f16),
        (SUB_CLAMP, U32, b32, "", has_atomic_sub_variants),
        (COND_SUB, U32, b32, "", has_atomic_sub_variants),
    ] {
        [<DS_ NAME _ TYPE>]: Ds(data: VALUE, address: b32, offset: imm, gds: imm = 0),
            loads, stores, spelled([<"DS_" NAME _ TYPE SUFFIX>]) if !needs_m0_for_lds, if HAS_IT;
        [<DS_ NAME _RTN_ TYPE>]: Ds(data: VALUE, address: b32, offset: imm, gds: imm = 0) -> VALUE,
            loads, stores, source_of_divergence,
            spelled([<"DS_" NAME _RTN_ TYPE SUFFIX>]) if !needs_m0_for_lds, if HAS_IT;
    }

    for NAME in [DS_APPEND, DS_CONSUME] {
        /// Moves a counter by the number of active lanes. Opaque, as it acts once for the wave.
        NAME: Ds(base: b32.in_bank(Sgpr).in_register(M0), offset: imm, gds: imm = 0) -> b32,
            loads, stores, convergent, opaque;
    }
}
