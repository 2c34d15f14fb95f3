//! Improvements to selected code: rules, which see every instruction in its default form, and
//! then operand folding.

mod conditions;
mod constants;
mod fold;
mod masks;

use isel_core::pipeline::{Pipeline, Stage};

pub use conditions::CONDITIONS;
pub use fold::FoldOperands;
pub use masks::ACTIVE_LANES;

pub(crate) fn add(pipeline: Pipeline) -> Pipeline {
    pipeline
        .with_rules(Stage::Peephole, &[&CONDITIONS, &ACTIVE_LANES])
        .with_pass(Stage::Peephole, constants::ShareConstants)
        .with_pass(Stage::Peephole, FoldOperands)
}
