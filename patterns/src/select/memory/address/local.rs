//! Addresses in local memory.

use amdgpu_target::prelude::*;

use super::parts::{Sum, split};
use super::{Address, Mode};

const MAX_OFFSET: i64 = 0xffff;
/// For each of the two offsets of a paired access, which count elements.
const MAX_PAIRED_OFFSET: i64 = 0xff;

/// A pointer as a base and an offset that `fits`.
fn within(cx: &Context, pointer: Operand, fits: impl Fn(i64) -> bool) -> Address {
    let Sum { base, offset, .. } = Sum::of(cx, pointer);
    // All accesses at constant addresses share a zero.
    let (base, offset) = match cx.constant(base) {
        Some(constant) => (0.into(), constant.wrapping_add(offset)),
        None => (base, offset),
    };
    if fits(offset) {
        return Address::new(Mode::Local, base, offset);
    }
    let (excess, near) = split(offset, 0..=0x3ff);
    if base.reg().is_some() && near != 0 && fits(near) && offset > 0 && cx.has_one_use(pointer) {
        return Address { excess, ..Address::new(Mode::Local, base, near) };
    }
    Address::new(Mode::Local, pointer, 0)
}

/// The address of a single access.
#[complex_pattern(LocalAddress, accepts = [_: p3, G_PTR_ADD::<p3>(_, constant(_))])]
pub fn local_address(cx: &Context, pointer: Operand) -> Option<Address> {
    (cx.ty(pointer) == p3).then(|| local(cx, pointer))
}

pub(super) fn local(cx: &Context, pointer: Operand) -> Address {
    within(cx, pointer, |offset| (0..=MAX_OFFSET).contains(&offset))
}

/// The address of an access that is aligned only for its halves, of `bytes` each. The offset counts
/// those.
#[complex_pattern(PairedAddress, accepts = [_: p3, G_PTR_ADD::<p3>(_, constant(_))])]
pub fn paired_address(cx: &Context, pointer: Operand, bytes: i64) -> Option<Address> {
    if cx.memory()?.align() != bytes.unsigned_abs() {
        return None;
    }
    let fits = |offset| offset % bytes == 0 && (0..MAX_PAIRED_OFFSET * bytes).contains(&offset);
    let address = within(cx, pointer, fits);
    Some(Address { offset: address.offset / bytes, ..address })
}
