//! Facts about a function that rules and passes ask for.

mod control_flow;
mod cycles;
mod dominators;
mod known_bits;
mod mode_switches;
pub mod uniformity;
mod watchers;

pub use control_flow::ControlFlow;
pub use cycles::{Cycle, CycleData, Cycles};
pub use dominators::Dominators;
pub use known_bits::{KnownBits, KnownBitsCache, KnownBitsQuery};
pub use mode_switches::ModeSwitches;
pub(crate) use watchers::Watchers;
