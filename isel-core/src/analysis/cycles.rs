//! The forest of cycles, irreducible ones included.
//!
//! A block heads a cycle if one of its descendants in the depth-first tree jumps back to it. The
//! cycle is then every descendant that reaches such a jump. Headers are taken innermost first, and
//! a finished cycle is treated as one node by way of a union-find, so the whole is nearly linear.

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use smallvec::{SmallVec, smallvec};

use super::ControlFlow;
use crate::mir::Block;

/// A cycle. Its number is lower than that of any cycle around it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cycle(u32);
entity_impl!(Cycle, "cycle");

/// What is known of a cycle.
#[derive(Clone, Debug)]
pub struct CycleData {
    /// The blocks where it can be entered, the header first. An irreducible cycle has several.
    pub entries: SmallVec<[Block; 1]>,
    /// The cycle around it.
    pub parent: Option<Cycle>,
    /// It and the cycles within it have the positions `position..position + size`.
    position: u32,
    size: u32,
}

/// The cycles of a function.
#[derive(Default)]
pub struct Cycles {
    /// Every cycle, inner ones first.
    pub all: PrimaryMap<Cycle, CycleData>,
    innermost: SecondaryMap<Block, PackedOption<Cycle>>,
}

impl Cycles {
    pub(super) fn new(flow: &ControlFlow, preorder: &[Block]) -> Self {
        let mut cycles = Self::default();
        let mut outermost = PrimaryMap::new();
        let mut work = Vec::new();
        for &header in preorder.iter().rev() {
            work.extend(flow.predecessors(header).filter(|&from| flow.descends_from(from, header)));
            if !work.is_empty() {
                cycles.collect(flow, header, &mut work, &mut outermost);
            }
        }
        cycles.assign_positions();
        cycles
    }

    /// Walks backwards from the jumps in `work` to `header`.
    fn collect(
        &mut self,
        flow: &ControlFlow,
        header: Block,
        work: &mut Vec<Block>,
        outermost: &mut PrimaryMap<Cycle, Cycle>,
    ) {
        let data = CycleData { entries: smallvec![header], parent: None, position: 0, size: 1 };
        let cycle = self.all.push(data);
        outermost.push(cycle);
        self.innermost[header] = cycle.into();
        while let Some(block) = work.pop() {
            let joined = match self.innermost(block).map(|inner| find(outermost, inner)) {
                Some(inner) if inner == cycle => continue,
                Some(inner) => {
                    outermost[inner] = cycle;
                    self.all[inner].parent = Some(cycle);
                    self.all[cycle].size += self.all[inner].size;
                    self.all[inner].entries.clone()
                }
                None => {
                    self.innermost[block] = cycle.into();
                    smallvec![block]
                }
            };
            for block in joined {
                let mut is_entry = false;
                for from in flow.predecessors(block) {
                    if flow.descends_from(from, header) {
                        work.push(from);
                    } else {
                        is_entry |= flow.is_reachable(from);
                    }
                }
                self.all[cycle].entries.extend(is_entry.then_some(block));
            }
        }
    }

    fn assign_positions(&mut self) {
        let mut next_within = SecondaryMap::<Cycle, u32>::new();
        let mut next_outermost = 0;
        for cycle in self.all.keys().rev() {
            let data = &mut self.all[cycle];
            let next = data.parent.map_or(&mut next_outermost, |parent| &mut next_within[parent]);
            data.position = *next;
            *next += data.size;
            next_within[cycle] = data.position + 1;
        }
    }

    /// The smallest cycle that `block` is in.
    #[inline]
    pub fn innermost(&self, block: Block) -> Option<Cycle> {
        self.innermost[block].expand()
    }

    /// Whether `block` is in `cycle`, or in a cycle within it.
    #[inline]
    pub fn contains(&self, cycle: Cycle, block: Block) -> bool {
        let CycleData { position, size, .. } = self.all[cycle];
        let within = |inner| (position..position + size).contains(&self.all[inner].position);
        self.innermost(block).is_some_and(within)
    }

    /// Whether a cycle has more than one entry.
    pub fn is_irreducible(&self, cycle: Cycle) -> bool {
        self.all[cycle].entries.len() > 1
    }

    /// The cycles that `from` is in and `to` is not, the innermost first.
    pub fn left(&self, from: Block, to: Block) -> impl Iterator<Item = Cycle> {
        std::iter::successors(self.innermost(from), |&cycle| self.all[cycle].parent)
            .take_while(move |&cycle| !self.contains(cycle, to))
    }

    /// Whether `to` is outside a cycle that `from` is in.
    #[inline]
    pub fn is_left(&self, from: Block, to: Block) -> bool {
        from != to && self.innermost(from).is_some_and(|cycle| !self.contains(cycle, to))
    }
}

fn find(outermost: &mut PrimaryMap<Cycle, Cycle>, mut cycle: Cycle) -> Cycle {
    while outermost[cycle] != cycle {
        outermost[cycle] = outermost[outermost[cycle]];
        cycle = outermost[cycle];
    }
    cycle
}
