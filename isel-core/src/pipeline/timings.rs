//! Where the time goes.

use std::time::{Duration, Instant};

/// A part of a run that is timed by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Phase {
    Read,
    Link,
    Banks,
    /// Selection, with combining and the analyses that both need.
    Select,
    Peephole,
    Verify,
    Write,
}

impl Phase {
    /// Every phase with its name, in the order of a run.
    pub const ALL: [(Self, &str); 7] = [
        (Self::Read, "read"),
        (Self::Link, "link"),
        (Self::Banks, "banks"),
        (Self::Select, "select"),
        (Self::Peephole, "peephole"),
        (Self::Verify, "verify"),
        (Self::Write, "write"),
    ];
}

/// The time spent in each phase, summed over functions and threads.
#[derive(Clone, Copy, Debug, Default)]
pub struct Timings([Duration; Phase::ALL.len()]);

impl Timings {
    /// Runs `work` and adds its time to `phase`.
    pub fn time<T>(&mut self, phase: Phase, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let outcome = work();
        self.0[phase as usize] += start.elapsed();
        outcome
    }

    /// The time spent in `phase`.
    pub fn of(&self, phase: Phase) -> Duration {
        self.0[phase as usize]
    }
}

impl std::ops::AddAssign for Timings {
    fn add_assign(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(sum, more)| *sum += more);
    }
}
