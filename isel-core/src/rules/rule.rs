//! A rule as `patterns!` writes it, and what its code runs against.

use std::fmt;
use std::path::Path;

use super::variant::Variant;
use super::{Context, Emitter, Pattern};
use crate::isa::{Opcode, Requirement, Subtarget};
use crate::mir::Operand;

/// The rules of one `patterns!`.
#[derive(Debug)]
pub struct RuleSet {
    /// The set's name.
    pub name: &'static str,
    /// Its rules, with families unrolled.
    pub rules: &'static [Rule],
}

/// Where a rule is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    /// The source file.
    pub file: &'static str,
    /// The line of the rule's name.
    pub line: u32,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// The index of the [condition](Rule::conditions) that failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Miss(pub u8);

/// One rewrite.
#[derive(Debug)]
pub struct Rule {
    /// Its name, which for a member of a family ends with its rows.
    pub name: &'static str,
    /// The name as written.
    pub family: &'static str,
    /// Where it is written.
    pub location: Location,
    /// The rules and families that it wins against, however specific they are.
    pub over: &'static [&'static str],
    /// What it matches.
    pub pattern: &'static Pattern,
    /// The name of each slot of the pattern.
    pub captures: &'static [&'static str],
    /// The features that it asks for.
    pub requires: &'static [Requirement],
    /// The opcodes that it always builds.
    pub emits: &'static [Opcode],
    /// The text of its ComplexPatterns and guards.
    pub conditions: &'static [&'static str],
    /// Whether any of those is a guard.
    pub has_guard: bool,
    /// Runs the conditions and, if they hold, the right side.
    pub apply: fn(&mut Rewrite<'_, '_>) -> Result<(), Miss>,
}

impl Rule {
    /// What keeps a CPU from having this rule: one of its features, or an instruction's.
    pub fn unmet(&self, subtarget: &Subtarget) -> Option<Requirement> {
        let of_instructions = self.emits.iter().map(|&opcode| subtarget.def(opcode).requires);
        let mut all = std::iter::once(self.requires).chain(of_instructions);
        all.find_map(|requirements| subtarget.features.unmet(requirements))
    }

    /// Whether `name` is this rule or its family.
    pub fn is_named(&self, name: &str) -> bool {
        self.name == name || self.family == name
    }

    /// Whether a user means this rule by `text`: its name, its family's, or the end of its
    /// location, such as `mix.rs:91`. Names are unique only within a set.
    pub fn answers_to(&self, text: &str) -> bool {
        match text.rsplit_once(':') {
            Some((file, line)) => {
                line.parse() == Ok(self.location.line)
                    && Path::new(self.location.file).ends_with(file)
            }
            None => self.is_named(text),
        }
    }
}

/// A match of a rule's pattern, on its way through the rule's code.
#[doc(hidden)]
pub struct Rewrite<'r, 'a> {
    pub(super) emitter: &'r mut Emitter<'a>,
    pub(super) variant: &'r Variant,
    /// Stops after the conditions, for explanations.
    pub(super) dry_run: bool,
}

impl<'a> Rewrite<'_, 'a> {
    #[inline]
    pub fn context(&self) -> &Context<'a> {
        self.emitter
    }

    #[inline(never)]
    pub fn operand(&self, slot: usize) -> Operand {
        self.emitter.operand_at(self.variant.captures[slot])
    }

    pub fn constant(&self, slot: usize) -> i64 {
        self.emitter.constant(self.operand(slot)).unwrap_or_default()
    }

    pub fn commit(&mut self) -> Option<&mut Emitter<'a>> {
        if self.dry_run {
            return None;
        }
        let folded = self.variant.folded_access.map(|path| self.emitter.operand_at(path));
        self.emitter.begin_rule(self.variant.id, folded);
        Some(self.emitter)
    }
}
