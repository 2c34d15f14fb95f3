//! Minimum, maximum, median and clamp.

use amdgpu_target::prelude::*;

use super::operands::*;
use crate::floats::arithmetic_quiets;

/// A source of `v_min` or `v_max`. Only their IEEE 754-2019 forms treat all NaNs alike.
#[complex_pattern(MinMaxMods, accepts = [
    _, G_FNEG(MinMaxMods(_)), G_FABS(MinMaxMods(_)), G_FCANONICALIZE(MinMaxMods(_)),
])]
fn min_max_source(cx: &Context, value: Operand) -> Option<Operand> {
    Some(with_sign_modifiers(cx, value, cx.has(has_min_max_num)))
}

patterns! {
    pub FLOAT_MIN_MAX for Amdgpu;

    for (SIZE, TYPE) in [(F16, s16), (F32, s32), (F64, s64)] {
        rule clamp { G_AMDGPU_CLAMP::<TYPE, Vgpr>(MinMaxMods(a)) => [<V_MAX_ SIZE>](a, a, with = CLAMP) }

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
            rule of_three {
                OUTER::<TYPE, Vgpr>(INNER::<Vgpr>(MinMaxMods(a), MinMaxMods(b)), MinMaxMods(c))
                    => [<V_ NAME _ SIZE>](a, b, c)
            }
        }
        rule median {
            G_AMDGPU_FMED3::<TYPE, Vgpr>(MinMaxMods(a), MinMaxMods(b), MinMaxMods(c)) => [<V_MED3_ SIZE>](a, b, c)
        }
    }
    rule median_intrinsic { AMDGCN_FMED3(a, b, c) => G_AMDGPU_FMED3(a, b, c) }

    // These prefer a number to any NaN. In IEEE mode, the instructions do so only for a quiet one.
    for (OP, IEEE) in [
        (G_FMINNUM, G_FMINNUM_IEEE), (G_FMAXNUM, G_FMAXNUM_IEEE),
        (G_FMINIMUMNUM, G_FMINNUM_IEEE), (G_FMAXIMUMNUM, G_FMAXNUM_IEEE),
    ] {
        rule quieted { OP(a, b) if arithmetic_quiets(cx) => IEEE(G_FCANONICALIZE(a), G_FCANONICALIZE(b)) }
        rule unquieted { OP(a, b) => IEEE(a, b) }
    }

    for (OP, PREDICATE) in [(G_AMDGPU_FMIN_LEGACY, F_OLT), (G_AMDGPU_FMAX_LEGACY, F_OGE)] {
        rule by_comparison { OP::<s32, Vgpr>(a, b) => G_SELECT(G_FCMP::<s1, Vcc>(PREDICATE, a, b), a, b) }
    }
}
