//! Basic blocks.

use cranelift_entity::packed_option::PackedOption;
use smallvec::SmallVec;

use super::{Block, Inst, Text};

/// An edge of the control-flow graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    /// Where it leads.
    pub to: Block,
    /// How often it is taken, out of `0x8000_0000`.
    pub probability: Option<u32>,
}

impl From<Block> for Edge {
    fn from(to: Block) -> Self {
        Self { to, probability: None }
    }
}

/// A basic block. Without a final branch it falls through to the next one of the layout.
#[derive(Clone, Debug, Default)]
pub struct BlockData {
    /// The N of `bb.N`.
    pub number: u32,
    /// What follows `bb.N` in its label: a name and attributes.
    pub label: PackedOption<Text>,
    /// The physical registers after `liveins:`.
    pub live_ins: PackedOption<Text>,
    /// Every block that can run next.
    pub successors: SmallVec<[Edge; 2]>,
    /// Its instructions in order. While a pass runs, erased ones may still be among them.
    pub insts: Vec<Inst>,
}
