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

use std::ops::Range;

use super::probe::{Key, Path};
use super::ranking::rank;
use super::variant::{Test, Variant};
use super::{Context, Emitter, LinkError, Rewrite, Rule};
use crate::isa::Subtarget;
use crate::mir::RuleId;

/// A set of rows or columns of one [`Sheet`].
type Set = u128;

pub(super) struct Sieve {
    sheets: Vec<Sheet>,
}

/// As many consecutive rows as a [`Set`] holds, with no more columns than that.
struct Sheet {
    all_rows: Set,
    /// The columns that each row asks.
    needs: Vec<Set>,
    variants: Vec<Variant>,
    /// In the order of asking.
    columns: Vec<Column>,
    /// The answers that some row needs, and beside them the rows that are left after each.
    answers: Vec<i64>,
    survivors: Vec<Set>,
}

struct Column {
    path: Path,
    key: Key,
    answers: Range<u32>,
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
        self.sheets.iter().flat_map(|sheet| &sheet.variants)
    }

    /// Tries the rules on the emitter's root, and returns the first that applies.
    #[inline]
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
        let mut tests: Vec<(Test, usize)> = Vec::new();
        for (row, variant) in variants.iter().enumerate() {
            tests.extend(variant.tests.iter().map(|&test| (test, row)));
            tests.extend(variant.tests.iter().filter_map(|test| Some((test.screen()?, row))));
        }
        tests.sort_unstable_by_key(|(test, _)| test.place());
        let columns = tests.chunk_by(|(a, _), (b, _)| (a.path, a.key) == (b.path, b.key));
        if variants.len().max(columns.clone().count()) > Set::BITS as usize {
            let second_half = variants.split_off(variants.len() / 2);
            return [variants, second_half].into_iter().for_each(|half| Self::link(half, sheets));
        }
        let mut sheet = Self {
            all_rows: (0..variants.len()).fold(0, |all, row| all | 1 << row),
            needs: vec![0; variants.len()],
            variants,
            columns: Vec::new(),
            answers: Vec::new(),
            survivors: Vec::new(),
        };
        columns.for_each(|tests| sheet.add_column(tests));
        sheets.push(sheet);
    }

    /// `tests` ask one question, and are sorted by their answers.
    fn add_column(&mut self, tests: &[(Test, usize)]) {
        let rows_of =
            |tests: &[(Test, usize)]| tests.iter().fold(0, |all, (_, row)| all | 1 << row);
        let indifferent: Set = !rows_of(tests);
        let (start, mut answered) = (self.answers.len() as u32, 0);
        for alike in tests.chunk_by(|(a, _), (b, _)| a.expected == b.expected) {
            let rows = rows_of(alike);
            // A row that needs two different answers never matches.
            self.all_rows &= !(rows & answered);
            answered |= rows;
            self.answers.push(alike[0].0.expected);
            self.survivors.push(rows | indifferent);
        }
        tests.iter().for_each(|&(_, row)| self.needs[row] |= 1 << self.columns.len());
        let Test { path, key, .. } = tests[0].0;
        let answers = start..self.answers.len() as u32;
        self.columns.push(Column { path, key, answers, indifferent });
    }

    /// Takes out of `rows` the first whose tests hold, and all before it. `open` are the columns
    /// that have not been asked.
    #[inline]
    fn next_match(&self, cx: &Context, rows: &mut Set, open: &mut Set) -> Option<&Variant> {
        let root = cx.root();
        while *rows != 0 {
            let row = rows.trailing_zeros() as usize;
            let needed = self.needs[row] & *open;
            if needed == 0 {
                *rows &= *rows - 1;
                return Some(&self.variants[row]);
            }
            *open ^= needed & needed.wrapping_neg();
            let column = &self.columns[needed.trailing_zeros() as usize];
            let answer = cx.answer(column.path, cx.operand_below(root, column.path), &column.key);
            let (start, end) = (column.answers.start as usize, column.answers.end as usize);
            *rows &= match self.answers[start..end].iter().position(|&it| it == answer) {
                Some(at) => self.survivors[start + at],
                None => column.indifferent,
            };
        }
        None
    }
}
