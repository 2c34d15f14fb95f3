//! The decision table of one opcode, as a Graphviz graph.

use hashbrown::HashMap;
use petgraph::dot::Dot;
use petgraph::graph::DiGraph;

use super::Table;
use super::variant::Test;
use crate::isa::{Opcode, Subtarget};

impl Table {
    /// The rules for `opcode`, in the DOT language. The way to a rule leads through its questions
    /// and the answers that it needs. Of the rules that are reached, that with the lowest number
    /// on its edge is tried first.
    pub fn to_graphviz(&self, opcode: Opcode, subtarget: &Subtarget) -> String {
        let mut graph = DiGraph::<String, String>::new();
        let start = graph.add_node(subtarget.def(opcode).name.into());
        let mut questions = HashMap::new();
        let variants = self.sieve(subtarget, opcode).into_iter().flat_map(|sieve| sieve.variants());
        for (rank, variant) in (1..).zip(variants) {
            let (mut from, mut answer) = (start, String::new());
            for &Test { path, key, expected } in &variant.tests {
                from = *questions.entry((from, answer.clone(), path, key)).or_insert_with(|| {
                    let question = graph.add_node(key.question(path));
                    graph.add_edge(from, question, answer);
                    question
                });
                answer = key.answer(expected, subtarget);
            }
            let rule = graph.add_node(format!("rule {}", variant.rule.name));
            graph.add_edge(from, rule, format!("{answer} ({rank})").trim_start().into());
        }
        Dot::new(&graph).to_string()
    }
}
