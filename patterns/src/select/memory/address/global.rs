//! Flat and global addresses.

use std::ops::RangeInclusive;

use amdgpu_target::prelude::*;

use super::parts::{Sum, scalar_plus_word, split};
use super::{Address, Mode};

/// The offsets of `global_*` instructions.
pub(super) fn signed_offsets(cx: &Context) -> RangeInclusive<i64> {
    let bits = match () {
        _ if cx.has(has_wide_offsets) => 24,
        _ if cx.has(has_short_flat_offsets) => 12,
        _ => 13,
    };
    -(1 << (bits - 1))..=(1 << (bits - 1)) - 1
}

/// The offsets of `flat_*` and `scratch_*` instructions.
pub(super) fn flat_offsets(cx: &Context) -> RangeInclusive<i64> {
    let signed = signed_offsets(cx);
    if cx.has(has_wide_offsets) { signed } else { 0..=*signed.end() }
}

/// The hardware picks the address space before it adds the offset, so the base must point into the
/// same object as the sum.
pub(super) fn flat(cx: &Context, pointer: Operand) -> Address {
    let whole = Address::new(Mode::Flat, pointer, 0);
    if !cx.has(has_global_instructions) {
        return whole;
    }
    let Sum { base, offset, flags } = Sum::of(cx, pointer);
    let (excess, near) = split(offset, flat_offsets(cx));
    let is_worthwhile = excess == 0 || offset > 0 && cx.has_one_use(pointer);
    if flags.contains(InstFlags::INBOUNDS) && is_worthwhile {
        Address { excess, ..Address::new(Mode::Flat, base, near) }
    } else {
        whole
    }
}

pub(super) fn global(cx: &Context, pointer: Operand) -> Address {
    let Sum { base, offset, .. } = Sum::of(cx, pointer);
    let (excess, offset) = split(offset, signed_offsets(cx));
    let scalar = |base, index, excess| Address {
        index,
        excess,
        ..Address::new(Mode::GlobalScalar, base, offset)
    };
    if let Some((base, index)) = scalar_plus_word(cx, base) {
        return scalar(base, index, excess);
    }
    match (cx.bank(base), u32::try_from(excess)) {
        // One move of a constant is less than two of the address.
        (Sgpr, Ok(excess)) => scalar(base, excess.into(), 0),
        (Sgpr, _) => scalar(base, 0.into(), excess),
        _ if excess == 0 || cx.has_one_use(pointer) => {
            Address { excess, ..Address::new(Mode::Global, base, offset) }
        }
        _ => Address::new(Mode::Global, pointer, 0),
    }
}
