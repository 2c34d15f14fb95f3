//! The decision table: rules linked for one CPU.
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

use super::probe::{Key, Path, is_plain};
use super::ranking::rank;
use super::variant::Variant;
use super::{Emitter, Location, ReferenceMatcher, Rewrite, Rule};
use crate::isa::{Opcode, Subtarget};
use crate::mir::RuleId;

/// Rules that cannot be made into a table.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum LinkError {
    #[error("{location}: the pattern of rule `{rule}` does not start with an instruction")]
    NoRoot { rule: &'static str, location: Location },
    #[error(
        "{location}: the pattern of rule `{rule}` is too large: the limits are 8 levels, \
         15 operands of an instruction, 8 commutative instructions and 64 tests"
    )]
    TooLarge { rule: &'static str, location: Location },
    #[error("{location}: rule `{rule}` is `over` itself, by way of other rules")]
    Circular { rule: &'static str, location: Location },
}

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

/// The rules of one stage, linked for one CPU.
pub struct Table {
    pub(super) roots: Vec<NodeId>,
    pub(super) nodes: PrimaryMap<NodeId, Node>,
    pub(super) cases: Vec<(i64, NodeId)>,
    /// By root opcode, and then in the order of trying.
    pub(super) variants: Vec<Variant>,
    /// All that were offered, those that the CPU lacks included.
    rules: Vec<(RuleId, &'static Rule)>,
}

/// A variant, and as a bit mask those of its tests that the way here has not settled.
#[derive(Clone, Copy)]
struct Candidate {
    variant: u32,
    open: u64,
}

impl Table {
    /// Links those of `rules` that the CPU has the features and instructions for.
    pub fn link(
        subtarget: &Subtarget,
        rules: impl IntoIterator<Item = (RuleId, &'static Rule)>,
    ) -> Result<Self, LinkError> {
        let rules: Vec<_> = rules.into_iter().collect();
        let mut by_opcode = vec![Vec::new(); subtarget.opcodes().len()];
        for &(id, rule) in rules.iter().filter(|(_, rule)| rule.unmet(subtarget).is_none()) {
            for variant in Variant::all(rule, id, subtarget)? {
                if variant.tests.len() >= u64::BITS as usize {
                    return Err(LinkError::TooLarge { rule: rule.name, location: rule.location });
                }
                by_opcode[variant.opcode.index()].push(variant);
            }
        }
        let nodes = std::iter::once(Node::Fail).collect();
        let mut table =
            Self { roots: Vec::new(), nodes, cases: Vec::new(), variants: Vec::new(), rules };
        for variants in by_opcode {
            let first = table.variants.len();
            table.variants.extend(rank(variants)?);
            let candidates: Vec<_> = (first..table.variants.len())
                .map(|index| Candidate {
                    variant: index as u32,
                    open: (1 << table.variants[index].tests.len()) - 1,
                })
                .collect();
            let root = table.build(&candidates, FAIL);
            table.roots.push(root);
        }
        Ok(table)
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
        let asked: Vec<_> = candidates.iter().map(|&one| self.settle(one, path, key)).collect();
        let takes_all = path == Path::ROOT || (path.depth() == 1 && key == Key::Producer);
        let run = asked.iter().take_while(|(answer, _)| takes_all || answer.is_some()).count();
        let (asked, after_run) = (&asked[..run], self.build(&candidates[run..], otherwise));

        let mut answers: Vec<_> = asked.iter().filter_map(|&(answer, _)| answer).collect();
        answers.sort_unstable();
        answers.dedup();
        let mut build_case = |given: Option<i64>| {
            let fitting = asked.iter().filter(|(answer, _)| answer.is_none() || *answer == given);
            self.build(&fitting.map(|&(_, candidate)| candidate).collect::<Vec<_>>(), after_run)
        };
        let otherwise = build_case(None);
        let cases: Vec<_> =
            answers.iter().map(|&answer| (answer, build_case(Some(answer)))).collect();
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

    /// The rule with this id, if it is in the table.
    pub fn rule(&self, id: RuleId) -> Option<&'static Rule> {
        self.rules.iter().find(|rule| rule.0 == id).map(|rule| rule.1)
    }

    /// The plain matcher for those of the rules that have `root` at their root.
    pub fn reference(
        &self,
        subtarget: &Subtarget,
        root: Opcode,
    ) -> Result<ReferenceMatcher, LinkError> {
        let is_wanted = |rule: &&(RuleId, &Rule)| rule.1.pattern.root() == Some(root);
        ReferenceMatcher::new(subtarget, self.rules.iter().filter(is_wanted).copied())
    }

    /// Whether any rule has this opcode at its root.
    #[inline]
    pub fn has_rules_for(&self, opcode: Opcode) -> bool {
        self.roots[opcode.index()] != FAIL
    }

    /// Applies the first rule that matches the emitter's root, and returns it.
    #[inline]
    pub fn apply(&self, emitter: &mut Emitter) -> Option<&'static Rule> {
        self.run(emitter, false)
    }

    /// The rule that [`Self::apply`] would choose. It changes nothing.
    pub fn choose(&self, emitter: &mut Emitter) -> Option<&'static Rule> {
        self.run(emitter, true)
    }

    #[inline]
    fn run(&self, emitter: &mut Emitter, dry_run: bool) -> Option<&'static Rule> {
        let root = emitter.root();
        let mut node = self.roots[root.opcode.index()];
        if node == FAIL || !is_plain(root) {
            return None;
        }
        loop {
            node = match self.nodes[node] {
                Node::Fail => return None,
                Node::Switch { path, key, ref cases, otherwise } => {
                    let answer = emitter.probe(path, key);
                    let cases = &self.cases[cases.start as usize..cases.end as usize];
                    cases.iter().find(|case| case.0 == answer).map_or(otherwise, |case| case.1)
                }
                Node::Try { variant, otherwise } => {
                    let variant = &self.variants[variant as usize];
                    if (variant.rule.apply)(&mut Rewrite { emitter, variant, dry_run }).is_ok() {
                        return Some(variant.rule);
                    }
                    otherwise
                }
            }
        }
    }
}
