//! Arithmetic on two 16-bit integers at once.

use amdgpu_target::prelude::*;

use super::halves::{Half, half_of};
use super::sources::{bits_of, fit_one_instruction};

/// Two halves of one register, in any order. Integer instructions ignore the neg bits, so a
/// negation is never looked through.
#[complex_pattern(Swizzled, accepts = [
    _,
    G_BUILD_VECTOR(a: s16, a),
    G_BUILD_VECTOR(_: s16, G_IMPLICIT_DEF()),
    G_BUILD_VECTOR(G_TRUNC(G_LSHR(a: s32, 16)), G_TRUNC(a)),
    G_FNEG(_),
])]
pub fn swizzled(cx: &Context, value: Operand) -> Option<Operand> {
    use Half::{High, Low, Undefined};
    let Some([low, high]) = cx.sources_of(value, G_BUILD_VECTOR) else { return Some(value) };
    Some(match (half_of(cx, low)?, half_of(cx, high)?) {
        (Low(a), Undefined) | (Undefined, Low(a)) => a.with(HIGH_LANE_READS_LOW),
        (High(a), Undefined) | (Undefined, High(a)) => a.with(HIGH_HALF),
        (Low(a), Low(b)) if a == b => a.with(HIGH_LANE_READS_LOW),
        (High(a), High(b)) if a == b => a.with(HIGH_HALF),
        (High(a), Low(b)) if a == b => a.with(HIGH_HALF | HIGH_LANE_READS_LOW),
        _ => value,
    })
}

/// Two shift amounts, of which the hardware reads four bits each.
#[complex_pattern(Amounts, accepts = [Swizzled(_), G_AND(_, 0x000f_000f)])]
fn amounts(cx: &Context, value: Operand) -> Option<Operand> {
    swizzled(cx, bits_of(cx, value, 0x000f_000f)?)
}

patterns! {
    pub PACKED for Amdgpu;

    for (OP, NAME) in [
        (G_ADD, ADD_U16), (G_SUB, SUB_I16), (G_MUL, MUL_LO_U16),
        (G_SMIN, MIN_I16), (G_SMAX, MAX_I16), (G_UMIN, MIN_U16), (G_UMAX, MAX_U16),
    ] {
        rule packed { OP::<v2s16, Vgpr>(Swizzled(a), Swizzled(b)) => [<V_PK_ NAME>](a, b) }
    }
    for (OP, NAME) in [(G_UADDSAT, ADD_U16), (G_SADDSAT, ADD_I16), (G_USUBSAT, SUB_U16), (G_SSUBSAT, SUB_I16)] {
        rule packed { OP::<v2s16, Vgpr>(Swizzled(a), Swizzled(b)) => [<V_PK_ NAME>](a, b, with = CLAMP) }
    }
    for (OP, NAME) in [(G_SHL, LSHLREV_B16), (G_LSHR, LSHRREV_B16), (G_ASHR, ASHRREV_I16)] {
        rule packed { OP::<v2s16, Vgpr>(Swizzled(a), Amounts(n): v2s16) => [<V_PK_ NAME>](n, a) }
    }
    rule packed_mad {
        G_ADD::<v2s16, Vgpr>(G_MUL(Swizzled(a), Swizzled(b)), Swizzled(c))
            if fit_one_instruction(cx, &[a.plain(), b.plain(), c.plain()]) => V_PK_MAD_U16(a, b, c)
    }
}
