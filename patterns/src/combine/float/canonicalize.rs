//! Canonicalizes that change nothing, or whose result is known.
//!
//! A float is canonical if it is no signalling NaN, and no denormal that the mode flushes. Which
//! instructions give such floats on which CPU is declared with them, as `quiets_nans` and
//! `flushes_denormals`. Every rule keeps the value, so what is shown of a generic instruction
//! still holds for whatever replaces it.

use amdgpu_target::prelude::*;

use crate::floats::{FloatFormat, float_constant, is_canonical, is_flushed};

/// A value that a canonicalize would leave as it is.
#[complex_pattern(Canonical, accepts = [
    constant(_), G_FADD(_, _), G_FMA(_, _, _), G_FFLOOR(_), G_FCANONICALIZE(_), G_SITOFP(_: s32),
    G_FNEG(Canonical(_)), G_FABS(Canonical(_)), G_FCOPYSIGN(Canonical(_), _), G_FCOPYSIGN(_, Canonical(_)),
    G_SELECT(_, Canonical(_), Canonical(_)), G_SELECT(_, Canonical(_), _),
    G_FMAXNUM_IEEE(_, _), G_FMINNUM_IEEE(Canonical(_), Canonical(_)),
    G_BUILD_VECTOR::<v2s16>(Canonical(_), Canonical(_)), G_BUILD_VECTOR::<v2s16>(Canonical(_), _),
    G_TRUNC::<s16>(G_LSHR(G_BITCAST::<s32>(G_FMUL::<v2s16>(_, _)), 16)),
    G_BITCAST::<v2s16>(G_FADD::<s32>(_, _)),
])]
fn canonical(cx: &Context, value: Operand) -> Option<Operand> {
    is_canonical(cx, value).then_some(value)
}

/// The canonical form of a constant, unless that depends on a dynamic mode. A NaN keeps its
/// payload, and a flushed denormal its sign.
fn canonical_constant(cx: &Context, value: Operand) -> Option<u64> {
    let (ty, constant) = (cx.ty(value), float_constant(cx, value)?);
    let format = FloatFormat::of(ty);
    match constant {
        _ if ty.is_vector() => None,
        nan if format.is_nan(nan) => Some(nan | format.quiet_bit()),
        tiny if format.is_denormal(tiny) && cx.mode().flushes(format.bits) => {
            Some(tiny & format.sign())
        }
        _ => None,
    }
}

patterns! {
    pub NEEDLESS_CANONICALIZE for Amdgpu;

    rule already_canonical over promised_number, of_lanes { G_FCANONICALIZE(Canonical(a)) => a }
    /// `nnan` rules out signalling NaNs, but says nothing of denormals.
    rule promised_number { G_FCANONICALIZE(a) if cx.has_flags(InstFlags::NNAN) && is_flushed(cx, a) => a }
    rule of_constant {
        G_FCANONICALIZE(a @ constant(_)) if let Some(canonical) = canonical_constant(cx, a) => canonical
    }
    /// An undefined value may as well be zero.
    rule of_undefined { G_FCANONICALIZE(shared(G_IMPLICIT_DEF())) if cx.bits(cx.result()) <= 64 => 0 }

    /// `v_pack` canonicalizes the lanes as it joins them.
    rule of_lanes {
        G_FCANONICALIZE::<v2s16, Vgpr>(G_BUILD_VECTOR(low, high)) if has_packed_math
            => G_BUILD_VECTOR(G_FCANONICALIZE(low), G_FCANONICALIZE(high))
    }
}
