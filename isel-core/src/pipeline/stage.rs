//! The stages, and how each runs its rules.

use super::{SelectError, SelectErrorKind};
use crate::analysis::ControlFlow;
use crate::generic::FOREIGN;
use crate::isa::Subtarget;
use crate::isa::attributes::generic;
use crate::mir::{Function, InstRef, OperandKind};
use crate::rules::{Context, Direction, Emitter, Rule, Table};
use crate::text::inst_to_string;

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
    /// Every stage, in order.
    pub const ALL: [Self; 4] = [Self::Banks, Self::Combine, Self::Select, Self::Peephole];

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

/// Looks on as the rules of a stage meet each instruction.
pub trait Watcher {
    /// The table is about to be tried on the emitter's root.
    fn before(&mut self, _stage: Stage, _table: &Table, _emit: &mut Emitter) {}

    /// This rule has been applied, or none.
    fn after(&mut self, _rule: Option<&'static Rule>, _emit: &Emitter) {}
}

/// How many of the rules that came nearest an error shows.
const NEAREST_MISSES: usize = 3;

/// Applies a table to every instruction, as `stage` does.
pub fn run_rules(
    stage: Stage,
    table: &Table,
    emit: &mut Emitter,
    mut watcher: Option<&mut dyn Watcher>,
) -> Result<(), SelectError> {
    let subtarget = emit.subtarget();
    let first_new = emit.function().inst_ids();
    let is_traced = tracing::enabled!(tracing::Level::DEBUG);
    let direction = if stage == Stage::Select { Direction::Backward } else { Direction::Forward };
    let visit = |emit: &mut Emitter| {
        if let Some(watcher) = &mut watcher {
            watcher.before(stage, table, emit);
        }
        let rule = table.apply(emit);
        match (rule, stage) {
            (Some(rule), _) if is_traced => trace(rule),
            (None, Stage::Select) if is_generic(emit, emit.root()) => {
                return Err(no_rule(table, emit));
            }
            (None, Stage::Select) => subtarget.target.repair(emit, emit.root().id),
            (None, Stage::Peephole) if emit.root().id.as_u32() as usize >= first_new => {
                subtarget.target.repair(emit, emit.root().id);
            }
            _ => {}
        }
        if let Some(watcher) = &mut watcher {
            watcher.after(rule, emit);
        }
        Ok(())
    };
    let outcome = emit.walk(direction, visit, |emit, endless| {
        let rule = emit.root().rule.expand().and_then(|id| table.rule(id));
        let kind = SelectErrorKind::Endless(rule.map_or("", |rule| rule.name).into());
        SelectError::new(emit.function(), Some(endless.0), kind)
    });
    let unlinked =
        |error| SelectError::new(emit.function(), None, SelectErrorKind::Link(Box::new(error)));
    table.fault().map_err(unlinked).and(outcome)
}

#[cold]
fn trace(rule: &Rule) {
    tracing::debug!(rule = rule.name, at = %rule.location);
}

#[inline]
fn is_generic(cx: &Context, inst: InstRef) -> bool {
    cx.subtarget().is(inst.opcode, generic)
        || inst.opcode == FOREIGN && name_of(cx, inst).starts_with("G_")
}

#[cold]
fn no_rule(table: &Table, emit: &mut Emitter) -> SelectError {
    let (root, subtarget) = (emit.root(), emit.subtarget());
    let name = undeclared_intrinsic(emit, root).unwrap_or(name_of(emit, root));
    let kind = SelectErrorKind::NoRule(name.into());
    let mut error = SelectError::new(emit.function(), Some(root.id), kind);
    error
        .notes
        .push(format!("the rules saw `{}`", inst_to_string(emit.function(), subtarget, root.id)));
    let root_opcode = root.opcode;
    if let Ok(matcher) = table.reference(subtarget, root_opcode) {
        let nearest = matcher.explain(emit).into_iter().take(NEAREST_MISSES);
        error.notes.extend(nearest.map(|miss| format!("rule {miss}")));
    }
    if root_opcode == FOREIGN {
        error
            .notes
            .push(format!("this is no opcode or intrinsic that is known for {}", subtarget.cpu));
    } else if error.notes.len() == 1 {
        error
            .notes
            .push(format!("no rule has this opcode; was the MIR legalized for {}?", subtarget.cpu));
    }
    error
}

fn undeclared_intrinsic<'a>(cx: &'a Context, inst: InstRef) -> Option<&'a str> {
    inst.sources().iter().find_map(|source| {
        let OperandKind::Text(text) = source.kind() else { return None };
        cx.function().text(text).strip_prefix("intrinsic(@")?.strip_suffix(')')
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
