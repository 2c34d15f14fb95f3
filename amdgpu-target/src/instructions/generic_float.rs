//! AMDGPU's own generic float opcodes, and its math intrinsics.

use super::VECTOR_INTEGER;
use crate::declare::*;

instructions! {
    pub GENERIC_FLOAT_OPS after VECTOR_INTEGER;
}
