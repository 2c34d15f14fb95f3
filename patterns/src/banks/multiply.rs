//! The 64-bit products that only the scalar unit has.

use amdgpu_target::prelude::*;

patterns! {
    pub MULTIPLY for Amdgpu;

    rule vector_mul64 {
        G_MUL::<s64, Vgpr>(a, b) => {
            let product = G_AMDGPU_MAD_U64_U32::<s64, s1, Vgpr, Vcc>(a.low(), b.low(), 0);
            let high = G_ADD::<s32>(G_MUL::<s32>(a.low(), b.high()), product.high());
            G_MERGE_VALUES(product.low(), G_ADD::<s32>(G_MUL::<s32>(a.high(), b.low()), high))
        }
    }
    for (OP, MAD) in [
        (G_AMDGPU_S_MUL_U64_U32, G_AMDGPU_MAD_U64_U32), (G_AMDGPU_S_MUL_I64_I32, G_AMDGPU_MAD_I64_I32),
    ] {
        rule vector_product { OP::<s64, Vgpr>(a, b) => MAD::<s64, s1, Vgpr, Vcc>(a.low(), b.low(), 0) }
    }
}
