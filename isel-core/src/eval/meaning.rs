//! The meaning of an instruction, as data.

/// Some steps, then the value of each result.
#[derive(Clone, Copy, Debug)]
pub struct Meaning {
    /// The `let`s and statements, in order. [`Expr::Local`] reads their values.
    pub steps: &'static [Expr],
    /// The results.
    pub results: &'static [Expr],
}

/// An expression of the meaning language.
#[derive(Debug)]
pub enum Expr {
    /// A source of the instruction.
    Source(u8),
    /// The value of an earlier step.
    Local(u8),
    /// An integer, which takes the width of the values that it meets.
    Literal(i64),
    /// A primitive, on these arguments.
    Apply(&'static Primitive, &'static [Expr]),
}

impl Expr {
    #[doc(hidden)]
    pub const fn apply(
        primitive: &'static Primitive,
        count: usize,
        arguments: &'static [Expr],
    ) -> Self {
        assert!(primitive.arity == count, "wrong number of arguments for this primitive");
        Self::Apply(primitive, arguments)
    }
}

/// An operation of the meaning language.
#[derive(Debug)]
pub struct Primitive {
    /// Its name.
    pub name: &'static str,
    /// How many arguments it takes.
    pub arity: usize,
    /// What it computes.
    pub body: Meaning,
}

impl Primitive {
    #[doc(hidden)]
    pub const fn composed(name: &'static str, arity: usize, body: Meaning) -> Self {
        Self { name, arity, body }
    }
}
