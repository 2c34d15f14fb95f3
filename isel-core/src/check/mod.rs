//! Running the functions of a file, and checking one file against another.

mod arguments;
mod compare;
mod executable;
mod run;
mod samples;

pub use arguments::{Argument, ArgumentError, parse_number, show_number};
pub use compare::{Checker, Counterexample, Finding, Report};
pub use executable::Executable;
pub use run::{Ran, RunError};
