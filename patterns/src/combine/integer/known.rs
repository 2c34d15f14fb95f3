//! What the known bits of a value decide: constants, and operations that change nothing.

use amdgpu_target::prelude::*;
use isel_core::analysis::KnownBits;

/// A value of up to 64 bits, and what is known of it.
#[complex_pattern(Known, accepts = [
    _,
    constant(_),
    G_AND(_, constant(_)),
    G_OR(_, constant(_)),
    G_AND(_, 255),
    G_SHL(_, 12),
    G_LSHR(_, 12),
    G_SEXT_INREG(_, 8),
])]
pub fn known(cx: &Context, value: Operand) -> Option<KnownBits> {
    Some(cx.known(value)).filter(|known| (1..=64).contains(&known.bits()))
}

/// The root's result, if it is the same on every run.
fn folded(cx: &Context) -> Option<i64> {
    cx.known(cx.result()).constant()
}

/// Whether `a <= b` on every run, for a predicate that says which order is meant.
pub fn is_at_most(is_signed: bool, a: KnownBits, b: KnownBits) -> bool {
    if is_signed { a.signed_range().1 <= b.signed_range().0 } else { a.max() <= b.ones() }
}

patterns! {
    pub KNOWN for Amdgpu;

    for OP in [G_OR, G_XOR, G_ADD, G_SUB, G_MUL, G_SHL, G_ASHR] {
        rule fold over neutral, by_power_of_two, narrow_shift, never_negative {
            ordered(OP(constant(_), constant(_))) if let Some(value) = folded(cx) => value
        }
    }
    // These can lose all the bits that are not known.
    for OP in [G_AND, G_LSHR] {
        rule fold_known over keeps_all, join_constants, neutral {
            ordered(OP(Known(_), constant(_))) if let Some(value) = folded(cx) => value
        }
    }
    rule fold_high_product over short_factors_high, constant_last {
        ordered(G_UMULH(Known(_), Known(_))) if let Some(value) = folded(cx) => value
    }
    for OP in [G_TRUNC, G_ZEXT, G_SEXT, G_BITCAST, G_INTTOPTR, G_PTRTOINT] {
        rule fold_cast { OP(constant(_)) if let Some(value) = folded(cx) => value }
    }
    rule fold_any_extension { G_ANYEXT(a @ constant(k)) if cx.bits(cx.result()) <= 64 && !cx.ty(a).is_vector() => if cx.bits(a) == 1 { k & 1 } else { k } }
    rule fold_in_place { G_SEXT_INREG(constant(_), _) if let Some(value) = folded(cx) => value }
    for OP in [G_UBFX, G_SBFX] {
        rule fold_field { OP(Known(_), _, _) if let Some(value) = folded(cx) => value }
    }
    for OP in [G_MERGE_VALUES, G_BUILD_VECTOR, G_CONCAT_VECTORS] {
        rule fold_parts { OP(constant(_), constant(_), ..) if let Some(value) = folded(cx) => value }
    }

    rule keeps_all { ordered(G_AND(a @ Known(value), constant(mask))) if value.max() & !mask as u64 == 0 => a }
    rule flip_within_mask {
        ordered(G_AND::<s32>(ordered(G_XOR(a @ Known(value), constant(flipped))), constant(mask))) if value.max() & !mask as u64 == 0
            => G_XOR(a, flipped & mask)
    }
    rule already_extended {
        G_SEXT_INREG(a @ Known(value), bits) if !cx.ty(a).is_vector() && bits.imm().is_some_and(|bits| value.fits_signed(bits as u32)) => a
    }
    for TYPE in [s16, s32, s64] {
        rule never_negative { G_ASHR::<TYPE>(a @ Known(value), n) if value.is_non_negative() => G_LSHR(a, n) }
        rule only_signs over never_negative { G_ASHR::<TYPE>(a @ Known(value), _) if value.fits_signed(1) => a }
    }
    for (SIGN, IS_SIGNED) in [(S, true), (U, false)] {
        for TYPE in [s16, s32] {
            rule always_least { [<G_ SIGN MIN>]::<TYPE>(a @ Known(x), Known(y)) if is_at_most(IS_SIGNED, x, y) => a }
            rule always_greatest { [<G_ SIGN MAX>]::<TYPE>(a @ Known(x), Known(y)) if is_at_most(IS_SIGNED, y, x) => a }
        }
    }
}
