//! Tests that a rule's right side refines its left.

use std::fmt::{self, Write};

use fastrand::Rng;

use super::case::{Case, Input, Recipe};
use super::machine::{MODES, Machine};
use super::numbers::Numbers;
use super::search::{Hit, Search};
use super::sketch::shapes_of;
use crate::eval::{Difference, Halt, Outcome, Program, Seed, Start, Value, Verdict};
use crate::isa::attributes::{opaque, reads_mode};
use crate::isa::{Storage, Target};
use crate::mir::{FloatMode, InstFlags, Operand, Type};
use crate::rules::{LinkError, Rule};
use crate::text::{body_to_string, operand_to_string};

/// How many functions a rule is tried on, besides those for each shape, machine and mode.
const CASES: usize = 120;
/// How often each function is run, with new inputs.
const RUNS: usize = 3;
/// How many lanes are active in a run, at most.
const LANES: usize = 6;
/// How long to look for each further function.
const TRIES: usize = 24;

/// How much a rule's test has tried.
#[derive(Clone, Copy, Debug, Default)]
pub struct Coverage {
    /// The functions on which the rule fired.
    pub cases: usize,
    /// The runs of those whose behaviour was defined, and which were compared.
    pub runs: usize,
}

/// A rule that has failed its test.
#[derive(Debug)]
pub struct RuleFault {
    /// The rule.
    pub rule: &'static Rule,
    /// What is wrong with it.
    pub kind: RuleFaultKind,
}

/// What is wrong with a rule. Reports hold the MIR before and after.
#[derive(Debug)]
pub enum RuleFaultKind {
    /// It does not link.
    Link(LinkError),
    /// No CPU has its features and instructions.
    NoCpu,
    /// No input was found that it accepts.
    NeverFires,
    /// It builds ill-formed code.
    IllFormed(String),
    /// It changes what the code computes.
    Wrong(String),
    /// No run of it could be compared.
    Untold(String),
}

impl fmt::Display for RuleFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: rule `{}` ", self.rule.location, self.rule.name)?;
        match &self.kind {
            RuleFaultKind::Link(error) => write!(f, "does not link: {error}"),
            RuleFaultKind::NoCpu => {
                f.write_str("needs features or instructions that no CPU has together")
            }
            RuleFaultKind::NeverFires => f.write_str(
                "never fires: no well-formed input was found that passes its pattern and guards. \
                 A ComplexPattern's `accepts` tells the test what to build",
            ),
            RuleFaultKind::IllFormed(report) => write!(f, "builds ill-formed code on {report}"),
            RuleFaultKind::Wrong(report) => write!(f, "is wrong on {report}"),
            RuleFaultKind::Untold(report) => {
                write!(f, "could not be checked on any input, such as on {report}")
            }
        }
    }
}

impl std::error::Error for RuleFault {}

/// Applies a rule alone to functions built from its pattern, on each machine and in each mode
/// where it fires, and compares what they compute before and after.
pub fn check_rule(target: &'static dyn Target, rule: &'static Rule) -> Result<Coverage, RuleFault> {
    let machines = Machine::all(target);
    let search = Search::new(rule, &machines).map_err(RuleFaultKind::Link);
    search.and_then(|search| Trial::new(&search).run()).map_err(|kind| RuleFault { rule, kind })
}

struct Trial<'a> {
    search: &'a Search<'a>,
    rng: Rng,
    coverage: Coverage,
    /// What has led to hits.
    recipes: Vec<Recipe>,
    depends_on_mode: bool,
    /// A case that could not be compared, and why. Those with opaque instructions are excused.
    untold: Option<String>,
}

impl<'a> Trial<'a> {
    fn new(search: &'a Search<'a>) -> Self {
        let (coverage, recipes) = Default::default();
        Self { search, rng: search.rng(), coverage, recipes, depends_on_mode: false, untold: None }
    }

    fn run(mut self) -> Result<Coverage, RuleFaultKind> {
        let search = self.search;
        if search.benches.is_empty() {
            return Err(RuleFaultKind::NoCpu);
        }
        let first = search.first(&mut self.rng).ok_or(RuleFaultKind::NeverFires)?;
        self.check(first)?;
        let shapes = shapes_of(search.rule.pattern).into_iter().flat_map(|shape| [Some(shape); 2]);
        for forced in shapes.chain([None; CASES]) {
            let known = self.recipes[self.rng.usize(..self.recipes.len())];
            if let Some(hit) = search.another(known, forced, TRIES, &mut self.rng) {
                self.check(hit)?;
            }
        }
        self.cover_machines_and_modes()?;
        // Where most inputs are undefined, such as addresses, it takes more to find one that is not.
        for _ in 0..20 * CASES {
            if self.coverage.runs >= CASES / 4 || self.untold.is_none() {
                break;
            }
            if let Some(hit) = search.another(self.recipes[0], None, TRIES, &mut self.rng) {
                self.check(hit)?;
            }
        }
        match self.untold {
            Some(report) if self.coverage.runs == 0 => Err(RuleFaultKind::Untold(report)),
            _ => Ok(self.coverage),
        }
    }

    fn cover_machines_and_modes(&mut self) -> Result<(), RuleFaultKind> {
        let (search, modes) =
            (self.search, if self.depends_on_mode { &MODES[..] } else { &MODES[..1] });
        for bench in &search.benches {
            for &mode in modes {
                let mut recipes =
                    std::iter::repeat_with(|| self.recipes[self.rng.usize(..self.recipes.len())])
                        .take(4);
                if let Some(hit) = recipes.find_map(|recipe| search.on(bench, mode, recipe)) {
                    self.check(hit)?;
                }
            }
        }
        Ok(())
    }

    fn check(&mut self, Hit { case: before, recipe, bench }: Hit) -> Result<(), RuleFaultKind> {
        let (machine, mut after) = (bench.machine, before.clone());
        self.recipes.push(recipe);
        self.coverage.cases += 1;
        after.at_root(machine, |emit| bench.table.apply(emit));
        after.drop_promises_below(before.function.inst_ids());
        let pair = Pair { before: &before, after: &after, machine };
        if let Err(error) = after.verify(machine) {
            return Err(RuleFaultKind::IllFormed(format!("{}\n{error}", pair.describe())));
        }
        let has = |property| {
            [&before, &after].iter().any(|case| {
                case.function.insts().any(|inst| machine.subtarget.is(inst.opcode, property))
            })
        };
        self.depends_on_mode |= has(reads_mode);
        if has(opaque) {
            return Ok(());
        }
        let mut numbers = Numbers::new(self.rng.fork(), &before.constants);
        for _ in 0..RUNS {
            let mut sample = Sample::draw(&before, machine, &mut numbers, &mut self.rng);
            let mut verdict = pair.run(&sample);
            if matches!(verdict, Verdict::Unknown(Halt::Undefined(_))) {
                sample = sample.only_lane(0);
                verdict = pair.run(&sample);
            }
            match verdict {
                Verdict::Agrees => self.coverage.runs += 1,
                Verdict::Differs(difference) => {
                    return Err(RuleFaultKind::Wrong(pair.report(sample, *difference)));
                }
                Verdict::Unknown(why) => {
                    self.untold.get_or_insert_with(|| format!("{}\n{why}", pair.describe()));
                }
            }
        }
        Ok(())
    }
}

/// The inputs of one run.
#[derive(Clone)]
struct Sample {
    seed: u64,
    /// The active lanes, from the lowest.
    lanes: Vec<u32>,
    /// For each input, a value for each active lane.
    values: Vec<Vec<Value>>,
}

impl Sample {
    fn draw(case: &Case, machine: &Machine, numbers: &mut Numbers, rng: &mut Rng) -> Self {
        let mut lanes = rng.choose_multiple(0..machine.subtarget.lanes(), LANES);
        lanes.sort_unstable();
        let values = case.inputs.iter().map(|&Input { reg, is_float, is_boolean }| {
            let info = case.function.regs[reg];
            let mut draw = || match is_boolean {
                true => Value::new(info.ty.bits().min(128), rng.u128(..2)),
                false => draw_value(info.ty, is_float, numbers),
            };
            let is_shared = info.uniform || machine.subtarget.storage(info.bank) == Storage::Shared;
            if is_shared {
                vec![draw(); lanes.len()]
            } else {
                lanes.iter().map(|_| draw()).collect()
            }
        });
        Self { values: values.collect(), lanes, seed: rng.u64(..) }
    }

    fn only_lane(&self, index: usize) -> Self {
        let values = self.values.iter().map(|values| vec![values[index].clone()]).collect();
        Self { seed: self.seed, lanes: vec![self.lanes[index]], values }
    }
}

fn draw_value(ty: Type, is_float: bool, numbers: &mut Numbers) -> Value {
    let piece = if ty.bits() <= 64 { ty } else { Type::scalar(ty.element().bits().min(64)) };
    Value::from_pieces(ty.bits(), piece.bits(), |_, bits| {
        Value::new(bits, numbers.value(piece, is_float) as u128)
    })
}

/// A case before and after the rule.
struct Pair<'a> {
    before: &'a Case,
    after: &'a Case,
    machine: &'a Machine,
}

impl Pair<'_> {
    fn run(&self, sample: &Sample) -> Verdict {
        let (case, subtarget) = (self.before, &self.machine.subtarget);
        let exec = sample.lanes.iter().fold(0, |exec, lane| exec | 1 << lane);
        let mut start = Start::new(Seed::new(sample.seed), exec);
        let given = case
            .inputs
            .iter()
            .zip(&sample.values)
            .map(|(input, values)| (input.reg.into(), values.clone()));
        start.wave().registers.extend(given);
        let reference = Program::of(&case.function, subtarget);
        if !case.booleans.is_empty()
            && !are_booleans(&reference.run_as_reference(&start, &case.booleans))
        {
            return Verdict::Unknown(Halt::Undefined("a condition is neither 0 nor 1"));
        }
        let expected = reference.run_as_reference(&start, &case.outputs);
        expected.compare(&Program::of(&self.after.function, subtarget).run(&start, &case.outputs))
    }

    fn describe(&self) -> String {
        let after = body_to_string(&self.after.function, &self.machine.subtarget);
        format!("{}becomes\n{after}", self.before.describe(self.machine))
    }

    /// Shrinks the input to one lane and plain numbers, as far as it still fails.
    fn report(&self, mut sample: Sample, mut difference: Difference) -> String {
        let mut adopt = |sample: &mut Sample, smaller: Sample| {
            let Verdict::Differs(found) = self.run(&smaller) else { return false };
            (*sample, difference) = (smaller, *found);
            true
        };
        let _ = (0..sample.lanes.len()).any(|index| {
            let smaller = sample.only_lane(index);
            adopt(&mut sample, smaller)
        });
        for input in 0..sample.values.len() {
            let _ = [0, 1].into_iter().any(|plain| {
                let mut smaller = sample.clone();
                let bits = smaller.values[input][0].width();
                smaller.values[input].fill(Value::literal(plain).resized(bits));
                adopt(&mut sample, smaller)
            });
        }

        let (function, subtarget) = (&self.before.function, &self.machine.subtarget);
        let name = |operand: Operand| operand_to_string(function, subtarget, operand);
        let mut text = format!("{}with lanes {:?} active", self.describe(), sample.lanes);
        for (input, values) in self.before.inputs.iter().zip(&sample.values) {
            let _ = write!(text, "\n  {} = {values:?}", name(input.reg.into()));
        }
        format!("{text}\n{}", difference.describe(subtarget.registers))
    }
}

fn are_booleans(outcome: &Outcome) -> bool {
    let watched = outcome
        .observations
        .iter()
        .filter(|seen| matches!(seen.subject, crate::eval::Subject::Watched(_)));
    watched.map(|seen| &seen.value).all(|value| (value.bits() | value.undefined_bits()) <= 1)
}

impl Case {
    /// Takes the flags off the instructions that a rule has left. The interpreter fills poison with
    /// noise, which would contradict what is known of the value that they really compute.
    fn drop_promises_below(&mut self, first_new: usize) {
        let old = self.function.insts().filter(|inst| (inst.id.as_u32() as usize) < first_new);
        for inst in old.map(|inst| inst.id).collect::<Vec<_>>() {
            self.function.header_mut(inst).flags = InstFlags::empty();
        }
    }

    /// The machine, any unusual mode, and the MIR.
    pub fn describe(&self, machine: &Machine) -> String {
        let mode = self.function.mode;
        let has_floats =
            self.function.insts().any(|inst| machine.subtarget.is(inst.opcode, reads_mode));
        let mode = match has_floats && mode != FloatMode::default() {
            true => format!(
                " (denormals: f32 {:?}, others {:?}; ieee: {}; clamps NaN: {})",
                mode.single.output, mode.other.output, mode.ieee, mode.clamps_nan
            ),
            false => String::new(),
        };
        format!(
            "{}{mode}:\n{}",
            machine.name(),
            body_to_string(&self.with_inputs_defined(), &machine.subtarget)
        )
    }
}
