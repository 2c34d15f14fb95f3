//! Mixed precision: an f32 multiply-add that widens f16 sources and can narrow its result.
//!
//! `fma_mix` is fused and follows the denormal modes. `mad_mix` rounds the product, and flushes
//! f32 and f16 denormals whatever the modes are. The narrowing forms round to f32 and then to f16,
//! so they are never an f16 multiply-add, and they keep the other half of their register.
//!
//! Sums and products get here as multiply-adds, from [`crate::combine::float::mix`].

use amdgpu_target::prelude::*;

use super::operands::{PLAIN, clamped, unclamped};
use super::scalar::HighHalf;
use crate::floats::{HALF, Lane, SINGLE};

/// A source of a mix instruction.
#[derive(Clone, Copy, Debug)]
pub struct MixSource {
    operand: Operand,
    absorbs_widening: bool,
}

impl MixSource {
    /// Whether the program widens it from an f16, which only a mix instruction does for free.
    pub fn is_half(self) -> bool {
        self.absorbs_widening
    }
}

impl From<MixSource> for Operand {
    fn from(source: MixSource) -> Self {
        source.operand
    }
}

/// An f32, or either half of a register widened to one, under any negations and absolute values.
#[complex_pattern(VOP3PMadMixMods, accepts = [
    _, 0x40000000, 0xbf000000, 0x80000000, 0x40400000,
    G_FNEG(VOP3PMadMixMods(_)), G_FABS(VOP3PMadMixMods(_)),
    G_FPEXT(_: s16), G_FPEXT(G_FNEG::<s16>(_)), G_FPEXT(G_FABS::<s16>(G_FNEG(_))),
    G_FPEXT(G_TRUNC::<s16>(G_LSHR::<s32>(_, 16))), G_FPEXT(G_TRUNC::<s16>(G_LSHR::<s32>(_, 8))),
    G_FPEXT(G_TRUNC::<s16>(G_FNEG::<s32>(_))), G_FPEXT(G_TRUNC::<s16>(G_LSHR::<s32>(G_FNEG(_), 16))),
    G_FPEXT(G_TRUNC::<s16>(G_BITCAST::<s32>(G_FNEG::<v2s16>(_)))),
])]
#[inline]
pub fn mix_source(cx: &Context, value: Operand) -> Option<MixSource> {
    let in_word = |lane: Lane| lane.offset.is_multiple_of(16) && cx.bits(lane.register) <= 32;
    let single = Lane::new(value, 32, 0).earliest(cx, true, in_word);
    Some(match cx.sources_of(single.register, G_FPEXT) {
        Some([narrow]) => {
            let half = Lane { sign: single.sign, ..Lane::new(narrow, 16, 0) };
            let operand = half.earliest(cx, true, in_word).operand().with(WIDEN);
            MixSource { operand, absorbs_widening: true }
        }
        None => {
            let operand = inline_half(cx, single).unwrap_or(single.operand());
            MixSource { operand, absorbs_widening: false }
        }
    })
}

/// The inline constants of a mix instruction are f16s.
fn inline_half(cx: &Context, single: Lane) -> Option<Operand> {
    let constant = single.constant(cx).filter(|&constant| SINGLE.is_inline(constant))?;
    let magnitude = SINGLE.exact_log2(constant).map_or(0, |exponent| HALF.power_of_two(exponent));
    Some(Operand::from(magnitude).with(WIDEN | NEG.when(constant & SINGLE.sign() != 0)))
}

/// Whether the function's modes allow the mix form of `G_FMA` or `G_FMAD`.
#[inline]
pub fn mode_allows_mix(cx: &Context, multiply_add: Opcode) -> bool {
    multiply_add == G_FMA || cx.mode().flushes(32) && cx.mode().flushes(16)
}

fragments! {
    /// `word` with another low half.
    with_low_half(word, half) = G_OR::<s32, Vgpr>(G_AND(word, 0xffff0000), G_ZEXT(half));
    /// `word` with another high half.
    with_high_half(word, half) = G_OR::<s32, Vgpr>(G_AND(word, 0xffff), G_SHL(G_ZEXT(half), 16));
    /// A vector of `half` and `other`.
    as_low_lane(other, half) = G_BUILD_VECTOR::<v2s16, Vgpr>(half, other);
    /// A vector of `other` and `half`.
    as_high_lane(other, half) = G_BUILD_VECTOR::<v2s16, Vgpr>(other, half);
}

patterns! {
    pub MIX for Amdgpu;

    for (KIND, MULTIPLY_ADD) in [(FMA_MIX, G_FMA), (MAD_MIX, G_FMAD)] {
        for (OUTPUT, MODIFIERS) in [(unclamped, PLAIN), (clamped, CLAMP)] {
            /// Without an f16 source the plain encoding is shorter.
            rule widening {
                OUTPUT(MULTIPLY_ADD::<s32, Vgpr>(VOP3PMadMixMods(a), VOP3PMadMixMods(b), VOP3PMadMixMods(c)))
                    if (a.is_half() || b.is_half() || c.is_half()) && mode_allows_mix(cx, MULTIPLY_ADD)
                    => [<V_ KIND _F32>](a, b, c, with = MODIFIERS)
            }

            /// The clamp bit applies after the narrowing.
            rule narrowing {
                OUTPUT(G_FPTRUNC::<s16, Vgpr>(
                    MULTIPLY_ADD::<s32>(VOP3PMadMixMods(a), VOP3PMadMixMods(b), VOP3PMadMixMods(c))
                )) if mode_allows_mix(cx, MULTIPLY_ADD)
                    => [<V_ KIND LO_F16>](a, b, c, G_IMPLICIT_DEF::<s32>(), with = MODIFIERS)
            }

            for (PLACE, HALF, REST) in [
                (with_low_half, LO, old), (with_high_half, HI, old),
                (as_low_lane, LO, HighHalf(old)), (as_high_lane, HI, old),
            ] {
                rule narrowing {
                    PLACE(REST, OUTPUT(G_FPTRUNC::<s16>(
                        MULTIPLY_ADD::<s32>(VOP3PMadMixMods(a), VOP3PMadMixMods(b), VOP3PMadMixMods(c))
                    ))) if mode_allows_mix(cx, MULTIPLY_ADD)
                        => [<V_ KIND HALF _F16>](a, b, c, old, with = MODIFIERS)
                }
            }
        }
    }
}
