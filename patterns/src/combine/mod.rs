//! Simplifications of generic code, before it is selected.

pub mod control;
pub mod float;
pub mod integer;

use isel_core::pipeline::{Pipeline, Stage};

pub(crate) fn add(pipeline: Pipeline) -> Pipeline {
    pipeline
        .with_first_pass(Stage::Combine, control::FindMerges)
        .with_rules(Stage::Combine, &[integer::SETS, float::SETS].concat())
        .with_pass(Stage::Combine, integer::pairing::PairProducts)
}
