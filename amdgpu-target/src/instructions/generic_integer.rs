//! AMDGPU's own generic integer opcodes, and its integer intrinsics.

use super::MOVES;
use crate::declare::*;

instructions! {
    pub GENERIC_INTEGER_OPS after MOVES;
}
