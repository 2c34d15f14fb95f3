//! The part of the table that decides one opcode.
//!
//! It has a row for each rule variant, in the order of the ranking, and a column for each question
//! that any of them asks. For every answer, a column holds the set of rows that can still match.
//! Matching starts with all rows, and asks the next open question of the first row that is left.
//! When that row has none, all its tests hold and no better row does, so its rule runs.
//!
//! A question is thus asked at most once, and only if its answer is needed. Unlike a decision
//! tree, which copies a rule into every branch that it does not care about, the table grows only
//! with the number of tests.

use hashbrown::HashMap;

use super::probe::{Key, Path, RootOperands};
use super::ranking::rank;
use super::variant::{Test, Variant};
use super::{Context, Emitter, LinkError, Rewrite, Rule};
use crate::isa::Subtarget;
use crate::mir::RuleId;

/// A set of rows or columns of one [`Sheet`].
type Set = u64;

pub(super) struct Sieve {
    sheets: Vec<Sheet>,
}

/// As many consecutive rows as a [`Set`] holds, with no more columns than that.
struct Sheet {
    all_rows: Set,
    /// Each with the columns that it asks.
    rows: Vec<(Set, Variant)>,
    /// In the order of asking.
    columns: Vec<Column>,
}

struct Column {
    path: Path,
    key: Key,
    /// The answers that some row needs, each with the rows that are left after it.
    answers: Box<[(i64, Set)]>,
    /// The rows that do not ask.
    indifferent: Set,
}

impl Sieve {
    /// Links rules that have the same opcode at their root.
    pub fn link(
        subtarget: &Subtarget,
        rules: &[(RuleId, &'static Rule)],
    ) -> Result<Self, LinkError> {
        let mut variants = Vec::new();
        for &(id, rule) in rules.iter().filter(|(_, rule)| rule.unmet(subtarget).is_none()) {
            variants.extend(Variant::all(rule, id, subtarget)?);
        }
        let mut sheets = Vec::new();
        Sheet::link(rank(variants)?, &mut sheets);
        Ok(Self { sheets })
    }

    /// The rows, in the order of trying.
    pub fn variants(&self) -> impl Iterator<Item = &Variant> {
        self.sheets.iter().flat_map(|sheet| &sheet.rows).map(|(_, variant)| variant)
    }

    /// Tries the rules on the emitter's root, and returns the first that applies.
    #[inline(never)]
    pub fn run(&self, emitter: &mut Emitter, dry_run: bool) -> Option<&'static Rule> {
        for sheet in &self.sheets {
            let (mut rows, mut open) = (sheet.all_rows, Set::MAX);
            while let Some(variant) = sheet.next_match(emitter, &mut rows, &mut open) {
                if (variant.rule.apply)(&mut Rewrite { emitter, variant, dry_run }).is_ok() {
                    return Some(variant.rule);
                }
            }
        }
        None
    }
}

impl Sheet {
    /// Adds as many sheets as these rows need.
    fn link(mut variants: Vec<Variant>, sheets: &mut Vec<Self>) {
        // For each test, the rows that have it.
        let mut askers = HashMap::<Test, Set>::with_capacity(Set::BITS as usize);
        for (row, variant) in variants.iter().enumerate().take(Set::BITS as usize) {
            for test in variant.screened_tests() {
                *askers.entry(test).or_default() |= 1 << row;
            }
        }
        let mut askers: Vec<_> = askers.into_iter().collect();
        askers.sort_by_cached_key(|(test, _)| test.place());
        let columns = askers.chunk_by(|(a, _), (b, _)| (a.path, a.key) == (b.path, b.key));
        if variants.len().max(columns.clone().count()) > Set::BITS as usize {
            let second_half = variants.split_off(variants.len() / 2);
            return [variants, second_half].into_iter().for_each(|half| Self::link(half, sheets));
        }
        let mut sheet = Self {
            all_rows: (0..variants.len()).fold(0, |all, row| all | 1 << row),
            rows: variants.into_iter().map(|variant| (0, variant)).collect(),
            columns: Vec::new(),
        };
        columns.for_each(|tests| sheet.add_column(tests));
        sheets.push(sheet);
    }

    /// `tests` ask one question, and stand beside the rows that have them.
    fn add_column(&mut self, tests: &[(Test, Set)]) {
        let mut asking: Set = 0;
        for (_, rows) in tests {
            // A row that needs two different answers never matches.
            self.all_rows &= !(rows & asking);
            asking |= rows;
        }
        let indifferent = !asking;
        while asking != 0 {
            self.rows[take_first(&mut asking)].0 |= 1 << self.columns.len();
        }
        let answers =
            tests.iter().map(|(test, rows)| (test.expected, rows | indifferent)).collect();
        let Test { path, key, .. } = tests[0].0;
        self.columns.push(Column { path, key, answers, indifferent });
    }

    /// Takes out of `rows` the first whose tests hold, and all before it. `open` are the columns
    /// that have not been asked.
    #[inline]
    fn next_match(&self, cx: &Context, rows: &mut Set, open: &mut Set) -> Option<&Variant> {
        let root = RootOperands::of(cx.root());
        while *rows != 0 {
            let (needs, variant) = &self.rows[rows.trailing_zeros() as usize];
            let (mut needed, row) = (needs & *open, *rows & rows.wrapping_neg());
            // As long as this row is left, it is the first.
            while *rows & row != 0 {
                if needed == 0 {
                    *rows ^= row;
                    return Some(variant);
                }
                *open ^= needed & needed.wrapping_neg();
                let column = &self.columns[take_first(&mut needed)];
                let answer =
                    cx.answer(column.path, cx.operand_below(root, column.path), &column.key);
                let found = column.answers.iter().find(|&&(expected, _)| expected == answer);
                *rows &= found.map_or(column.indifferent, |&(_, left)| left);
            }
        }
        None
    }
}

#[inline]
fn take_first(set: &mut Set) -> usize {
    let first = set.trailing_zeros();
    *set &= *set - 1;
    first as usize
}
