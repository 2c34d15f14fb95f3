//! Where lanes that part at a branch can meet again.
//!
//! Each cycle is looked at by itself, with the cycles within it shrunk to single nodes and the
//! jumps back to its header led to a node of their own. What is left has no cycle. A *fork* is
//! a node of it: a block that lanes leave by different edges, or a cycle that they leave in
//! different rounds.
//!
//! Every edge out of a fork gets a label, and labels flow on in topological order. A node that two
//! labels reach is a join, and starts a label of its own. Once a single node is waiting, all lanes
//! are together again. Later forks are traced first, so that a trace can step over the ones within
//! it, and structured code takes linear time. A budget bounds the rest.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use cranelift_entity::{EntityRef, SecondaryMap, entity_impl};
use petgraph::visit::EdgeRef;

use crate::analysis::{ControlFlow, Cycle, Watchers};
use crate::mir::Block;

/// The steps that each node adds to the budget, and those that it starts with.
const STEPS_PER_NODE: usize = 32;
const FIRST_STEPS: usize = 1 << 16;

/// A block or a shrunk cycle. The numbers are in topological order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Node(u32);
entity_impl!(Node);

impl Node {
    /// The header of the enclosing cycle, in its next round.
    const NEXT_ROUND: Self = Self(u32::MAX - 1);

    pub fn of_block(flow: &ControlFlow, block: Block) -> Self {
        Self(2 * flow.rank(block) + 1)
    }

    pub fn of_cycle(flow: &ControlFlow, cycle: Cycle) -> Self {
        Self(2 * flow.rank(flow.cycles.all[cycle].entries[0]))
    }

    /// The block, or the cycle's header.
    pub fn block(self, flow: &ControlFlow) -> Block {
        flow.order[self.index() / 2]
    }

    /// The cycle that it stands for, if it is no block.
    pub fn cycle(self, flow: &ControlFlow) -> Option<Cycle> {
        flow.cycles.innermost(self.block(flow)).filter(|_| self.0.is_multiple_of(2))
    }

    /// The smallest cycle around it.
    pub fn level(self, flow: &ControlFlow) -> Option<Cycle> {
        match self.cycle(flow) {
            Some(cycle) => flow.cycles.all[cycle].parent,
            None => flow.cycles.innermost(self.block(flow)),
        }
    }
}

/// What follows when lanes part at a node.
#[derive(Clone, Default)]
pub(super) struct Fork {
    joins: Range<u32>,
    /// Lanes from different edges meet at the header of the enclosing cycle.
    pub joins_at_header: bool,
    /// Some lanes can leave the enclosing cycle while others stay.
    pub splits_cycle: bool,
    /// Whether it was traced to its end within the budget. If not, anything can follow.
    pub is_traced: bool,
    /// Where all lanes that are still in the cycle are together again.
    end: Option<Node>,
}

/// The forks of a function.
pub(super) struct Forks {
    forks: SecondaryMap<Node, Fork>,
    joins: Vec<Node>,
    successors: Watchers<Node, Node>,
    budget: usize,
}

/// A label on its way to a node. The earliest node comes first.
type Waiting = BinaryHeap<Reverse<(Node, u32)>>;

impl Forks {
    pub fn new(flow: &ControlFlow) -> Self {
        let nodes = 2 * flow.order.len();
        let mut forks = Self {
            forks: SecondaryMap::with_capacity(nodes),
            joins: Vec::new(),
            successors: Watchers::new(nodes),
            budget: FIRST_STEPS + STEPS_PER_NODE * nodes,
        };
        let block = |node: petgraph::graph::NodeIndex| Block::new(node.index());
        let edges = flow.graph.edge_references();
        let mut edges = edges.map(|edge| (block(edge.source()), block(edge.target())));
        if edges.all(|(from, to)| !flow.is_reachable(from) || forks.link(flow, from, to).is_some())
        {
            let mut waiting = Waiting::new();
            for node in (0..nodes).rev().map(Node::new) {
                forks.trace(node, &mut waiting);
            }
        }
        forks
    }

    pub fn of(&self, node: Node) -> &Fork {
        &self.forks[node]
    }

    /// The nodes where lanes from different edges out of `node` meet.
    pub fn joins(&self, node: Node) -> &[Node] {
        let Range { start, end } = self.forks[node].joins;
        &self.joins[start as usize..end as usize]
    }

    fn spend(&mut self) -> Option<()> {
        self.budget = self.budget.checked_sub(1)?;
        Some(())
    }

    /// Adds an edge, between the nodes that hold its ends in the smallest cycle that has both.
    fn link(&mut self, flow: &ControlFlow, from: Block, to: Block) -> Option<()> {
        let mut source = Node::of_block(flow, from);
        while let Some(left) = source.level(flow).filter(|&cycle| !flow.cycles.contains(cycle, to))
        {
            self.spend()?;
            self.forks[source].splits_cycle = true;
            source = Node::of_cycle(flow, left);
        }
        let (level, mut target) = (source.level(flow), Node::of_block(flow, to));
        while let Some(entered) = target.level(flow).filter(|&cycle| Some(cycle) != level) {
            self.spend()?;
            target = Node::of_cycle(flow, entered);
        }
        self.successors.add(source, if target > source { target } else { Node::NEXT_ROUND });
        Some(())
    }

    fn trace(&mut self, start: Node, waiting: &mut Waiting) -> Option<()> {
        let (mut fork, first_join) = (self.forks[start].clone(), self.joins.len() as u32);
        let mut labels = 0..;
        waiting.clear();
        waiting.extend(self.successors.of(start).zip(&mut labels).map(Reverse));
        while let Some(Reverse((node, mut label))) = waiting.pop() {
            let mut is_join = false;
            while let Some(&Reverse((_, other))) = waiting.peek().filter(|next| next.0.0 == node) {
                is_join |= other != label;
                waiting.pop();
            }
            if is_join && node == Node::NEXT_ROUND {
                fork.joins_at_header = true;
            } else if is_join {
                self.joins.push(node);
                label = labels.next()?;
            }
            let Some(&Reverse((next, _))) = waiting.peek() else {
                fork.end = Some(node);
                break;
            };
            let inner = &self.forks[node];
            fork.splits_cycle |= inner.splits_cycle;
            let before = waiting.len();
            // No other label can get into a fork that ends before the next waiting node.
            match inner.end.filter(|&end| end <= next) {
                Some(end) => waiting.push(Reverse((end, label))),
                None => waiting.extend(self.successors.of(node).map(|to| Reverse((to, label)))),
            }
            self.budget = self.budget.saturating_sub(waiting.len() - before);
            self.spend()?;
        }
        let joins = first_join..self.joins.len() as u32;
        self.forks[start] = Fork { joins, is_traced: true, ..fork };
        Some(())
    }
}
