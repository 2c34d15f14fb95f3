//! AMDGPU's own generic memory opcodes, and its memory intrinsics.

use super::SCALAR_FLOAT;
use crate::declare::*;

instructions! {
    pub GENERIC_MEMORY_OPS after SCALAR_FLOAT;
}
