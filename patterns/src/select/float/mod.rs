//! Float arithmetic, comparisons and conversions.

use isel_core::rules::RuleSet;

pub(super) static SETS: &[&RuleSet] = &[];
