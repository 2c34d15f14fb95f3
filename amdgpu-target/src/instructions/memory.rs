//! Loads, stores and atomics.

use super::GENERIC_MEMORY_OPS;
use crate::declare::*;

instructions! {
    pub MEMORY after GENERIC_MEMORY_OPS;
}
