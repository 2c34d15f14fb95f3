//! Integer arithmetic, logic, comparisons and the moving of bits.

mod logic;

use isel_core::rules::RuleSet;

pub(super) static SETS: &[&RuleSet] = &[&logic::LOGIC];
