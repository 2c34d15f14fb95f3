//! An instruction selector for AMDGPU that reads and writes LLVM's MIR.
//!
//! Build a function, select it, and walk the result:
//!
//! ```
//! use isel::prelude::*;
//!
//! let selector = isel::selector("gfx906")?;
//! let mut build = Builder::new("scale", selector.subtarget());
//! let half = build.argument(s32, vgprs(0, 1));
//! let factor = build.argument(s32, vgprs(1, 1));
//! let half = build.op_as(G_TRUNC, s16, [half]);
//! let wide = build.op_as(G_FPEXT, s32, [half]);
//! let result = build.op(G_FMA, [wide, factor, factor]);
//! build.ret(SI_RETURN, &[(vgprs(0, 1), result)]);
//! let mut function = build.finish()?;
//!
//! selector.select(&mut function)?;
//! let opcodes: Vec<_> = function.insts().map(|inst| inst.opcode).collect();
//! assert_eq!(opcodes, [COPY, COPY, V_FMA_MIX_F32, COPY, SI_RETURN]);
//! # Ok::<(), isel::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Select a function in memory | [`Builder`], [`selector`] and [`Selector::select`] |
//! | Select a file of MIR | [`select`], or a [`Driver`] for many files |
//! | Add rules or passes | [`pipeline()`], [`Pipeline::with_rules`] and [`Pipeline::with_pass`] |
//! | Write and test rules | [`prelude`] and [`testing`] |
//!
//! The feature `cli`, on by default, is for the `isel` command alone. A library turns it off with
//! `default-features = false`.

use std::sync::Arc;

pub use amdgpu_target as amdgpu;
pub use isel_core::driver::{Driver, Error};
pub use isel_core::mir::{Builder, Function};
pub use isel_core::pipeline::{Pass, Pipeline, SelectError, Selector, Stage};
pub use isel_core::{analysis, check, declare, driver, eval, explain, generic, isa};
pub use isel_core::{mir, pipeline, rules, testing, text};
pub use patterns::{self, pipeline};

/// What AMDGPU code and rules are written with: opcodes, types, banks, features and the macros.
pub mod prelude {
    pub use amdgpu_target::prelude::*;
    pub use amdgpu_target::registers::{sgprs, vgprs};

    pub use crate::{Builder, Stage};
}

/// The whole pipeline, linked for a CPU with its default features. Link once, and share it.
///
/// [`Driver::selector`] takes features, and a pipeline of your own.
///
/// ```
/// let error = isel::selector("gfx9o6").err().unwrap();
/// assert_eq!(error.to_string(), "unknown CPU `gfx9o6`; the nearest known one is `gfx906`");
/// ```
pub fn selector(cpu: &str) -> Result<Arc<Selector>, Error> {
    Driver::new(pipeline()).selector(cpu, "")
}

/// Selects every function of a MIR file. `cpu` is for those that have no "target-cpu".
///
/// ```
/// let selected = isel::select(&std::fs::read_to_string("examples/mix.mir")?, "gfx906")?;
/// assert!(selected.contains("V_FMA_MIX_F32"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn select(mir: &str, cpu: &str) -> Result<String, Error> {
    Driver::new(pipeline()).with_cpu(cpu)?.select(mir)
}

#[cfg(doctest)]
mod manual;
