//! What instructions compute.
//!
//! A declaration's [`Meaning`] is an expression over [`primitives`]. A [`Lane`] evaluates it on
//! [`Value`]s, which are concrete bits together with a mask of those that are undefined.

pub mod ieee;
mod lane;
mod meaning;
pub mod primitives;
mod value;

pub use lane::{Control, Halt, Lane, Machine};
pub use meaning::{Expr, Frame, Meaning, Primitive};
pub use value::Value;
