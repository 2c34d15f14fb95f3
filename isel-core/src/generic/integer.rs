//! Integer and pointer arithmetic.

use super::{GENERIC_STRUCTURE, Generic};
use crate::declare::*;

instructions! {
    pub GENERIC_INTEGER after GENERIC_STRUCTURE;

    for NAME in [
        G_ADD, G_MUL, G_UMULH, G_SMULH, G_AND, G_OR, G_XOR, G_SMIN, G_SMAX, G_UMIN, G_UMAX,
        G_UADDSAT, G_SADDSAT,
    ] {
        NAME: Generic(a: T, b: T) -> T, commutative;
    }
    for NAME in [G_SUB, G_SDIV, G_UDIV, G_SREM, G_UREM, G_USUBSAT, G_SSUBSAT] {
        NAME: Generic(a: T, b: T) -> T;
    }
    for NAME in [G_SHL, G_LSHR, G_ASHR, G_ROTL, G_ROTR] {
        NAME: Generic(value: T, amount: U) -> T;
    }
    for NAME in [G_FSHL, G_FSHR] {
        NAME: Generic(high: T, low: T, amount: U) -> T;
    }
    for NAME in [G_UBFX, G_SBFX] {
        NAME: Generic(value: T, offset: U, bits: U) -> T;
    }
    for NAME in [G_ABS, G_BSWAP, G_BITREVERSE] {
        NAME: Generic(value: T) -> T;
    }
    for NAME in [G_CTPOP, G_CTLZ, G_CTTZ, G_CTLZ_ZERO_UNDEF, G_CTTZ_ZERO_UNDEF] {
        NAME: Generic(value: U) -> T;
    }
    G_SEXT_INREG: Generic(value: T, bits: imm) -> T;
    G_UADDO: Generic(a: T, b: T) -> (T, U), commutative;
    G_USUBO: Generic(a: T, b: T) -> (T, U);
    G_UADDE: Generic(a: T, b: T, carry: U) -> (T, U), commutative;
    G_USUBE: Generic(a: T, b: T, borrow: U) -> (T, U);
    G_ICMP: Generic(predicate: integer_predicate, a: U, b: U) -> T;
    G_PTR_ADD: Generic(base: T, offset: U) -> T;
    G_PTRMASK: Generic(base: T, mask: U) -> T;
}
