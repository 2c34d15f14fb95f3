//! AMDGPU's own generic memory opcodes, and its memory intrinsics.

use super::SCALAR_FLOAT;
use crate::declare::*;

instructions! {
    pub GENERIC_MEMORY_OPS after SCALAR_FLOAT;

    /// `values` holds the new value, then the expected one.
    G_AMDGPU_ATOMIC_CMPXCHG: Generic(address: U, values: V) -> T, loads, stores, source_of_divergence;
    for NAME in [LO, LO_U8, LO_I8, HI, HI_U8, HI_I8] {
        /// Loads into one half of `old`.
        [<G_AMDGPU_LOAD_D16_ NAME>]: Generic(address: U, old: T) -> T, loads;
    }
    /// The private address that a stack pointer of the whole wave stands for.
    G_AMDGPU_WAVE_ADDRESS: Generic(stack_pointer: anything) -> T;

    // `indexed` tells a structured access from a raw one, and `policy` holds the cache bits.
    for PLACE in [(resource: b128, vindex: b32, voffset: b32, soffset: b32, offset: imm, policy: imm, indexed: imm)] {
        for NAME in ["", _UBYTE, _SBYTE, _USHORT, _SSHORT] {
            [<G_AMDGPU_BUFFER_LOAD NAME>]: Generic(PLACE) -> T, loads;
        }
        for NAME in ["", _BYTE, _SHORT] {
            [<G_AMDGPU_BUFFER_STORE NAME>]: Generic(value: T, PLACE), stores;
        }
        for NAME in [_FORMAT, _FORMAT_D16] {
            [<G_AMDGPU_BUFFER_LOAD NAME>]: Generic(PLACE) -> T, loads, opaque;
            [<G_AMDGPU_BUFFER_STORE NAME>]: Generic(value: T, PLACE), stores, opaque;
        }
        for NAME in [
            SWAP, ADD, SUB, AND, OR, XOR, SMIN, SMAX, UMIN, UMAX, INC, DEC, SUB_CLAMP_U32, COND_SUB_U32,
            FADD, FMIN, FMAX,
        ] {
            [<G_AMDGPU_BUFFER_ATOMIC_ NAME>]: Generic(value: T, PLACE) -> T, loads, stores, source_of_divergence;
        }
        G_AMDGPU_BUFFER_ATOMIC_CMPSWAP: Generic(value: T, expected: T, PLACE) -> T,
            loads, stores, source_of_divergence;
    }
    for NAME in ["", _UBYTE, _SBYTE, _USHORT, _SSHORT] {
        [<G_AMDGPU_S_BUFFER_LOAD NAME>]: Generic(resource: b128, offset: b32, policy: imm) -> T, loads;
    }
}
