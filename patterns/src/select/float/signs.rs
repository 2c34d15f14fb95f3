//! Sign operations that some user could not take as a modifier. They move on to the sources of the
//! instruction before them, or else become logic.

use amdgpu_target::prelude::*;

use super::operands::{PLAIN, SignMods};
use crate::floats::{Lane, sign_bits};
use crate::fragments::pair;

/// Whether the root, or the instruction that computes `value`, may give a zero of either sign.
fn ignores_zero_sign(cx: &Context, value: Operand) -> bool {
    cx.has_flags(InstFlags::NSZ)
        || cx.def(value).is_some_and(|def| def.flags.contains(InstFlags::NSZ))
}

/// An f32 after `G_FNEG` or `G_FABS`.
fn with_sign(emit: &mut Emitter, change: Opcode, value: Operand) -> Operand {
    let sign = if change == G_FNEG { NEG } else { ABS };
    match (Lane { sign, ..Lane::new(value, 32, 0) }).constant(emit) {
        Some(constant) => constant.into(),
        None => emit.build(Emission::of(change), &[value]),
    }
}

patterns! {
    pub SIGNS for Amdgpu;

    for TYPE in [s16, s32, v2s16] {
        rule negate { G_FNEG::<TYPE>(a) => G_XOR(a, sign_bits(TYPE)) }
        rule absolute { G_FABS::<TYPE>(a) => G_AND(a, !sign_bits(TYPE)) }
        rule negative_absolute { G_FNEG::<TYPE>(shared(G_FABS(a))) => G_OR(a, sign_bits(TYPE)) }
        rule copy_sign {
            G_FCOPYSIGN::<TYPE>(magnitude, sign: TYPE)
                => G_OR(G_AND(magnitude, !sign_bits(TYPE)), G_AND(sign, sign_bits(TYPE)))
        }
    }

    for TYPE in [s16, s32, s64] {
        // The instruction that computes the value can change its sign for free.
        for (OP, SWAPPED) in [
            (G_FCANONICALIZE, G_FCANONICALIZE),
            (G_INTRINSIC_TRUNC, G_INTRINSIC_TRUNC), (G_INTRINSIC_ROUNDEVEN, G_INTRINSIC_ROUNDEVEN),
            (G_FFLOOR, G_FCEIL), (G_FCEIL, G_FFLOOR), (AMDGCN_RCP, AMDGCN_RCP),
        ] {
            rule negate_source { G_FNEG::<TYPE, Vgpr>(OP::<Vgpr>(a)) => SWAPPED(G_FNEG(a)) }
        }
        for (OP, SWAPPED) in [(G_FMINNUM_IEEE, G_FMAXNUM_IEEE), (G_FMAXNUM_IEEE, G_FMINNUM_IEEE)] {
            rule negate_sources { G_FNEG::<TYPE, Vgpr>(OP::<Vgpr>(a, b)) => SWAPPED(G_FNEG(a), G_FNEG(b)) }
        }
        for SIGN in [G_FNEG, G_FABS] {
            rule scaled { SIGN::<TYPE, Vgpr>(G_FLDEXP::<Vgpr>(a, exponent)) => G_FLDEXP(SIGN(a), exponent) }
        }
        for OP in [G_FCANONICALIZE, AMDGCN_RCP] {
            rule absolute_source { G_FABS::<TYPE, Vgpr>(OP::<Vgpr>(a)) => OP(G_FABS(a)) }
        }
        rule absolute_factors { G_FABS::<TYPE, Vgpr>(G_FMUL::<Vgpr>(a, b)) => G_FMUL(G_FABS(a), G_FABS(b)) }
        rule negate_quotient {
            G_FNEG::<TYPE, Vgpr>(AMDGCN_DIV_FIXUP::<Vgpr>(quotient, denominator, numerator))
                => AMDGCN_DIV_FIXUP(quotient, G_FNEG(denominator), numerator)
        }
    }
    for (NAME, TYPE, OP) in [
        (to_half, s16, G_FPTRUNC), (from_double, s32, G_FPTRUNC), (from_half, s32, G_FPEXT), (to_double, s64, G_FPEXT),
    ] {
        for SIGN in [G_FNEG, G_FABS] {
            rule before_conversion { SIGN::<TYPE, Vgpr>(OP::<Vgpr>(a)) => OP(SIGN(a)) }
        }
    }
    for TYPE in [s16, s32, s64, v2s16] {
        rule negate_factor { G_FNEG::<TYPE, Vgpr>(G_FMUL::<Vgpr>(a, b)) => G_FMUL(a, G_FNEG(b)) }
        // An exact zero sum is +0 whatever the signs.
        rule negate_terms {
            G_FNEG::<TYPE, Vgpr>(sum @ G_FADD::<Vgpr>(a, b)) if ignores_zero_sign(cx, sum) => G_FSUB(G_FNEG(a), b)
        }
        rule negate_difference {
            G_FNEG::<TYPE, Vgpr>(sum @ G_FSUB::<Vgpr>(a, b)) if ignores_zero_sign(cx, sum) => G_FSUB(b, a)
        }
        for OP in [G_FMA, G_FMAD] {
            rule negate_terms {
                G_FNEG::<TYPE, Vgpr>(sum @ OP::<Vgpr>(a, b, c)) if ignores_zero_sign(cx, sum)
                    => OP(a, G_FNEG(b), G_FNEG(c))
            }
        }
    }

    /// `v_cndmask` has the modifiers of an f32 instruction, and changes nothing else.
    rule select_with_signs {
        G_SELECT::<s32, Vgpr>(mask: s1 + Vcc, SignMods(a), SignMods(b)) if (a.modifiers | b.modifiers) != PLAIN
            => V_CNDMASK_B32(b, a, mask)
    }
    for SIGN in [G_FNEG, G_FABS] {
        rule chosen { SIGN::<s32, Vgpr>(G_SELECT::<Vgpr>(mask: s1 + Vcc, a, b)) => G_SELECT(mask, with_sign(emit, SIGN, a), with_sign(emit, SIGN, b)) }
    }

    // The high word of an f64 has its sign where an f32 has.
    rule negate_s64 { G_FNEG::<s64>(a) => pair(emit, a.low(), G_FNEG::<s32>(a.high())) }
    rule absolute_s64 { G_FABS::<s64>(a) => pair(emit, a.low(), G_FABS::<s32>(a.high())) }
    rule negative_absolute_s64 {
        G_FNEG::<s64>(shared(G_FABS(a))) => pair(emit, a.low(), G_OR::<s32>(a.high(), sign_bits(s32)))
    }
    rule copy_sign_s64 {
        G_FCOPYSIGN::<s64>(magnitude, sign: s64)
            => pair(emit, magnitude.low(), G_FCOPYSIGN::<s32>(magnitude.high(), sign.high()))
    }
}
