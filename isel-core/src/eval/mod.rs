//! What instructions compute.
//!
//! A declaration's [`Meaning`] is an expression over [`primitives`]. A [`Lane`] evaluates it on
//! [`Value`]s, which are concrete bits together with a mask of those that are undefined. A
//! [`Program`] runs whole functions from a [`Start`], and [`Outcome::compare`] tells whether one
//! run refines another.

mod environment;
pub mod ieee;
mod interpreter;
mod lane;
mod launch;
mod meaning;
pub mod primitives;
mod promises;
mod seed;
mod value;

pub use environment::{Environment, PlainEnvironment, Sharing, Special};
pub use interpreter::*;
pub use lane::{Control, Halt, Lane, Machine};
pub use launch::{Callee, Grid, Launch, Runtime};
pub use meaning::{Expr, Frame, Meaning, Primitive};
pub use seed::{Flavour, Seed};
pub use value::Value;
