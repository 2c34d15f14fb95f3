//! What the scalar unit, the vector unit and the intrinsics compute alike.

use isel_core::mir::predicates::*;

use crate::declare::*;
use crate::modifiers::CLAMP;

meanings! {
    pub fn nand(a, b) = not(and(a, b));
    pub fn nor(a, b) = not(or(a, b));
    pub fn xnor(a, b) = not(xor(a, b));
    pub fn and_not(a, b) = and(a, not(b));
    pub fn or_not(a, b) = or(a, not(b));
    /// The bits of `a` where `mask` is set, and those of `b` elsewhere.
    pub fn merge_bits(mask, a, b) = or(and(mask, a), and_not(b, mask));
    /// For each position, the bit of `table` that the bits of `a`, `b` and `c` number.
    pub fn truth_table(a, b, c, table) =
        merge_bits(a, table_of_two(b, c, lshr(table, 4)), table_of_two(b, c, table));
    fn table_of_two(b, c, table) = merge_bits(b, table_of_one(c, lshr(table, 2)), table_of_one(c, table));
    fn table_of_one(c, table) = merge_bits(c, select(bit_at(table, 1), -1, 0), select(bit_at(table, 0), -1, 0));

    pub fn shift_left(value, amount) = shl(value, modulo_width(amount, value));
    pub fn shift_right(value, amount) = lshr(value, modulo_width(amount, value));
    pub fn shift_right_signed(value, amount) = ashr(value, modulo_width(amount, value));
    /// A field that passes the top of the value ends there.
    pub fn unsigned_field(value, offset, width) = zext_in_place(shift_right(value, offset), width);
    pub fn signed_field(value, offset, width) = sext_in_place(shift_right_signed(value, offset), width);
    pub fn field_mask(width, offset) = shift_left(zext_in_place(zext(-1, 32), and(width, 31)), offset);
    pub fn align_bytes(high, low, count) = funnel_right(high, low, shl(count, 3));

    // The searches give -1 where they find nothing.
    pub fn highest_one(value) = select(is_zero(value), -1, zext(leading_zeros(value), 32));
    pub fn lowest_one(value) = select(is_zero(value), -1, zext(trailing_zeros(value), 32));
    pub fn highest_unlike_sign(value) = highest_one(xor(value, ashr(value, bits_of(value))));

    pub fn unsigned_median(a, b, c) = umax(umin(a, b), umin(umax(a, b), c));
    pub fn signed_median(a, b, c) = smax(smin(a, b), smin(smax(a, b), c));

    /// The result, from its exact value in more bits. It saturates with the clamp bit.
    pub fn unsigned_result(exact, bits) =
        if result_has(CLAMP.0) { saturate_unsigned(smax(exact, 0), bits) } else { zext(exact, bits) };
    pub fn signed_result(exact, bits) =
        if result_has(CLAMP.0) { saturate_signed(exact, bits) } else { zext(exact, bits) };
    pub fn unsigned_sum(a, b) = unsigned_result(add(zext(a, 64), zext(b, 64)), bits_of(a));
    pub fn signed_sum(a, b) = signed_result(add(sext(a, 64), sext(b, 64)), bits_of(a));
    pub fn unsigned_difference(a, b) = unsigned_result(sub(zext(a, 64), zext(b, 64)), bits_of(a));
    pub fn signed_difference(a, b) = signed_result(sub(sext(a, 64), sext(b, 64)), bits_of(a));

    /// The 64-bit product of the low 24 bits of each.
    pub fn unsigned_product24(a, b) = mul(zext(zext(a, 24), 64), zext(zext(b, 24), 64));
    pub fn signed_product24(a, b) = mul(sext(zext(a, 24), 64), sext(zext(b, 24), 64));
    /// `a * b + c` in 128 bits.
    pub fn unsigned_mad(a, b, c) = add(mul(zext(a, 128), zext(b, 128)), zext(c, 128));
    pub fn signed_mad(a, b, c) = add(mul(sext(a, 128), sext(b, 128)), sext(c, 128));

    fn byte_at(value, index) = extract(value, shl(index, 3), 8);
    fn four(a, b, c, d) = concat(concat(a, b), concat(c, d));
    /// Each byte of `order` names a byte of `high:low`, the sign of an odd one, zeros or ones.
    pub fn permute_bytes(high, low, order) = {
        let bytes = concat(low, high);
        four(pick_byte(bytes, order, 0), pick_byte(bytes, order, 1), pick_byte(bytes, order, 2), pick_byte(bytes, order, 3))
    };
    fn pick_byte(bytes, order, place) = {
        let index = byte_at(order, place);
        let sign = ashr(byte_at(bytes, or(shl(and(index, 3), 1), 1)), 7);
        let filling = select(compare(ULT, index, 12), sign, select(compare(EQ, index, 12), 0, -1));
        select(compare(ULT, index, 8), byte_at(bytes, and(index, 7)), filling)
    };
    /// The mean of each pair of bytes, rounded up where that byte of `rounding` is odd.
    pub fn mean_bytes(a, b, rounding) =
        four(mean_byte(a, b, rounding, 0), mean_byte(a, b, rounding, 1), mean_byte(a, b, rounding, 2), mean_byte(a, b, rounding, 3));
    fn mean_byte(a, b, rounding, index) =
        extract(add(add(zext(byte_at(a, index), 9), byte_at(b, index)), and(byte_at(rounding, index), 1)), 1, 8);

    /// The absolute difference of two unsigned numbers, in 64 bits.
    pub fn distance(a, b) = zext(sub(umax(a, b), umin(a, b)), 64);
    pub fn half_distances(a, b) = add(distance(low_half(a), low_half(b)), distance(high_half(a), high_half(b)));
    pub fn byte_distances(a, b) =
        add(half_distances(low_half(a), low_half(b)), half_distances(high_half(a), high_half(b)));
    /// The same, without the bytes that are zero in `b`.
    pub fn masked_byte_distances(a, b) =
        byte_distances(and(a, four(is_used(b, 0), is_used(b, 1), is_used(b, 2), is_used(b, 3))), b);
    fn is_used(value, index) = sext(nonzero(byte_at(value, index)), 8);
    /// The distances of `b` to the word at each of the first four bytes of `a`, added to `sums`.
    pub fn sliding_distances(a, b, sums, is_masked) =
        four(slid(a, b, sums, is_masked, 0), slid(a, b, sums, is_masked, 1), slid(a, b, sums, is_masked, 2), slid(a, b, sums, is_masked, 3));
    fn slid(a, b, sums, is_masked, index) = {
        let word = extract(a, shl(index, 3), 32);
        let bits = lshr(bits_of(sums), 2);
        let distances = select(is_masked, masked_byte_distances(word, b), byte_distances(word, b));
        unsigned_result(add(distances, extract(sums, mul(index, bits), bits)), bits)
    };

    /// The sum of the products of two, four or eight elements, in 64 bits.
    pub fn dot2(a, b, a_is_signed, b_is_signed) = add(
        mul(extended(low_half(a), a_is_signed), extended(low_half(b), b_is_signed)),
        mul(extended(high_half(a), a_is_signed), extended(high_half(b), b_is_signed)),
    );
    pub fn dot4(a, b, a_is_signed, b_is_signed) = add(
        dot2(low_half(a), low_half(b), a_is_signed, b_is_signed),
        dot2(high_half(a), high_half(b), a_is_signed, b_is_signed),
    );
    pub fn dot8(a, b, a_is_signed, b_is_signed) = add(
        dot4(low_half(a), low_half(b), a_is_signed, b_is_signed),
        dot4(high_half(a), high_half(b), a_is_signed, b_is_signed),
    );
    fn extended(value, is_signed) = select(is_signed, sext(value, 64), zext(value, 64));
    /// `products + addend` in 32 bits.
    pub fn accumulate(products, addend, is_signed, saturates) = {
        let exact = add(products, extended(addend, is_signed));
        let nearest = select(is_signed, saturate_signed(exact, 32), saturate_unsigned(exact, 32));
        select(saturates, nearest, zext(exact, 32))
    };
}

/// No property, for the rows of a family that lack one.
pub const plain: Properties = Properties::NONE;
