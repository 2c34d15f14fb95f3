//! Products.
//!
//! A product of two words is held as two instructions, `G_MUL` and a high multiply, so that each
//! half is simplified, or dies, by itself. A sum takes both in again as one multiply-add, and
//! [`PairProducts`](super::pairing::PairProducts) joins the pairs that are left.

use amdgpu_target::prelude::*;
use isel_core::analysis::KnownBits;

use super::carries::is_carry_unused;
use super::known::Known;
use super::words::merge;
use crate::fragments::{runs_as_often, sign_of};

/// Which of two multiplies of `bits`-bit factors, unsigned and signed, gives the exact product.
fn exact(bits: u32, a: KnownBits, b: KnownBits, [unsigned, signed]: [Opcode; 2]) -> Option<Opcode> {
    match () {
        _ if a.fits_unsigned(bits) && b.fits_unsigned(bits) => Some(unsigned),
        _ => (a.fits_signed(bits) && b.fits_signed(bits)).then_some(signed),
    }
}

/// The root's value: `a * b + addend`, with `terms` added to its high word.
#[emitter]
fn multiply_add<const N: usize>(
    emit: &mut Emitter,
    opcode: Opcode,
    [a, b, addend]: [Operand; 3],
    terms: [Operand; N],
) -> Operand {
    let emission = Emission::of(opcode).result(s64).result(Vgpr).result(s1).result(Vcc);
    let sum = emit.build(emission, &[a, b, addend]);
    let mut high = sum.high();
    for term in terms {
        high = G_ADD::<s32>(high, term);
    }
    let sum = if N == 0 { sum } else { G_MERGE_VALUES::<s64>(sum.low(), high) };
    if emit.ty(emit.result()) == s64 { sum } else { G_INTTOPTR(sum) }
}

fragments! {
    low_product(a, b) = ordered(G_MUL::<s32>(a, b));
}

patterns! {
    pub PRODUCTS for Amdgpu;

    for TYPE in [s16, s32, s64] {
        rule by_power_of_two {
            G_MUL::<TYPE>(a, constant(k)) if k > 0 && k.count_ones() == 1
                => G_SHL(a, emit.constant_in(if TYPE == s16 { s16 } else { s32 }, Sgpr, k.trailing_zeros().into()))
        }
    }
    rule short_factors {
        ordered(G_MUL::<s32, Vgpr>(a @ Known(x), b @ Known(y))) if let Some(opcode) = exact(24, x, y, [AMDGCN_MUL_U24, AMDGCN_MUL_I24])
            => emit.build(Emission::of(opcode), &[a, b])
    }
    rule short_factors_high {
        ordered(G_UMULH::<s32, Vgpr>(a @ Known(x), b @ Known(y))) if x.fits_unsigned(24) && y.fits_unsigned(24)
            => AMDGCN_MULHI_U24(a, b)
    }

    for (MAD, HIGH) in [(G_AMDGPU_MAD_U64_U32, G_UMULH), (G_AMDGPU_MAD_I64_I32, G_SMULH)] {
        rule zero_factor over split_product, low_word_only { MAD(_, 0, c: s64) if is_carry_unused(cx) => (c, 0) }
        rule split_product {
            ordered(MAD::<s64>(a, b, 0)) if is_carry_unused(cx) => (merge(emit, [G_MUL::<s32>(a, b), HIGH::<s32>(a, b)]), 0)
        }
        /// The legalizer sums the cross terms of a 64-bit product like this.
        rule low_word_only {
            ordered(MAD::<s64>(a, b, shared(G_MERGE_VALUES(c: s32, unread @ shared(G_IMPLICIT_DEF()))))) if is_carry_unused(cx)
                => (merge(emit, [G_ADD::<s32>(c, G_MUL::<s32>(a, b)), unread]), 0)
        }
    }

    for (OP, HIGH) in [(G_AMDGPU_S_MUL_U64_U32, G_UMULH), (G_AMDGPU_S_MUL_I64_I32, G_SMULH)] {
        /// `s_mul_u64` would need the high words of its factors in registers.
        rule split_scalar_product { OP::<s64, Sgpr>(a, b) => merge(emit, [G_MUL::<s32>(a.low(), b.low()), HIGH::<s32>(a.low(), b.low())]) }
    }
    /// LLVM's bank assignment has selected those two already.
    rule split_selected_product {
        ordered(S_MUL_U64::<s64>(a @ Known(x): s64, b @ Known(y): s64)) if let Some(high) = exact(32, x, y, [G_UMULH, G_SMULH])
            => merge(emit, [G_MUL::<s32>(a.low(), b.low()), emit.build(Emission::of(high).result(s32), &[a.low(), b.low()])])
    }
    for HIGH in [G_UMULH, G_SMULH] {
        /// LLVM's bank assignment takes this detour for a CPU without `s_mul_hi`, before a sum can take the product in.
        rule scalar_high_product {
            V_READFIRSTLANE_B32(ordered(HIGH::<s32, Vgpr>(a: Sgpr, b: Sgpr))) if !has_scalar_mul_hi => HIGH::<s32, Sgpr>(a, b)
        }
    }
    rule low_word_of_product {
        G_TRUNC::<s32>(sum @ ordered(G_AMDGPU_MAD_U64_U32(a, b, c: s64))) if cx.def(sum).is_some_and(|def| cx.uses(def.result(1)) == 0)
            => G_ADD(c.low(), G_MUL::<s32>(a, b))
    }

    // The cross terms of a product of sign extensions only make the high multiply a signed one.
    rule signed_high {
        G_ADD::<s32>(G_ADD(G_UMULH(a, b), G_MUL(a, sign_of(b))), G_MUL(sign_of(a), b)) => G_SMULH(a, b)
    }
    rule signed_high_of_terms {
        G_ADD::<s32>(G_UMULH(a, b), G_ADD(G_MUL(a, sign_of(b)), G_MUL(sign_of(a), b))) => G_SMULH(a, b)
    }
    for (MULTIPLY, BITS) in [(G_MUL, 31), (AMDGCN_MUL_I24, 23)] {
        rule signed_high_by_positive {
            G_ADD::<s32>(G_UMULH(a, b @ Known(factor)), MULTIPLY(sign_of(a), b)) if factor.fits_unsigned(BITS) => G_SMULH(a, b)
        }
    }

    for SUM in [G_ADD, G_PTR_ADD] {
        for (HIGH, MAD) in [(G_UMULH, G_AMDGPU_MAD_U64_U32), (G_SMULH, G_AMDGPU_MAD_I64_I32)] {
            rule take_in_product {
                SUM::<b64, Vgpr>(c, G_MERGE_VALUES(low @ low_product(a, b), HIGH(a, b))) if runs_as_often(cx, low)
                    => multiply_add(emit, MAD, [a, b, c], [])
            }
        }
        rule take_in_long_product {
            SUM::<b64, Vgpr>(c, G_MERGE_VALUES(low @ low_product(a, b), G_ADD::<Vgpr>(G_UMULH(a, b), term))) if runs_as_often(cx, low)
                => multiply_add(emit, G_AMDGPU_MAD_U64_U32, [a, b, c], [term])
        }
        rule take_in_full_product {
            SUM::<b64, Vgpr>(c, G_MERGE_VALUES(low @ low_product(a, b), G_ADD::<Vgpr>(G_ADD(G_UMULH(a, b), first), second)))
                if runs_as_often(cx, low) => multiply_add(emit, G_AMDGPU_MAD_U64_U32, [a, b, c], [first, second])
        }
    }
}
