//! Checks that a function is well-formed, be it generic, selected or in between.

mod generic_types;
mod operands;
mod structure;

pub(crate) use generic_types::broken_type_rule;

use super::{Function, Inst, Operand};
use crate::analysis::{ControlFlow, Dominators};
use crate::isa::Subtarget;
use crate::text::operand_to_string;

/// The first thing that is wrong with a function.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct VerifyError {
    /// The instruction at fault.
    pub inst: Option<Inst>,
    /// What is wrong.
    pub message: String,
}

/// Checks SSA form and dominance, branches, operand counts, types, banks and classes. In a
/// [selected](super::Progress::Selected) function the target checks its operand rules too.
pub fn verify(function: &Function, subtarget: &Subtarget) -> Result<(), VerifyError> {
    if function.layout.is_empty() {
        return Err(VerifyError { inst: None, message: "it has no block".into() });
    }
    let flow = ControlFlow::new(function);
    let dominators = Dominators::new(function, &flow);
    let mut verifier = Verifier {
        function,
        subtarget,
        flow,
        dominators,
        is_defined: vec![false; function.regs.len()],
        edges: Default::default(),
    };
    function.layout.iter().try_for_each(|&block| verifier.check_block(block))
}

struct Verifier<'a> {
    function: &'a Function,
    subtarget: &'a Subtarget,
    flow: ControlFlow,
    dominators: Dominators,
    /// For each register, whether the walk has passed its definition.
    is_defined: Vec<bool>,
    edges: structure::Edges,
}

type Check = Result<(), String>;

/// Fails with a formatted message unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            return Err(format!($($message)*));
        }
    };
}
use require;

impl Verifier<'_> {
    #[cold]
    fn name(&self, operand: Operand) -> String {
        format!("`{}`", operand_to_string(self.function, self.subtarget, operand))
    }
}
