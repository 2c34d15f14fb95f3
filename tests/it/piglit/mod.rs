//! piglit's OpenCL tests, whose expected values were written for real GPUs, in the interpreter.
//!
//! They are evidence from outside the project for the meanings of instructions and for the rules
//! alike: each runs as generic MIR and as selected MIR, from input with banks and without.

mod format;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{env, fs};

use isel_core::check::Executable;
use isel_core::driver::Driver;

use crate::corpus::{corpus, find_files};
use format::Test;

const STEPS: u64 = 100_000_000;

/// Modules with a test that fails already as LLVM's generic MIR, before the selector has seen it.
/// There the selected code must pass, or give what the generic code gives.
#[rustfmt::skip]
const EXCEPTIONS: &[&str] = &[
    // They have inline assembly.
    "amdgcn-callee-saved-registers", "amdgcn-mubuf-negative-vaddr", "call-clobbers-amdgcn", "calls",
    // They expect what C does not give: a NaN for 4 / 0, copysign(-4, NaN), fmod(3, inf), lgamma(0)
    // and tgamma(0), and infinity for pow(2147483647, -inf).
    "fdiv-modifiers-f32", "fdiv-modifiers-f64", "builtin-float-copysign", "builtin-float-fmod",
    "builtin-float-lgamma", "builtin-float-lgamma_r", "builtin-float-tgamma", "builtin-float-pow",
    // Its work-group is too large on purpose.
    "program-tester-check-local-size-test-should-skip",
    // The generic code is poison, as it breaks its `nsw`, `nuw` or `disjoint`. The selected code passes.
    "builtin-float-pown", "builtin-float-rootn", "builtin-int-mad_hi", "builtin-int-mad_sat",
    "builtin-long-rotate", "builtin-ulong-rotate", "builtin-short-rotate", "builtin-ushort-rotate",
    "builtin-uchar-abs_diff",
];

/// Why a test fails, if it does.
fn failure(executable: &Executable, test: &Test) -> Option<String> {
    match executable.run(&test.kernel, &test.arguments, test.grid, STEPS) {
        Ok(ran) => test
            .outputs
            .iter()
            .find_map(|output| output.mismatch(&ran.buffers[output.position].as_ref().unwrap().1)),
        Err(error) => Some(error.to_string()),
    }
}

#[derive(Default)]
struct Tally {
    passed: usize,
    excepted: usize,
    failures: Vec<String>,
}

impl Tally {
    fn add_module(&mut self, driver: &Driver, module: &str, path: &Path, tests: &[Test]) {
        let text = fs::read_to_string(path).unwrap();
        let selected = match driver.select(&text) {
            Ok(selected) => selected,
            Err(error) => return self.failures.push(format!("{path:?}: {error}")),
        };
        let [generic, selected] = [text, selected].map(|it| Executable::read(driver, &it).unwrap());
        let kernels: BTreeSet<_> = generic.names().collect();
        let is_excepted = EXCEPTIONS.contains(&module.trim_end_matches("-1.0.generated"));
        for test in tests.iter().filter(|test| kernels.contains(&*test.kernel)) {
            match [&generic, &selected].map(|executable| failure(executable, test)) {
                [None, None] => self.passed += 1,
                [Some(_), None] if is_excepted => self.passed += 1,
                [before, after] if is_excepted && before == after => self.excepted += 1,
                [before, after] => self.failures.push(format!(
                    "{path:?}, `{}`: generic: {}; selected: {}",
                    test.name,
                    before.as_deref().unwrap_or("right"),
                    after.as_deref().unwrap_or("right"),
                )),
            }
        }
    }
}

/// Runs the modules that the corpus has for `cpu` and whose names contain `wanted`.
fn run_modules(cpu: &str, wanted: &str) {
    let mut sources = BTreeMap::new();
    for folder in fs::read_dir(corpus().join("src/piglit/usr/lib")).expect("needs the corpus") {
        let root = folder.unwrap().path().join("piglit");
        for folder in ["tests/cl/program/execute", "generated_tests/cl/builtin"] {
            sources.extend(find_files(&root.join(folder), ".cl"));
        }
    }
    let driver = Driver::new(isel::pipeline()).with_cpu(cpu).unwrap();
    for ending in [".banked.mir", ".legal.mir"] {
        let modules = find_files(&corpus().join(cpu).join("piglit"), ending);
        let mut tally = Tally::default();
        for (module, path) in modules.iter().filter(|(module, _)| module.contains(wanted)) {
            let module = module.trim_end_matches("-refused");
            let source = fs::read(&sources[module]).unwrap();
            tally.add_module(
                &driver,
                module,
                path,
                &format::parse(&String::from_utf8_lossy(&source)),
            );
        }
        let Tally { passed, excepted, failures } = tally;
        println!("{cpu}, {ending}: {passed} tests pass, and {excepted} are exceptions");
        assert!(failures.is_empty(), "{}", failures.join("\n"));
        assert!(passed > 0, "the corpus has no such piglit module for {cpu}");
    }
}

/// `PIGLIT_MODULE` narrows a run to the modules whose names contain it.
fn run_all_modules(cpu: &str) {
    run_modules(cpu, &env::var("PIGLIT_MODULE").unwrap_or_default());
}

#[test]
#[ignore = "needs the corpus, which LLVM 22 builds"]
fn expected_values_on_gfx900() {
    run_all_modules("gfx900");
}

#[test]
#[ignore = "needs the corpus, which LLVM 22 builds"]
fn expected_values_on_gfx1100() {
    run_all_modules("gfx1100");
}

#[test]
#[ignore = "needs the corpus, which LLVM 22 builds"]
fn mad_mix_on_gfx906() {
    run_modules("gfx906", "mad-mix");
}
