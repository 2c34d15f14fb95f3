//! Integer arithmetic, logic, comparisons and the moving of bits.

pub mod arithmetic;
pub mod bytes;
pub mod choice;
pub mod compare;
pub mod counting;
pub mod counts;
pub mod extensions;
pub mod fused;
pub mod halves;
pub mod indices;
pub mod intrinsics;
pub mod logic;
pub mod multiply;
pub mod packed;
pub mod sharing;
pub mod shifts;
pub mod sources;

use isel_core::rules::RuleSet;

use crate::combine::integer::words::WORDS;

pub(super) static SETS: &[&RuleSet] = &[
    &WORDS,
    &arithmetic::ARITHMETIC,
    &bytes::BYTES,
    &choice::CHOICE,
    &compare::COMPARE,
    &counting::COUNTING,
    &counts::COUNTS,
    &extensions::EXTENSIONS,
    &fused::FUSED,
    &halves::HALVES,
    &indices::INDICES,
    &intrinsics::INTRINSICS,
    &logic::LOGIC,
    &multiply::MULTIPLY,
    &packed::PACKED,
    &shifts::SHIFTS,
];
