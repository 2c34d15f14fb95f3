//! The IR of `tests/wave` and `tests/memory`: it selects, becomes an object file, and agrees.

use std::fs;
use std::path::Path;

use isel::check::Finding;

use crate::corpus::find_files;
use crate::machine::{Input, Machine, disagreements, on_each_machine, run_tool};

/// The name and text of each program. A line `; CPUs: ..` limits one to some machines.
fn programs(machine: Machine) -> impl Iterator<Item = (String, String)> {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests");
    let files = ["wave", "memory"].map(|folder| find_files(&tests.join(folder), ".ll"));
    assert!(files.iter().all(|found| !found.is_empty()));
    let texts =
        files.into_iter().flatten().map(|(name, at)| (name, fs::read_to_string(at).unwrap()));
    texts.filter(move |(_, ir)| {
        let limit = ir.lines().find_map(|line| line.strip_prefix("; CPUs:"));
        limit.is_none_or(|list| machine.is_among(list))
    })
}

fn compile_and_check(machine: Machine) {
    let driver = machine.driver();
    let attempt = |ir: &str, input| {
        let generic = machine.lower(ir, input)?;
        let selected = driver.select(&generic).map_err(|error| error.to_string())?;
        machine.finish(&selected)?;
        let mut found = disagreements(&driver, &generic, &selected);
        // Some of these instructions are opaque.
        found.retain(|(_, finding)| matches!(finding, Finding::Differs(_)));
        if found.is_empty() { Ok(()) } else { Err(format!("{found:#?}")) }
    };
    let mut faults = Vec::new();
    for (name, ir) in programs(machine) {
        let banked = (!ir.contains("; LLVM cannot give this banks.")).then_some(Input::Banked);
        for input in [Input::Legal].into_iter().chain(banked) {
            faults.extend(attempt(&ir, input).err().map(|why| format!("{name}, {input:?}: {why}")));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

on_each_machine!(compile_and_agree, compile_and_check);

/// The opcodes of a file, but for those of debug instructions.
fn opcodes(mir: &str) -> Vec<&str> {
    let bodies = mir.split("\nbody:").skip(1);
    let lines = bodies.flat_map(|body| body.lines().take_while(|line| *line != "..."));
    let is_opcode = |word: &&str| word.starts_with(char::is_uppercase);
    let opcodes = lines.filter_map(|line| line.split_whitespace().find(is_opcode));
    opcodes.filter(|opcode| !opcode.starts_with("DBG_")).collect()
}

#[test]
#[ignore = "needs LLVM 22"]
fn debug_information_changes_no_instruction() {
    for cpu in ["gfx900", "gfx1100"] {
        let machine = Machine { cpu, attributes: "" };
        let driver = machine.driver();
        let select = |ir: &str| driver.select(&machine.lower(ir, Input::Legal).unwrap()).unwrap();
        let mut described_values = 0;
        for (name, ir) in programs(machine) {
            let described =
                select(&run_tool("opt-22", &["-passes=debugify", "-S"], &ir, ".ll").unwrap());
            described_values += described.matches("DBG_VALUE").count();
            assert_eq!(opcodes(&described), opcodes(&select(&ir)), "{name} on {cpu}");
            machine.finish(&described).unwrap();
        }
        assert!(described_values > 100);
    }
}
