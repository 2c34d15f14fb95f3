//! What is wrong with a file, and where.

/// A run of characters within one line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The line, from 1.
    pub line: u32,
    /// The first character, from 1.
    pub column: u32,
    /// How many characters there are.
    pub length: u32,
}

impl Position {
    /// The first character of a line.
    pub const fn start_of(line: u32) -> Self {
        Self { line, column: 1, length: 1 }
    }
}

/// Text that is not valid MIR.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}:{}: {message}", position.line, position.column)]
pub struct ReadError {
    /// The offending text.
    pub position: Position,
    /// What is wrong with it.
    pub message: String,
}

impl ReadError {
    /// An error at `position`.
    pub fn new(position: Position, message: impl Into<String>) -> Self {
        Self { position, message: message.into() }
    }
}
