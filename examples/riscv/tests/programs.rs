//! C programs print the same, whether this selector or LLVM's made their code.

use std::fs;
use std::path::Path;
use std::process::Command;

/// Runs a command in `directory`, and gives what it printed.
fn run(directory: &Path, line: &str) -> String {
    let mut words = line.split_whitespace();
    let output = Command::new(words.next().unwrap()).args(words).current_dir(directory).output();
    let output = output.unwrap_or_else(|error| panic!("{line}: {error}"));
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn compare(program: &str, level: &str) {
    let temporary = tempfile::tempdir().unwrap();
    let here = temporary.path();
    for file in ["runtime.h", "runtime.c", program] {
        fs::copy(
            Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/programs").join(file),
            here.join(file),
        )
        .unwrap();
    }
    let clang = "clang-22 --target=riscv64-linux-gnu -march=rv64im -mabi=lp64 \
                 -ffreestanding -fno-pic -fwrapv -fno-discard-value-names";
    run(here, &format!("{clang} -O2 -c runtime.c"));
    run(here, &format!("{clang} {level} -S -emit-llvm {program} -o program.ll"));
    run(here, "llc-22 program.ll -filetype=obj -o llvm.o");

    let generic = run(here, "llc-22 -global-isel -stop-before=instruction-select program.ll -o -");
    let selected =
        isel_riscv::driver().unwrap().select(&generic).unwrap_or_else(|error| panic!("{error}"));
    fs::write(here.join("ours.mir"), selected).unwrap();
    run(
        here,
        "llc-22 -global-isel -start-after=instruction-select -verify-machineinstrs ours.mir -filetype=obj -o ours.o",
    );

    let [ours, llvm] = ["ours", "llvm"].map(|name| {
        run(here, &format!("ld.lld-22 {name}.o runtime.o -o {name}"));
        run(here, &format!("qemu-riscv64 {name}"))
    });
    assert!(llvm.lines().count() > 50, "{program} printed next to nothing");
    let difference = ours.lines().zip(llvm.lines()).position(|(ours, llvm)| ours != llvm);
    assert_eq!((difference, ours.len()), (None, llvm.len()), "{program} at {level}");
}

#[test]
#[ignore = "needs LLVM 22 and qemu-user"]
fn programs_print_what_they_do_with_llvm() {
    for program in ["arithmetic.c", "memory.c", "control.c"] {
        compare(program, "-O0");
        compare(program, "-O2");
    }
}

#[test]
fn every_rule_can_win_and_none_tie() {
    isel_core::testing::assert_ranking(&isel_riscv::pipeline());
}
