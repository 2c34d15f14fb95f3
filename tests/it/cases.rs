//! The functions of `tests/cases` as LLVM lowers them, on every CPU.

use std::fs;

use isel::check::Finding;
use isel::{Driver, Stage};

use crate::corpus::{corpus, find_files};
use crate::machine::{CPUS, disagreements};

/// The texts of a CPU's modules at one stage, in the order of their names.
fn modules(cpu: &str, stage: &str) -> Vec<String> {
    let files = find_files(&corpus().join(cpu).join("cases"), &format!(".{stage}.mir"));
    assert!(!files.is_empty(), "the corpus has no cases for {cpu}");
    files.values().map(|path| fs::read_to_string(path).unwrap()).collect()
}

fn inputs(cpu: &str) -> Vec<String> {
    [modules(cpu, "banked"), modules(cpu, "legal")].concat()
}

fn assert_all_agree(pipeline: &isel::Pipeline, cpus: &[&str], stage: &str) {
    for cpu in cpus {
        let driver = Driver::new(pipeline.clone()).with_cpu(cpu).unwrap();
        for text in modules(cpu, stage) {
            let found = disagreements(&driver, &text, &driver.select(&text).unwrap());
            assert!(found.is_empty(), "on {cpu}: {found:#?}");
        }
    }
}

#[test]
#[ignore = "needs the corpus, which LLVM 22 builds"]
fn every_function_agrees() {
    assert_all_agree(&isel::pipeline(), &CPUS, "banked");
}

#[test]
#[ignore = "needs the corpus, which LLVM 22 builds"]
fn every_function_agrees_without_peepholes() {
    let pipeline = isel::pipeline().without_stage(Stage::Peephole);
    assert_all_agree(&pipeline, &["gfx803", "gfx1200"], "legal");
}

#[test]
#[ignore = "needs the corpus, which LLVM 22 builds"]
fn a_second_run_of_the_peepholes_changes_nothing() {
    for cpu in CPUS {
        let driver = Driver::new(isel::pipeline()).with_cpu(cpu).unwrap();
        for text in inputs(cpu) {
            let once = driver.select(&text).unwrap();
            let twice = driver.select(&once).unwrap();
            let change = once.lines().zip(twice.lines()).find(|(old, new)| old != new);
            assert_eq!(change, None, "on {cpu}");
        }
    }
}

/// Everything else agrees, which is evidence for the meanings from an independent selector.
#[test]
#[ignore = "needs the corpus, which LLVM 22 builds"]
fn the_check_finds_llvms_faults_and_no_others() {
    let driver = Driver::new(isel::pipeline()).with_cpu("gfx906").unwrap();
    let pairs = modules("gfx906", "banked").into_iter().zip(modules("gfx906", "llvm"));
    let found: Vec<_> =
        pairs.flat_map(|(input, theirs)| disagreements(&driver, &input, &theirs)).collect();
    assert!(found.iter().all(|(_, finding)| matches!(finding, Finding::Differs(_))), "{found:#?}");
    let names: Vec<_> = found.iter().map(|(name, _)| name).collect();
    assert_eq!(names, ["narrowed_product", "keep_fneg_off_integer_op"]);
}
