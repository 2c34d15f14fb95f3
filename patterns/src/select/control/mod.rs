//! Control flow, calls, and operations on the whole wave.

use isel_core::rules::RuleSet;

pub(super) static SETS: &[&RuleSet] = &[];
