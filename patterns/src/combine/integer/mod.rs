//! Simplifications of integer code.

pub mod booleans;
pub mod carries;
pub mod casts;
pub mod comparisons;
pub mod complements;
pub mod fields;
pub mod identities;
pub mod known;
pub mod products;
pub mod wide;
pub mod words;

use isel_core::rules::RuleSet;

pub(super) static SETS: &[&RuleSet] = &[
    &booleans::BOOLEANS,
    &carries::CARRIES,
    &casts::CASTS,
    &comparisons::COMPARISONS,
    &complements::COMPLEMENTS,
    &fields::FIELDS,
    &identities::IDENTITIES,
    &known::KNOWN,
    &products::PRODUCTS,
    &wide::WIDE,
    &words::WORDS,
];
