//! What the meanings of memory instructions share.
//!
//! Each addressing mode computes a place: a 64-bit address, an address space, and whether the
//! access passes its range check. One that fails reads zeros and writes nothing.

use crate::declare::*;
use crate::spaces::{FLAT, GLOBAL, LOCAL, PRIVATE};
use isel_core::mir::predicates::{EQ, ULT};

meanings! {
    fn checked_place(space, address, in_range) =
        concat(concat(zext(address, 64), zext(space, 8)), zext(in_range, 1));
    pub(crate) fn flat_place(address, offset) = checked_place(FLAT.0, add(address, offset), 1);
    pub(crate) fn global_place(address, offset) = checked_place(GLOBAL.0, add(address, offset), 1);
    pub(crate) fn private_place(address, offset) = checked_place(PRIVATE.0, add(address, offset), 1);
    pub(crate) fn local_place(address, offset, gds) =
        if gds { unmodelled() } else { checked_place(LOCAL.0, add(address, offset), 1) };
    /// Where a generic pointer points.
    pub(crate) fn pointer_place(pointer) = checked_place(space_of(pointer), pointer, 1);

    /// A descriptor holds a base, a stride and a number of records. Swizzling is left out, except
    /// that the memory operand can say that the buffer is the wave's private memory.
    fn buffer_place(resource, soffset, index, offset, limited) =
        if compare(EQ, zext(space_of(offset), 8), PRIVATE.0) {
            private_place(lane_address(soffset), offset)
        } else {
            checked_place(
                GLOBAL.0,
                add(
                    add(zext(extract(resource, 0, 48), 64), zext(soffset, 32)),
                    add(mul(zext(index, 64), extract(resource, 48, 14)), offset),
                ),
                compare(ULT, limited, extract(resource, 64, 32)),
            )
        };
    pub(crate) fn raw_place(resource, soffset, voffset, offset) = {
        let sum = add(zext(voffset, 32), offset);
        buffer_place(resource, soffset, 0, sum, sum)
    };
    pub(crate) fn structured_place(resource, soffset, index, voffset, offset) =
        buffer_place(resource, soffset, index, add(zext(voffset, 32), offset), index);

    /// The private address that a stack pointer stands for. Where private memory is a buffer, it
    /// counts the bytes of all lanes.
    pub(crate) fn lane_address(stack_pointer) =
        if has(has_flat_scratch) { zext(stack_pointer, 32) } else { udiv(zext(stack_pointer, 32), wave_size()) };

    pub(crate) fn read(place, bits) =
        select(bit_at(place, 72), load(extract(place, 64, 8), extract(place, 0, 64), bits), 0);
    pub(crate) fn read_signed(place, bits) = sext(read(place, bits), 32);
    pub(crate) fn write(place, value) =
        if bit_at(place, 72) { store(extract(place, 64, 8), extract(place, 0, 64), value) };
    /// `old` with a loaded value in the half that starts at bit `shift`.
    pub(crate) fn with_half(old, value, shift) = insert(old, zext(value, 16), shift);
    /// Writes `new`, and gives `old`.
    pub(crate) fn replace(place, old, new) = { write(place, new); old };

    /// What a compare-and-swap stores. `values` holds the new value, then the expected one.
    pub(crate) fn swapped_if_equal(old, values) = {
        let bits = bits_of(old);
        select(compare(EQ, old, extract(values, bits, bits)), extract(values, 0, bits), old)
    };
    fn half_sum(a, b, place) = fadd(extract(a, place, 16), extract(b, place, 16));
    /// The sum of two pairs of f16.
    pub(crate) fn fadd_halves(a, b) = concat(half_sum(a, b, 0), half_sum(a, b, 16));
}
