//! Improvements to selected code: operand folding, then rules.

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
        .with_pass(Stage::Peephole, FoldOperands)
        .with_rules(Stage::Peephole, &[&CONDITIONS, &ACTIVE_LANES])
        .with_pass(Stage::Peephole, constants::ShareConstants)
}
