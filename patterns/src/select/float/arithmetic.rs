//! Sums, products and roundings in the vector unit.

use amdgpu_target::prelude::*;

use super::operands::*;
use crate::floats::{DOUBLE, SINGLE, arithmetic_quiets};

/// Whether the omod field may stand for the root, a product. The hardware ignores that field in
/// IEEE mode and while denormals are kept, and drops the sign of a zero.
fn can_scale_output(cx: &Context) -> bool {
    !arithmetic_quiets(cx) && cx.mode().flushes(32) && cx.has_flags(InstFlags::NSZ)
}

patterns! {
    pub FLOAT_ARITHMETIC for Amdgpu;

    for (OUTPUT, MODIFIERS) in [(unclamped, PLAIN), (clamped, CLAMP)] {
        for (SIZE, TYPE) in [(F16, s16), (F32, s32), (F64, s64)] {
            for (OP, NAME) in [(G_FADD, ADD), (G_FMUL, MUL)] {
                rule binary {
                    OUTPUT(OP::<TYPE, Vgpr>(VOP3Mods(a), VOP3Mods(b))) => [<V_ NAME _ SIZE>](a, b, with = MODIFIERS)
                }
            }
            rule fused {
                OUTPUT(G_FMA::<TYPE, Vgpr>(VOP3Mods(a), VOP3Mods(b), VOP3Mods(c)))
                    => [<V_FMA_ SIZE>](a, b, c, with = MODIFIERS)
            }
            for (OP, NAME) in [
                (G_FFLOOR, FLOOR), (G_FCEIL, CEIL), (G_INTRINSIC_TRUNC, TRUNC), (G_INTRINSIC_ROUNDEVEN, RNDNE),
            ] {
                rule round { OUTPUT(OP::<TYPE, Vgpr>(VOP3Mods(a))) => [<V_ NAME _ SIZE>](a, with = MODIFIERS) }
            }
        }

        for (SIZE, TYPE) in [(F16, s16), (F32, s32)] {
            rule subtract {
                OUTPUT(G_FSUB::<TYPE, Vgpr>(VOP3Mods(a), VOP3Mods(b))) => [<V_SUB_ SIZE>](a, b, with = MODIFIERS)
            }
            /// `v_mad` flushes whatever the mode is.
            rule unfused {
                OUTPUT(G_FMAD::<TYPE, Vgpr>(VOP3Mods(a), VOP3Mods(b), VOP3Mods(c)))
                    if cx.mode().flushes(TYPE.bits())
                    => [<V_MAD_ SIZE>](a, b, c, with = MODIFIERS)
            }
        }
        rule subtract_f64 {
            OUTPUT(G_FSUB::<s64, Vgpr>(VOP3Mods(a), VOP3Mods(b))) => V_ADD_F64(a, negated(b), with = MODIFIERS)
        }

        for (SIZE, TYPE, EXPONENT) in [(F16, s16, s16), (F32, s32, s32), (F64, s64, s32)] {
            rule scale {
                OUTPUT(G_FLDEXP::<TYPE, Vgpr>(VOP3Mods(a), exponent: EXPONENT))
                    => [<V_LDEXP_ SIZE>](a, exponent, with = MODIFIERS)
            }
        }
    }

    for (SIZE, TYPE) in [(F16, s16), (F32, s32)] {
        rule sum_of_product {
            G_FADD::<TYPE, Vgpr>(G_FMUL(VOP3Mods(a), VOP3Mods(b)), VOP3Mods(c)) if cx.mode().flushes(TYPE.bits())
                => [<V_MAD_ SIZE>](a, b, c)
        }
    }
    /// The exponent is an inline constant, where the factor would take two registers.
    rule product_by_power_of_two {
        G_FMUL::<s64, Vgpr>(VOP3Mods(a), constant(factor))
            if let Some(exponent @ (-16..-1 | 3..=64)) = DOUBLE.exact_log2(factor as u64)
            => V_LDEXP_F64(if factor < 0 { negated(a) } else { a }, exponent)
    }
    rule unfused_in_two_steps { G_FMAD(a, b, c) => G_FADD(G_FMUL(a, b), c) }

    for (SCALE, EXPONENT) in [(HALVED, -1), (TIMES_2, 1), (TIMES_4, 2)] {
        for (OP, NAME) in [(G_FADD, ADD), (G_FSUB, SUB), (G_FMUL, MUL)] {
            rule output {
                G_FMUL::<Vgpr>(OP::<s32>(VOP3Mods(a), VOP3Mods(b)), { SINGLE.power_of_two(EXPONENT) })
                    if can_scale_output(cx)
                    => [<V_ NAME _F32>](a, b, with = SCALE)
            }
        }
    }

    // A strict operation raises its exceptions, so nothing but signs is folded into it.
    for (SIZE, TYPE, EXPONENT) in [(F16, s16, s16), (F32, s32, s32), (F64, s64, s32)] {
        for NAME in [ADD, MUL] {
            rule strict { [<G_STRICT_F NAME>]::<TYPE, Vgpr>(SignMods(a), SignMods(b)) => [<V_ NAME _ SIZE>](a, b) }
        }
        rule strict_subtract {
            G_STRICT_FSUB::<TYPE, Vgpr>(SignMods(a), SignMods(b)) => [<V_ADD_ SIZE>](a, negated(b))
        }
        rule strict_fused {
            G_STRICT_FMA::<TYPE, Vgpr>(SignMods(a), SignMods(b), SignMods(c)) => [<V_FMA_ SIZE>](a, b, c)
        }
        rule strict_scale {
            G_STRICT_FLDEXP::<TYPE, Vgpr>(SignMods(a), exponent: EXPONENT) => [<V_LDEXP_ SIZE>](a, exponent)
        }
    }
}
