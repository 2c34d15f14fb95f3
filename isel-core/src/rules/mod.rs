//! Rules, from the data that `patterns!` writes to the engine that applies them.
//!
//! | File | Its job |
//! |---|---|
//! | `rule`, `pattern` | A rule as constant data |
//! | `variant` | The normal form: a list of tests for each order of commutative operands |
//! | `ranking` | Which rule is tried first |
//! | `table`, `sieve` | The decision table for one CPU, and its part for one opcode |
//! | `reference`, `wording`, `drawing` | The plain matcher, its explanations, and pictures of the table |
//! | `context` | What matchers and guards can see |
//! | `emitter` | What right sides build with |
//! | `copies` | Reading through copies, and through the parts of wide values |
//! | `walk` | Visiting a function's instructions while they are being replaced |

mod context;
mod copies;
mod drawing;
mod emission;
mod emitter;
mod pattern;
mod probe;
mod ranking;
mod reference;
mod rule;
mod sieve;
mod table;
mod variant;
mod walk;
mod wording;

pub use context::Context;
pub use emission::{Emission, IntoOperand, Replacement, ResultShape, spread};
pub use emitter::Emitter;
pub use pattern::{ComplexPattern, Constraint, Fragment, MemoryBits, Pattern, constraints};
pub use reference::{Candidate, ReferenceMatcher, Verdict};
pub use rule::{Location, Miss, Rewrite, Rule, RuleSet};
pub use table::{LinkError, Table};
pub(crate) use variant::Variant;
pub use walk::{Direction, Endless};
