//! Which operands an instruction can take, and how MIR writes it.

mod memory_spelling;
mod plain_spelling;
mod repair;
mod spelling;

pub(crate) use repair::repair;
pub(crate) use spelling::spellings;
