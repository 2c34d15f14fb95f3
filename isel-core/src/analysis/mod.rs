//! Facts about a function that rules and passes ask for.

mod control_flow;
mod cycles;
pub mod uniformity;
mod watchers;

pub use control_flow::ControlFlow;
pub use cycles::{Cycle, CycleData, Cycles};
pub(crate) use watchers::Watchers;
