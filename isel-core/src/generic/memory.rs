//! Loads, stores, atomics and fences.

use super::{GENERIC_FLOAT, Generic};
use crate::declare::*;

instructions! {
    pub GENERIC_MEMORY after GENERIC_FLOAT;

    for NAME in [G_LOAD, G_ZEXTLOAD, G_SEXTLOAD] {
        NAME: Generic(address: U) -> T, loads;
    }
    G_STORE: Generic(value: T, address: U), stores;
    for OP in [
        XCHG, ADD, SUB, AND, OR, XOR, MIN, MAX, UMIN, UMAX, UINC_WRAP, UDEC_WRAP, USUB_COND,
        USUB_SAT,
    ] {
        [<G_ATOMICRMW_ OP>]: Generic(address: U, value: T) -> T, loads, stores, source_of_divergence;
    }
    for OP in [FADD, FMIN, FMAX] {
        [<G_ATOMICRMW_ OP>]: Generic(address: U, value: T.float()) -> T.float(),
            loads, stores, source_of_divergence;
    }
    G_ATOMIC_CMPXCHG: Generic(address: U, expected: T, value: T) -> T, loads, stores, source_of_divergence;
    G_FENCE: Generic(ordering: imm, scope: imm), side_effects;
    G_PREFETCH: Generic(address: T, write: imm, locality: imm, data: imm), side_effects;
    G_DYN_STACKALLOC: Generic(bytes: U, align: imm) -> T, side_effects;
    G_STACKRESTORE: Generic(address: T), side_effects;
    G_READCYCLECOUNTER: Generic() -> T, side_effects, opaque;
    G_READSTEADYCOUNTER: Generic() -> T, side_effects, opaque;
}
