//! The plain matcher: one rule at a time, one test at a time.
//!
//! It is slow, and knows why each rule lost. The table is tested against it.

use super::probe::is_plain;
use super::ranking::rank;
use super::variant::{Test, Variant};
use super::{Emitter, LinkError, Miss, Rewrite, Rule};
use crate::isa::{Opcode, Requirement, Subtarget};
use crate::mir::RuleId;

/// What became of a rule whose root has the right opcode.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It is the one that applies.
    Chosen,
    /// It matches, but so does one that ranks higher.
    Outranked,
    /// This is its first check that failed, in words.
    Failed(String),
}

/// A rule that was tried.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// The rule.
    pub rule: &'static Rule,
    /// What became of it.
    pub verdict: Verdict,
    /// How many of its checks fail. The fewer, the nearer the miss.
    pub distance: usize,
}

/// Rules in the order of trying, those that the CPU lacks included.
pub struct ReferenceMatcher {
    by_opcode: Vec<Vec<Variant>>,
}

impl ReferenceMatcher {
    /// Ranks `rules`.
    pub fn new(
        subtarget: &Subtarget,
        rules: impl IntoIterator<Item = (RuleId, &'static Rule)>,
    ) -> Result<Self, LinkError> {
        let (mut linked, mut lacking) = (Vec::new(), Vec::new());
        for (id, rule) in rules {
            let group = if rule.unmet(subtarget).is_none() { &mut linked } else { &mut lacking };
            group.extend(Variant::all(rule, id, subtarget)?);
        }
        let mut by_opcode = vec![Vec::new(); subtarget.opcodes().len()];
        for variant in linked {
            by_opcode[variant.opcode.index()].push(variant);
        }
        let mut by_opcode = by_opcode.into_iter().map(rank).collect::<Result<Vec<_>, _>>()?;
        for variant in lacking {
            by_opcode[variant.opcode.index()].push(variant);
        }
        Ok(Self { by_opcode })
    }

    pub(crate) fn variants(&self, opcode: Opcode) -> &[Variant] {
        &self.by_opcode[opcode.index()]
    }

    /// The rule that applies to the emitter's root. It changes nothing.
    pub fn choose(&self, emitter: &mut Emitter) -> Option<&'static Rule> {
        let variants = self.variants(emitter.root().opcode);
        variants.iter().find(|variant| variant.matches(emitter)).map(|variant| variant.rule)
    }

    /// Every rule for the root's opcode: those that match by rank, then the nearest misses.
    pub fn explain(&self, emitter: &mut Emitter) -> Vec<Candidate> {
        let mut candidates: Vec<Candidate> = Vec::new();
        let mut is_settled = false;
        for variant in self.variants(emitter.root().opcode) {
            let (verdict, distance) = match variant.first_failure(emitter) {
                Some(failure) => {
                    (Verdict::Failed(failure.describe(variant, emitter)), variant.distance(emitter))
                }
                None if std::mem::replace(&mut is_settled, true) => (Verdict::Outranked, 0),
                None => (Verdict::Chosen, 0),
            };
            let candidate = Candidate { rule: variant.rule, verdict, distance };
            match candidates.iter_mut().find(|earlier| std::ptr::eq(earlier.rule, variant.rule)) {
                Some(earlier) if distance < earlier.distance => *earlier = candidate,
                Some(_) => {}
                None => candidates.push(candidate),
            }
        }
        candidates
            .sort_by_key(|candidate| (candidate.distance, candidate.verdict != Verdict::Chosen));
        candidates
    }
}

/// The check that a variant fails.
pub(super) enum Failure {
    Encoded,
    Test(Test),
    Feature(Requirement),
    Condition(Miss),
}

impl Variant {
    pub(crate) fn matches(&self, emitter: &mut Emitter) -> bool {
        self.first_failure(emitter).is_none()
    }

    fn failed_tests(&self, emitter: &Emitter) -> impl Iterator<Item = Test> {
        self.tests
            .iter()
            .copied()
            .filter(|test| emitter.probe(test.path, test.key) != test.expected)
    }

    /// Features come after the pattern: they are news only for a rule that would fit otherwise.
    fn first_failure(&self, emitter: &mut Emitter) -> Option<Failure> {
        if !is_plain(emitter.root()) {
            return Some(Failure::Encoded);
        }
        if let Some(test) = self.failed_tests(emitter).next() {
            return Some(Failure::Test(test));
        }
        if let Some(requirement) = self.rule.unmet(emitter.subtarget()) {
            return Some(Failure::Feature(requirement));
        }
        self.missed_condition(emitter).map(Failure::Condition)
    }

    fn missed_condition(&self, emitter: &mut Emitter) -> Option<Miss> {
        (self.rule.apply)(&mut Rewrite { emitter, variant: self, dry_run: true }).err()
    }

    /// A failed test counts double: the pattern is what a rule is about.
    fn distance(&self, emitter: &mut Emitter) -> usize {
        let tests = self.failed_tests(emitter).count();
        let lacks_feature = self.rule.unmet(emitter.subtarget()).is_some();
        let misses = tests == 0 && self.missed_condition(emitter).is_some();
        (2 * tests + usize::from(lacks_feature) + usize::from(misses)).max(1)
    }
}
