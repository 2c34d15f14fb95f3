//! Why a function could not be selected.

use crate::mir::{Function, Inst};
use crate::rules::LinkError;

/// A function that could not be selected. It is left half done.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("in function `{function}`: {kind}")]
pub struct SelectError {
    /// The function's name.
    pub function: String,
    /// The instruction at fault.
    pub inst: Option<Inst>,
    /// The line of the input that it came from.
    pub line: Option<u32>,
    /// What went wrong.
    pub kind: SelectErrorKind,
    /// Where no rule matched: the instruction as the rules saw it, then the nearest misses.
    pub notes: Vec<String>,
}

/// What went wrong in a function.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SelectErrorKind {
    /// No rule matches the instruction with this opcode.
    #[error("cannot select {0}")]
    NoRule(String),
    /// This rule and others keep undoing one another.
    #[error("rule `{0}` keeps rewriting what it or another rule has built")]
    Endless(String),
    /// The rules for one of its opcodes do not link.
    #[error("{0}")]
    Link(Box<LinkError>),
    /// The function has not been legalized.
    #[error(
        "it is not legalized (`legalized: true` is missing); make the MIR with \
         `llc -global-isel -stop-before=regbankselect`"
    )]
    NotLegalized,
    /// A pass or the verifier found this.
    #[error("{0}")]
    Invalid(String),
    /// The verifier found this in what was selected, so a rule or a pass is at fault.
    #[error("the selected code is ill-formed: {0}")]
    IllFormedOutput(String),
}

impl SelectError {
    /// An error in `function`, at `inst` if there is one to blame.
    pub fn new(function: &Function, inst: Option<Inst>, kind: SelectErrorKind) -> Self {
        let line = inst.and_then(|inst| function.line_of(inst));
        Self { function: function.name.clone(), inst, line, kind, notes: Vec::new() }
    }
}
