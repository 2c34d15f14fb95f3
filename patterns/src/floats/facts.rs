//! What can be shown of a float from the instructions that compute it.
//!
//! A fact is about one element type: each float is followed as a [`Lane`], and an instruction that
//! computes floats of another size says nothing of it.

use amdgpu_target::prelude::*;
use isel_core::isa::attributes::{flushes_denormals, generic, quiets_nans};
use isel_core::mir::{Denormal, Modifiers};
use smallvec::SmallVec;

use super::{FloatFormat, Lane, arithmetic_quiets};

/// How many values one question may look at.
const BUDGET: usize = 32;

/// What an instruction tells about a fact of its result.
enum Verdict {
    Holds,
    /// It holds if it does for all the sources.
    AsSources,
    Unknown,
}

/// Whether a canonicalize would leave each float of `value` as it is.
pub fn is_canonical(cx: &Context, value: Operand) -> bool {
    is_never_signalling(cx, value) && is_flushed(cx, value)
}

/// Whether no float of `value` is a signalling NaN.
pub fn is_never_signalling(cx: &Context, value: Operand) -> bool {
    let constant =
        |format: FloatFormat, bits| !format.is_nan(bits) || bits & format.quiet_bit() != 0;
    holds(cx, value, constant, |def, _| match def.opcode {
        _ if excludes_nan(cx, def) => Verdict::Holds,
        _ if arithmetic_quiets(cx) && cx.subtarget().is(selected_as(def.opcode), quiets_nans) => {
            Verdict::Holds
        }
        opcode if is_choice(opcode) => Verdict::AsSources,
        _ => Verdict::Unknown,
    })
}

/// Whether no float of `value` is a denormal that the mode could flush.
pub fn is_flushed(cx: &Context, value: Operand) -> bool {
    let bits = cx.ty(value).element().bits();
    let denormals = cx.mode().denormals(bits);
    // Results that keep their denormals are no help where sources lose them.
    let results_suffice = cx.is_in_entry_mode(cx.root().id)
        && (denormals.output == Denormal::Flushed || denormals.output == denormals.input);
    let flushes = |def: InstRef| {
        cx.is_in_entry_mode(def.id) && cx.subtarget().is(selected_as(def.opcode), flushes_denormals)
    };
    cx.mode().keeps_denormals(bits)
        || holds(
            cx,
            value,
            |format, bits| !format.is_denormal(bits),
            |def, _| match def.opcode {
                opcode if converts_integer(opcode) => Verdict::Holds,
                _ if results_suffice && flushes(def) => Verdict::Holds,
                opcode if is_choice(opcode) => Verdict::AsSources,
                _ => Verdict::Unknown,
            },
        )
}

/// Whether no float of `value` is a NaN.
pub fn is_never_nan(cx: &Context, value: Operand) -> bool {
    holds(
        cx,
        value,
        |format, bits| !format.is_nan(bits),
        |def, _| match def.opcode {
            _ if excludes_nan(cx, def) => Verdict::Holds,
            G_FMINNUM_IEEE | G_FMAXNUM_IEEE if is_bounded(cx, def) => Verdict::Holds,
            G_FCANONICALIZE
            | G_FPEXT
            | G_FPTRUNC
            | G_FFLOOR
            | G_FCEIL
            | G_INTRINSIC_TRUNC
            | G_INTRINSIC_ROUNDEVEN => Verdict::AsSources,
            opcode if is_choice(opcode) => Verdict::AsSources,
            _ => Verdict::Unknown,
        },
    )
}

/// Whether no float of `value` is -0.
pub fn is_never_negative_zero(cx: &Context, value: Operand) -> bool {
    holds(
        cx,
        value,
        |format, bits| bits != format.sign(),
        |def, sign| {
            let is_plus_zero = converts_integer(def.opcode) && !def.flags.contains(InstFlags::NSZ);
            if !sign.has(NEG) && (sign.has(ABS) || is_plus_zero) {
                Verdict::Holds
            } else {
                Verdict::Unknown
            }
        },
    )
}

/// Generic minimums and maximums need not quiet or flush. What counts is what the CPU's do.
fn selected_as(opcode: Opcode) -> Opcode {
    match opcode {
        G_FMINNUM_IEEE | G_FMINNUM | G_FMINIMUMNUM => V_MIN_F32,
        G_FMAXNUM_IEEE | G_FMAXNUM | G_FMAXIMUMNUM | G_AMDGPU_CLAMP => V_MAX_F32,
        G_FMINIMUM => V_MINIMUM_F32,
        G_FMAXIMUM => V_MAXIMUM_F32,
        G_AMDGPU_FMED3 | AMDGCN_FMED3 => V_MED3_F32,
        other => other,
    }
}

/// Whether the result is one of the sources, a quiet NaN, or the bound of a clamp.
fn is_choice(opcode: Opcode) -> bool {
    selected_as(opcode) != opcode
}

fn converts_integer(opcode: Opcode) -> bool {
    matches!(
        opcode,
        G_SITOFP
            | G_UITOFP
            | G_AMDGPU_CVT_F32_UBYTE0
            | G_AMDGPU_CVT_F32_UBYTE1
            | G_AMDGPU_CVT_F32_UBYTE2
            | G_AMDGPU_CVT_F32_UBYTE3
    )
}

fn excludes_nan(cx: &Context, def: InstRef) -> bool {
    def.flags.contains(InstFlags::NNAN) && cx.subtarget().is(def.opcode, generic)
        || converts_integer(def.opcode)
        || def.opcode == G_AMDGPU_CLAMP && cx.mode().clamps_nan
}

/// Whether a minimum or maximum has a constant number to prefer to its other source's NaN.
fn is_bounded(cx: &Context, def: InstRef) -> bool {
    let format = FloatFormat::of(cx.ty(def.result(0)));
    (0..2).any(|index| {
        super::float_constant(cx, def.source(index)).is_some_and(|bound| !format.is_nan(bound))
            && (!cx.mode().ieee || is_never_signalling(cx, def.source(1 - index)))
    })
}

/// Whether a fact holds wherever the floats of `value` come from: through moves, sign operations,
/// selects and phis. A value that is met again, round a loop, adds nothing new.
fn holds(
    cx: &Context,
    value: Operand,
    of_constant: impl Fn(FloatFormat, u64) -> bool,
    of_result: impl Fn(InstRef, Modifiers) -> Verdict,
) -> bool {
    let ty = cx.ty(value);
    let elements = (0..ty.lanes()).map(|index| Lane::new(value, ty.element().bits(), index));
    let mut lanes: SmallVec<[Lane; BUDGET]> = elements.collect();
    for next in 0..BUDGET {
        let Some(&lane) = lanes.get(next) else { return true };
        if let Some(constant) = lane.constant(cx) {
            if of_constant(FloatFormat::of(Type::scalar(lane.bits)), constant) {
                continue;
            }
            return false;
        }
        let Some(def) = cx.function().def_of(lane.register) else { return false };
        let mut follow = |earlier: Lane| {
            if lanes.len() < BUDGET && !lanes.contains(&earlier) {
                lanes.push(earlier);
            }
        };
        let in_source = |source: &Operand| {
            let part = lane.register.sub;
            let register = if part.is_whole() {
                source.plain()
            } else {
                source.plain().part(part.offset(), part.bits())
            };
            Lane { register, ..lane }
        };
        match (def.opcode, def.sources()) {
            (G_PHI | PHI, incoming) => incoming.iter().step_by(2).map(in_source).for_each(follow),
            (G_SELECT, [_, arms @ ..]) => arms.iter().map(in_source).for_each(follow),
            (COPY, [source]) if cx.bits(*source) == cx.bits(def.result(0)) => {
                follow(in_source(source))
            }
            _ if let Some(earlier) =
                lane.before(cx, def).or_else(|| magnitude_source(cx, lane, def)) =>
            {
                follow(earlier)
            }
            _ if !lane.is_element_of(cx.ty(def.result(0)))
                || def.result_index(lane.register) != Some(0) =>
            {
                return false;
            }
            (_, sources) => match of_result(def, lane.sign) {
                Verdict::Holds => {}
                Verdict::Unknown => return false,
                Verdict::AsSources => {
                    let index = (lane.register.sub.offset() + lane.offset) / lane.bits;
                    for &source in sources {
                        follow(Lane::new(source, cx.ty(source).element().bits(), index));
                    }
                }
            },
        }
    }
    false
}

/// The magnitude of a copysign, which the legalizer writes as an or with a lone sign bit. The sign
/// is then unknown, which [`NEG`] stands for well enough: no fact holds because of it.
fn magnitude_source(cx: &Context, lane: Lane, def: InstRef) -> Option<Lane> {
    let is_sign_only =
        |index| cx.known(def.source(index)).part(lane.offset, lane.bits - 1).max() == 0;
    let index = match def.opcode {
        _ if !lane.register.sub.is_whole() => None,
        G_FCOPYSIGN if lane.is_element(cx) => Some(0),
        G_OR | G_XOR => (0..2).find(|&index| is_sign_only(1 - index)),
        _ => None,
    };
    Some(Lane { register: def.source(index?), sign: ABS | NEG, ..lane })
}
