//! Why an encoding cannot hold some operands.

/// The reason that a form refuses a [`Draft`](super::Draft). A number is the index of a source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Refusal {
    #[error("the instruction has no such encoding on this CPU")]
    NoSuchForm,
    #[error("this encoding needs vcc, which is not free")]
    VccIsTaken,
    #[error("this encoding has no field for a modifier of the result")]
    ResultModifier,
    #[error("this encoding has no field for a modifier of source {0}")]
    SourceModifier(u8),
    #[error("source {0} must be in a vector register")]
    NeedsVector(u8),
    #[error("source {0} must be in a scalar register")]
    NeedsScalar(u8),
    #[error("source {0} must be in a register")]
    NeedsRegister(u8),
    #[error("source {0} must be a constant that fits the instruction's own field")]
    NeedsShortConstant(u8),
    #[error("source {0} is no inline constant, and this encoding has no literal on this CPU")]
    NoLiteral(u8),
    #[error("source {0} is neither an inline constant nor a value that a 32-bit literal can give")]
    WideLiteral(u8),
    #[error("source {0} needs a second literal, and an instruction has only one")]
    SecondLiteral(u8),
    #[error(
        "it reads more scalar registers and literals than the {0} that the constant bus carries"
    )]
    ConstantBus(u8),
    #[error("the value to scale must be the same operand as the numerator or the denominator")]
    ScalesAnotherValue,
}
