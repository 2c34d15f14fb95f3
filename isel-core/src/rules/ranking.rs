//! The order in which the rules for one opcode are tried.
//!
//! The more specific rule comes first, and `over` moves a rule ahead of those that it names.
//! Rules that are equally specific stay in the order they were linked in. Where two of those can
//! match the same instruction, that order would decide silently, so the tests reject the pair.

use std::cmp::Reverse;

use super::LinkError;
use super::probe::Key;
use super::variant::Variant;

/// How much a rule asks for. The fields count in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Specificity {
    instructions: usize,
    exact_constants: usize,
    constants: usize,
    tests: usize,
    conditions: usize,
}

impl Variant {
    pub fn specificity(&self) -> Specificity {
        let count =
            |wanted: fn(Key) -> bool| self.tests.iter().filter(|test| wanted(test.key)).count();
        Specificity {
            instructions: count(|key| key == Key::Producer),
            exact_constants: count(|key| matches!(key, Key::Equals(_) | Key::SameAs(_))),
            constants: count(|key| key == Key::IsConstant),
            tests: self.tests.len(),
            conditions: self.rule.conditions.len() + self.rule.requires.len(),
        }
    }

    pub fn is_over(&self, other: &Self) -> bool {
        self.id != other.id && self.rule.over.iter().any(|name| other.rule.is_named(name))
    }
}

/// Sorts the variants of one opcode.
pub fn rank(mut variants: Vec<Variant>) -> Result<Vec<Variant>, LinkError> {
    variants.sort_by_cached_key(|variant| Reverse(variant.specificity()));
    let naming: Vec<_> =
        (0..variants.len()).filter(|&i| !variants[i].rule.over.is_empty()).collect();
    if naming.is_empty() {
        return Ok(variants);
    }
    let mut ranking =
        Ranking { variants: &variants, naming, places: vec![Place::Open; variants.len()], next: 0 };
    (0..variants.len()).try_for_each(|index| ranking.place(index))?;
    let mut placed: Vec<_> = ranking.places.into_iter().zip(variants).collect();
    placed.sort_by_key(|&(place, _)| place);
    Ok(placed.into_iter().map(|(_, variant)| variant).collect())
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Open,
    Waiting,
    At(usize),
}

struct Ranking<'a> {
    variants: &'a [Variant],
    naming: Vec<usize>,
    places: Vec<Place>,
    next: usize,
}

impl Ranking<'_> {
    /// Places a variant, after all that name it.
    fn place(&mut self, index: usize) -> Result<(), LinkError> {
        let variant = &self.variants[index];
        match self.places[index] {
            Place::Open => self.places[index] = Place::Waiting,
            Place::Waiting => {
                let (rule, location) = (variant.rule.name, variant.rule.location);
                return Err(LinkError::Circular { rule, location });
            }
            Place::At(_) => return Ok(()),
        }
        for position in 0..self.naming.len() {
            let winner = self.naming[position];
            if self.variants[winner].is_over(variant) {
                self.place(winner)?;
            }
        }
        self.places[index] = Place::At(self.next);
        self.next += 1;
        Ok(())
    }
}
