//! What instructions compute.

mod meaning;
pub mod primitives;

pub use meaning::{Expr, Meaning, Primitive};
