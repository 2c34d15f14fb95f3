//! Algebra that needs no analysis. A constant ends up as the last source, where patterns and
//! ComplexPatterns look for it.

use amdgpu_target::prelude::*;

/// `first` and `second` as one constant, for an associative operation.
pub fn joined(opcode: Opcode, first: i64, second: i64) -> i64 {
    match opcode {
        G_AND => first & second,
        G_OR => first | second,
        G_XOR => first ^ second,
        _ => first.wrapping_add(second),
    }
}

patterns! {
    pub IDENTITIES for Amdgpu;

    for OP in [G_AND, G_OR, G_XOR, G_ADD, G_MUL, G_UMULH, G_SMULH, G_SMIN, G_SMAX, G_UMIN, G_UMAX] {
        rule constant_last {
            ordered(OP(k @ constant(_), a)) if cx.constant(a).is_none() => OP(a, k, flags = cx.root().flags)
        }
    }
    for OP in [G_OR, G_XOR, G_ADD, G_SUB, G_PTR_ADD, G_SHL, G_LSHR, G_ASHR] {
        rule neutral { OP(a, 0) => a }
    }
    for (OP, VALUE) in [(G_MUL, 0), (G_OR, -1)] {
        rule absorbing { OP(_, k @ VALUE) => k }
    }
    for OP in [G_SHL, G_LSHR, G_ASHR] {
        rule shift_nothing over neutral { OP(zero @ 0, _) => zero }
    }
    /// As logic, it can become a float's neg modifier.
    rule add_sign_bit { G_ADD::<s32>(a, 0x8000_0000) => G_XOR(a, i32::MIN) }
    for OP in [G_AND, G_OR, G_SMIN, G_SMAX, G_UMIN, G_UMAX] {
        rule idempotent { OP(a, a) => a }
    }
    for OP in [G_XOR, G_SUB] {
        rule cancels { OP(a, a) if cx.bits(a) <= 64 => 0 }
    }
    rule xor_twice { G_XOR(shared(G_XOR(a, b)), b) => a }
    rule add_then_sub over sub_negated { G_SUB(shared(G_ADD(a, b)), b) => a }
    rule sub_then_add { G_ADD(shared(G_SUB(a, b)), b) => a }
    rule add_negated { G_ADD(a, G_SUB(0, b)) => G_SUB(a, b) }
    rule sub_negated { G_SUB(a, shared(G_SUB(0, b))) => G_ADD(a, b) }

    for OP in [G_AND, G_OR, G_XOR, G_ADD] {
        rule join_constants {
            ordered(OP(ordered(OP(a, constant(first))), constant(second))) if OP != G_ADD || !cx.ty(a).is_vector()
                => OP(a, joined(OP, first, second))
        }
    }

    rule known_choice { G_SELECT(constant(condition), a, b) => if condition & 1 == 1 { a } else { b } }
    rule same_choice { G_SELECT(_, a, a) => a }
    rule choice_within_true { G_SELECT(condition, shared(G_SELECT(condition, a, _)), b) => G_SELECT(condition, a, b) }
    rule choice_within_false over choice_within_true {
        G_SELECT(condition, a, shared(G_SELECT(condition, _, b))) => G_SELECT(condition, a, b)
    }
}
