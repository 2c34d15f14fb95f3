//! Float arithmetic, comparisons and conversions.

pub mod arithmetic;
pub mod canonicalize;
pub mod compare;
pub mod convert;
pub mod math;
pub mod min_max;
pub mod mix;
pub mod operands;
pub mod packed;
pub mod scalar;
pub mod signs;

use isel_core::rules::RuleSet;

pub(super) static SETS: &[&RuleSet] = &[
    &arithmetic::FLOAT_ARITHMETIC,
    &canonicalize::CANONICALIZE,
    &compare::FLOAT_COMPARE,
    &convert::CONVERT,
    &math::MATH,
    &min_max::FLOAT_MIN_MAX,
    &mix::MIX,
    &packed::PACKED_FLOAT,
    &scalar::SCALAR_FLOAT_RULES,
    &signs::SIGNS,
];
