//! What the meanings of memory instructions share.
//!
//! Each addressing mode computes a place: a 64-bit address, an address space, and how many bytes
//! from there on pass the range check. The others read as zeros, and are not written.

use isel_core::eval::Value;
use isel_core::mir::AddressSpace;
use isel_core::mir::predicates::{EQ, ULT};

use crate::declare::*;
use crate::spaces::{FLAT, GLOBAL, LOCAL, PRIVATE};

/// As many bytes as the widest access has.
const ALL: u32 = 64;

/// The space and the address of a place, and how many of `bits` bits are in range.
fn unpack(place: &Value, bits: u32) -> (AddressSpace, u64, u32) {
    let [space, room] = [64, 72].map(|at| (place.bits() >> at) as u8);
    (AddressSpace(space), place.u64(), bits.min(8 * u32::from(room)))
}

isel_core::primitives! {
    tracking:
    fn checked_place(_, space, address, room) {
        address.resized(64).concat(&space.resized(8)).concat(&room.resized(8))
    }
    pub(crate) fn read(lane, place, bits) {
        let (space, address, within) = unpack(place, bits.u32());
        let value = match within {
            0 => Value::from(0u32),
            _ => lane.machine.load(space, address, within, lane.index),
        };
        value.resized(bits.u32()).poisoned_if(!place.is_defined())
    }
    pub(crate) fn write(lane, place, value) {
        lane.relies_on(place);
        if let (space, address, within @ 1..) = unpack(place, value.width()) {
            lane.machine.store(space, address, &value.resized(within), lane.index);
        }
        Value::default()
    }
}

meanings! {
    pub(crate) fn flat_place(address, offset) = checked_place(FLAT.0, add(address, offset), ALL);
    pub(crate) fn global_place(address, offset) = checked_place(GLOBAL.0, add(address, offset), ALL);
    pub(crate) fn local_place(address, offset, gds) =
        if gds { unmodelled() } else { checked_place(LOCAL.0, add(address, offset), ALL) };
    /// Where a generic pointer points.
    pub(crate) fn pointer_place(pointer) = checked_place(space_of(pointer), pointer, ALL);

    /// Before gfx12, the registers of a `scratch_*` address have no sign.
    pub(crate) fn scratch_place(scalar, vector, offset) = checked_place(
        PRIVATE.0,
        add(add(scalar, vector), offset),
        if has(has_wide_offsets) { ALL } else { select(sign_bit(or(scalar, vector)), 0, ALL) },
    );

    /// A descriptor holds a base, a stride and a number of records. Swizzling is left out, except
    /// that the memory operand can say that the buffer is the wave's private memory.
    fn buffer_place(resource, soffset, index, voffset, offset, room) =
        if compare(EQ, zext(space_of(offset), 8), PRIVATE.0) {
            checked_place(
                PRIVATE.0,
                add(add(lane_address(soffset), voffset), offset),
                if has(checks_private_range) { select(sign_bit(voffset), 0, ALL) } else { ALL },
            )
        } else {
            checked_place(
                GLOBAL.0,
                add(
                    add(zext(extract(resource, 0, 48), 64), zext(soffset, 32)),
                    add(add(mul(zext(index, 64), extract(resource, 48, 14)), voffset), offset),
                ),
                room,
            )
        };
    /// Each word is checked by itself, at an offset that does not wrap.
    pub(crate) fn raw_place(resource, soffset, voffset, offset) = {
        let left = usub_sat(zext(extract(resource, 64, 32), 64), add(zext(voffset, 64), offset));
        buffer_place(resource, soffset, 0, zext(voffset, 32), offset, umin(and(add(left, 3), -4), ALL))
    };
    pub(crate) fn structured_place(resource, soffset, index, voffset, offset) = {
        let room = select(compare(ULT, index, extract(resource, 64, 32)), ALL, 0);
        buffer_place(resource, soffset, index, zext(voffset, 32), offset, room)
    };

    /// The private address that a stack pointer stands for. Where private memory is a buffer, it
    /// counts the bytes of all lanes.
    pub(crate) fn lane_address(stack_pointer) =
        if has(has_flat_scratch) { zext(stack_pointer, 32) } else { udiv(zext(stack_pointer, 32), wave_size()) };

    pub(crate) fn read_signed(place, bits) = sext(read(place, bits), 32);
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
