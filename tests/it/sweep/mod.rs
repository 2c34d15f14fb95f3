//! Single operations in every type, address space and bank: each selects, llc accepts the result,
//! and the check finds no difference.
//!
//! Each machine tries a seeded sample of them. `SWEEP_ONE_IN=1` tries all, and `SWEEP_ONLY=text`
//! only those that contain the text.

mod templates;

use std::path::Path;
use std::{env, fs};

use isel::Driver;
use isel::check::Finding;

use crate::corpus::find_files;
use crate::machine::{Input, Machine, disagreements, on_each_machine};

const ONE_IN: usize = 64;
/// How many functions llc gets at once.
const BATCH: usize = 64;

/// A function's name, and its line.
type Case<'a> = (String, &'a str);

struct Sweep {
    machine: Machine,
    driver: Driver,
    agreeing: usize,
    untold: usize,
    /// Those on which LLVM fails without this selector too.
    left_out: usize,
    faults: Vec<String>,
}

fn module(cases: &[Case]) -> String {
    cases.iter().map(|(name, line)| templates::definition(name, line)).collect()
}

fn describe(error: &isel::Error) -> String {
    let seen = if let isel::Error::Select(error) = error { error.notes.first() } else { None };
    format!("{error}; {}\n", seen.map_or("", |note| note))
}

impl Sweep {
    /// A failure costs the functions that its message names, or else halves the batch.
    fn run(&mut self, cases: &[Case], input: Input) {
        if cases.is_empty() {
            return;
        }
        let Err(message) = self.attempt(cases, input) else { return };
        let is_blamed = |(name, _): &Case| cases.len() == 1 || message.contains(name);
        let (blamed, others): (Vec<_>, Vec<_>) = cases.iter().cloned().partition(is_blamed);
        match &blamed[..] {
            [] => cases.chunks(cases.len().div_ceil(2)).for_each(|half| self.run(half, input)),
            [only] => self.blame(only, input, &message),
            _ => blamed.chunks(1).for_each(|one| self.run(one, input)),
        }
        if !blamed.is_empty() {
            self.run(&others, input);
        }
    }

    fn attempt(&mut self, cases: &[Case], input: Input) -> Result<(), String> {
        let generic = self.machine.lower(&module(cases), input)?;
        let selected = self.driver.select_each(&generic).map_err(|error| error.to_string())?;
        if !selected.errors.is_empty() {
            return Err(selected.errors.iter().map(describe).collect());
        }
        let selected = selected.documents.concat();
        self.machine.finish(&selected)?;
        let found = disagreements(&self.driver, &generic, &selected);
        self.agreeing += cases.len() - found.len();
        for (name, finding) in found {
            let (_, line) = cases.iter().find(|case| case.0 == name).unwrap();
            match finding {
                Finding::Differs(how) => self.faults.push(format!("{input:?}: {line}\n  {how:?}")),
                _ => self.untold += 1,
            }
        }
        Ok(())
    }

    fn blame(&mut self, case: &Case, input: Input, message: &str) {
        let ir = module(std::slice::from_ref(case));
        let alone = ["-mattr=-real-true16", "-verify-machineinstrs", "-filetype=obj"];
        let by_llvm = (self.machine.llc(&alone, &ir, ".ll"))
            .and_then(|_| self.machine.lower(&ir, input))
            .and_then(|generic| self.machine.llc(&["-run-pass=none"], &generic, ".mir"));
        match by_llvm {
            Ok(_) => self.faults.push(format!("{input:?}: {}\n  {message}", case.1)),
            Err(why) => {
                println!("left out: {}\n  {why}", case.1);
                self.left_out += 1;
            }
        }
    }
}

fn sweep(machine: Machine) {
    let lists = find_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/sweep"), ".txt");
    let expand = |path| templates::expand(&fs::read_to_string(path).unwrap(), machine);
    let only = env::var("SWEEP_ONLY").unwrap_or_default();
    let lines: Vec<_> = lists.values().flat_map(expand).filter(|it| it.contains(&only)).collect();

    let one_in = env::var("SWEEP_ONE_IN").map_or(ONE_IN, |text| text.parse().unwrap());
    let seed =
        format!("{machine:?}").bytes().fold(0, |sum: u64, it| sum.rotate_left(5) ^ u64::from(it));
    let mut rng = fastrand::Rng::with_seed(seed);
    let (driver, faults) = (machine.driver(), Vec::new());
    let mut sweep = Sweep { machine, driver, agreeing: 0, untold: 0, left_out: 0, faults };
    for input in [Input::Legal, Input::Banked] {
        let chosen = lines.iter().enumerate().filter(|_| rng.usize(..one_in) == 0);
        let cases: Vec<_> = chosen.map(|(at, line)| (format!("case_{at}_"), &**line)).collect();
        cases.chunks(BATCH).for_each(|batch| sweep.run(batch, input));
    }
    let Sweep { agreeing, untold, left_out, faults, .. } = sweep;
    println!("of {}: {agreeing} agree, {untold} untold, {left_out} left out", 2 * lines.len());
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(agreeing > 4 * (untold + left_out));
}

on_each_machine!(operations, sweep);
