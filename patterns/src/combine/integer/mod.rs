//! Simplifications of integer code.

pub mod words;

use isel_core::rules::RuleSet;

pub(super) static SETS: &[&RuleSet] = &[&words::WORDS];
