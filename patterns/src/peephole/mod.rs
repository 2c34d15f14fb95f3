//! Improvements to selected code.

use isel_core::pipeline::{Pipeline, Stage};

pub(crate) fn add(pipeline: Pipeline) -> Pipeline {
    pipeline.with_rules(Stage::Peephole, &[])
}
