//! Whether a selected function does what its generic one does.

use std::collections::VecDeque;

use hashbrown::HashMap;

use super::executable::Entry;
use super::samples::sample;
use super::{Executable, show_number};
use crate::eval::{
    Difference, Ending, Halt, Launch, Outcome, Program, Start, Value, Verdict, Write,
};
use crate::mir::Progress;
use crate::text::{inst_to_string, operand_to_string};

/// A function gets at least the first number of trials, and more while they are cheap.
const TRIALS: std::ops::Range<u64> = 8..256;
/// The steps after which no further trial is started, and which one trial may take at first.
const STEPS: u64 = 10_000;
/// What is added to those for each instruction of the function.
const STEPS_PER_INSTRUCTION: u64 = 4;
/// While no trial has come to an end, each round of them gets this many times the steps.
const PATIENCE: u64 = 8;
const PATIENT_ROUNDS: u64 = 4;
/// Selected code may take this many times the steps of the generic code.
const SLOWDOWN: u64 = 32;

/// What a check found out about one function.
#[derive(Clone, Debug)]
pub struct Report {
    /// Its answer.
    pub finding: Finding,
    /// How many trials came to an end on both sides.
    pub trials: u64,
    /// How many blocks of the generic function those ran.
    pub blocks_reached: usize,
    /// How many it has.
    pub blocks: usize,
}

/// The answer of a check.
#[derive(Clone, Debug)]
pub enum Finding {
    /// Some trials came to an end, and the selected function agreed in all of them.
    Agrees,
    /// It did not.
    Differs(Counterexample),
    /// The check could not tell, for this reason.
    Unknown(String),
}

/// A trial in which two functions differ, in words.
#[derive(Clone, Debug)]
pub struct Counterexample {
    /// What differs.
    pub difference: String,
    /// The trial's seed and lanes, then each argument as `isel run` reads it.
    pub input: Vec<String>,
    /// The first register of both functions that differs, with both definitions.
    pub origin: Vec<String>,
}

/// A generic file and a selected one, ready to be compared. Threads can share it.
pub struct Checker<'a> {
    generic: &'a Executable,
    selected: &'a Executable,
    programs: [Program<'a>; 2],
    partners: HashMap<&'a str, usize>,
    effort: u64,
}

impl<'a> Checker<'a> {
    /// Pairs the functions by name. `effort` multiplies the number of trials.
    pub fn new(generic: &'a Executable, selected: &'a Executable, effort: u32) -> Self {
        let (programs, partners) =
            ([generic.program(), selected.program()], selected.names().zip(0..).collect());
        Self { generic, selected, programs, partners, effort: effort.into() }
    }

    /// Checks the function at `index` of the generic file.
    pub fn check(&self, index: usize) -> Report {
        let function = &self.generic.entries[index].function;
        let mut reached = vec![false; function.blocks.len()];
        let mut trials = 0;
        let finding = match self.partners.get(function.name.as_str()) {
            None => Finding::Unknown("the selected file does not have it".into()),
            Some(&partner)
                if self.selected.entries[partner].function.progress != Progress::Selected =>
            {
                Finding::Unknown("it was not selected".into())
            }
            Some(&partner) => self.search(index, partner, |outcome| {
                trials += 1;
                reached.iter_mut().zip(&outcome.reached).for_each(|(all, now)| *all |= now);
            }),
        };
        let blocks_reached = reached.iter().filter(|&&is_reached| is_reached).count();
        Report { finding, trials, blocks_reached, blocks: function.layout.len() }
    }

    fn search(&self, index: usize, partner: usize, mut note: impl FnMut(&Outcome)) -> Finding {
        let callee = self.generic.callee(index);
        let budget = STEPS + STEPS_PER_INSTRUCTION * callee.function.inst_ids() as u64;
        let (mut spent, mut limit, mut has_agreed) = (0, budget, false);
        let (mut obstacle, mut gap) = (Halt::OutOfSteps, None);
        for trial in 0..TRIALS.end * self.effort {
            let is_enough = match has_agreed {
                true => trial >= TRIALS.start * self.effort && spent > budget * self.effort,
                false => trial >= TRIALS.start * PATIENT_ROUNDS && spent > limit,
            };
            if is_enough {
                break;
            }
            if !has_agreed && (1..PATIENT_ROUNDS).any(|round| trial == round * TRIALS.start) {
                limit *= PATIENCE;
            }
            let (launch, seed) = sample(&callee, trial);
            let start = match self.generic.start(index, &launch, seed) {
                Ok(start) => Start { steps: limit, ..start },
                Err(why) => return Finding::Unknown(why.to_string()),
            };
            let expected = self.programs[0].run_function(index, &start, &[], true);
            spent += expected.steps;
            let verdict = match &expected.ending {
                Err(why) => Verdict::Unknown(why.clone()),
                Ok(Ending::Left(_)) => {
                    Verdict::Unknown(Halt::Undefined("it reaches unreachable code"))
                }
                Ok(_) => {
                    let start =
                        Start { steps: (expected.steps + STEPS) * SLOWDOWN, ..start.clone() };
                    expected.compare(&self.programs[1].run_function(partner, &start, &[], false))
                }
            };
            match verdict {
                Verdict::Agrees => {
                    note(&expected);
                    has_agreed = true;
                }
                Verdict::Differs(difference) => {
                    note(&expected);
                    return Finding::Differs(self.explain(
                        [index, partner],
                        &launch,
                        start,
                        &difference,
                    ));
                }
                Verdict::Unknown(why @ (Halt::NoMeaning(_) | Halt::Unmodelled(_))) => {
                    gap = Some(why)
                }
                Verdict::Unknown(why) => obstacle = why,
            }
        }
        match gap {
            None if has_agreed => Finding::Agrees,
            _ => Finding::Unknown(gap.unwrap_or(obstacle).to_string()),
        }
    }

    fn explain(
        &self,
        indices: [usize; 2],
        launch: &Launch,
        start: Start,
        difference: &Difference,
    ) -> Counterexample {
        let callee = self.generic.callee(indices[0]);
        let show = |(parameter, lanes): (&crate::text::ir_data::Parameter, &Vec<Vec<Value>>)| {
            let in_lane = |values: &Vec<Value>| {
                let numbers = values.iter().zip(parameter.ty.scalars());
                numbers
                    .map(|(value, (_, scalar))| show_number(value, scalar))
                    .collect::<Vec<_>>()
                    .join(",")
            };
            format!(
                "{} = {}",
                parameter.name,
                lanes.iter().map(in_lane).collect::<Vec<_>>().join("/")
            )
        };
        let exec = start.waves.first().map_or(0, |wave| wave.exec);
        let lanes: Vec<_> = (0..u64::BITS).filter(|lane| exec >> lane & 1 == 1).collect();
        let setting = format!("seed {}, lanes {lanes:?}", start.seed.number);
        let input = [setting]
            .into_iter()
            .chain(callee.parameters.iter().zip(&launch.arguments).map(show))
            .collect();

        let start = Start { is_traced: true, ..start };
        let traces = [0, 1].map(|side| {
            self.programs[side].run_function(indices[side], &start, &[], side == 0).trace
        });
        let entries = [&self.generic.entries[indices[0]], &self.selected.entries[indices[1]]];
        let origin = first_departure(entries, &traces).unwrap_or_default();
        Counterexample {
            difference: difference.describe(callee.subtarget.registers),
            input,
            origin,
        }
    }
}

/// Selection keeps the names of most registers, so the first write that differs from its namesake's
/// is usually at the fault or just after it.
fn first_departure(entries: [&Entry; 2], traces: &[Vec<Write>; 2]) -> Option<Vec<String>> {
    let key = |entry: &Entry, write: &Write| {
        let text = operand_to_string(&entry.function, entry.subtarget(), write.reg.into());
        (text.split([':', '(']).next().map(String::from), write.lane)
    };
    let mut expected = HashMap::<_, VecDeque<_>>::new();
    for write in &traces[0] {
        expected.entry(key(entries[0], write)).or_default().push_back(write);
    }
    traces[1].iter().find_map(|found| {
        let wanted = expected.get_mut(&key(entries[1], found))?.pop_front()?;
        let is_comparable = wanted.lane.is_some() == found.lane.is_some()
            && wanted.value.width() == found.value.width();
        let line = |entry: &Entry, write: &Write| {
            let def = entry.function.def_of(write.reg.into())?;
            Some(format!(
                "{}  ; {}",
                inst_to_string(&entry.function, entry.subtarget(), def.id).trim(),
                write.value
            ))
        };
        (is_comparable && !wanted.value.is_refined_by(&found.value)).then(|| {
            [line(entries[0], wanted), line(entries[1], found)].into_iter().flatten().collect()
        })
    })
}
