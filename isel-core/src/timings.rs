//! Where the time goes.

use std::cell::Cell;
use std::time::{Duration, Instant};

/// A part of a run that is timed by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Phase {
    Read,
    /// Making the tables for a CPU. Each is made when it is first needed, within another phase.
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

thread_local! {
    /// How long this thread has spent in [`linking`].
    static LINKED: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

/// Makes a table that is made once for a CPU, and counts the time for [`Phase::Link`].
pub fn linking<T>(make: impl FnOnce() -> T) -> T {
    let (before, start) = (LINKED.get(), Instant::now());
    let table = make();
    LINKED.set(before + start.elapsed());
    table
}

/// The time spent in each phase, summed over functions and threads.
#[derive(Clone, Copy, Debug, Default)]
pub struct Timings([Duration; Phase::ALL.len()]);

impl Timings {
    /// Runs `work` and adds its time to `phase`.
    pub fn time<T>(&mut self, phase: Phase, work: impl FnOnce() -> T) -> T {
        let (linked_before, start) = (LINKED.get(), Instant::now());
        let outcome = work();
        let linked = LINKED.get() - linked_before;
        self.0[phase as usize] += start.elapsed().saturating_sub(linked);
        self.0[Phase::Link as usize] += linked;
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
