//! Minimums, maximums, medians and clamps, from the ways that programs write them.

use amdgpu_target::prelude::*;

use crate::floats::*;
use crate::select::float::min_max::is_range;

/// Whether the clamp bit treats a NaN in `value` as a maximum with 0 and then a minimum with 1 do.
/// They turn a quiet one into 0 and, in IEEE mode, a signalling one into 1.
fn clamp_agrees_on_nan(cx: &Context, value: Operand) -> bool {
    cx.mode().clamps_nan && (!cx.mode().ieee || is_never_signalling(cx, value))
        || is_never_nan(cx, value)
}

/// Whether `value` is no NaN where `user` is defined.
fn is_number(cx: &Context, value: Operand, user: Operand) -> bool {
    cx.def(user).is_some_and(|def| def.flags.contains(InstFlags::NNAN)) || is_never_nan(cx, value)
}

/// Whether a median of these bounds is shorter than two instructions, which can each hold a literal.
fn prefers_median(format: FloatFormat, low: i64, high: i64) -> bool {
    let literals = [low, high].into_iter().filter(|&bound| !format.is_inline(bound as u64)).count();
    is_range(format, low, high) && literals <= 1
}

/// A select between the two sources of a comparison, as a minimum or maximum.
struct Extremum {
    opcode: Opcode,
    /// The source that loses where it is a NaN.
    candidate: Operand,
    /// The source that is never a NaN.
    fallback: Operand,
}

/// `a predicate b ? a : b`, if a minimum or maximum gives the same for NaNs, zeros and denormals.
fn extremum(
    cx: &Context,
    predicate: Predicate,
    a: Operand,
    b: Operand,
    condition: Operand,
) -> Option<Extremum> {
    let (predicate, candidate, fallback) = match predicate {
        F_OGT | F_OGE | F_OLT | F_OLE => (predicate, a, b),
        F_UGT | F_UGE | F_ULT | F_ULE => (predicate.inverse().swapped(), b, a),
        _ => return None,
    };
    // Zeros of both signs compare equal, but a minimum prefers -0 and a maximum +0.
    let (opcode, must_not_be_negative) = match predicate {
        F_OGT => (G_FMAXNUM_IEEE, fallback),
        F_OGE => (G_FMAXNUM_IEEE, candidate),
        F_OLT => (G_FMINNUM_IEEE, candidate),
        _ => (G_FMINNUM_IEEE, fallback),
    };
    let format = FloatFormat::of(cx.ty(a));
    let is_nonzero =
        |value| float_constant(cx, value).is_some_and(|bits| format.magnitude(bits) != 0);
    let zeros_agree = || {
        cx.has_flags(InstFlags::NSZ)
            || is_nonzero(a)
            || is_nonzero(b)
            || is_never_negative_zero(cx, must_not_be_negative)
    };
    let agrees = is_number(cx, fallback, condition)
        && zeros_agree()
        && is_flushed(cx, a)
        && is_flushed(cx, b);
    agrees.then_some(Extremum { opcode, candidate, fallback })
}

#[emitter]
fn build_extremum(
    emit: &mut Emitter,
    Extremum { opcode, candidate, fallback }: Extremum,
) -> Operand {
    let candidate = if emit.mode().ieee { G_FCANONICALIZE(candidate) } else { candidate };
    emit.build(Emission::of(opcode), &[candidate, fallback])
}

patterns! {
    pub FLOAT_RANGES for Amdgpu;

    for TYPE in [s16, s32, s64, v2s16] {
        rule clamp_max_first over median_max_first {
            G_FMINNUM_IEEE::<TYPE, Vgpr>(G_FMAXNUM_IEEE(a, 0), { ones(TYPE) }) if clamp_agrees_on_nan(cx, a)
                => G_AMDGPU_CLAMP(a)
        }
        /// In this order a NaN gives 1, which the clamp bit never does.
        rule clamp_min_first over median_min_first {
            G_FMAXNUM_IEEE::<TYPE, Vgpr>(inner @ G_FMINNUM_IEEE(a, { ones(TYPE) }), 0) if is_number(cx, a, inner)
                => G_AMDGPU_CLAMP(a)
        }
    }
    rule clamp_twice { G_AMDGPU_CLAMP(inner @ shared(G_AMDGPU_CLAMP(_))) => inner }

    for (TYPE, FEATURE) in [(s16, has_packed_math), (s32, true)] {
        /// A median takes the minimum where it meets a NaN, and so agrees for both kinds.
        rule median_max_first {
            G_FMINNUM_IEEE::<TYPE, Vgpr>(G_FMAXNUM_IEEE(a, constant(low)), constant(high))
                if FEATURE && prefers_median(FloatFormat::of(TYPE), low, high)
                => G_AMDGPU_FMED3(a, low, high)
        }
        rule median_min_first {
            G_FMAXNUM_IEEE::<TYPE, Vgpr>(inner @ G_FMINNUM_IEEE(a, constant(high)), constant(low))
                if FEATURE && prefers_median(FloatFormat::of(TYPE), low, high) && is_number(cx, a, inner)
                => G_AMDGPU_FMED3(a, low, high)
        }
        for OP in [G_AMDGPU_FMED3, AMDGCN_FMED3] {
            rule clamp_of { OP::<TYPE, Vgpr>(a, 0, { ones(TYPE) }) if clamp_agrees_on_nan(cx, a) => G_AMDGPU_CLAMP(a) }
        }
    }

    for TYPE in [s16, s32, s64] {
        rule select_first over select_second {
            G_SELECT::<TYPE, Vgpr>(condition @ G_FCMP(predicate, a, b), a, b)
                if let Some(found) = predicate.predicate().and_then(|it| extremum(cx, it, a, b, condition))
                => build_extremum(emit, found)
        }
        rule select_second {
            G_SELECT::<TYPE, Vgpr>(condition @ G_FCMP(predicate, b, a), a, b)
                if let Some(found) = predicate.predicate().and_then(|it| extremum(cx, it.swapped(), a, b, condition))
                => build_extremum(emit, found)
        }
    }
}
