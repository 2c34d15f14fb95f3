//! Constants, and operations that undo or hide one another.

use amdgpu_target::prelude::*;

use crate::floats::{arithmetic_quiets, ones, sign_bits};

/// The reciprocal of an f32, where no denormal or rounding mode has a say.
fn reciprocal(cx: &Context, bits: i64) -> Option<u32> {
    let value = f32::from_bits(bits as u32);
    (value.is_normal() && value.recip().is_normal() && rounds_to_nearest(cx))
        .then(|| value.recip().to_bits())
}

fn rounds_to_nearest(cx: &Context) -> bool {
    cx.is_in_entry_mode(cx.root().id)
}

patterns! {
    pub SIMPLIFY_FLOATS for Amdgpu;

    rule negate_twice { G_FNEG(shared(G_FNEG(a))) => a }
    for INNER in [G_FNEG, G_FABS] {
        rule absolute_of { G_FABS(shared(INNER(a))) => G_FABS(a) }
    }
    for TYPE in [s16, s32, s64, v2s16] {
        rule negate_constant { G_FNEG::<TYPE>(constant(k)) => k ^ sign_bits(TYPE) as i64 }
        rule absolute_constant { G_FABS::<TYPE>(constant(k)) => k & !sign_bits(TYPE) as i64 }

        // A canonicalize has more ways to vanish.
        rule times_one { G_FMUL::<TYPE, Vgpr>(a, { ones(TYPE) }) if arithmetic_quiets(cx) => G_FCANONICALIZE(a) }
    }

    rule reciprocal_constant { AMDGCN_RCP::<s32>(constant(k)) if let Some(inverse) = reciprocal(cx, k) => inverse }
    for (OP, INTEGER) in [(G_SITOFP, i32), (G_UITOFP, u32)] {
        rule single_constant { OP::<s32>(constant(k): s32) if rounds_to_nearest(cx) => (k as INTEGER as f32).to_bits() }
        rule double_constant { OP::<s64>(constant(k): s32) => f64::from(k as INTEGER).to_bits() }
    }

    /// Every f16 that fits an unsigned word fits its low half.
    rule half_to_unsigned { G_FPTOUI::<s32, Vgpr>(a: s16) => G_ZEXT(G_FPTOUI::<s16>(a)) }

    for (TYPE, BANK, TRUE) in [(s1, Vcc, -1), (s32, Sgpr, 1)] {
        rule inverted_compare {
            G_XOR::<TYPE, BANK>(G_FCMP::<BANK>(predicate, a, b), TRUE) if let Some(predicate) = predicate.predicate()
                => G_FCMP::<TYPE>(predicate.inverse(), a, b)
        }
    }
}
