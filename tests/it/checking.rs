//! `isel run` and `isel check`, through the command line.

use std::fs;
use std::process::Command;

use tempfile::NamedTempFile;

const GENERIC: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/checking.mir");

/// The exit code, and all that was printed.
fn isel(command: &str, arguments: &[&str]) -> (i32, String) {
    let mut isel = Command::new(env!("CARGO_BIN_EXE_isel"));
    let output = isel.args([command, "--mcpu", "gfx900"]).args(arguments).output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code().unwrap(), text)
}

/// The selected file, with `old` replaced by `new`.
fn selected_with(old: &str, new: &str) -> NamedTempFile {
    let (file, (code, text)) = (NamedTempFile::new().unwrap(), isel("select", &[GENERIC]));
    assert!(code == 0 && text.contains(old), "{text}");
    fs::write(&file, text.replace(old, new)).unwrap();
    file
}

fn path(file: &NamedTempFile) -> &str {
    file.path().to_str().unwrap()
}

#[track_caller]
fn assert_prints((code, text): (i32, String), wanted: i32, pieces: &[&str]) {
    assert!(code == wanted && pieces.iter().all(|piece| text.contains(piece)), "{code}: {text}");
}

#[test]
fn run_gives_the_same_before_and_after_selection() {
    let selected = selected_with("", "");
    for file in [GENERIC, path(&selected)] {
        let lanes = isel("run", &[file, "difference", "10/20/-1", "3"]);
        assert_eq!(lanes, (0, "result: 7/17/-4\n".into()));
        let kernel = isel("run", &["--grid", "3", file, "scale", "f32[]=1,2,3,4", "-0.5"]);
        assert_eq!(kernel, (0, "argument 1: -0.5,-1.0,-1.5,4.0\n".into()));
    }
}

#[test]
fn run_says_what_is_wrong_with_its_arguments() {
    for (arguments, message) in [
        (&["difference", "1"][..], "takes 2 arguments, not 1"),
        (&["difference", "1", "2.5"], "`2.5` is not an integer of 32 bits"),
        (&["difference", "1", "u8[4]"], "only a pointer can be a buffer"),
        (&["scale", "f32[1]", "1/2"], "it is the same in all lanes"),
        (&["diference", "1", "2"], "difference"),
    ] {
        assert_prints(isel("run", &[&[GENERIC], arguments].concat()), 1, &[message]);
    }
}

#[test]
fn run_gives_up_after_its_steps() {
    assert_prints(isel("run", &["--steps", "100", GENERIC, "endless"]), 1, &["ran out of steps"]);
}

#[test]
fn check_exits_with_0_where_all_agree() {
    for function in ["difference", "scale"] {
        let totals = "1 agree, 0 differ, 0 could not be told; reached 1 of 1 blocks\n";
        assert_eq!(isel("check", &["--function", function, GENERIC]), (0, totals.into()));
    }
}

#[test]
fn check_exits_with_1_and_a_counterexample_where_a_result_differs() {
    let wrong = selected_with("V_SUB_U32", "V_SUBREV_U32");
    let pieces = [
        "difference: differs: the returned $vgpr0 in lane",
        "%a = ",
        "= G_SUB %a",
        "= V_SUBREV_U32",
        "1 agree, 1 differ, 1 could not be told",
    ];
    assert_prints(isel("check", &[GENERIC, path(&wrong)]), 1, &pieces);
}

#[test]
fn check_compares_stores() {
    let wrong = selected_with("V_MUL_F32", "V_ADD_F32");
    let found = isel("check", &["--function", "scale", GENERIC, path(&wrong)]);
    assert_prints(found, 1, &["scale: differs: global memory at", "should hold"]);
}

#[test]
fn check_exits_with_2_where_it_cannot_tell() {
    let pieces = ["endless: cannot tell: it ran out of steps", "2 agree, 0 differ, 1 could not"];
    assert_prints(isel("check", &[GENERIC]), 2, &pieces);

    let unknown = selected_with("V_SUB_U32", "V_NEVER_HEARD_OF");
    let found = isel("check", &["--function", "difference", GENERIC, path(&unknown)]);
    assert_prints(found, 2, &["cannot tell: `V_NEVER_HEARD_OF", "has no meaning"]);

    assert_prints(isel("check", &[GENERIC, GENERIC]), 2, &["it was not selected"]);
    assert_prints(isel("check", &["no-such-file.mir"]), 2, &["no-such-file.mir"]);
}
