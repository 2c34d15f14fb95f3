//! The decision table: the rules of a stage, linked for one CPU.
//!
//! The table jumps on the root's opcode to a [`Sieve`]. Linking all of those takes longer than
//! selecting a small file, so a selector links each when it first meets its opcode.

use std::sync::OnceLock;

use super::probe::is_plain;
use super::sieve::Sieve;
use super::{Emitter, Location, ReferenceMatcher, Rule};
use crate::isa::{Opcode, Subtarget};
use crate::mir::RuleId;
use crate::timings::linking;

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

/// The rules of one stage, linked for one CPU.
pub struct Table {
    /// By opcode.
    roots: Vec<Option<Box<Root>>>,
    fault: OnceLock<LinkError>,
}

/// The rules that have one opcode at their root, those that the CPU lacks included.
#[derive(Default)]
struct Root {
    rules: Vec<(RuleId, &'static Rule)>,
    sieve: OnceLock<Option<Sieve>>,
}

impl Table {
    /// Links those of `rules` that the CPU has the features and instructions for.
    pub fn link(
        subtarget: &Subtarget,
        rules: impl IntoIterator<Item = (RuleId, &'static Rule)>,
    ) -> Result<Self, LinkError> {
        let table = Self::link_on_demand(subtarget, rules)?;
        subtarget.opcodes().for_each(|opcode| _ = table.sieve(subtarget, opcode));
        table.fault().map(|()| table)
    }

    /// The same, but an opcode's rules are linked when they are first tried. Those that do not
    /// link then match nothing, and [`Self::fault`] says why.
    pub(crate) fn link_on_demand(
        subtarget: &Subtarget,
        rules: impl IntoIterator<Item = (RuleId, &'static Rule)>,
    ) -> Result<Self, LinkError> {
        let mut roots: Vec<Option<Box<Root>>> = subtarget.opcodes().map(|_| None).collect();
        for (id, rule) in rules {
            let no_root = || LinkError::NoRoot { rule: rule.name, location: rule.location };
            let opcode = rule.pattern.root().ok_or_else(no_root)?;
            roots[opcode.index()].get_or_insert_default().rules.push((id, rule));
        }
        Ok(Self { roots, fault: OnceLock::new() })
    }

    /// The first error that linking on demand has met.
    pub(crate) fn fault(&self) -> Result<(), LinkError> {
        self.fault.get().cloned().map_or(Ok(()), Err)
    }

    #[inline(always)]
    pub(super) fn sieve(&self, subtarget: &Subtarget, opcode: Opcode) -> Option<&Sieve> {
        let Root { rules, sieve } = self.roots[opcode.index()].as_deref()?;
        sieve
            .get_or_init(|| {
                linking(|| Sieve::link(subtarget, rules))
                    .map_err(|error| self.fault.set(error))
                    .ok()
            })
            .as_ref()
    }

    /// The rule with this id, if it is in the table.
    pub fn rule(&self, id: RuleId) -> Option<&'static Rule> {
        let mut rules = self.roots.iter().flatten().flat_map(|root| &root.rules);
        rules.find(|rule| rule.0 == id).map(|rule| rule.1)
    }

    /// The plain matcher for those of the rules that have `root` at their root.
    pub fn reference(
        &self,
        subtarget: &Subtarget,
        root: Opcode,
    ) -> Result<ReferenceMatcher, LinkError> {
        let rules = self.roots[root.index()].iter().flat_map(|root| &root.rules);
        ReferenceMatcher::new(subtarget, rules.copied())
    }

    /// Applies the first rule that matches the emitter's root, and returns it.
    #[inline(always)]
    pub fn apply(&self, emitter: &mut Emitter) -> Option<&'static Rule> {
        self.run(emitter, false)
    }

    /// The rule that [`Self::apply`] would choose. It changes nothing.
    pub fn choose(&self, emitter: &mut Emitter) -> Option<&'static Rule> {
        self.run(emitter, true)
    }

    #[inline(always)]
    fn run(&self, emitter: &mut Emitter, dry_run: bool) -> Option<&'static Rule> {
        let root = emitter.root();
        self.sieve(emitter.subtarget(), root.opcode)
            .filter(|_| is_plain(root))?
            .run(emitter, dry_run)
    }
}
