//! Dominance, by Lengauer and Tarjan's algorithm. petgraph's is quadratic on deep nests of loops.
//!
//! Blocks go by their numbers in depth-first preorder here, so an ancestor is always the smaller.

use cranelift_entity::SecondaryMap;

use super::ControlFlow;
use crate::mir::{Block, Function};

/// Which blocks lie on every path from the entry to another.
pub struct Dominators {
    /// A block's place in a preorder of the dominator tree, and the size of its subtree.
    subtrees: SecondaryMap<Block, (u32, u32)>,
}

#[derive(Clone)]
struct Vertex {
    block: Block,
    semidominator: usize,
    dominator: usize,
    /// The forest of finished vertices: a shortcut to an ancestor, and on the way there the
    /// vertex with the least semidominator.
    ancestor: usize,
    least: usize,
}

impl Dominators {
    /// Analyses a function.
    pub fn new(function: &Function, flow: &ControlFlow) -> Self {
        let (mut vertices, numbers) = search(function);
        let (mut waiting, mut path) = (vec![Vec::new(); vertices.len()], Vec::new());
        for number in (0..vertices.len()).rev() {
            for other in std::mem::take(&mut waiting[number]) {
                let least = least_above(&mut vertices, other, number, &mut path);
                let is_direct = vertices[least].semidominator == number;
                vertices[other].dominator = if is_direct { number } else { least };
            }
            for from in flow.predecessors(vertices[number].block).filter_map(|block| numbers[block])
            {
                let least = least_above(&mut vertices, from, number, &mut path);
                vertices[number].semidominator =
                    vertices[number].semidominator.min(vertices[least].semidominator);
            }
            waiting[vertices[number].semidominator].push(number);
        }
        for number in 1..vertices.len() {
            let Vertex { dominator, semidominator, .. } = vertices[number];
            if dominator != semidominator {
                vertices[number].dominator = vertices[dominator].dominator;
            }
        }
        Self::numbered(&vertices)
    }

    fn numbered(vertices: &[Vertex]) -> Self {
        let mut sizes = vec![1; vertices.len()];
        for (number, vertex) in vertices.iter().enumerate().skip(1).rev() {
            sizes[vertex.dominator] += sizes[number];
        }
        let (mut subtrees, mut next_child) = (SecondaryMap::new(), vec![0; vertices.len()]);
        for (number, vertex) in vertices.iter().enumerate() {
            let first = next_child[vertex.dominator];
            next_child[vertex.dominator] += sizes[number];
            next_child[number] = first + 1;
            subtrees[vertex.block] = (first, sizes[number]);
        }
        Self { subtrees }
    }

    /// Whether every path from the entry to `block` passes `dominator`. That holds for the block
    /// itself, and for any where there is no such path.
    #[inline]
    pub fn dominates(&self, dominator: Block, block: Block) -> bool {
        let ((first, size), (place, reached)) = (self.subtrees[dominator], self.subtrees[block]);
        reached == 0 || (first..first + size).contains(&place)
    }
}

fn search(function: &Function) -> (Vec<Vertex>, SecondaryMap<Block, Option<usize>>) {
    let (mut vertices, mut numbers) = (Vec::new(), SecondaryMap::<_, Option<_>>::new());
    let mut stack: Vec<_> = function.layout.first().map(|&entry| (entry, 0)).into_iter().collect();
    while let Some((block, parent)) = stack.pop() {
        if numbers[block].is_none() {
            let number = vertices.len();
            numbers[block] = Some(number);
            vertices.push(Vertex {
                block,
                semidominator: number,
                dominator: parent,
                ancestor: parent,
                least: number,
            });
            stack.extend(function.blocks[block].successors.iter().map(|edge| (edge.to, number)));
        }
    }
    (vertices, numbers)
}

/// Among `from` and its ancestors after `current`, the vertex with the least semidominator.
fn least_above(
    vertices: &mut [Vertex],
    from: usize,
    current: usize,
    path: &mut Vec<usize>,
) -> usize {
    let mut top = from;
    while vertices[top].ancestor > current {
        path.push(top);
        top = vertices[top].ancestor;
    }
    while let Some(below) = path.pop() {
        let Vertex { ancestor, least, .. } = vertices[top];
        if vertices[least].semidominator < vertices[vertices[below].least].semidominator {
            vertices[below].least = least;
        }
        (vertices[below].ancestor, top) = (ancestor, below);
    }
    vertices[from].least
}

#[cfg(test)]
mod tests {
    use cranelift_entity::EntityRef;
    use petgraph::algo::dominators::simple_fast;
    use petgraph::graph::NodeIndex;

    use super::*;

    #[test]
    fn agrees_with_petgraph_on_random_graphs() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let mut function = Function::new("f");
            let blocks: Vec<_> = (0..random.usize(1..14)).map(|_| function.add_block()).collect();
            for _ in 0..random.usize(..3 * blocks.len()) {
                let [from, to] = [(); 2].map(|()| blocks[random.usize(..blocks.len())]);
                function.blocks[from].successors.push(to.into());
            }
            let flow = ControlFlow::new(&function);
            let (ours, theirs) =
                (Dominators::new(&function, &flow), simple_fast(&flow.graph, NodeIndex::new(0)));
            for (&above, &below) in
                blocks.iter().flat_map(|above| blocks.iter().map(move |below| (above, below)))
            {
                let chain = theirs.dominators(NodeIndex::new(below.index()));
                let expected =
                    chain.is_none_or(|mut chain| chain.any(|node| node.index() == above.index()));
                assert_eq!(ours.dominates(above, below), expected);
            }
        }
    }
}
