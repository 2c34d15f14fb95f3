//! Runs the `isel` binary, for the tests that meet it as users do.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

pub const MIX: &str = include_str!("../../examples/mix.mir");

/// What a run printed, and its exit status.
#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let Output { status, stdout, stderr } = command.output().unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self { status: status.code(), out: text(&stdout), err: text(&stderr) }
    }

    /// The output of a run that must succeed.
    #[track_caller]
    pub fn output(self) -> String {
        assert_eq!(self.status, Some(0), "{}", self.err);
        self.out
    }

    /// The run must have failed without a panic, and have said each of `phrases`.
    #[track_caller]
    pub fn assert_refused(&self, phrases: &[&str]) {
        assert_eq!(self.status, Some(1), "for {phrases:?}: {}", self.err);
        assert_has(&self.err, phrases);
    }
}

#[track_caller]
pub fn assert_has(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "`{phrase}` is not in:\n{text}");
    }
}

/// `isel` in `directory`, with the words of `line` as its arguments.
pub fn isel(directory: impl AsRef<Path>, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_isel"));
    command.current_dir(directory).args(line.split_whitespace());
    command.env_remove("RUST_LOG");
    command
}

/// Runs `isel` with the words of `line`, and then a file `in.mir` that holds `text`.
pub fn run_on(text: impl AsRef<[u8]>, line: &str) -> Ran {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("in.mir"), text).unwrap();
    Ran::of(isel(&directory, line).arg("in.mir"))
}

/// The example with one piece of it replaced everywhere.
#[track_caller]
pub fn mix_with(old: &str, new: &str) -> String {
    assert!(MIX.contains(old), "the example has no `{old}`");
    MIX.replace(old, new)
}
