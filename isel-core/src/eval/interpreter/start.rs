//! The state in which a run begins.

use std::sync::Arc;

use super::Memory;
use crate::eval::lane::set_bits;
use crate::eval::{Seed, Value};
use crate::mir::Operand;

/// The private address at which the stack of a run starts.
pub const STACK_START: u32 = 0x400;

/// Everything that a run depends on.
#[derive(Clone)]
pub struct Start {
    /// The source of the memory and the physical registers that are not given. It also settles a
    /// dynamic denormal mode.
    pub seed: Seed,
    /// The waves, with those of one work-group next to one another.
    pub waves: Vec<WaveStart>,
    /// The memory that is given, in layers of which the first counts most.
    pub memory: Vec<Arc<Memory>>,
    /// How many instructions the waves may run in all.
    pub steps: u64,
    /// Whether the outcome gets a [`trace`](super::Outcome::trace).
    pub is_traced: bool,
}

impl Start {
    /// One wave, with the lanes of `exec` active.
    pub fn new(seed: Seed, exec: u64) -> Self {
        Self {
            seed,
            waves: vec![WaveStart::new(0, exec)],
            memory: Vec::new(),
            steps: 100_000,
            is_traced: false,
        }
    }

    /// The first wave.
    pub fn wave(&mut self) -> &mut WaveStart {
        &mut self.waves[0]
    }
}

/// How one wave begins.
#[derive(Clone)]
pub struct WaveStart {
    /// The number of its work-group.
    pub group: u32,
    /// Its active lanes.
    pub exec: u64,
    /// The registers that are given, each with a value for every active lane.
    pub registers: Vec<(Operand, Vec<Value>)>,
}

impl WaveStart {
    /// A wave without any register given.
    pub fn new(group: u32, exec: u64) -> Self {
        Self { group, exec, registers: Vec::new() }
    }

    /// Gives a register, virtual or physical, a value for each active lane. One that all lanes
    /// share takes the first, and a lane mask one bit of each. The rest of it is undefined.
    pub fn set(&mut self, register: impl Into<Operand>, value: impl FnMut(u32) -> Value) {
        self.registers.push((register.into(), set_bits(self.exec).map(value).collect()));
    }
}
