//! Vector integer arithmetic, logic and comparisons.

use isel_core::mir::predicates::*;

use super::SCALAR_INTEGER;
use super::integer_meanings::*;
use crate::declare::*;
use crate::modifiers::CLAMP;
use crate::registers::{VCC, Vgpr};

/// The form that 16-bit instructions without a short encoding have.
const long16: Properties = clamps.and(selects_halves).and(fake16);

instructions! {
    pub VECTOR_INTEGER after SCALAR_INTEGER;

    // Logic.

    for (NAME, OP, FEATURE) in [(AND, and, true), (OR, or, true), (XOR, xor, true), (XNOR, xnor, has_vector_xnor)] {
        [<V_ NAME _B32>]: Vop2(src0: b32, src1: b32) -> b32, commutative, if FEATURE = OP(src0, src1);
    }
    V_NOT_B32: Vop1(src0: b32) -> b32 = not(src0);
    V_CNDMASK_B32: Vop2(src0: b32, src1: b32, mask: lane_bit) -> b32, integer_modifiers = select(mask, src1, src0);
    V_BFI_B32: Vop3(src0: b32, src1: b32, src2: b32) -> b32 = merge_bits(src0, src1, src2);
    V_BITOP3_B32: Vop3(src0: b32, src1: b32, src2: b32, table: imm) -> b32, if has_bitop3
        = truth_table(src0, src1, src2, table);

    // Two operations in one.

    for (NAME, OUTER, INNER, ORDER, FEATURE) in [
        (ADD3_U32, add, add, commutative, has_three_operand_integer),
        (XAD_U32, add, xor, commutative, has_three_operand_integer),
        (LSHL_ADD_U32, add, shift_left, plain, has_three_operand_integer),
        (ADD_LSHL_U32, shift_left, add, commutative, has_three_operand_integer),
        (LSHL_OR_B32, or, shift_left, plain, has_three_operand_integer),
        (AND_OR_B32, or, and, commutative, has_three_operand_integer),
        (OR3_B32, or, or, commutative, has_three_operand_integer),
        (XOR3_B32, xor, xor, commutative, has_xor3),
        (MIN3_I32, smin, smin, commutative, true), (MAX3_I32, smax, smax, commutative, true),
        (MIN3_U32, umin, umin, commutative, true), (MAX3_U32, umax, umax, commutative, true),
        (MINMAX_I32, smax, smin, commutative, has_min_max_pair),
        (MAXMIN_I32, smin, smax, commutative, has_min_max_pair),
        (MINMAX_U32, umax, umin, commutative, has_min_max_pair),
        (MAXMIN_U32, umin, umax, commutative, has_min_max_pair),
    ] {
        [<V_ NAME>]: Vop3(src0: b32, src1: b32, src2: b32) -> b32, ORDER, if FEATURE = OUTER(INNER(src0, src1), src2);
    }
    /// The hardware supports amounts up to 4.
    V_LSHL_ADD_U64: Vop3(src0: b64, src1: b32, src2: b64) -> b64, if has_lshl_add_u64
        = poison_if(compare(UGT, src1, 4), add(shl(src0, src1), src2));

    // Sums and differences. A reversed opcode lets either source be the constant.

    for (NAME, CARRYING, A, B, OP, MEANING, CARRY, SWAPPED, SWAPPED_CARRYING) in [
        (ADD, ADDC, src0, src1, add, unsigned_sum, carry_out, ADD, ADDC),
        (SUB, SUBB, src0, src1, sub, unsigned_difference, borrow_out, SUBREV, SUBBREV),
        (SUBREV, SUBBREV, src1, src0, sub, unsigned_difference, borrow_out, SUB, SUBB),
    ] {
        [<V_ NAME _U32>]: Vop2(src0: b32, src1: b32) -> b32, clamps, swaps_to([<V_ SWAPPED _U32>]),
            if has_add_no_carry = MEANING(A, B);
        [<V_ NAME _CO_U32>]: Vop2(src0: b32, src1: b32) -> (b32, lane_bit), clamps, swaps_to([<V_ SWAPPED _CO_U32>])
            = (MEANING(A, B), CARRY(A, B, 0));
        [<V_ CARRYING _U32>]: Vop2(src0: b32, src1: b32, carry: lane_bit) -> (b32, lane_bit), clamps,
            swaps_to([<V_ SWAPPED_CARRYING _U32>])
            = (unsigned_result(OP(OP(zext(A, 64), B), carry), 32), CARRY(A, B, carry));
        [<V_ NAME _U16>]: Vop2(src0: b16, src1: b16) -> b16, clamps, swaps_to([<V_ SWAPPED _U16>]),
            if has_short_integer16 = MEANING(A, B);
    }
    for (NAME, OP, UNSIGNED, SIGNED, ORDER) in [
        (ADD, add, unsigned_sum, signed_sum, commutative),
        (SUB, sub, unsigned_difference, signed_difference, plain),
    ] {
        [<V_ NAME _I32>]: Vop3(src0: b32, src1: b32) -> b32, clamps, ORDER, if has_add_no_carry = SIGNED(src0, src1);
        [<V_ NAME _I16>]: Vop3(src0: b16, src1: b16) -> b16, long16, ORDER, if has_op_sel = SIGNED(src0, src1);
        [<V_ NAME _NC_U16>]: Vop3(src0: b16, src1: b16) -> b16, long16, ORDER, if !has_short_integer16
            = UNSIGNED(src0, src1);
        [<V_PK_ NAME _U16>]: Vop3p(src0: v2b16, src1: v2b16) -> v2b16, ORDER, if has_packed_math
            = each(UNSIGNED(src0, src1));
        [<V_PK_ NAME _I16>]: Vop3p(src0: v2b16, src1: v2b16) -> v2b16, ORDER, if has_packed_math
            = each(SIGNED(src0, src1));
        /// LLVM's own, which it expands to the pair with a carry.
        [<V_ NAME _U64_PSEUDO>]: VectorPlain(src0: b64, src1: b64) -> (b64, lane_bit.in_register(VCC))
            = (OP(src0, src1), undefined(1));
    }

    // What exists for words, halves and pairs of halves alike.

    for (NAME, MEANING, ORDER) in [
        (MIN_I, smin(src0, src1), commutative), (MAX_I, smax(src0, src1), commutative),
        (MIN_U, umin(src0, src1), commutative), (MAX_U, umax(src0, src1), commutative),
        (LSHLREV_B, shift_left(src1, src0), plain), (LSHRREV_B, shift_right(src1, src0), plain),
        (ASHRREV_I, shift_right_signed(src1, src0), plain),
    ] {
        [<V_ NAME 32>]: Vop2(src0: b32, src1: b32) -> b32, ORDER = MEANING;
        [<V_ NAME 16>]: Vop2(src0: b16, src1: b16) -> b16, ORDER, if has_short_integer16 = MEANING;
        [<V_ NAME 16_VOP3>]: Vop3(src0: b16, src1: b16) -> b16, ORDER, fake16, long16 if !has_true16,
            spelled([<"V_" NAME 16_opsel>]) if !has_true16, spelled([<"V_" NAME 16>]) if has_true16,
            if !has_short_integer16 = MEANING;
        [<V_PK_ NAME 16>]: Vop3p(src0: v2b16, src1: v2b16) -> v2b16, ORDER, if has_packed_math = each(MEANING);
    }
    for (NAME, MEANING) in [
        (MIN3_I, smin(smin(src0, src1), src2)), (MAX3_I, smax(smax(src0, src1), src2)),
        (MIN3_U, umin(umin(src0, src1), src2)), (MAX3_U, umax(umax(src0, src1), src2)),
        (MED3_I, signed_median(src0, src1, src2)), (MED3_U, unsigned_median(src0, src1, src2)),
    ] {
        [<V_ NAME 16>]: Vop3(src0: b16, src1: b16, src2: b16) -> b16, commutative, long16, if has_op_sel = MEANING;
    }
    V_MED3_I32: Vop3(src0: b32, src1: b32, src2: b32) -> b32, commutative = signed_median(src0, src1, src2);
    V_MED3_U32: Vop3(src0: b32, src1: b32, src2: b32) -> b32, commutative = unsigned_median(src0, src1, src2);

    // Products.

    V_MUL_LO_U32: Vop3(src0: b32, src1: b32) -> b32, commutative = mul(src0, src1);
    V_MUL_LO_U16: Vop2(src0: b16, src1: b16) -> b16, commutative, if has_short_integer16 = mul(src0, src1);
    V_MUL_LO_U16_VOP3: Vop3(src0: b16, src1: b16) -> b16, commutative, fake16, long16 if !has_true16,
        spelled("V_MUL_LO_U16_opsel") if !has_true16, spelled("V_MUL_LO_U16") if has_true16,
        if !has_short_integer16 = mul(src0, src1);
    V_PK_MUL_LO_U16: Vop3p(src0: v2b16, src1: v2b16) -> v2b16, commutative, if has_packed_math = each(mul(src0, src1));
    V_MAD_U16: Vop3(src0: b16, src1: b16, src2: b16) -> b16, commutative, clamps, if has_short_integer16
        = unsigned_result(unsigned_mad(src0, src1, src2), 16);
    V_MAD_U16_gfx9: Vop3(src0: b16, src1: b16, src2: b16) -> b16, commutative, long16, if has_op_sel && !has_short_integer16
        = unsigned_result(unsigned_mad(src0, src1, src2), 16);
    V_PK_MAD_U16: Vop3p(src0: v2b16, src1: v2b16, src2: v2b16) -> v2b16, commutative, if has_packed_math
        = each(unsigned_result(unsigned_mad(src0, src1, src2), 16));
    for (SIGN, HIGH, PRODUCT, MAD, RESULT, EXTEND) in [
        (U, umul_high, unsigned_product24, unsigned_mad, unsigned_result, zext),
        (I, smul_high, signed_product24, signed_mad, signed_result, sext),
    ] {
        [<V_MUL_HI_ SIGN 32>]: Vop3(src0: b32, src1: b32) -> b32, commutative = HIGH(src0, src1);
        [<V_MUL_ SIGN 32_ SIGN 24>]: Vop2(src0: b32, src1: b32) -> b32, commutative, clamps
            = RESULT(PRODUCT(src0, src1), 32);
        [<V_MUL_HI_ SIGN 32_ SIGN 24>]: Vop2(src0: b32, src1: b32) -> b32, commutative = high_half(PRODUCT(src0, src1));
        [<V_MAD_ SIGN 32_ SIGN 24>]: Vop3(src0: b32, src1: b32, src2: b32) -> b32, commutative, clamps
            = RESULT(add(PRODUCT(src0, src1), EXTEND(src2, 64)), 32);
        for (SUFFIX, SUM, FEATURE) in [
            ("", b64, !needs_separate_mad64_result), (_gfx11, b64.written_early(), needs_separate_mad64_result),
        ] {
            [<V_MAD_ SIGN 64_ SIGN 32 SUFFIX>]: Vop3(src0: b32, src1: b32, src2: b64) -> (SUM, lane_bit),
                commutative, clamps, if FEATURE
                = { let exact = MAD(src0, src1, src2); (RESULT(exact, 64), bit_at(exact, 64)) };
        }
    }
    for (SIGN, IS_SIGNED, NARROW) in [(U, 0, has_integer_dot), (I, 1, has_integer_dot2)] {
        for (COUNT, SIZE, PACKED, FEATURE) in [
            (2, 16, v2b16, has_integer_dot2), (4, 8, b32, NARROW), (8, 4, b32, NARROW),
        ] {
            [<V_DOT COUNT _ SIGN 32_ SIGN SIZE>]: Vop3p(src0: PACKED, src1: PACKED, src2: b32) -> b32, if FEATURE
                = accumulate([<dot COUNT>](src0, src1, IS_SIGNED, IS_SIGNED), src2, IS_SIGNED, result_has(CLAMP.0));
        }
    }
    for (COUNT, SIZE) in [(4, 8), (8, 4)] {
        /// The neg bit of a factor, the lowest of its modifiers, says that it is signed.
        [<V_DOT COUNT _I32_IU SIZE>]: VectorPlain(
            modifiers0: imm, src0: b32, modifiers1: imm, src1: b32, modifiers2: imm, src2: b32,
            clamp: imm, neg_lo: imm = 0, neg_hi: imm = 0,
        ) -> b32, if has_mixed_sign_dot
            = accumulate([<dot COUNT>](src0, src1, bit_at(modifiers0, 0), bit_at(modifiers1, 0)), src2, 1, nonzero(clamp));
    }

    // Moving, counting and comparing bits and bytes.

    V_LSHLREV_B64: Vop3(src0: b32, src1: b64) -> b64, spelled("V_LSHLREV_B64_pseudo") if has_scalar_arithmetic64
        = shift_left(src1, src0);
    V_LSHRREV_B64: Vop3(src0: b32, src1: b64) -> b64 = shift_right(src1, src0);
    V_ASHRREV_I64: Vop3(src0: b32, src1: b64) -> b64 = shift_right_signed(src1, src0);
    for (NAME, OP) in [(V_ALIGNBIT_B32, funnel_right), (V_ALIGNBYTE_B32, align_bytes)] {
        NAME: Vop3(src0: b32, src1: b32, src2: b32) -> b32, long16 if has_op_sel,
            spelled([<"" NAME _opsel>]) if has_op_sel && !has_true16 = OP(src0, src1, src2);
    }
    V_BFE_U32: Vop3(src0: b32, src1: b32, src2: b32) -> b32 = unsigned_field(src0, src1, and(src2, 31));
    V_BFE_I32: Vop3(src0: b32, src1: b32, src2: b32) -> b32 = signed_field(src0, src1, and(src2, 31));
    V_BFM_B32: Vop3(src0: b32, src1: b32) -> b32 = field_mask(src0, src1);
    V_PERM_B32: Vop3(src0: b32, src1: b32, src2: b32) -> b32 = permute_bytes(src0, src1, src2);
    V_LERP_U8: Vop3(src0: b32, src1: b32, src2: b32) -> b32, commutative = mean_bytes(src0, src1, src2);
    V_BFREV_B32: Vop1(src0: b32) -> b32 = reverse_bits(src0);
    V_FFBH_U32: Vop1(src0: b32) -> b32 = highest_one(src0);
    V_FFBH_I32: Vop1(src0: b32) -> b32 = highest_unlike_sign(src0);
    V_FFBL_B32: Vop1(src0: b32) -> b32 = lowest_one(src0);
    V_BCNT_U32_B32: Vop3(src0: b32, src1: b32) -> b32 = add(count_ones(src0), src1);
    for (NAME, DISTANCES) in [
        (V_SAD_U8, byte_distances(src0, src1)), (V_SAD_HI_U8, shl(byte_distances(src0, src1), 16)),
        (V_SAD_U16, half_distances(src0, src1)), (V_SAD_U32, distance(src0, src1)),
        (V_MSAD_U8, masked_byte_distances(src0, src1)),
    ] {
        NAME: Vop3(src0: b32, src1: b32, src2: b32) -> b32, clamps = unsigned_result(add(DISTANCES, src2), 32);
    }
    for (NAME, IS_MASKED) in [(V_QSAD_PK_U16_U8, 0), (V_MQSAD_PK_U16_U8, 1)] {
        NAME: Vop3(src0: b64, src1: b32, src2: b64) -> b64.written_early(), clamps
            = sliding_distances(src0, src1, src2, IS_MASKED);
    }
    V_MQSAD_U32_U8: Vop3(src0: b64, src1: b32, src2: b128.in_bank(Vgpr)) -> b128.written_early(), clamps
        = sliding_distances(src0, src1, src2, 1);

    for (SIZE, TYPE, FORM) in [(16, b16, fake16), (32, b32, plain), (64, b64, plain)] {
        for (KIND, SIGN) in [(U, U), (I, S)] {
            for NAME in [EQ, NE] {
                [<V_CMP_ NAME _ KIND SIZE>]: Vopc(src0: TYPE, src1: TYPE) -> lane_bit, commutative, FORM
                    = compare(NAME, src0, src1);
            }
            for (NAME, SWAPPED) in [(GT, LT), (GE, LE), (LT, GT), (LE, GE)] {
                [<V_CMP_ NAME _ KIND SIZE>]: Vopc(src0: TYPE, src1: TYPE) -> lane_bit, FORM,
                    swaps_to([<V_CMP_ SWAPPED _ KIND SIZE>]) = compare([<SIGN NAME>], src0, src1);
            }
        }
    }
}
