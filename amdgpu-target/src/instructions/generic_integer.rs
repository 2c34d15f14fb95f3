//! AMDGPU's own generic integer opcodes, and its integer intrinsics.

use super::MOVES;
use super::integer_meanings::*;
use crate::declare::*;

instructions! {
    pub GENERIC_INTEGER_OPS after MOVES;

    G_AMDGPU_FFBH_U32: Generic(value: U) -> b32 = highest_one(value);
    G_AMDGPU_FFBL_B32: Generic(value: U) -> b32 = lowest_one(value);
    G_AMDGPU_SMED3: Generic(a: T, b: T, c: T) -> T, commutative = signed_median(a, b, c);
    G_AMDGPU_UMED3: Generic(a: T, b: T, c: T) -> T, commutative = unsigned_median(a, b, c);
    for (SIGN, MAD, EXTEND) in [(U, unsigned_mad, zext), (I, signed_mad, sext)] {
        [<G_AMDGPU_MAD_ SIGN 64_ SIGN 32>]: Generic(a: b32, b: b32, c: b64) -> (b64, U), commutative = {
            let exact = MAD(a, b, c);
            (exact, bit_at(exact, 64))
        };
        /// A product whose factors are known to be extended from 32 bits.
        [<G_AMDGPU_S_MUL_ SIGN 64_ SIGN 32>]: Generic(a: b64, b: b64) -> b64, commutative = poison_if(
            nonzero(or(xor(a, EXTEND(low_half(a), 64)), xor(b, EXTEND(low_half(b), 64)))),
            mul(a, b),
        );
    }

    for (SIGN, LETTER, PRODUCT) in [
        (U, u, unsigned_product24), (I, i, signed_product24),
    ] {
        [<AMDGCN_MUL_ SIGN 24>]: Generic(a: b32, b: b32) -> T, commutative,
            intrinsic([<"llvm.amdgcn.mul." LETTER 24>]) = PRODUCT(a, b);
        [<AMDGCN_MULHI_ SIGN 24>]: Generic(a: b32, b: b32) -> b32, commutative,
            intrinsic([<"llvm.amdgcn.mulhi." LETTER 24>]) = high_half(PRODUCT(a, b));
    }
    for (NAME, TEXT, FIELD) in [(UBFE, ubfe, unsigned_field), (SBFE, sbfe, signed_field)] {
        [<AMDGCN_ NAME>]: Generic(value: T, offset: b32, width: b32) -> T,
            intrinsic([<"llvm.amdgcn." TEXT>]) = FIELD(value, offset, modulo_width(width, value));
    }
    AMDGCN_SFFBH: Generic(value: b32) -> b32, intrinsic("llvm.amdgcn.sffbh") = highest_unlike_sign(value);
    AMDGCN_BITOP3: Generic(a: T, b: T, c: T, table: imm) -> T, intrinsic("llvm.amdgcn.bitop3")
        = truth_table(a, b, c, table);
    for (NAME, TEXT, MEANING) in [
        (PERM, "perm", permute_bytes(a, b, c)),
        (ALIGNBYTE, "alignbyte", align_bytes(a, b, c)),
        (LERP, "lerp", mean_bytes(a, b, c)),
        (SAD_U8, "sad.u8", add(byte_distances(a, b), c)),
        (SAD_HI_U8, "sad.hi.u8", add(shl(byte_distances(a, b), 16), c)),
        (SAD_U16, "sad.u16", add(half_distances(a, b), c)),
        (MSAD_U8, "msad.u8", add(masked_byte_distances(a, b), c)),
    ] {
        [<AMDGCN_ NAME>]: Generic(a: b32, b: b32, c: b32) -> b32, intrinsic([<"llvm.amdgcn." TEXT>]) = MEANING;
    }
    for (NAME, TEXT, SUMS, IS_MASKED) in [
        (QSAD_PK_U16_U8, "qsad.pk.u16.u8", b64, 0),
        (MQSAD_PK_U16_U8, "mqsad.pk.u16.u8", b64, 1),
        (MQSAD_U32_U8, "mqsad.u32.u8", b128, 1),
    ] {
        [<AMDGCN_ NAME>]: Generic(a: b64, b: b32, sums: SUMS) -> SUMS, intrinsic([<"llvm.amdgcn." TEXT>])
            = sliding_distances(a, b, sums, IS_MASKED);
    }
    for (COUNT, PACKED) in [(2, v2b16), (4, b32), (8, b32)] {
        for (SIGN, LETTER, IS_SIGNED) in [(U, u, 0), (S, s, 1)] {
            [<AMDGCN_ SIGN DOT COUNT>]: Generic(a: PACKED, b: PACKED, c: b32, clamp: imm) -> b32, commutative,
                intrinsic([<"llvm.amdgcn." LETTER dot COUNT>])
                = accumulate([<dot COUNT>](a, b, IS_SIGNED, IS_SIGNED), c, IS_SIGNED, nonzero(clamp));
        }
    }
    for COUNT in [4, 8] {
        [<AMDGCN_SUDOT COUNT>]: Generic(a_is_signed: imm, a: b32, b_is_signed: imm, b: b32, c: b32, clamp: imm) -> b32,
            intrinsic([<"llvm.amdgcn.sudot" COUNT>])
            = accumulate([<dot COUNT>](a, b, nonzero(a_is_signed), nonzero(b_is_signed)), c, 1, nonzero(clamp));
    }
}
