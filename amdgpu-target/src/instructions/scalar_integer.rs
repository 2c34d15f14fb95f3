//! Scalar integer arithmetic, logic and comparisons.

use isel_core::mir::predicates::*;

use super::GENERIC_INTEGER_OPS;
use super::integer_meanings::*;
use crate::declare::*;

instructions! {
    pub SCALAR_INTEGER after GENERIC_INTEGER_OPS;

    for (NAME, OP, ORDER) in [
        (AND, and, commutative), (OR, or, commutative), (XOR, xor, commutative),
        (NAND, nand, commutative), (NOR, nor, commutative), (XNOR, xnor, commutative),
        (ANDN2, and_not, plain), (ORN2, or_not, plain),
    ] {
        for (SIZE, TYPE) in [(B32, b32), (B64, b64)] {
            [<S_ NAME _ SIZE>]: Salu(src0: TYPE, src1: TYPE) -> (TYPE, scc), ORDER
                = { let bits = OP(src0, src1); (bits, nonzero(bits)) };
        }
        [<S_ NAME _MASK>]: Salu(src0: lane_mask, src1: lane_mask) -> (lane_mask, scc), ORDER,
            spelled([<"S_" NAME _B32>]) if wave32, spelled([<"S_" NAME _B64>]) if !wave32
            = { let bits = OP(src0, src1); (bits, nonzero(bits)) };
    }
    S_NOT_MASK: Salu(src0: lane_mask) -> (lane_mask, scc),
        spelled("S_NOT_B32") if wave32, spelled("S_NOT_B64") if !wave32 = (not(src0), nonzero(not(src0)));

    for (SIZE, TYPE) in [(32, b32), (64, b64)] {
        [<S_NOT_B SIZE>]: Salu(src0: TYPE) -> (TYPE, scc) = (not(src0), nonzero(not(src0)));
        [<S_CSELECT_B SIZE>]: Salu(if_true: TYPE, if_false: TYPE, condition: scc) -> TYPE
            = select(condition, if_true, if_false);
        for (NAME, OP) in [(LSHL_B, shift_left), (LSHR_B, shift_right), (ASHR_I, shift_right_signed)] {
            [<S_ NAME SIZE>]: Salu(src0: TYPE, src1: b32) -> (TYPE, scc)
                = { let bits = OP(src0, src1); (bits, nonzero(bits)) };
        }
        for (SIGN, FIELD) in [(U, unsigned_field), (I, signed_field)] {
            /// The offset is in the low bits of `src1`, and the width in bits 16 to 22.
            [<S_BFE_ SIGN SIZE>]: Salu(src0: TYPE, src1: b32) -> (TYPE, scc)
                = { let bits = FIELD(src0, src1, extract(src1, 16, 7)); (bits, nonzero(bits)) };
        }
        [<S_BREV_B SIZE>]: Salu(src0: TYPE) -> TYPE = reverse_bits(src0);
        [<S_BCNT0_I32_B SIZE>]: Salu(src0: TYPE) -> (b32, scc) = (count_ones(not(src0)), nonzero(not(src0)));
        [<S_BCNT1_I32_B SIZE>]: Salu(src0: TYPE) -> (b32, scc) = (count_ones(src0), nonzero(src0));
        [<S_FF1_I32_B SIZE>]: Salu(src0: TYPE) -> b32 = lowest_one(src0);
        [<S_FLBIT_I32_B SIZE>]: Salu(src0: TYPE) -> b32 = highest_one(src0);
        [<S_BITCMP0_B SIZE>]: Salu(src0: TYPE, src1: b32) -> scc = not(bit_at(src0, modulo_width(src1, src0)));
        [<S_BITCMP1_B SIZE>]: Salu(src0: TYPE, src1: b32) -> scc = bit_at(src0, modulo_width(src1, src0));
    }
    S_FLBIT_I32: Salu(src0: b32) -> b32 = highest_unlike_sign(src0);
    S_BFM_B32: Salu(src0: b32, src1: b32) -> b32 = field_mask(src0, src1);
    S_SEXT_I32_I8: Salu(src0: b32) -> b32 = sext_in_place(src0, 8);
    S_SEXT_I32_I16: Salu(src0: b32) -> b32 = sext_in_place(src0, 16);
    for (NAME, LOW, HIGH, FEATURE) in [
        (LL, low_half, low_half, has_scalar_pack), (LH, low_half, high_half, has_scalar_pack),
        (HH, high_half, high_half, has_scalar_pack), (HL, high_half, low_half, has_scalar_pack_hl),
    ] {
        [<S_PACK_ NAME _B32_B16>]: Salu(src0: b32, src1: b32) -> b32, if FEATURE = concat(LOW(src0), HIGH(src1));
    }

    for (NAME, CARRYING, OP, CARRY, OVERFLOWS, ORDER) in [
        (ADD, ADDC, add, carry_out, sadd_overflows, commutative),
        (SUB, SUBB, sub, borrow_out, ssub_overflows, plain),
    ] {
        [<S_ NAME _I32>]: Salu(src0: b32, src1: b32) -> (b32, scc), ORDER = (OP(src0, src1), OVERFLOWS(src0, src1));
        [<S_ NAME _U32>]: Salu(src0: b32, src1: b32) -> (b32, scc), ORDER = (OP(src0, src1), CARRY(src0, src1, 0));
        [<S_ CARRYING _U32>]: Salu(src0: b32, src1: b32, carry: scc) -> (b32, scc), ORDER
            = (OP(OP(src0, src1), zext(carry, 1)), CARRY(src0, src1, carry));
        [<S_ NAME _U64>]: Salu(src0: b64, src1: b64) -> b64, ORDER, if has_scalar_arithmetic64 = OP(src0, src1);
        /// LLVM's own, which it expands to the pair with a carry.
        [<S_ NAME _U64_PSEUDO>]: ScalarPlain(src0: b64, src1: b64) -> b64, clobbers_scc = OP(src0, src1);
    }
    for AMOUNT in [1, 2, 3, 4] {
        [<S_LSHL AMOUNT _ADD_U32>]: Salu(src0: b32, src1: b32) -> (b32, scc), if has_three_operand_integer
            = { let exact = add(shl(zext(src0, 64), AMOUNT), src1); (exact, nonzero(high_half(exact))) };
    }
    for (NAME, OP, FIRST_WINS) in [(MIN_I, smin, SLT), (MIN_U, umin, ULT), (MAX_I, smax, SGE), (MAX_U, umax, UGE)] {
        [<S_ NAME 32>]: Salu(src0: b32, src1: b32) -> (b32, scc) = (OP(src0, src1), compare(FIRST_WINS, src0, src1));
    }
    S_ABS_I32: Salu(src0: b32) -> (b32, scc) = (iabs(src0), nonzero(src0));
    S_ABSDIFF_I32: Salu(src0: b32, src1: b32) -> (b32, scc), commutative
        = (iabs(sub(src0, src1)), compare(NE, src0, src1));

    S_MUL_I32: Salu(src0: b32, src1: b32) -> b32, commutative = mul(src0, src1);
    S_MUL_HI_U32: Salu(src0: b32, src1: b32) -> b32, commutative, if has_scalar_mul_hi = umul_high(src0, src1);
    S_MUL_HI_I32: Salu(src0: b32, src1: b32) -> b32, commutative, if has_scalar_mul_hi = smul_high(src0, src1);
    S_MUL_U64: Salu(src0: b64, src1: b64) -> b64, commutative, if has_scalar_arithmetic64 = mul(src0, src1);
    for NAME in [S_MUL_U64_U32_PSEUDO, S_MUL_I64_I32_PSEUDO] {
        NAME: ScalarPlain(src0: b64, src1: b64) -> b64, if has_scalar_arithmetic64 = mul(src0, src1);
    }

    for (NAME, PREDICATE) in [(EQ, EQ), (LG, NE)] {
        for (KIND, TYPE) in [(U32, b32), (I32, b32), (U64, b64)] {
            [<S_CMP_ NAME _ KIND>]: Salu(src0: TYPE, src1: TYPE) -> scc, commutative = compare(PREDICATE, src0, src1);
        }
    }
    for (NAME, SWAPPED) in [(GT, LT), (GE, LE), (LT, GT), (LE, GE)] {
        for (KIND, SIGN) in [(U32, U), (I32, S)] {
            [<S_CMP_ NAME _ KIND>]: Salu(src0: b32, src1: b32) -> scc, swaps_to([<S_CMP_ SWAPPED _ KIND>])
                = compare([<SIGN NAME>], src0, src1);
        }
    }
}
