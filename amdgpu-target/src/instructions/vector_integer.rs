//! Vector integer arithmetic, logic and comparisons.

use super::SCALAR_INTEGER;
use crate::declare::*;

instructions! {
    pub VECTOR_INTEGER after SCALAR_INTEGER;

    V_XOR_B32: Vop2(src0: b32, src1: b32) -> b32, commutative;
    V_XNOR_B32: Vop2(src0: b32, src1: b32) -> b32, commutative, if has_vector_xnor;
}
