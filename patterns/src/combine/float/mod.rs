//! Simplifications of float code.

use isel_core::rules::RuleSet;

pub(super) static SETS: &[&RuleSet] = &[];
