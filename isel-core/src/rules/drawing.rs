//! The decision table of one opcode, as a Graphviz graph.

use hashbrown::HashMap;
use petgraph::dot::Dot;
use petgraph::graph::{DiGraph, NodeIndex};

use super::Table;
use super::tree::{Node, NodeId};
use crate::isa::{Opcode, Subtarget};

impl Table {
    /// The nodes that decide `opcode`, in the DOT language. An answer without an edge, like a
    /// rule that fails without one, means that no rule applies.
    pub fn to_graphviz(&self, opcode: Opcode, subtarget: &Subtarget) -> String {
        let mut graph = DiGraph::<String, String>::new();
        let start = graph.add_node(subtarget.def(opcode).name.into());
        let mut drawn = HashMap::<NodeId, NodeIndex>::new();
        let Some(tree) = self.tree(subtarget, opcode) else { return Dot::new(&graph).to_string() };
        let mut edges = vec![(start, String::new(), tree.start)];
        while let Some((from, answer, id)) = edges.pop() {
            if let Some(&node) = drawn.get(&id) {
                graph.add_edge(from, node, answer);
                continue;
            }
            let node = match tree.nodes[id] {
                Node::Fail => continue,
                Node::Switch { path, key, ref cases, otherwise } => {
                    let node = graph.add_node(key.question(path));
                    edges.push((node, "else".into(), otherwise));
                    for &(answer, next) in &tree.cases[cases.start as usize..cases.end as usize] {
                        edges.push((node, key.answer(answer, subtarget), next));
                    }
                    node
                }
                Node::Try { variant, otherwise } => {
                    let node = graph
                        .add_node(format!("rule {}", tree.variants[variant as usize].rule.name));
                    edges.push((node, "fails".into(), otherwise));
                    node
                }
            };
            drawn.insert(id, node);
            graph.add_edge(from, node, answer);
        }
        Dot::new(&graph).to_string()
    }
}
