//! The AMDGPU rules: a folder for each stage, and a file for each family.

pub mod banks;
pub mod combine;
pub mod floats;
pub mod fragments;
pub mod peephole;
pub mod select;

use amdgpu_target::Amdgpu;
use isel_core::pipeline::Pipeline;

/// Every stage, with all its rules and passes.
pub fn pipeline() -> Pipeline {
    let stages = [banks::add, combine::add, select::add, peephole::add];
    stages.iter().fold(Pipeline::new(&Amdgpu), |pipeline, add| add(pipeline))
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_rule_can_win_and_none_tie() {
        isel_core::testing::assert_ranking(&super::pipeline());
    }
}
