//! The hardware's approximations, and the steps that libraries build exact functions from.

use amdgpu_target::prelude::*;

use super::operands::*;

patterns! {
    pub MATH for Amdgpu;

    for (OUTPUT, MODIFIERS) in [(unclamped, PLAIN), (clamped, CLAMP)] {
        for (SIZE, TYPE) in [(F16, s16), (F32, s32), (F64, s64)] {
            for NAME in [RCP, RSQ, SQRT, FRACT] {
                rule function {
                    OUTPUT([<AMDGCN_ NAME>]::<TYPE, Vgpr>(VOP3Mods(a))) => [<V_ NAME _ SIZE>](a, with = MODIFIERS)
                }
            }
            rule fix_up_quotient {
                OUTPUT(AMDGCN_DIV_FIXUP::<TYPE, Vgpr>(SignMods(quotient), SignMods(denominator), SignMods(numerator)))
                    => [<V_DIV_FIXUP_ SIZE>](quotient, denominator, numerator, with = MODIFIERS)
            }
        }
        for (SIZE, TYPE) in [(F16, s16), (F32, s32)] {
            for (NAME, OP) in [(EXP, AMDGCN_EXP2), (LOG, AMDGCN_LOG), (SIN, AMDGCN_SIN), (COS, AMDGCN_COS)] {
                rule function { OUTPUT(OP::<TYPE, Vgpr>(VOP3Mods(a))) => [<V_ NAME _ SIZE>](a, with = MODIFIERS) }
            }
        }
    }

    // In f16 the approximations are exact enough to be the functions themselves.
    for (OP, INTRINSIC) in [(G_FSQRT, AMDGCN_SQRT), (G_FEXP2, AMDGCN_EXP2), (G_FLOG2, AMDGCN_LOG)] {
        rule half { OP::<s16>(a) => INTRINSIC(a) }
    }
    rule reciprocal_of_integer { G_AMDGPU_RCP_IFLAG::<s32, Vgpr>(VOP3Mods(a)) => V_RCP_IFLAG_F32(a) }

    for (SIZE, TYPE, INTEGER, EXPONENT) in [(F16, s16, I16, s16), (F32, s32, I32, s32), (F64, s64, I32, s32)] {
        rule mantissa { AMDGCN_FREXP_MANT::<TYPE, Vgpr>(SignMods(a)) => [<V_FREXP_MANT_ SIZE>](a) }
        /// The sign does not matter, and without modifiers the encoding is shorter.
        rule exponent {
            AMDGCN_FREXP_EXP::<EXPONENT, Vgpr>(SignMods(a): TYPE) => [<V_FREXP_EXP_ INTEGER _ SIZE>](a.plain())
        }
    }

    for (SIZE, TYPE) in [(F32, s32), (F64, s64)] {
        rule scale_for_division {
            AMDGCN_DIV_SCALE::<TYPE, Vgpr>(NegMods(numerator), NegMods(denominator), which) => {
                let scaled = if which.imm() == Some(0) { denominator } else { numerator };
                [<V_DIV_SCALE_ SIZE>](scaled, denominator, numerator)
            }
        }
        rule last_division_step {
            AMDGCN_DIV_FMAS::<TYPE, Vgpr>(SignMods(a), SignMods(b), SignMods(c), scaled: Vcc)
                => [<V_DIV_FMAS_ SIZE>](a, b, c, scaled)
        }
    }
    rule bits_of_two_over_pi {
        AMDGCN_TRIG_PREOP::<s64, Vgpr>(SignMods(a), segment: s32) => V_TRIG_PREOP_F64(a, segment)
    }

    for (SIZE, TYPE) in [(F16, s16), (F32, s32)] {
        rule flushing_mad {
            AMDGCN_FMAD_FTZ::<TYPE, Vgpr>(VOP3Mods(a), VOP3Mods(b), VOP3Mods(c)) => [<V_MAD_ SIZE>](a, b, c)
        }
    }
    rule legacy_product { AMDGCN_FMUL_LEGACY::<Vgpr>(VOP3Mods(a), VOP3Mods(b)) => V_MUL_LEGACY_F32(a, b) }
    rule legacy_fma {
        AMDGCN_FMA_LEGACY::<Vgpr>(SignMods(a), SignMods(b), SignMods(c)) => V_FMA_LEGACY_F32(a, b, c)
    }
    for NAME in [CUBEID, CUBESC, CUBETC, CUBEMA] {
        rule cube_map {
            [<AMDGCN_ NAME>]::<Vgpr>(SignMods(x), SignMods(y), SignMods(z)) => [<V_ NAME _F32>](x, y, z)
        }
    }
}
