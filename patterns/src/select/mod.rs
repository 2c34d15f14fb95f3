//! The rules that replace generic instructions with AMDGPU's.

pub mod control;
pub mod float;
pub mod integer;
pub mod memory;

use isel_core::pipeline::{Pipeline, Stage};

pub(crate) fn add(pipeline: Pipeline) -> Pipeline {
    let sets = [integer::SETS, float::SETS, memory::SETS, control::SETS];
    pipeline
        .with_rules(Stage::Select, &sets.concat())
        .with_pass(Stage::Select, integer::sharing::ShareScalarSums)
        .with_pass(Stage::Select, memory::SetLocalLimit)
}
