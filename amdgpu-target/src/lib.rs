//! What an AMD GPU is: its CPUs and features, registers, instructions and operand legality.
//! The rules that select for it are in the `patterns` crate.

mod cpus;
pub mod encoding;
pub mod execution;
pub mod features;
pub mod formats;
mod function_info;
pub mod instructions;
mod known_bits;
mod mode;
pub mod modifiers;
pub mod registers;
pub mod spaces;
mod target;
mod test_domain;

pub use function_info::{Argument, CallingConvention, FunctionInfo};
pub use target::Amdgpu;

/// What a file of AMDGPU rules needs.
pub mod prelude {
    pub use isel_core::prelude::*;

    pub use crate::Amdgpu;
    pub use crate::features::*;
    pub use crate::instructions::*;
    pub use crate::modifiers::*;
    pub use crate::registers::{EXEC, EXEC_LO, M0, SCC, Sgpr, VCC, Vcc, Vgpr};
    pub use crate::spaces::*;
}

/// What a file of AMDGPU instruction declarations needs.
mod declare {
    pub use isel_core::declare::*;

    pub use crate::features::*;
    pub use crate::formats::*;
}
