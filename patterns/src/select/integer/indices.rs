//! 64-bit sums of a base and a scaled index.
//!
//! One multiply-add extends a 32-bit index, scales it and adds it. That takes as long as the four
//! or five instructions that it replaces, and it can read the whole base from scalar registers.

use amdgpu_target::prelude::*;

use super::multiply::vector_mad64;
use crate::fragments::{pair, runs_as_often, sign_of};

/// A 64-bit value that extends its low word, as that word and whether the extension is signed.
#[complex_pattern(Extended, accepts = [G_MERGE_VALUES(_: s32, 0), G_MERGE_VALUES(word: s32, G_ASHR(word, 31))])]
fn extended(cx: &Context, value: Operand) -> Option<(Operand, bool)> {
    let known = cx.known(value);
    let is_signed = !known.fits_unsigned(32);
    (!is_signed || known.fits_signed(32)).then_some((value.low(), is_signed))
}

fn is_scale(amount: i64) -> bool {
    (1..31).contains(&amount)
}

patterns! {
    pub INDICES for Amdgpu;

    for OP in [G_ADD, G_PTR_ADD] {
        rule scaled_index over scaled_long_index, lshl_add64 {
            OP::<b64, Vgpr>(base, offset @ shared(G_SHL::<s64, Vgpr>(Extended((index, signed)), constant(n))))
                if is_scale(n) && runs_as_often(cx, offset)
                => vector_mad64(emit, signed, [index, (1 << n).into(), base])
        }
        rule scaled_long_index {
            OP::<b64, Vgpr>(base, offset @ G_SHL::<s64, Vgpr>(index, constant(n)))
                if has_three_operand_integer && !has_lshl_add_u64 && (1..=6).contains(&n) && runs_as_often(cx, offset) => {
                    let sum = vector_mad64(emit, false, [index.low(), (1 << n).into(), base]);
                    pair(emit, sum.low(), V_LSHL_ADD_U32(index.high(), n, sum.high()))
                }
        }
        rule signed_index {
            OP::<b64, Vgpr>(base, offset @ G_MERGE_VALUES(index: Vgpr, sign @ sign_of(index)))
                if cx.has_one_use(sign) && runs_as_often(cx, offset) => vector_mad64(emit, true, [index, 1.into(), base])
        }
        /// The carry would take the base's place on the constant bus.
        rule index_from_scalar {
            OP::<b64, Vgpr>(base: Sgpr, shared(G_MERGE_VALUES(index: s32 + Vgpr, 0)))
                if !has_wide_constant_bus && cx.constant(base).is_none() => vector_mad64(emit, false, [index, 1.into(), base])
        }
    }
}
