//! Facts about a function that rules and passes ask for.

mod control_flow;
mod cycles;
mod dominators;
mod mode_switches;
mod known_bits;
pub mod uniformity;
mod watchers;

pub use control_flow::ControlFlow;
pub use cycles::{Cycle, CycleData, Cycles};
pub use dominators::Dominators;
pub use known_bits::{KnownBits, KnownBitsCache, KnownBitsQuery};
pub(crate) use watchers::Watchers;
pub use mode_switches::ModeSwitches;
