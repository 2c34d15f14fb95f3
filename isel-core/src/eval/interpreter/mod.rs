//! Runs functions a wave at a time: generic, selected or any mix, with or without banks.
//!
//! ```text
//! let mut start = Start::new(Seed::new(7), 0b1011);
//! start.wave().set(x, |lane| Value::from(lane));
//! let expected = Program::of(&before, &subtarget).run_as_reference(&start, &[result]);
//! let actual = Program::of(&after, &subtarget).run(&start, &[result]);
//! assert_eq!(expected.compare(&actual), Verdict::Agrees);
//! ```
//!
//! A register holds what was written to it. A generic instruction reads and writes only the bits
//! of its type, and leaves those above undefined; a selected one sees the whole register.

mod calls;
mod memory;
mod outcome;
mod program;
mod registers;
mod start;
mod step;
mod wave;

pub use memory::{Memory, Place, symbol_address};
pub use outcome::{Difference, Ending, Event, Observation, Outcome, Subject, Verdict, Write};
pub use program::Program;
pub use start::{STACK_START, Start, WaveStart};
