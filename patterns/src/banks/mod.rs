//! Bank assignment, and the lowering that banks force. `docs/amdgpu/banks.md` gives the whole picture.

mod booleans;
mod demand;
pub mod indexing;
mod insertions;
pub mod loads;
pub mod multiply;
mod scalars;
mod table;
mod waterfall;
mod words;

use isel_core::analysis::{ControlFlow, uniformity};
use isel_core::isa::Subtarget;
use isel_core::mir::Function;
use isel_core::pipeline::{Pass, Pipeline, SelectError, Stage};

pub(crate) fn add(pipeline: Pipeline) -> Pipeline {
    let sets = [&loads::LOADS, &indexing::INDEXING, &multiply::MULTIPLY];
    pipeline.with_pass(Stage::Banks, AssignBanks).with_rules(Stage::Banks, &sets)
}

/// Gives every register a bank, and every operand the bank that its instruction can read.
struct AssignBanks;

impl Pass for AssignBanks {
    fn name(&self) -> &'static str {
        "assign banks"
    }

    fn run(
        &self,
        function: &mut Function,
        subtarget: &Subtarget,
        flow: &mut ControlFlow,
    ) -> Result<(), SelectError> {
        isel_core::banks::assign(function, subtarget, flow, |function, inst| {
            table::unit_of(function, subtarget, inst)
        });
        let divergent = scalars::settle(function, subtarget);
        demand::follow(function, subtarget, flow);
        booleans::convert(function, subtarget, flow);
        if !divergent.is_empty() {
            waterfall::wrap(function, subtarget, &divergent);
            *flow = ControlFlow::new(function);
            flow.divergence = uniformity::analyse(function, subtarget, flow);
        }
        Ok(())
    }
}
