//! Properties that hold for every function, tried on seeded random ones.
//!
//! `RANDOM_SEEDS=1000..2000` tries others, and more.

mod generator;
mod operations;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use amdgpu_target::Amdgpu;
use isel_core::analysis::{ControlFlow, uniformity};
use isel_core::eval::{Flavour, Program, Seed, Start, Verdict};
use isel_core::isa::{Opcode, Subtarget};
use isel_core::mir::{Denormal, Denormals, Function};
use isel_core::pipeline::{Pass, Pipeline, SelectError, Selector, Stage, Watcher};
use isel_core::rules::{Emitter, ReferenceMatcher, Table};
use isel_core::text::{body_to_string, read_body};

use generator::Generator;

const SEEDS: Range<u64> = 0..24;
const FLAVOURS: [Flavour; 3] = [Flavour::Edges, Flavour::Ordinary, Flavour::Edges];

fn seeds() -> Range<u64> {
    let Ok(text) = std::env::var("RANDOM_SEEDS") else { return SEEDS };
    let (start, end) = text.split_once("..").expect("a range");
    start.parse().unwrap()..end.parse().unwrap()
}

/// Keeps the function as it is when it has just got its banks.
#[derive(Clone, Default)]
struct Banked(Arc<Mutex<Function>>);

impl Pass for Banked {
    fn name(&self) -> &'static str {
        "keep"
    }

    fn run(
        &self,
        function: &mut Function,
        _: &Subtarget,
        _: &mut ControlFlow,
    ) -> Result<(), SelectError> {
        *self.0.lock().unwrap() = function.clone();
        Ok(())
    }
}

/// Asks the plain matcher too, at each instruction that a table meets.
#[derive(Default)]
struct SecondOpinion(HashMap<(Stage, Opcode), ReferenceMatcher>);

impl Watcher for SecondOpinion {
    fn before(&mut self, stage: Stage, table: &Table, emit: &mut Emitter) {
        let opcode = emit.root().opcode;
        let link = || table.reference(emit.subtarget(), opcode).unwrap();
        let reference = self.0.entry((stage, opcode)).or_insert_with(link);
        let [fast, plain] = [table.choose(emit), reference.choose(emit)];
        assert_eq!(fast.map(|rule| rule.name), plain.map(|rule| rule.name));
    }
}

struct Bench {
    whole: Selector,
    without_peepholes: Selector,
    banked: Banked,
    watcher: SecondOpinion,
    /// How many runs there were, and in how many of them no branch was on undefined bits.
    runs: usize,
    compared: usize,
}

impl Bench {
    fn new(cpu: &str, attributes: &str) -> Self {
        let link = |it: Pipeline| it.link(Subtarget::new(&Amdgpu, cpu, attributes).unwrap());
        let banked = Banked::default();
        Self {
            whole: link(isel::pipeline().with_first_pass(Stage::Combine, banked.clone())).unwrap(),
            without_peepholes: link(isel::pipeline().without_stage(Stage::Peephole)).unwrap(),
            banked,
            watcher: SecondOpinion::default(),
            runs: 0,
            compared: 0,
        }
    }

    /// The function after writing and reading it, which must change nothing.
    fn reread(&self, function: &Function) -> Result<Function, String> {
        let subtarget = self.whole.subtarget();
        let text = body_to_string(function, subtarget);
        let mut again = read_body(subtarget, &text).map_err(|error| format!("{error}\n{text}"))?;
        again.mode = function.mode;
        match body_to_string(&again, subtarget) {
            second if second == text => Ok(again),
            second => Err(format!("writing and reading changes\n{text}\nto\n{second}")),
        }
    }

    fn check(&mut self, legal: &Function, seed: u64) -> Result<(), String> {
        let mut direct = self.reread(legal)?;
        self.whole.select_watched(&mut direct, &mut self.watcher).map_err(describe)?;
        let banked = self.reread(&self.banked.0.lock().unwrap())?;
        let mut versions =
            vec![("with banks", banked.clone()), ("selected", self.reread(&direct)?)];
        for (name, selector, input) in [
            ("selected from banks", &self.whole, &banked),
            (
                "selected without peepholes",
                &self.without_peepholes,
                [legal, &banked][seed as usize % 2],
            ),
        ] {
            let mut function = input.clone();
            selector.select(&mut function).map_err(describe)?;
            versions.push((name, self.reread(&function)?));
        }

        let subtarget = self.whole.subtarget();
        let mut rng = fastrand::Rng::with_seed(seed);
        for flavour in FLAVOURS {
            let lanes = (0..5).fold(0, |lanes, _| lanes | 1 << rng.u32(..subtarget.lanes()));
            let start = Start::new(Seed { number: rng.u64(..), flavour }, lanes);
            let traced = Start { is_traced: true, ..start.clone() };
            let expected = Program::of(legal, subtarget).run_as_reference(&traced, &[]);
            self.runs += 1;
            if expected.ending.is_err() {
                continue;
            }
            self.compared += 1;
            check_uniformity(legal, subtarget, &expected.trace)?;
            for (name, function) in &versions {
                let why = match expected.compare(&Program::of(function, subtarget).run(&start, &[]))
                {
                    Verdict::Agrees => continue,
                    Verdict::Differs(difference) => difference.describe(subtarget.registers),
                    Verdict::Unknown(why) => why.to_string(),
                };
                return Err(format!("{name}, {why}\n{}", body_to_string(function, subtarget)));
            }
        }
        Ok(())
    }
}

fn describe(error: SelectError) -> String {
    format!("{error}\n{}", error.notes.join("\n"))
}

/// What the analysis calls uniform is the same in all lanes that compute it together.
fn check_uniformity(
    function: &Function,
    subtarget: &Subtarget,
    trace: &[isel_core::eval::Write],
) -> Result<(), String> {
    let mut function = function.clone();
    let flow = ControlFlow::new(&function);
    uniformity::analyse(&mut function, subtarget, &flow);
    for pair in trace.windows(2).filter(|pair| pair[0].reg == pair[1].reg) {
        let ([a, b], reg) = ([&pair[0].value, &pair[1].value], pair[0].reg);
        let differing = (a.bits() ^ b.bits()) & !(a.undefined_bits() | b.undefined_bits());
        if function.regs[reg].uniform && differing != 0 {
            return Err(format!("{reg} is called uniform, but is {a} and {b} in two lanes"));
        }
    }
    Ok(())
}

fn check_random_functions(cpu: &str, attributes: &str) {
    let mut bench = Bench::new(cpu, attributes);
    // Each CPU gets other functions.
    let salt = cpu.bytes().chain(attributes.bytes()).fold(0, |sum, it| sum * 3 + u64::from(it));
    let mut failures = Vec::new();
    for seed in seeds() {
        let text = Generator::function(bench.whole.subtarget(), seed ^ salt << 20);
        let mut legal = read_body(bench.whole.subtarget(), &text)
            .unwrap_or_else(|error| panic!("{error}\n{text}"));
        let treatment = |bit: u64| [Denormal::Kept, Denormal::Flushed][(seed >> bit & 1) as usize];
        legal.mode.single = Denormals::both(treatment(1));
        legal.mode.other = Denormals::both(treatment(2));
        if let Err(why) = bench.check(&legal, seed) {
            failures.push(format!("seed {seed} on {cpu}: {why}\nfrom\n{text}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    let Bench { runs, compared, .. } = bench;
    assert!(3 * compared > runs, "only {compared} of {runs} runs were defined");
}

macro_rules! random_functions {
    ($($name:ident: $cpu:literal $attributes:literal;)*) => {$(
        #[test]
        fn $name() {
            check_random_functions($cpu, $attributes);
        }
    )*};
}

random_functions! {
    on_gfx803: "gfx803" "";
    on_gfx900: "gfx900" "";
    on_gfx906: "gfx906" "";
    on_gfx90a: "gfx90a" "";
    on_gfx942: "gfx942" "";
    on_gfx1030: "gfx1030" "";
    on_gfx1100: "gfx1100" "";
    on_gfx1100_wave64: "gfx1100" "+wavefrontsize64";
    on_gfx1200: "gfx1200" "";
}
