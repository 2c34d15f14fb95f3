//! Simplifications of float arithmetic.

pub mod canonicalize;
pub mod min_max;
pub mod mix;
pub mod simplify;

use isel_core::rules::RuleSet;

pub(super) static SETS: &[&RuleSet] = &[
    &canonicalize::NEEDLESS_CANONICALIZE,
    &min_max::FLOAT_RANGES,
    &mix::AS_MIX,
    &simplify::SIMPLIFY_FLOATS,
];
