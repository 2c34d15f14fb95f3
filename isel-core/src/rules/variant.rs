//! The normal form of a rule: a flat list of tests for each order of its commutative operands.

use smallvec::SmallVec;

use super::probe::{Key, Path};
use super::{ComplexPattern, Constraint, LinkError, Pattern, Rule};
use crate::isa::attributes::{commutative, loads};
use crate::isa::{Opcode, OperandClass, Subtarget};
use crate::mir::RuleId;

/// A question and the answer that a rule needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Test {
    pub path: Path,
    pub key: Key,
    pub expected: i64,
}

impl Test {
    /// A weaker test that many rules share, and that spares this one where it fails.
    fn screen(&self) -> Option<Self> {
        matches!(self.key, Key::Equals(_)).then_some(Self {
            key: Key::IsConstant,
            expected: 1,
            ..*self
        })
    }

    /// Whether it is asked only once the shape of the pattern has matched.
    fn is_late(&self) -> bool {
        matches!(self.key, Key::SameAs(_) | Key::FoldableResult | Key::SingleUse | Key::Uniform)
    }

    /// Where the test comes in the order of asking: cheap ones that reject much come first.
    pub(super) fn place(&self) -> impl Ord + use<> {
        let stage = match self.key {
            _ if self.is_late() => 2,
            Key::Producer | Key::IsConstant if self.path.depth() == 1 => 0,
            _ => 1,
        };
        (stage, self.path.depth(), self.key, self.path, self.expected)
    }
}

/// One way for a rule to match.
#[derive(Clone, Debug)]
pub struct Variant {
    pub rule: &'static Rule,
    pub id: RuleId,
    pub opcode: Opcode,
    /// An operand's tests come after the one for the instruction that reads it.
    pub tests: Vec<Test>,
    /// Where each slot of the rule is found.
    pub captures: Box<[Path]>,
    pub matchers: SmallVec<[(Path, &'static ComplexPattern); 3]>,
    /// A load below the root, whose memory operand the replacement takes.
    pub folded_access: Option<Path>,
}

impl Variant {
    /// The variants of a rule, the one as written first.
    pub fn all(
        rule: &'static Rule,
        id: RuleId,
        subtarget: &Subtarget,
    ) -> Result<Vec<Self>, LinkError> {
        let mut variants: Vec<Self> = Vec::with_capacity(1);
        // Bit N of `swaps` commutes the Nth commutative instruction that flattening meets.
        let (mut swaps, mut choices) = (0, 0);
        while swaps < 1u32 << choices {
            let mut flattener = Flattener::new(rule, id, subtarget, swaps);
            flattener
                .add(rule.pattern, Place::ROOT, None)
                .ok_or(LinkError::TooLarge { rule: rule.name, location: rule.location })?;
            if flattener.variant.screened_tests().count() > MAX_TESTS {
                return Err(LinkError::TooLarge { rule: rule.name, location: rule.location });
            }
            if !flattener.has_root {
                return Err(LinkError::NoRoot { rule: rule.name, location: rule.location });
            }
            choices = flattener.choices;
            let variant = flattener.finish();
            // A guard can tell the operands apart even where the pattern cannot.
            if rule.has_guard || !variants.iter().any(|earlier| earlier.matches_like(&variant)) {
                variants.push(variant);
            }
            swaps += 1;
        }
        Ok(variants)
    }

    /// The tests, and the screens of those that have one.
    pub(super) fn screened_tests(&self) -> impl Iterator<Item = Test> {
        self.tests.iter().copied().chain(self.tests.iter().filter_map(Test::screen))
    }

    /// The ComplexPattern that is the rule's condition at `index`. They come before the guards.
    pub fn matcher_at(&self, index: usize) -> Option<(Path, &'static ComplexPattern)> {
        self.matchers.get(index).copied()
    }

    /// Whether the two need different answers to one question.
    pub fn excludes(&self, other: &Self) -> bool {
        let contradicts = |test: &Test, theirs: &Test| {
            (test.path, test.key) == (theirs.path, theirs.key) && test.expected != theirs.expected
        };
        self.tests.iter().any(|test| other.tests.iter().any(|theirs| contradicts(test, theirs)))
    }

    fn matches_like(&self, other: &Self) -> bool {
        let has_matcher = |&(path, matcher): &(Path, &ComplexPattern)| {
            other.matchers.iter().any(|&(at, same)| at == path && std::ptr::eq(same, matcher))
        };
        self.tests.iter().all(|test| other.tests.contains(test))
            && self.matchers.iter().all(has_matcher)
    }
}

/// Where a pattern stands, and what the patterns around it have said of it.
#[derive(Clone, Copy)]
struct Place {
    path: Path,
    is_value: bool,
    shared: bool,
    ordered: bool,
}

impl Place {
    const ROOT: Self = Self { path: Path::ROOT, is_value: true, shared: true, ordered: false };
}

/// The arguments of the fragment being expanded, and the scope that they were written in.
struct Scope<'a> {
    arguments: &'static [Pattern],
    outer: Option<&'a Scope<'a>>,
}

const MAX_COMMUTATIVE: u32 = 8;
/// Screens included. So many fit one sheet of the table.
const MAX_TESTS: usize = 64;

struct Flattener<'a> {
    subtarget: &'a Subtarget,
    variant: Variant,
    bound: SmallVec<[Option<Path>; 8]>,
    matchers: SmallVec<[(u8, Path, &'static ComplexPattern); 3]>,
    has_root: bool,
    swaps: u32,
    choices: u32,
}

impl<'a> Flattener<'a> {
    fn new(rule: &'static Rule, id: RuleId, subtarget: &'a Subtarget, swaps: u32) -> Self {
        let (captures, matchers) = Default::default();
        let (opcode, tests) = (crate::generic::ERASED, Vec::with_capacity(8));
        let variant = Variant { rule, id, opcode, tests, captures, matchers, folded_access: None };
        let bound = smallvec::smallvec![None; rule.captures.len()];
        Self {
            subtarget,
            variant,
            bound,
            matchers: SmallVec::new(),
            has_root: false,
            swaps,
            choices: 0,
        }
    }

    fn finish(mut self) -> Variant {
        self.variant.captures = self.bound.iter().map(|path| path.unwrap_or_default()).collect();
        // Conditions are in the order of their slots, and a fragment can name its parameters in another.
        self.matchers.sort_by_key(|&(slot, ..)| slot);
        self.variant.matchers = self.matchers.iter().map(|&(_, path, it)| (path, it)).collect();
        // From the root down, which is the order that explanations and drawings follow.
        self.variant
            .tests
            .sort_by_key(|test| (test.is_late(), test.path.depth(), test.key, test.path));
        self.variant.tests.dedup();
        self.variant
    }

    fn test(&mut self, path: Path, key: Key, expected: impl Into<i64>) {
        self.variant.tests.push(Test { path, key, expected: expected.into() });
    }

    /// Fails where the pattern is past the limits of a [`Path`].
    fn add(
        &mut self,
        pattern: &'static Pattern,
        place: Place,
        scope: Option<&Scope>,
    ) -> Option<()> {
        let path = place.path;
        match *pattern {
            Pattern::Any => {}
            Pattern::Constant(value) if place.is_value => self.test(path, Key::Equals(value), true),
            Pattern::Constant(value) => self.test(path, Key::Immediate, value),
            Pattern::Bind(slot, inner) => {
                match self.bound[usize::from(slot)] {
                    Some(first) => self.test(first.max(path), Key::SameAs(first.min(path)), true),
                    None => self.bound[usize::from(slot)] = Some(path),
                }
                self.add(inner, place, scope)?;
            }
            Pattern::Complex(slot, matcher) => {
                self.bound[usize::from(slot)] = Some(path);
                self.matchers.push((slot, path, matcher));
            }
            Pattern::Where(constraints, inner) => {
                constraints.iter().for_each(|&constraint| self.constrain(path, constraint));
                self.add(inner, place, scope)?;
            }
            Pattern::Shared(inner) => self.add(inner, Place { shared: true, ..place }, scope)?,
            Pattern::Ordered(inner) => self.add(inner, Place { ordered: true, ..place }, scope)?,
            Pattern::Fragment(body, arguments) => {
                self.add(body, place, Some(&Scope { arguments, outer: scope }))?;
            }
            Pattern::Parameter(index) => {
                self.add(&scope?.arguments[usize::from(index)], place, scope?.outer)?;
            }
            Pattern::Instruction { opcode, result, sources, open } => {
                self.add_instruction(opcode, result, place);
                if !open && self.subtarget.def(opcode).is_variadic() {
                    self.test(path, Key::SourceCount, sources.len() as i64);
                }
                self.add_sources(opcode, sources, place, scope)?;
            }
        }
        Some(())
    }

    fn add_instruction(&mut self, opcode: Opcode, result: u8, Place { path, shared, .. }: Place) {
        if path == Path::ROOT {
            (self.variant.opcode, self.has_root) = (opcode, true);
            return;
        }
        self.test(path, Key::Producer, opcode.index() as i64);
        self.test(path, Key::FoldableResult, result);
        if !shared {
            self.test(path, Key::SingleUse, true);
        }
        if self.subtarget.is(opcode, loads) {
            self.variant.folded_access.get_or_insert(path);
        }
    }

    fn add_sources(
        &mut self,
        opcode: Opcode,
        sources: &'static [Pattern],
        place: Place,
        scope: Option<&Scope>,
    ) -> Option<()> {
        let def = self.subtarget.def(opcode);
        let mut swap = false;
        if !place.ordered && sources.len() >= 2 && self.subtarget.is(opcode, commutative) {
            swap = self.swaps >> self.choices & 1 == 1;
            self.choices += 1;
        }
        for (index, source) in sources.iter().enumerate() {
            let index = if swap && index < 2 { 1 - index } else { index };
            let is_value = def.source_type(index).is_some_and(|ty| ty.class == OperandClass::Value);
            let path = place.path.source(index)?;
            self.add(source, Place { path, is_value, shared: false, ordered: false }, scope)?;
        }
        (self.choices <= MAX_COMMUTATIVE).then_some(())
    }

    fn constrain(&mut self, path: Path, constraint: Constraint) {
        match constraint {
            Constraint::Type(ty) => {
                // Saying the size too makes this more specific than a size, and shares its column.
                self.test(path, Key::Bits, ty.bits());
                self.test(path, Key::Type, ty.key());
            }
            Constraint::Bits(bits) => self.test(path, Key::Bits, bits),
            Constraint::Bank(bank) => self.test(path, Key::Bank, bank.0),
            Constraint::MemoryBits(bits) => self.test(path, Key::MemoryBits, bits),
            Constraint::Uniform(uniform) => self.test(path, Key::Uniform, uniform),
            Constraint::IsConstant => self.test(path, Key::IsConstant, true),
        }
    }
}
