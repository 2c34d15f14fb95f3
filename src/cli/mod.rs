//! The command line: a file for each subcommand, and what they share.

mod check;
mod compile;
mod explain;
mod files;
mod pipeline;
mod report;
mod rules;
mod run;
mod select;
mod target;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use tracing_subscriber::EnvFilter;

use report::Failure;

/// An instruction selector for AMDGPU that reads and writes LLVM 22's MIR.
#[derive(Parser)]
#[command(name = "isel", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Select(select::Select),
    Compile(compile::Compile),
    Check(check::Check),
    Run(run::Run),
    Explain(explain::Explain),
    Rules(rules::Rules),
}

pub fn main() -> ExitCode {
    let arguments = Arguments::parse_from(std::env::args_os().map(with_two_dashes));
    if let Ok(filter) = EnvFilter::try_from_default_env() {
        tracing_subscriber::fmt()
            .with_env_filter(filter)
            .with_writer(std::io::stderr)
            .without_time()
            .log_internal_errors(false)
            .init();
    }
    let outcome = match arguments.command {
        Command::Select(command) => command.run(),
        Command::Compile(command) => command.run(),
        Command::Check(command) => Ok(command.run()),
        Command::Run(command) => command.run(),
        Command::Explain(command) => command.run(),
        Command::Rules(command) => command.run(),
    };
    outcome.unwrap_or_else(|failure: Failure| {
        failure.print();
        ExitCode::FAILURE
    })
}

/// llc spells its options with one dash.
fn with_two_dashes(argument: OsString) -> OsString {
    let name = argument.to_str().and_then(|text| text.split('=').next());
    if matches!(name, Some("-mcpu" | "-mattr" | "-mtriple")) {
        [OsString::from("-"), argument].into_iter().collect()
    } else {
        argument
    }
}
