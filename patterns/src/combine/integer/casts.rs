//! Chains of truncations and extensions.

use amdgpu_target::prelude::*;

use super::known::Known;

/// `value` at the size of the root, by `extension` or a truncation.
#[emitter]
fn resized(emit: &mut Emitter, extension: Opcode, value: Operand) -> Operand {
    match emit.bits(value).cmp(&emit.bits(emit.result())) {
        std::cmp::Ordering::Less => emit.build(Emission::of(extension), &[value]),
        std::cmp::Ordering::Equal => value,
        std::cmp::Ordering::Greater => G_TRUNC(value),
    }
}

/// Whether a cast from `value` is one of plain numbers: no vector, and no lane mask.
fn is_number(cx: &Context, value: Operand) -> bool {
    cx.ty(value).is_scalar() && cx.bank(value) != Vcc && cx.bank(cx.result()) != Vcc
}

patterns! {
    pub CASTS for Amdgpu;

    for OP in [G_ANYEXT, G_ZEXT, G_SEXT] {
        rule truncate_extended { G_TRUNC(shared(OP(a))) if is_number(cx, a) => resized(emit, OP, a) }
        rule extend_twice { OP::<s32>(shared(OP(a))) if is_number(cx, a) => OP(a) }
    }
    rule truncate_twice { G_TRUNC(shared(G_TRUNC(a))) if is_number(cx, a) => G_TRUNC(a) }

    for (NARROW, BITS) in [(s1, 1), (s8, 8), (s16, 16)] {
        rule any_extend_truncated { G_ANYEXT::<s32>(shared(G_TRUNC::<NARROW>(a: s32))) => a }
        rule zero_extend_truncated { G_ZEXT::<s32>(shared(G_TRUNC::<NARROW>(a: s32))) => G_AND(a, (1 << BITS) - 1) }
        rule sign_extend_truncated { G_SEXT::<s32>(shared(G_TRUNC::<NARROW>(a: s32))) => G_SEXT_INREG(a, BITS) }
    }
    rule extend_positive over extend_to_pair {
        G_SEXT(a @ Known(value)) if value.is_non_negative() && is_number(cx, a) => G_ZEXT(a)
    }

    /// The halves of one word, put back as they were.
    rule rejoin { G_BUILD_VECTOR::<v2s16>(shared(G_TRUNC(a: s32)), shared(G_TRUNC(shared(G_LSHR(a, 16))))) => G_BITCAST(a) }
    rule low_lane {
        G_TRUNC::<s16>(shared(G_BITCAST::<s32>(shared(G_BUILD_VECTOR(low: s16, _))))) => low
    }
    rule high_lane {
        G_LSHR::<s32>(shared(G_BITCAST(shared(G_BUILD_VECTOR(_: s16, high)))), 16) => G_ZEXT(high)
    }

    for MEMORY in [mem8, mem16] {
        /// The hardware clears the rest of the register anyway, and masks can then go.
        rule load_zero_extended { G_LOAD::<s32, Vgpr, MEMORY>(pointer) => G_ZEXTLOAD(pointer) }
    }
}
