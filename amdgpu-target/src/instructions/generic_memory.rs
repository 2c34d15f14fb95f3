//! AMDGPU's own generic memory opcodes, and its memory intrinsics.

use super::SHORT_FORMS;
use super::memory::places::*;
use crate::declare::*;
use crate::registers::Sgpr;

/// A buffer's descriptor. Bank assignment sees to it that all lanes share one.
const descriptor: OperandType = b128.in_bank(Sgpr);

meanings! {
    fn either_place(resource, vindex, voffset, soffset, offset, indexed) = if nonzero(indexed) {
        structured_place(resource, soffset, vindex, voffset, offset)
    } else {
        raw_place(resource, soffset, voffset, offset)
    };
    /// Adds floats, or pairs of them.
    fn fadd_elements(old, value) = { let alike = shaped_as(old, value); each(fadd(alike, value)) };
}

instructions! {
    pub GENERIC_MEMORY_OPS after SHORT_FORMS;

    /// `values` holds the new value, then the expected one.
    G_AMDGPU_ATOMIC_CMPXCHG: Generic(address: U, values: V) -> T, loads, stores, source_of_divergence = {
        let old = read(pointer_place(address), result_bits());
        replace(pointer_place(address), old, swapped_if_equal(old, values))
    };
    for (HALF, SHIFT) in [(LO, 0), (HI, 16)] {
        for (KIND, READ, BITS) in [("", read, 16), (_U8, read, 8), (_I8, read_signed, 8)] {
            /// Loads into one half of `old`.
            [<G_AMDGPU_LOAD_D16_ HALF KIND>]: Generic(address: U, old: T) -> T, loads
                = with_half(old, READ(pointer_place(address), BITS), SHIFT);
        }
    }
    /// The private address that a stack pointer stands for.
    G_AMDGPU_WAVE_ADDRESS: Generic(stack_pointer: anything) -> T = lane_address(stack_pointer);

    for (NAME, TEXT) in [(APPEND, "append"), (CONSUME, "consume")] {
        [<AMDGCN_DS_ NAME>]: Generic(counter: U, volatile: imm) -> b32,
            intrinsic([<"llvm.amdgcn.ds." TEXT>]), loads, stores, convergent, opaque;
    }
    for (SPACE, PREFIX) in [(GLOBAL, "global"), (FLAT, "flat")] {
        for (NAME, TEXT, UPDATE) in [(FMIN, "fmin", fmin_number), (FMAX, "fmax", fmax_number)] {
            [<AMDGCN_ SPACE _ATOMIC_ NAME _NUM>]: Generic(address: U, value: T) -> T,
                intrinsic([<"llvm.amdgcn." PREFIX ".atomic." TEXT ".num">]), loads, stores, source_of_divergence = {
                let old = read(pointer_place(address), result_bits());
                replace(pointer_place(address), old, UPDATE(old, value))
            };
        }
    }
    AMDGCN_S_PREFETCH_DATA: Generic(address: T, length: b32),
        intrinsic("llvm.amdgcn.s.prefetch.data"), side_effects = nothing();
    G_AMDGPU_S_BUFFER_PREFETCH: Generic(resource: b128, offset: imm, length: b32), side_effects = nothing();
    for (NAME, TEXT) in [
        (S_DCACHE_INV_VOL, "s.dcache.inv.vol"), (S_DCACHE_WB, "s.dcache.wb"), (S_DCACHE_WB_VOL, "s.dcache.wb.vol"),
        (BUFFER_WBINVL1, "buffer.wbinvl1"), (BUFFER_WBINVL1_VOL, "buffer.wbinvl1.vol"),
    ] {
        [<AMDGCN_ NAME>]: Generic(), intrinsic([<"llvm.amdgcn." TEXT>]), side_effects = nothing();
    }

    // `indexed` tells a structured access from a raw one, and `policy` holds the cache bits.
    for (ADDRESS, PLACE) in [(
        (resource: descriptor, vindex: b32, voffset: b32, soffset: b32.in_bank(Sgpr), offset: imm, policy: imm, indexed: imm),
        either_place(resource, vindex, voffset, soffset, offset, indexed),
    )] {
        for (NAME, READ, BITS) in [
            ("", read, result_bits()),
            (_UBYTE, read, 8), (_SBYTE, read_signed, 8), (_USHORT, read, 16), (_SSHORT, read_signed, 16),
        ] {
            [<G_AMDGPU_BUFFER_LOAD NAME>]: Generic(ADDRESS) -> T, loads = READ(PLACE, BITS);
            [<G_AMDGPU_S_BUFFER_LOAD NAME>]: Generic(resource: descriptor, offset: b32, policy: imm) -> T, loads
                = READ(raw_place(resource, 0, offset, 0), BITS);
        }
        for (NAME, BITS) in [("", bits_of(value)), (_BYTE, 8), (_SHORT, 16)] {
            [<G_AMDGPU_BUFFER_STORE NAME>]: Generic(value: T, ADDRESS), stores = write(PLACE, zext(value, BITS));
        }
        for NAME in [_FORMAT, _FORMAT_D16] {
            [<G_AMDGPU_BUFFER_LOAD NAME>]: Generic(ADDRESS) -> T, loads, opaque;
            [<G_AMDGPU_BUFFER_STORE NAME>]: Generic(value: T, ADDRESS), stores, opaque;
        }
        for (NAME, UPDATE) in [
            (SWAP, exchanged), (ADD, add), (SUB, sub), (AND, and), (OR, or), (XOR, xor),
            (SMIN, smin), (SMAX, smax), (UMIN, umin), (UMAX, umax),
            (INC, increment_wrapping), (DEC, decrement_wrapping),
            (SUB_CLAMP_U32, usub_sat), (COND_SUB_U32, subtract_if_possible),
            (FADD, fadd_elements), (FMIN, fmin_number), (FMAX, fmax_number),
        ] {
            [<G_AMDGPU_BUFFER_ATOMIC_ NAME>]: Generic(value: T, ADDRESS) -> T, loads, stores, source_of_divergence
                = { let old = read(PLACE, result_bits()); replace(PLACE, old, UPDATE(old, value)) };
        }
        G_AMDGPU_BUFFER_ATOMIC_CMPSWAP: Generic(value: T, expected: T, ADDRESS) -> T,
            loads, stores, source_of_divergence = {
                let old = read(PLACE, result_bits());
                replace(PLACE, old, swapped_if_equal(old, concat(value, expected)))
            };
    }
    for (KIND, ADDRESS) in [(G_AMDGPU_TBUFFER, (
        resource: descriptor, vindex: b32, voffset: b32, soffset: b32.in_bank(Sgpr),
        offset: imm, format: imm, policy: imm, indexed: imm
    ))] {
        for NAME in [_FORMAT, _FORMAT_D16] {
            [<KIND _LOAD NAME>]: Generic(ADDRESS) -> T, loads, opaque;
            [<KIND _STORE NAME>]: Generic(value: T, ADDRESS), stores, opaque;
        }
    }
}
