//! Constants, copies, control flow, calls, and operations on the whole wave.

pub mod branches;
pub mod calls;
pub mod constants;
pub mod copies;
pub mod indexing;
pub mod lanes;
pub mod masks;
pub mod parts;
pub mod permutations;
pub mod system;

use isel_core::mir::Operand;
use isel_core::rules::{Context, RuleSet};
use smallvec::SmallVec;

pub(super) static SETS: &[&RuleSet] = &[
    &constants::CONSTANTS,
    &copies::COPIES,
    &parts::PARTS,
    &branches::BRANCHES,
    &calls::CALLS,
    &masks::MASKS,
    &lanes::LANES,
    &permutations::PERMUTES,
    &indexing::INDEXED,
    &system::SYSTEM_CALLS,
];

/// The root's sources from `first` on, to be handed to what replaces it.
fn sources_from(cx: &Context, first: usize) -> SmallVec<[Operand; 32]> {
    SmallVec::from_slice(&cx.root().sources()[first..])
}
