//! The canonicalizes that have to be done. [`crate::combine::float::canonicalize`] removes those of
//! canonical values, and [`VOP3Mods`] those whose users canonicalize anyway.

use amdgpu_target::prelude::*;

use super::operands::*;
use super::packed::{VOP3PMods, VOP3PModsF32, joined};
use crate::floats::{DOUBLE, FloatFormat, arithmetic_quiets, ones};
use crate::fragments::pair;

/// With IEEE mode off, arithmetic still flushes but quiets nothing. So set a NaN's quiet bit.
#[emitter]
fn canonicalize_by_hand(emit: &mut Emitter, value: Operand) -> Operand {
    let ty = emit.ty(value);
    let is_nan = G_FCMP::<s1, Vcc>(F_UNO, value, value);
    let quiet = if ty == s64 {
        pair(emit, value.low(), G_OR::<s32>(value.high(), DOUBLE.quiet_bit() >> 32))
    } else {
        G_OR(value, FloatFormat::of(ty).quiet_bit())
    };
    let number =
        if emit.mode().keeps_denormals(ty.bits()) { value } else { G_FMUL(value, ones(ty)) };
    G_SELECT::<{ ty }>(is_nan, quiet, number)
}

patterns! {
    pub CANONICALIZE for Amdgpu;

    for (SIZE, TYPE) in [(F16, s16), (F32, s32), (F64, s64)] {
        /// `v_max` is at least as fast as a product, where it flushes.
        rule by_maximum over by_product {
            G_FCANONICALIZE::<TYPE, Vgpr>(VOP3Mods(a)) if has_flushing_min_max && arithmetic_quiets(cx)
                => [<V_MAX_ SIZE>](a, a)
        }
        rule by_product {
            G_FCANONICALIZE::<TYPE, Vgpr>(VOP3Mods(a)) if arithmetic_quiets(cx) => [<V_MUL_ SIZE>](ones(TYPE), a)
        }
        rule by_hand { G_FCANONICALIZE::<TYPE, Vgpr>(a) if !arithmetic_quiets(cx) => canonicalize_by_hand(emit, a) }
    }
    for (SIZE, TYPE) in [(F16, s16), (F32, s32)] {
        rule scalar_by_maximum { G_FCANONICALIZE::<TYPE, Sgpr>(a) if arithmetic_quiets(cx) => [<S_MAX_ SIZE>](a, a) }
    }

    rule halves_by_maximum {
        G_FCANONICALIZE::<v2s16, Vgpr>(VOP3PMods(a)) if arithmetic_quiets(cx) => V_PK_MAX_F16(a, a)
    }
    rule halves_apart {
        G_FCANONICALIZE::<v2s16, Vgpr>(a) => {
            let word = G_BITCAST::<s32>(a);
            let low = G_TRUNC::<s16>(word);
            let high = G_TRUNC::<s16>(G_LSHR(word, 16));
            G_BUILD_VECTOR::<v2s16>(G_FCANONICALIZE(low), G_FCANONICALIZE(high))
        }
    }
    rule singles_by_product {
        G_FCANONICALIZE::<v2s32, Vgpr>(VOP3PModsF32(a)) if arithmetic_quiets(cx)
            => V_PK_MUL_F32(Operand::from(ones(s32)).with(HIGH_LANE_READS_LOW), joined(emit, a))
    }
    rule singles_apart {
        G_FCANONICALIZE::<v2s32, Vgpr>(a)
            => G_BUILD_VECTOR::<v2s32>(G_FCANONICALIZE::<s32>(a.low()), G_FCANONICALIZE::<s32>(a.high()))
    }
}
