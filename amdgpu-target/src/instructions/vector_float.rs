//! Vector float arithmetic, comparisons and conversions.

use super::GENERIC_FLOAT_OPS;
use crate::declare::*;

instructions! {
    pub VECTOR_FLOAT after GENERIC_FLOAT_OPS;

    V_FMA_MIX_F32: Mix(src0: f32, src1: f32, src2: f32) -> f32, float_arithmetic, commutative, if has_fma_mix;
}
