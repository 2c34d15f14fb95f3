//! Integer and pointer arithmetic.

use super::flags::{DISJOINT, EXACT, NSW, NUSW, NUW, SAMESIGN};
use super::{GENERIC_STRUCTURE, Generic};
use crate::declare::*;

instructions! {
    pub GENERIC_INTEGER after GENERIC_STRUCTURE;

    for (NAME, OP) in [
        (G_ADD, flagged_add), (G_MUL, flagged_mul), (G_UMULH, umul_high), (G_SMULH, smul_high),
        (G_AND, and), (G_OR, flagged_or), (G_XOR, xor), (G_SMIN, smin), (G_SMAX, smax),
        (G_UMIN, umin), (G_UMAX, umax), (G_UADDSAT, uadd_sat), (G_SADDSAT, sadd_sat),
    ] {
        NAME: Generic(a: T, b: T) -> T, commutative = each(OP(a, b));
    }
    for (NAME, OP) in [
        (G_SUB, flagged_sub), (G_SREM, srem), (G_UREM, urem), (G_USUBSAT, usub_sat), (G_SSUBSAT, ssub_sat),
    ] {
        NAME: Generic(a: T, b: T) -> T = each(OP(a, b));
    }
    for (NAME, QUOTIENT, REMAINDER) in [(G_SDIV, sdiv, srem), (G_UDIV, udiv, urem)] {
        NAME: Generic(a: T, b: T) -> T = each(promised(EXACT, nonzero(REMAINDER(a, b)), QUOTIENT(a, b)));
    }
    G_SHL: Generic(value: T, amount: U) -> T = each(in_range(value, amount, flagged_shl(value, amount)));
    for (NAME, OP) in [(G_LSHR, lshr), (G_ASHR, ashr)] {
        NAME: Generic(value: T, amount: U) -> T = each(in_range(
            value,
            amount,
            promised(EXACT, nonzero(zext_in_place(value, amount)), OP(value, amount)),
        ));
    }
    for (ROTATE, FUNNEL, OP) in [(G_ROTL, G_FSHL, funnel_left), (G_ROTR, G_FSHR, funnel_right)] {
        ROTATE: Generic(value: T, amount: U) -> T = each(OP(value, value, amount));
        FUNNEL: Generic(high: T, low: T, amount: U) -> T = each(OP(high, low, amount));
    }
    for (NAME, EXTEND) in [(G_UBFX, zext_in_place), (G_SBFX, sext_in_place)] {
        NAME: Generic(value: T, offset: U, bits: U) -> T = poison_if(
            or(is_zero(bits), compare(UGT, uadd_sat(offset, bits), bits_of(value))),
            EXTEND(lshr(value, offset), bits),
        );
    }
    for (NAME, OP) in [(G_ABS, iabs), (G_BSWAP, reverse_bytes), (G_BITREVERSE, reverse_bits)] {
        NAME: Generic(value: T) -> T = each(OP(value));
    }
    for (NAME, OP) in [(G_CTPOP, count_ones), (G_CTLZ, leading_zeros), (G_CTTZ, trailing_zeros)] {
        NAME: Generic(value: U) -> T = each(zext(OP(value), result_bits()));
    }
    for (NAME, OP) in [(G_CTLZ_ZERO_UNDEF, leading_zeros), (G_CTTZ_ZERO_UNDEF, trailing_zeros)] {
        NAME: Generic(value: U) -> T = each(poison_if(is_zero(value), zext(OP(value), result_bits())));
    }
    G_SEXT_INREG: Generic(value: T, bits: imm) -> T = each(sext_in_place(value, bits));
    G_UADDO: Generic(a: T, b: T) -> (T, U), commutative = (add(a, b), carry_out(a, b, 0));
    G_USUBO: Generic(a: T, b: T) -> (T, U) = (sub(a, b), borrow_out(a, b, 0));
    G_UADDE: Generic(a: T, b: T, carry: U) -> (T, U), commutative
        = (add(add(a, b), zext(carry, 1)), carry_out(a, b, carry));
    G_USUBE: Generic(a: T, b: T, borrow: U) -> (T, U)
        = (sub(sub(a, b), zext(borrow, 1)), borrow_out(a, b, borrow));
    G_ICMP: Generic(predicate: integer_predicate, a: U, b: U) -> T
        = each(promised(SAMESIGN, sign_bit(xor(a, b)), compare(predicate, a, b)));
    G_PTR_ADD: Generic(base: T, offset: U) -> T = each(offset_pointer(base, sext(offset, bits_of(base))));
    G_PTRMASK: Generic(base: T, mask: U) -> T = each(and(base, mask));
}

meanings! {
    fn flagged_add(a, b) =
        promised(NUW, carry_out(a, b, 0), promised(NSW, sadd_overflows(a, b), add(a, b)));
    fn flagged_sub(a, b) =
        promised(NUW, borrow_out(a, b, 0), promised(NSW, ssub_overflows(a, b), sub(a, b)));
    fn flagged_mul(a, b) = promised(
        NUW,
        nonzero(umul_high(a, b)),
        promised(NSW, compare(NE, smul_wide(a, b), sext_double(mul(a, b))), mul(a, b)),
    );
    fn flagged_or(a, b) = promised(DISJOINT, nonzero(and(a, b)), or(a, b));
    fn flagged_shl(value, amount) = {
        let shifted = shl(value, amount);
        promised(
            NUW,
            compare(NE, lshr(shifted, amount), value),
            promised(NSW, compare(NE, ashr(shifted, amount), value), shifted),
        )
    };
    fn in_range(value, amount, shifted) = poison_if(compare(UGE, amount, bits_of(value)), shifted);
    fn offset_pointer(base, offset) = promised(
        NUW,
        carry_out(base, offset, 0),
        promised(NUSW, xor(carry_out(base, offset, 0), sign_bit(offset)), add(base, offset)),
    );
}
