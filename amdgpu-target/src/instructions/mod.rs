//! The instructions, each with its operands, CPUs, properties and meaning.

mod control;
mod float_meanings;
mod generic_float;
mod generic_integer;
mod generic_memory;
mod indexing;
mod integer_meanings;
mod memory;
mod moves;
mod permutations;
mod scalar_float;
mod scalar_integer;
mod short_forms;
mod system;
mod vector_float;
mod vector_integer;
mod wave;

pub use control::*;
pub use generic_float::*;
pub use generic_integer::*;
pub use generic_memory::*;
pub use indexing::*;
pub use memory::*;
pub use moves::*;
pub use permutations::*;
pub use scalar_float::*;
pub use scalar_integer::*;
pub use short_forms::*;
pub use system::*;
pub use vector_float::*;
pub use vector_integer::*;
pub use wave::*;

/// Each set is declared `after` the one before it here.
pub(crate) const SETS: &[isel_core::isa::InstructionSet] = &[
    MOVES,
    GENERIC_INTEGER_OPS,
    SCALAR_INTEGER,
    VECTOR_INTEGER,
    GENERIC_FLOAT_OPS,
    VECTOR_FLOAT,
    SCALAR_FLOAT,
    SHORT_FORMS,
    GENERIC_MEMORY_OPS,
    SCALAR_MEMORY,
    VECTOR_MEMORY,
    VECTOR_ATOMICS,
    FORMATTED_MEMORY,
    LOCAL_MEMORY,
    MEMORY,
    CONTROL,
    SYSTEM,
    INDEXING,
    PERMUTATIONS,
    WAVE,
];
