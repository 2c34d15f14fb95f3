//! The part of the table that decides one opcode.
//!
//! Each node asks one question and jumps on the answer, or runs one rule's code. Every node also
//! says where to go on if that fails, so matching needs no stack and no memory.
//!
//! A switch takes over the leading rules that ask its question. Near the root, where nearly every
//! rule asks, it takes all rules, and copies those that do not ask into each case. Deeper down
//! that could multiply the table, so the rules after the run become the switch's way out. Either
//! way each rule is reached exactly if its tests hold, and in the order of the ranking.

use std::ops::Range;

use cranelift_entity::{PrimaryMap, entity_impl};
use smallvec::SmallVec;

use super::probe::{Key, Path};
use super::ranking::rank;
use super::variant::Variant;
use super::{Context, Emitter, LinkError, Rewrite, Rule};
use crate::isa::Subtarget;
use crate::mir::RuleId;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct NodeId(u32);
entity_impl!(NodeId, "node");

const FAIL: NodeId = NodeId(0);

#[derive(Clone, Debug)]
pub(super) enum Node {
    Fail,
    Switch { path: Path, key: Key, cases: Range<u32>, otherwise: NodeId },
    Try { variant: u32, otherwise: NodeId },
}

pub(super) struct Tree {
    pub start: NodeId,
    pub nodes: PrimaryMap<NodeId, Node>,
    pub cases: Vec<(i64, NodeId)>,
    /// In the order of trying.
    pub variants: Vec<Variant>,
}

/// A variant, and as a bit mask those of its tests that the way here has not settled.
#[derive(Clone, Copy)]
struct Candidate {
    variant: u32,
    open: u64,
}

type List<T> = SmallVec<[T; 16]>;

impl Tree {
    /// Links rules that have the same opcode at their root.
    pub fn link(
        subtarget: &Subtarget,
        rules: &[(RuleId, &'static Rule)],
    ) -> Result<Self, LinkError> {
        let mut variants = Vec::new();
        for &(id, rule) in rules.iter().filter(|(_, rule)| rule.unmet(subtarget).is_none()) {
            variants.extend(Variant::all(rule, id, subtarget)?);
        }
        let variants = rank(variants)?;
        let candidate = |(index, variant): (u32, &Variant)| {
            let Rule { name, location, .. } = *variant.rule;
            let past_tests = 1_u64.checked_shl(variant.tests.len() as u32);
            let open = past_tests.ok_or(LinkError::TooLarge { rule: name, location })? - 1;
            Ok(Candidate { variant: index, open })
        };
        let candidates: Vec<_> = (0..).zip(&variants).map(candidate).collect::<Result<_, _>>()?;
        let nodes = std::iter::once(Node::Fail).collect();
        let mut tree = Self { start: FAIL, nodes, cases: Vec::new(), variants };
        tree.start = tree.build(&candidates, FAIL);
        Ok(tree)
    }

    /// The node that tries `candidates` in order, and then goes to `otherwise`.
    fn build(&mut self, candidates: &[Candidate], otherwise: NodeId) -> NodeId {
        let [first, rest @ ..] = candidates else { return otherwise };
        let variant = &self.variants[first.variant as usize];
        let Some(test) = variant.tests.get(first.open.trailing_zeros() as usize) else {
            let can_fail = !variant.rule.conditions.is_empty();
            let otherwise = if can_fail { self.build(rest, otherwise) } else { FAIL };
            return self.nodes.push(Node::Try { variant: first.variant, otherwise });
        };
        let (path, key) = (test.path, test.key);
        let takes_all = path == Path::ROOT || (path.depth() == 1 && key == Key::Producer);
        let settled = candidates.iter().map(|&one| self.settle(one, path, key));
        let asked: List<_> =
            settled.take_while(|(answer, _)| takes_all || answer.is_some()).collect();
        let after_run = self.build(&candidates[asked.len()..], otherwise);

        let mut answers: List<_> = asked.iter().filter_map(|&(answer, _)| answer).collect();
        answers.sort_unstable();
        answers.dedup();
        let mut build_case = |given: Option<i64>| {
            let fitting = asked.iter().filter(|(answer, _)| answer.is_none() || *answer == given);
            self.build(&fitting.map(|&(_, candidate)| candidate).collect::<List<_>>(), after_run)
        };
        let otherwise = build_case(None);
        let cases: List<_> = answers.iter().map(|&it| (it, build_case(Some(it)))).collect();
        let start = self.cases.len() as u32;
        self.cases.extend(cases);
        self.nodes.push(Node::Switch {
            path,
            key,
            cases: start..self.cases.len() as u32,
            otherwise,
        })
    }

    /// The answer that a candidate needs to this question, and the candidate without that test.
    fn settle(&self, candidate: Candidate, path: Path, key: Key) -> (Option<i64>, Candidate) {
        let mut tests = self.variants[candidate.variant as usize].tests.iter().enumerate();
        match tests.find(|(at, test)| {
            candidate.open >> at & 1 == 1 && (test.path, test.key) == (path, key)
        }) {
            Some((at, test)) => {
                (Some(test.expected), Candidate { open: candidate.open & !(1 << at), ..candidate })
            }
            None => (None, candidate),
        }
    }

    /// Tries the rules on the emitter's root, and returns the first that applies.
    #[inline]
    pub fn run(&self, emitter: &mut Emitter, dry_run: bool) -> Option<&'static Rule> {
        let mut node = self.start;
        loop {
            let (variant, otherwise) = self.next_match(emitter, node)?;
            if (variant.rule.apply)(&mut Rewrite { emitter, variant, dry_run }).is_ok() {
                return Some(variant.rule);
            }
            node = otherwise;
        }
    }

    /// Follows the switches from `node` to a variant whose tests hold, and the node after that.
    #[inline]
    fn next_match(&self, cx: &Context, mut node: NodeId) -> Option<(&Variant, NodeId)> {
        let root = cx.root();
        loop {
            node = match &self.nodes[node] {
                Node::Switch { path, key, cases, otherwise } => {
                    let answer = cx.answer(*path, cx.operand_below(root, *path), key);
                    let cases = &self.cases[cases.start as usize..cases.end as usize];
                    cases.iter().find(|case| case.0 == answer).map_or(*otherwise, |case| case.1)
                }
                &Node::Try { variant, otherwise } => {
                    return Some((&self.variants[variant as usize], otherwise));
                }
                Node::Fail => return None,
            }
        }
    }
}
