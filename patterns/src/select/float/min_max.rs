//! Minimum, maximum, median and clamp.

use amdgpu_target::prelude::*;
use isel_core::mir::zero_extend;

use super::operands::*;
use crate::floats::{FloatFormat, min_max_flushes_as_needed};

/// A source of `v_min` or `v_max`. Only their IEEE 754-2019 forms treat all NaNs alike.
#[complex_pattern(MinMaxMods, accepts = [
    _, G_FNEG(MinMaxMods(_)), G_FABS(MinMaxMods(_)), G_FCANONICALIZE(MinMaxMods(_)),
])]
fn min_max_source(cx: &Context, value: Operand) -> Option<Operand> {
    Some(with_sign_modifiers(cx, value, cx.has(has_min_max_num)))
}

/// A source of a clamp, which gives the same for any NaN.
#[complex_pattern(ClampMods, accepts = [_, G_FNEG(ClampMods(_)), G_FABS(ClampMods(_)), G_FCANONICALIZE(_)])]
fn clamp_source(cx: &Context, value: Operand) -> Option<Operand> {
    Some(with_sign_modifiers(cx, value, min_max_flushes_as_needed(cx, cx.bits(value))))
}

/// Whether an instruction of three sources can take over the quieting of one, and is no longer for it.
fn can_quiet_inside(cx: &Context, other: Operand) -> bool {
    let format = FloatFormat::of(cx.ty(cx.result()));
    let is_literal =
        cx.unsigned_constant(other.plain()).is_some_and(|constant| !format.is_inline(constant));
    cx.mode().ieee
        && min_max_flushes_as_needed(cx, format.bits)
        && (cx.has(has_vop3_literal) || !is_literal)
}

/// Whether two constants are the bounds of a range, even where denormals are flushed.
pub fn is_range(format: FloatFormat, low: i64, high: i64) -> bool {
    let [low, high] = [low, high].map(|bound| zero_extend(bound, format.bits));
    !format.is_nan(low)
        && !format.is_nan(high)
        && format.rank(low) < format.rank(high)
        && format.magnitude(high) != 0
        && !format.is_denormal(high)
        && !format.is_denormal(low)
}

patterns! {
    pub FLOAT_MIN_MAX for Amdgpu;

    for (SIZE, TYPE) in [(F16, s16), (F32, s32), (F64, s64)] {
        rule clamp { G_AMDGPU_CLAMP::<TYPE, Vgpr>(ClampMods(a)) => [<V_MAX_ SIZE>](a, a, with = CLAMP) }

        for (OUTPUT, MODIFIERS) in [(unclamped, PLAIN), (clamped, CLAMP)] {
            for NAME in [MIN, MAX] {
                rule of_two {
                    OUTPUT([<G_F NAME NUM_IEEE>]::<TYPE, Vgpr>(MinMaxMods(a), MinMaxMods(b)))
                        => [<V_ NAME _ SIZE>](a, b, with = MODIFIERS)
                }
            }
        }
        for NAME in [MINIMUM, MAXIMUM] {
            rule of_two { [<G_F NAME>]::<TYPE, Vgpr>(VOP3Mods(a), VOP3Mods(b)) => [<V_ NAME _ SIZE>](a, b) }
        }
    }

    for (SIZE, TYPE) in [(F16, s16), (F32, s32)] {
        for (NAME, INNER, OUTER) in [
            (MIN3, G_FMINNUM_IEEE, G_FMINNUM_IEEE), (MAX3, G_FMAXNUM_IEEE, G_FMAXNUM_IEEE),
            (MINMAX, G_FMINNUM_IEEE, G_FMAXNUM_IEEE), (MAXMIN, G_FMAXNUM_IEEE, G_FMINNUM_IEEE),
            (MINIMUM3, G_FMINIMUM, G_FMINIMUM), (MAXIMUM3, G_FMAXIMUM, G_FMAXIMUM),
            (MINIMUMMAXIMUM, G_FMINIMUM, G_FMAXIMUM), (MAXIMUMMINIMUM, G_FMAXIMUM, G_FMINIMUM),
        ] {
            rule of_three over quieting {
                OUTER::<TYPE, Vgpr>(INNER::<Vgpr>(MinMaxMods(a), MinMaxMods(b)), MinMaxMods(c))
                    => [<V_ NAME _ SIZE>](a, b, c)
            }
        }
        for NAME in [MIN, MAX] {
            /// The first of its two steps quiets `a`, just as a canonicalize would.
            rule quieting {
                [<G_F NAME NUM_IEEE>]::<TYPE, Vgpr>(G_FCANONICALIZE(VOP3Mods(a)), MinMaxMods(b))
                    if can_quiet_inside(cx, b)
                    => [<V_ NAME "3_" SIZE>](a, a, b)
            }
        }
        /// With the lower bound last, a signalling NaN gives that bound, as a quiet one does.
        rule quieting_median {
            G_AMDGPU_FMED3::<TYPE, Vgpr>(shared(G_FCANONICALIZE(VOP3Mods(a))), constant(low), constant(high))
                if is_range(FloatFormat::of(TYPE), low, high) && min_max_flushes_as_needed(cx, TYPE.bits())
                => [<V_MED3_ SIZE>](a, high, low)
        }
        rule median {
            G_AMDGPU_FMED3::<TYPE, Vgpr>(MinMaxMods(a), MinMaxMods(b), MinMaxMods(c)) => [<V_MED3_ SIZE>](a, b, c)
        }
    }
    rule median_intrinsic { AMDGCN_FMED3(a, b, c) => G_AMDGPU_FMED3(a, b, c) }

    for (NAME, IEEE) in [(MIN, G_FMINNUM_IEEE), (MAX, G_FMAXNUM_IEEE)] {
        rule any_nan { [<G_F NAME NUM>](a, b) => IEEE(a, b) }
        /// It prefers a number to any NaN. In IEEE mode, the instructions do so only for a quiet one.
        rule quieted { [<G_F NAME IMUMNUM>](a, b) if cx.mode().ieee => IEEE(G_FCANONICALIZE(a), G_FCANONICALIZE(b)) }
        rule unquieted { [<G_F NAME IMUMNUM>](a, b) if !cx.mode().ieee => IEEE(a, b) }
    }

    for (OP, PREDICATE) in [(G_AMDGPU_FMIN_LEGACY, F_OLT), (G_AMDGPU_FMAX_LEGACY, F_OGE)] {
        rule by_comparison { OP::<s32, Vgpr>(a, b) => G_SELECT(G_FCMP::<s1, Vcc>(PREDICATE, a, b), a, b) }
    }
}
