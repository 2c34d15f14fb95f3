//! Sign operations that no user took as a modifier. They are logic, in either bank.

use amdgpu_target::prelude::*;

use crate::floats::sign_bits;
use crate::fragments::pair;

patterns! {
    pub SIGNS for Amdgpu;

    for TYPE in [s16, s32, v2s16] {
        rule negate { G_FNEG::<TYPE>(a) => G_XOR(a, sign_bits(TYPE)) }
        rule absolute { G_FABS::<TYPE>(a) => G_AND(a, !sign_bits(TYPE)) }
        rule negative_absolute { G_FNEG::<TYPE>(shared(G_FABS(a))) => G_OR(a, sign_bits(TYPE)) }
        rule copy_sign {
            G_FCOPYSIGN::<TYPE>(magnitude, sign: TYPE)
                => G_OR(G_AND(magnitude, !sign_bits(TYPE)), G_AND(sign, sign_bits(TYPE)))
        }
    }

    // The high word of an f64 has its sign where an f32 has.
    rule negate_s64 { G_FNEG::<s64>(a) => pair(emit, a.low(), G_FNEG::<s32>(a.high())) }
    rule absolute_s64 { G_FABS::<s64>(a) => pair(emit, a.low(), G_FABS::<s32>(a.high())) }
    rule negative_absolute_s64 {
        G_FNEG::<s64>(shared(G_FABS(a))) => pair(emit, a.low(), G_OR::<s32>(a.high(), sign_bits(s32)))
    }
    rule copy_sign_s64 {
        G_FCOPYSIGN::<s64>(magnitude, sign: s64)
            => pair(emit, magnitude.low(), G_FCOPYSIGN::<s32>(magnitude.high(), sign.high()))
    }
}
