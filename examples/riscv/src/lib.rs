//! An instruction selector for RV64IM: 64-bit RISC-V with multiplication, in the `medlow` code
//! model. It is the example of `docs/writing-a-target.md`.
//!
//! ```
//! let mir = "
//! name: increment
//! legalized: true
//! regBankSelected: true
//! body: |
//!   bb.0:
//!     %0:gprb(s64) = COPY $x10
//!     %1:gprb(s64) = G_CONSTANT i64 1
//!     %2:gprb(s64) = G_ADD %0, %1
//!     $x10 = COPY %2(s64)
//!     PseudoRET implicit $x10
//! ";
//! assert!(isel_riscv::driver()?.select(mir)?.contains("ADDI %0, 1"));
//! # Ok::<(), isel_core::driver::Error>(())
//! ```

pub mod instructions;
pub mod machine;
pub mod rules;

use isel_core::driver::{Driver, Error};
use isel_core::pipeline::{Pipeline, Stage};

pub use machine::Riscv;

#[cfg(doctest)]
#[doc = include_str!(concat!("../../../", "docs/writing-a-target.md"))]
mod guide {}

/// Every rule, for any CPU.
pub fn pipeline() -> Pipeline {
    let sets = [&rules::VALUES, &rules::ARITHMETIC, &rules::MEMORY, &rules::CONTROL];
    Pipeline::new(&Riscv).with_rules(Stage::Select, &sets)
}

/// What selects whole MIR files.
pub fn driver() -> Result<Driver, Error> {
    Driver::new(pipeline()).with_cpu("generic-rv64")
}
