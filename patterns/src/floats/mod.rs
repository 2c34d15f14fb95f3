//! What the float rules of all stages know about floats.

mod facts;
mod format;
mod lane;

pub use facts::*;
pub use format::*;
pub use lane::*;

use amdgpu_target::prelude::*;
use isel_core::isa::attributes::flushes_denormals;

/// Whether arithmetic turns a signalling NaN into a quiet one.
#[inline]
pub fn arithmetic_quiets(cx: &Context) -> bool {
    cx.mode().ieee || cx.has(has_min_max_num)
}

/// Whether arithmetic on floats of this size cannot tell a source from its canonical form.
pub fn arithmetic_canonicalizes(cx: &Context, bits: u32) -> bool {
    arithmetic_quiets(cx) && (cx.mode().flushes(bits) || cx.mode().keeps_denormals(bits))
}

/// Whether minimum, maximum and median treat a denormal of this size as a canonicalize does.
pub fn min_max_flushes_as_needed(cx: &Context, bits: u32) -> bool {
    cx.mode().keeps_denormals(bits)
        || cx.mode().flushes(bits) && cx.subtarget().is(V_MAX_F32, flushes_denormals)
}

/// The bits of a float constant, or of each element of a vector that repeats one.
pub fn float_constant(cx: &Context, value: Operand) -> Option<u64> {
    let ty = cx.ty(value);
    if !ty.is_vector() {
        return cx.unsigned_constant(value);
    }
    let element = |index| {
        Lane::new(value, ty.element().bits(), index).earliest(cx, false, |_| true).constant(cx)
    };
    element(0).filter(|&first| (1..ty.lanes()).all(|index| element(index) == Some(first)))
}
