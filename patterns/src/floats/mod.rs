//! What the float rules of all stages know about floats.

mod format;
mod lane;

pub use format::*;
pub use lane::*;

use amdgpu_target::prelude::*;

/// Whether arithmetic turns a signalling NaN into a quiet one.
#[inline]
pub fn arithmetic_quiets(cx: &Context) -> bool {
    cx.mode().ieee || cx.has(has_min_max_num)
}

/// Whether arithmetic on floats of this size cannot tell a source from its canonical form.
pub fn arithmetic_canonicalizes(cx: &Context, bits: u32) -> bool {
    arithmetic_quiets(cx) && (cx.mode().flushes(bits) || cx.mode().keeps_denormals(bits))
}
