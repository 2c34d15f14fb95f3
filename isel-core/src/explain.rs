//! Selection, with an account of every choice.

use std::fmt;

use hashbrown::HashMap;

use crate::generic::ERASED;
use crate::isa::Opcode;
use crate::isa::attributes::generic;
use crate::mir::{Function, Inst};
use crate::pipeline::{SelectError, Selector, Stage, Watcher};
use crate::rules::{Candidate, Emitter, ReferenceMatcher, Rule, Table, Verdict};
use crate::text::inst_to_string;

/// How many instructions below a root are watched for being folded into it.
const WATCHED: usize = 64;

/// One instruction, as one stage met it.
#[derive(Clone, Debug)]
pub struct Decision {
    /// The stage.
    pub stage: Stage,
    /// The line of the input that the instruction comes from.
    pub line: Option<u32>,
    /// The instruction.
    pub instruction: String,
    /// Every rule for its opcode: the winner, if there is one, then by how near they came.
    pub candidates: Vec<Candidate>,
    /// Why its operands had to be repaired, where they had to.
    pub repair: Option<String>,
    /// What the winner or the repair built.
    pub built: Vec<String>,
    /// The lines of the other instructions that the winner took in, in order.
    pub folded: Vec<u32>,
}

impl Decision {
    /// The rule that was applied.
    pub fn winner(&self) -> Option<&'static Rule> {
        self.candidates
            .first()
            .filter(|first| first.verdict == Verdict::Chosen)
            .map(|first| first.rule)
    }

    /// The rules that were not.
    pub fn losers(&self) -> &[Candidate] {
        &self.candidates[usize::from(self.winner().is_some())..]
    }
}

impl fmt::Display for Candidate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({}): {}", self.rule.name, self.rule.location, self.verdict)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Chosen => "applies",
            Self::Outranked => "matches too, but ranks lower",
            Self::Failed(reason) => reason,
        })
    }
}

/// Selects a function, and returns the decisions by line of the input. Given a `line`, they are
/// all that concern it: those where no rule applied, and those that fold it into another, too.
pub fn explain(
    selector: &Selector,
    function: &mut Function,
    line: Option<u32>,
) -> (Vec<Decision>, Result<(), SelectError>) {
    let mut recorder = Recorder { line, ..Recorder::default() };
    let outcome = selector.select_watched(function, &mut recorder);
    let Recorder { mut decisions, open, .. } = recorder;
    decisions.extend(open);
    decisions.sort_by_key(|decision| decision.line);
    (decisions, outcome)
}

#[derive(Default)]
struct Recorder {
    line: Option<u32>,
    matchers: HashMap<(Stage, Opcode), Option<ReferenceMatcher>>,
    /// The decision being made, which stays here if it ends in an error.
    open: Option<Decision>,
    /// The root of that decision, then the instructions that it reads from, the nearest first.
    tree: Vec<Inst>,
    decisions: Vec<Decision>,
}

impl Watcher for Recorder {
    fn before(&mut self, stage: Stage, table: &Table, emit: &mut Emitter) {
        let (root, subtarget) = (emit.root(), emit.subtarget());
        let line = emit.function().line_of(root.id);
        self.tree = tree_of(emit.function(), root.id);
        let is_wanted = |&inst: &Inst| emit.function().line_of(inst) == self.line;
        if self.line.is_some() && !self.tree.iter().any(is_wanted) {
            return;
        }
        let instruction = inst_to_string(emit.function(), subtarget, root.id);
        let is_repaired = stage == Stage::Select && !subtarget.is(root.opcode, generic);
        let verdict =
            is_repaired.then(|| subtarget.target.verify(subtarget, emit.function(), root));
        let repair = verdict.and_then(Result::err);
        let matcher = self
            .matchers
            .entry((stage, root.opcode))
            .or_insert_with(|| table.reference(subtarget, root.opcode).ok());
        let candidates = matcher.as_ref().map(|matcher| matcher.explain(emit)).unwrap_or_default();
        let (built, folded) = Default::default();
        self.open = Some(Decision { stage, line, instruction, candidates, repair, built, folded });
    }

    fn after(&mut self, rule: Option<&'static Rule>, emit: &Emitter) {
        let Some(mut decision) = self.open.take() else { return };
        let print = |&inst| inst_to_string(emit.function(), emit.subtarget(), inst);
        decision.built = emit.built().iter().map(print).collect();
        let function = emit.function();
        let erased = self.tree.iter().filter(|&&inst| function.inst(inst).opcode == ERASED);
        let lines = erased.filter_map(|&inst| function.line_of(inst));
        decision.folded = lines.filter(|&line| Some(line) != decision.line).collect();
        decision.folded.sort_unstable();
        decision.folded.dedup();
        let has_changed = rule.is_some() || decision.repair.is_some();
        let is_kept = match self.line {
            None => has_changed,
            line if line == decision.line => has_changed || !decision.candidates.is_empty(),
            Some(line) => has_changed && decision.folded.contains(&line),
        };
        if is_kept {
            self.decisions.push(decision);
        }
    }
}

fn tree_of(function: &Function, root: Inst) -> Vec<Inst> {
    let (mut tree, mut next) = (vec![root], 0);
    while let Some(&inst) = tree.get(next) {
        let defs =
            function.inst(inst).sources().iter().filter_map(|&source| function.def_of(source));
        tree.extend(defs.map(|def| def.id).take(WATCHED - tree.len()));
        next += 1;
    }
    tree
}
