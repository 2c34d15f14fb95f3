//! The control-flow graph, its depth-first order and its cycles.

use cranelift_entity::{EntityRef, SecondaryMap};
use petgraph::Direction::Incoming;
use petgraph::graph::{DiGraph, NodeIndex};

use super::Cycles;
use super::uniformity::Divergence;
use crate::mir::{Block, Function};

/// The shape of a function. It holds as long as no block or edge changes.
pub struct ControlFlow {
    /// The graph. A block's node has the block's index.
    pub graph: DiGraph<(), ()>,
    /// Every block: those that the entry reaches in reverse postorder, then the others.
    pub order: Vec<Block>,
    /// Its cycles.
    pub cycles: Cycles,
    /// What [`uniformity::analyse`](super::uniformity::analyse) found, once a selector has run it.
    pub divergence: Divergence,
    visits: SecondaryMap<Block, Visit>,
}

/// Where the depth-first search met a block. Its descendants have the numbers `first..end`.
#[derive(Clone, Copy, Default)]
struct Visit {
    first: u32,
    end: u32,
    rank: u32,
}

impl ControlFlow {
    /// Analyses a function.
    pub fn new(function: &Function) -> Self {
        let count = function.blocks.len();
        let mut graph = DiGraph::with_capacity(count, 2 * count);
        for _ in 0..count {
            graph.add_node(());
        }
        for &block in &function.layout {
            for edge in &function.blocks[block].successors {
                graph.add_edge(NodeIndex::new(block.index()), NodeIndex::new(edge.to.index()), ());
            }
        }
        let (order, visits) = (Vec::with_capacity(count), SecondaryMap::with_capacity(count));
        let (cycles, divergence) = Default::default();
        let mut flow = Self { graph, order, cycles, divergence, visits };
        let preorder = flow.search(function);
        flow.cycles = Cycles::new(&flow, &preorder);
        flow
    }

    /// Fills in the order and the visits, and returns the reachable blocks in preorder.
    fn search(&mut self, function: &Function) -> Vec<Block> {
        let mut preorder = Vec::with_capacity(function.layout.len());
        let mut stack = Vec::new();
        let mut next = function.layout.first().copied();
        loop {
            if let Some(block) = next.filter(|&block| !self.is_reachable(block)) {
                preorder.push(block);
                self.visits[block].first = preorder.len() as u32;
                stack.push((block, function.blocks[block].successors.iter()));
            }
            let Some((block, edges)) = stack.last_mut() else { break };
            next = edges.next().map(|edge| edge.to);
            if next.is_none() {
                self.visits[*block].end = preorder.len() as u32 + 1;
                self.order.push(*block);
                stack.pop();
            }
        }
        self.order.reverse();
        self.order.extend(function.layout.iter().filter(|&&block| self.visits[block].first == 0));
        for (rank, &block) in (0..).zip(&self.order) {
            self.visits[block].rank = rank;
        }
        preorder
    }

    /// Whether a path leads from the entry to `block`.
    pub fn is_reachable(&self, block: Block) -> bool {
        self.visits[block].first != 0
    }

    /// A block's place in [`Self::order`]. An edge to a block of no higher rank closes a cycle.
    pub fn rank(&self, block: Block) -> u32 {
        self.visits[block].rank
    }

    /// The blocks that can run just before `block`.
    pub fn predecessors(&self, block: Block) -> impl Iterator<Item = Block> {
        let nodes = self.graph.neighbors_directed(NodeIndex::new(block.index()), Incoming);
        nodes.map(|node| Block::new(node.index()))
    }

    /// Whether `block` is `ancestor`, or below it in the depth-first tree.
    pub(super) fn descends_from(&self, block: Block, ancestor: Block) -> bool {
        let Visit { first, end, .. } = self.visits[ancestor];
        (first..end).contains(&self.visits[block].first)
    }
}
