//! Branches, calls and the pseudos of divergent control flow.

use super::MEMORY;
use crate::declare::*;

instructions! {
    pub CONTROL after MEMORY;
}
