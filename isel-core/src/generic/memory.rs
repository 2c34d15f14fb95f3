//! Loads, stores, atomics and fences.

use super::{GENERIC_FLOAT, Generic};
use crate::declare::*;

instructions! {
    pub GENERIC_MEMORY after GENERIC_FLOAT;

    for (NAME, EXTEND) in [(G_LOAD, anyext), (G_ZEXTLOAD, zext), (G_SEXTLOAD, sext)] {
        NAME: Generic(address: U) -> T, loads
            = EXTEND(load(space_of(address), address, memory_bits(result_bits())), result_bits());
    }
    G_STORE: Generic(value: T, address: U), stores
        = store(space_of(address), address, zext(value, memory_bits(bits_of(value))));
    for (OP, TYPE, UPDATE) in [
        (XCHG, T, exchanged), (ADD, T, add), (SUB, T, sub), (AND, T, and), (OR, T, or), (XOR, T, xor),
        (MIN, T, smin), (MAX, T, smax), (UMIN, T, umin), (UMAX, T, umax),
        (UINC_WRAP, T, increment_wrapping), (UDEC_WRAP, T, decrement_wrapping),
        (USUB_COND, T, subtract_if_possible), (USUB_SAT, T, usub_sat),
        (FADD, FLOAT, fadd), (FMIN, FLOAT, fmin_number), (FMAX, FLOAT, fmax_number),
    ] {
        [<G_ATOMICRMW_ OP>]: Generic(address: U, value: TYPE) -> TYPE, loads, stores, source_of_divergence = {
            let old = shaped_as(load(space_of(address), address, bits_of(value)), value);
            store(space_of(address), address, each(UPDATE(old, value)));
            old
        };
    }
    G_ATOMIC_CMPXCHG: Generic(address: U, expected: T, value: T) -> T, loads, stores, source_of_divergence = {
        let old = load(space_of(address), address, bits_of(value));
        store(space_of(address), address, select(compare(EQ, old, expected), value, old));
        old
    };
    /// The interpreter's memory is sequentially consistent, which leaves a fence nothing to do.
    G_FENCE: Generic(ordering: imm, scope: imm), side_effects = nothing();
    G_PREFETCH: Generic(address: T, write: imm, locality: imm, data: imm), side_effects = nothing();
    G_DYN_STACKALLOC: Generic(bytes: U, align: imm) -> T, side_effects = {
        let slack = usub_sat(align, 1);
        let base = and(add(read_stack_pointer(), slack), not(slack));
        write_stack_pointer(poison_if(carry_out(base, bytes, 0), add(base, bytes)));
        base
    };
    G_STACKRESTORE: Generic(address: T), side_effects = write_stack_pointer(address);
    G_READCYCLECOUNTER: Generic() -> T, side_effects, opaque;
    G_READSTEADYCOUNTER: Generic() -> T, side_effects, opaque;
}

const FLOAT: OperandType = T.float();
