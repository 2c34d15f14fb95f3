//! The target-independent half of the `isel` instruction selector.
//!
//! | Module | Its job |
//! |---|---|
//! | [`mir`] | Functions in memory |
//! | [`text`] | LLVM's MIR, read and written |
//! | [`isa`] | What a target declares: instructions, registers, features |
//! | [`generic`] | The generic opcodes, declared like a target's |
//! | [`analysis`] | Facts about a function that rules ask for |
//! | [`banks`] | Giving each register a bank |
//! | [`rules`] | Rules as data, the table they link into, and the engine that runs it |
//! | [`pipeline`] | Stages of rules and passes, linked into a selector |
//! | [`driver`] | A pipeline run over whole files |
//! | [`explain`] | Why each rule won or lost |
//! | [`eval`] | What instructions compute |
//! | [`check`] | Running the functions of a file, and checking them against their selection |
//! | [`testing`] | The tests derived from rules |

// The macros name this crate by its path, and are used inside it too.
extern crate self as isel_core;

pub mod analysis;
pub mod banks;
pub mod check;
pub mod driver;
pub mod eval;
pub mod explain;
pub mod generic;
pub mod isa;
pub mod mir;
pub mod pipeline;
pub mod rules;
pub mod testing;
pub mod text;
mod timings;

/// What a file of instruction declarations needs.
pub mod declare {
    pub use crate::eval::primitives::*;
    pub use crate::isa::attributes::*;
    pub use crate::isa::operand_types::*;
    pub use crate::isa::{Execution, Format, OperandType, Properties};
    pub use crate::mir::predicates::*;
    pub use isel_macros::{instructions, meanings};

    #[doc(hidden)]
    pub use crate as isel_core;
}

/// What a file of rules needs.
pub mod prelude {
    pub use crate::generic::*;
    pub use crate::isa::Opcode;
    pub use crate::mir::predicates::*;
    pub use crate::mir::types::*;
    pub use crate::mir::{InstFlags, InstRef, Operand, Type};
    pub use crate::rules::constraints::*;
    pub use crate::rules::{Context, Emission, Emitter};
    pub use isel_macros::{complex_pattern, emitter, families, fragments, patterns};

    // What the macros name, also for a crate that has this one only through another.
    #[doc(hidden)]
    pub use crate as isel_core;
}
