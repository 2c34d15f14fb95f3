//! Simplifications of integer code.

pub mod addresses;
pub mod booleans;
pub mod carries;
pub mod casts;
pub mod comparisons;
pub mod complements;
pub mod fields;
pub mod identities;
pub mod known;
pub mod pairing;
pub mod products;
pub mod saturation;
pub mod wide;
pub mod words;

use isel_core::rules::RuleSet;

pub(super) static SETS: &[&RuleSet] = &[
    &addresses::ADDRESSES,
    &booleans::BOOLEANS,
    &carries::CARRIES,
    &casts::CASTS,
    &comparisons::COMPARISONS,
    &complements::COMPLEMENTS,
    &fields::FIELDS,
    &identities::IDENTITIES,
    &known::KNOWN,
    &products::PRODUCTS,
    &saturation::SATURATION,
    &wide::WIDE,
    &words::WORDS,
];
