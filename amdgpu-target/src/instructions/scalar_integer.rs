//! Scalar integer arithmetic, logic and comparisons.

use super::GENERIC_INTEGER_OPS;
use crate::declare::*;

instructions! {
    pub SCALAR_INTEGER after GENERIC_INTEGER_OPS;

    S_NOT_B32: Salu(src0: b32) -> (b32, scc);
    S_XOR_B32: Salu(src0: b32, src1: b32) -> (b32, scc), commutative;
}
