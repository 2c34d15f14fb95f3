//! The fast-math flags that make values undefined. The others permit rewrites that no value
//! shows, and the interpreter ignores them.

use super::Value;
use super::ieee::{self, Layout, classes};
use crate::mir::InstFlags;

/// The flags that this module acts on.
pub(super) const FLOAT_PROMISES: InstFlags =
    InstFlags::NNAN.union(InstFlags::NINF).union(InstFlags::NSZ);

/// A source or result of an instruction with `flags`: poison for a NaN or an infinity that they
/// rule out, and with `nsz` a zero of either sign.
pub(super) fn under_flags(value: &Value, flags: InstFlags) -> Value {
    let width = value.ty().element().bits();
    if !matches!(width, 16 | 32 | 64) {
        return value.clone();
    }
    let element = |offset, width| {
        let element = value.extract(offset, width);
        let has = |flag, class| flags.contains(flag) && ieee::is(&element, class);
        let is_poison =
            has(InstFlags::NNAN, classes::NAN) || has(InstFlags::NINF, classes::INFINITE);
        let sign = if has(InstFlags::NSZ, classes::ZERO) { Layout::of(width).sign } else { 0 };
        element.undefining(sign).poisoned_if(is_poison)
    };
    Value::from_pieces(value.width(), width, element).typed(value.ty())
}
