//! Multiplication.

use amdgpu_target::prelude::*;

use super::sources::Bits;
use crate::fragments::pair;

/// `a * b + addend` in 64 bits and a carry, for factors that are signed or not.
#[emitter]
pub fn vector_mad64(emit: &mut Emitter, signed: bool, [a, b, addend]: [Operand; 3]) -> Operand {
    match (signed, emit.has(needs_separate_mad64_result)) {
        (false, false) => V_MAD_U64_U32(a, b, addend),
        (false, true) => V_MAD_U64_U32_gfx11(a, b, addend),
        (true, false) => V_MAD_I64_I32(a, b, addend),
        (true, true) => V_MAD_I64_I32_gfx11(a, b, addend),
    }
}

/// The same in the scalar unit. The carry is bit 64 of the exact sum.
#[emitter]
fn scalar_mad64(
    emit: &mut Emitter,
    signed: bool,
    [a, b, addend]: [Operand; 3],
) -> (Operand, Operand) {
    let product = (G_MUL(a, b), if signed { G_SMULH(a, b) } else { G_UMULH(a, b) });
    let needs_carry = emit.uses(emit.root().result(1)) > 0;
    if emit.constant(addend) == Some(0) && !needs_carry {
        return (pair(emit, product.0, product.1), 0.into());
    }
    let (low, carry) = S_ADD_U32(product.0, addend.low());
    let (high, mut carry) = S_ADDC_U32(product.1, addend.high(), carry);
    if signed && needs_carry {
        carry = S_XOR_B32(carry, S_LSHR_B32(S_XOR_B32(product.1, addend.high()), 31));
    }
    (pair(emit, low, high), carry)
}

patterns! {
    pub MULTIPLY for Amdgpu;

    rule scalar_mul { G_MUL::<s32, Sgpr>(a, b) => S_MUL_I32(a, b) }
    rule vector_mul { G_MUL::<s32, Vgpr>(a, b) => V_MUL_LO_U32(a, b) }
    rule shift_and_add {
        G_MUL::<s32, Vgpr>(a, constant(k)) if k > 2 && (k - 1).count_ones() == 1 => V_LSHL_ADD_U32(a, (k - 1).trailing_zeros(), a)
    }
    rule short16_mul { G_MUL::<s16, Vgpr>(a, b) => V_MUL_LO_U16(a, b) }
    rule long16_mul { G_MUL::<s16, Vgpr>(a, b) => V_MUL_LO_U16_VOP3(a, b) }
    rule scalar64_mul { G_MUL::<s64, Sgpr>(a, b) => S_MUL_U64(a, b) }
    for OP in [G_AMDGPU_S_MUL_U64_U32, G_AMDGPU_S_MUL_I64_I32] {
        rule scalar64 { OP::<Sgpr>(a, b) => S_MUL_U64(a, b) }
    }

    for (OP, SIGN) in [(G_UMULH, U), (G_SMULH, I)] {
        rule scalar { OP::<s32, Sgpr>(a, b) => [<S_MUL_HI_ SIGN 32>](a, b) }
        rule scalar_by_vector_unit {
            OP::<s32, Sgpr>(a, b) if !has_scalar_mul_hi
                => V_READFIRSTLANE_B32([<V_MUL_HI_ SIGN 32>](a, b))
        }
        rule vector { OP::<s32, Vgpr>(a, b) => [<V_MUL_HI_ SIGN 32>](a, b) }
    }

    for (OP, SIGNED) in [(G_AMDGPU_MAD_U64_U32, false), (G_AMDGPU_MAD_I64_I32, true)] {
        rule scalar { OP::<Sgpr>(a, b, c) => scalar_mad64(emit, SIGNED, [a, b, c]) }
        rule vector { OP::<Vgpr>(a, b, c) => vector_mad64(emit, SIGNED, [a, b, c]) }
    }

    for SIGN in [U, I] {
        rule low24 { [<AMDGCN_MUL_ SIGN 24>]::<s32, Vgpr>(Bits(0xff_ffff, a), Bits(0xff_ffff, b)) => [<V_MUL_ SIGN 32_ SIGN 24>](a, b) }
        rule high24 { [<AMDGCN_MULHI_ SIGN 24>]::<Vgpr>(Bits(0xff_ffff, a), Bits(0xff_ffff, b)) => [<V_MUL_HI_ SIGN 32_ SIGN 24>](a, b) }
        rule both24 {
            [<AMDGCN_MUL_ SIGN 24>]::<s64, Vgpr>(a, b)
                => pair(emit, [<V_MUL_ SIGN 32_ SIGN 24>](a, b), [<V_MUL_HI_ SIGN 32_ SIGN 24>](a, b))
        }
    }
}
