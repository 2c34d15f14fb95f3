//! Which operands an instruction can take, and how MIR writes it.
//!
//! A [`Draft`] is an operation with a description of each source. [`Draft::check`] says whether one
//! form can hold it, or why not. Choosing the shortest encoding, repairing what a rule has built,
//! verifying, and every fold of the peephole stage are answers of that one function.

mod choice;
pub mod constants;
mod draft;
mod fields;
pub mod forms;
mod legality;
mod memory_spelling;
mod plain_spelling;
mod profile;
mod refusal;
mod repair;
mod rewrite;
mod source_set;
mod spelling;

pub use choice::{Encoding, VccUse};
pub use draft::{Draft, Place, Source};
pub use refusal::Refusal;
pub(crate) use repair::{repair, verify};
pub use rewrite::{constant_bits, materialize, place_sources, rewrite};
pub use source_set::SourceSet;
pub(crate) use spelling::spellings;
