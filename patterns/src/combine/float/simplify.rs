//! Constants, and operations that undo or hide one another.

use amdgpu_target::prelude::*;
use isel_core::eval::ieee::classes::{INFINITE, NAN};

use crate::floats::{DOUBLE, FloatFormat, SINGLE, arithmetic_quiets, ones, sign_bits};

const FINITE: u32 = 0x3ff & !(INFINITE | NAN);

/// The reciprocal of an f32, where no denormal or rounding mode has a say.
fn reciprocal(cx: &Context, bits: i64) -> Option<u32> {
    let value = f32::from_bits(bits as u32);
    (value.is_normal() && value.recip().is_normal() && rounds_to_nearest(cx))
        .then(|| value.recip().to_bits())
}

fn rounds_to_nearest(cx: &Context) -> bool {
    cx.is_in_entry_mode(cx.root().id)
}

/// The exponents of two positive powers of two, if they are inline constants and the powers not.
fn exponents(format: FloatFormat, powers: [u64; 2]) -> Option<[i32; 2]> {
    let exponent = |power: u64| {
        format
            .exact_log2(power)
            .filter(|exponent| power & format.sign() == 0 && (-16..=64).contains(exponent))
    };
    let is_cheap_already = format == SINGLE && powers.iter().all(|&power| format.is_inline(power));
    Some([exponent(powers[0])?, exponent(powers[1])?]).filter(|_| !is_cheap_already)
}

/// A choice between two powers of two, as its condition and their exponents.
#[complex_pattern(ChosenPower, accepts = [
    G_SELECT::<s32>(_: s1 + Vcc, 0x4f80_0000, 0x3f80_0000), G_SELECT::<s32>(_: s1 + Vcc, 0x3f80_0000, 0x3800_0000),
    G_MERGE_VALUES::<s64>(0, G_SELECT::<s32>(_: s1 + Vcc, 0x43f0_0000, 0x3fe0_0000)),
])]
#[inline]
fn chosen_power(cx: &Context, factor: Operand) -> Option<(Operand, [i32; 2])> {
    let (format, word) = match cx.sources_of(factor, G_MERGE_VALUES) {
        Some([low, high]) if cx.bits(low) == 32 && cx.constant(low) == Some(0) => (DOUBLE, high),
        _ if cx.bits(factor) == 32 => (SINGLE, factor),
        _ => return None,
    };
    let [mask, a, b] = cx.sources_of(word, G_SELECT).filter(|_| cx.has_one_use(factor))?;
    let power = |word| Some(cx.unsigned_constant(word)? << (format.bits - 32));
    Some((mask, exponents(format, [power(a)?, power(b)?])?))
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

    for OUTER in [G_INTRINSIC_TRUNC, G_FFLOOR, G_FCEIL, G_INTRINSIC_ROUNDEVEN] {
        for INNER in [G_INTRINSIC_TRUNC, G_FFLOOR, G_FCEIL, G_INTRINSIC_ROUNDEVEN] {
            rule round_again { OUTER(whole @ shared(INNER(_))) => whole }
        }
    }
    for OP in [G_FPTOSI, G_FPTOUI] {
        rule convert_truncated { OP(shared(G_INTRINSIC_TRUNC(a))) => OP(a) }
    }
    for TYPE in [s32, s64] {
        rule scale_by_choice {
            G_FMUL::<TYPE, Vgpr>(a, ChosenPower((mask, [first, second]))) => G_FLDEXP(a, G_SELECT::<s32>(mask, first, second))
        }
    }

    for PREDICATE in [F_ORD, F_UNO] {
        /// SDWA would need the zero in a register.
        rule order_with_itself { G_FCMP(PREDICATE, a: s16, 0) if cx.constant(a).is_none() => G_FCMP(PREDICATE, a, a) }
    }
    for (PREDICATE, CLASSES) in [
        (F_OEQ, INFINITE), (F_UEQ, INFINITE | NAN), (F_ONE, FINITE), (F_OLT, FINITE), (F_UNE, FINITE | NAN),
    ] {
        /// The classes take one move, and the bound would take two.
        rule test_class {
            G_FCMP::<s1, Vcc>(PREDICATE, shared(G_FABS::<s64>(a)), 0x7ff0_0000_0000_0000) if !has_vop3_literal
                => G_IS_FPCLASS(a, CLASSES)
        }
    }

    rule reciprocal_constant { AMDGCN_RCP::<s32>(constant(k)) if let Some(inverse) = reciprocal(cx, k) => inverse }
    for (OP, INTEGER) in [(G_SITOFP, i32), (G_UITOFP, u32)] {
        rule single_constant { OP::<s32>(constant(k): s32) if rounds_to_nearest(cx) => (k as INTEGER as f32).to_bits() }
        rule double_constant { OP::<s64>(constant(k): s32) => f64::from(k as INTEGER).to_bits() }
    }

    /// Every f16 that fits an unsigned word fits its low half.
    rule half_to_unsigned { G_FPTOUI::<s32, Vgpr>(a: s16) => G_ZEXT(G_FPTOUI::<s16>(a)) }
}
