//! The stages, and how each runs its rules.

use super::{SelectError, SelectErrorKind};
use crate::analysis::ControlFlow;
use crate::generic::FOREIGN;
use crate::isa::Subtarget;
use crate::isa::attributes::generic;
use crate::mir::{Function, InstRef};
use crate::rules::{Context, Direction, Emitter, Table};

/// A part of the pipeline. They run in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Stage {
    /// Gives registers their banks, and lowers what a bank cannot do. Only for input without banks.
    Banks,
    /// Simplifies generic instructions.
    Combine,
    /// Replaces generic instructions with the target's.
    Select,
    /// Improves selected instructions.
    Peephole,
}

impl Stage {
    /// Its name in logs and listings.
    pub fn name(self) -> &'static str {
        match self {
            Self::Banks => "banks",
            Self::Combine => "combine",
            Self::Select => "select",
            Self::Peephole => "peephole",
        }
    }
}

/// Work on a whole function that no rule can express.
pub trait Pass: Send + Sync {
    /// Its name in logs.
    fn name(&self) -> &'static str;

    /// Changes the function. A pass that changes blocks or edges renews `flow`.
    fn run(
        &self,
        function: &mut Function,
        subtarget: &Subtarget,
        flow: &mut ControlFlow,
    ) -> Result<(), SelectError>;
}

/// Applies a table to every instruction, as `stage` does.
pub fn run_rules(stage: Stage, table: &Table, emit: &mut Emitter) -> Result<(), SelectError> {
    let subtarget = emit.subtarget();
    let first_new = emit.function().inst_ids();
    let direction = if stage == Stage::Select { Direction::Backward } else { Direction::Forward };
    let visit = |emit: &mut Emitter| {
        if let Some(rule) = table.apply(emit) {
            tracing::debug!(rule = rule.name, at = %rule.location);
            return Ok(());
        }
        let root = emit.root();
        let is_generic = subtarget.is(root.opcode, generic)
            || root.opcode == FOREIGN && name_of(emit, root).starts_with("G_");
        match stage {
            Stage::Select if is_generic => {
                let kind = SelectErrorKind::NoRule(name_of(emit, root).into());
                return Err(SelectError::new(emit.function(), Some(root.id), kind));
            }
            Stage::Select => subtarget.target.repair(emit, root.id),
            Stage::Peephole if root.id.as_u32() as usize >= first_new => {
                subtarget.target.repair(emit, root.id)
            }
            _ => {}
        }
        Ok(())
    };
    emit.walk(direction, visit, |emit, endless| {
        let rule = emit.root().rule.expand().and_then(|id| table.rule(id));
        let kind = SelectErrorKind::Endless(rule.map_or("", |rule| rule.name).into());
        SelectError::new(emit.function(), Some(endless.0), kind)
    })
}

fn name_of<'a>(cx: &'a Context, inst: InstRef) -> &'a str {
    let (function, subtarget) = (cx.function(), cx.subtarget());
    let mnemonic =
        inst.origin.expand().and_then(|origin| function.origins[origin].mnemonic.expand());
    match mnemonic {
        Some(text) if inst.opcode == FOREIGN => function.text(text),
        _ => subtarget.intrinsic(inst.opcode).unwrap_or(subtarget.def(inst.opcode).name),
    }
}
