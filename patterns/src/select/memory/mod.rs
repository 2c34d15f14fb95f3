//! Loads, stores and atomics.

use isel_core::rules::RuleSet;

pub(super) static SETS: &[&RuleSet] = &[];
