//! Stages of rules and passes, and the [`Selector`] that they link into.

mod error;
mod finish;
mod fixed_registers;
mod selector;
mod stage;

use std::sync::Arc;

pub use error::{SelectError, SelectErrorKind};
pub use selector::Selector;
pub use stage::{Pass, Stage, Watcher, run_rules};

use crate::isa::Target;
use crate::rules::{Rule, RuleSet};
pub use crate::timings::{Phase, Timings, linking};

/// What to run, for any CPU of one target. Within a stage, steps run in the order they were added.
#[derive(Clone)]
pub struct Pipeline {
    target: &'static dyn Target,
    steps: Vec<(Stage, Step<Vec<&'static RuleSet>>)>,
    disabled: Vec<String>,
}

#[derive(Clone)]
enum Step<Rules> {
    Rules(Rules),
    Pass(Arc<dyn Pass>),
}

impl Pipeline {
    /// A pipeline without rules.
    pub fn new(target: &'static dyn Target) -> Self {
        // Selection counts on a forward walk before it, to have read through copies.
        let steps = [Stage::Combine, Stage::Select].map(|stage| (stage, Step::Rules(Vec::new())));
        Self { target, steps: steps.into(), disabled: Vec::new() }
    }

    /// The target.
    pub fn target(&self) -> &'static dyn Target {
        self.target
    }

    /// Adds rules to a stage. All rules of a stage share one table, which runs where the first
    /// were added.
    pub fn with_rules(mut self, stage: Stage, sets: &[&'static RuleSet]) -> Self {
        match self
            .steps
            .iter_mut()
            .find(|(at, step)| *at == stage && matches!(step, Step::Rules(_)))
        {
            Some((_, Step::Rules(present))) => present.extend(sets),
            _ => self.add(stage, Step::Rules(sets.to_vec())),
        }
        self
    }

    /// Adds a pass at the end of a stage.
    pub fn with_pass(mut self, stage: Stage, pass: impl Pass + 'static) -> Self {
        self.add(stage, Step::Pass(Arc::new(pass)));
        self
    }

    /// Adds a pass at the start of a stage.
    pub fn with_first_pass(mut self, stage: Stage, pass: impl Pass + 'static) -> Self {
        let start = self.steps.partition_point(|&(at, _)| at < stage);
        self.steps.insert(start, (stage, Step::Pass(Arc::new(pass))));
        self
    }

    /// Leaves out the rules and passes of a stage.
    pub fn without_stage(mut self, stage: Stage) -> Self {
        for (_, step) in self.steps.iter_mut().filter(|(at, _)| *at == stage) {
            *step = Step::Rules(Vec::new());
        }
        self.steps
            .retain(|&(at, _)| at != stage || matches!(stage, Stage::Combine | Stage::Select));
        self
    }

    /// Leaves out the rules that [answer to](Rule::answers_to) this name.
    pub fn without_rule(mut self, name: impl Into<String>) -> Self {
        self.disabled.push(name.into());
        self
    }

    /// Every rule, with its stage.
    pub fn rules(&self) -> impl Iterator<Item = (Stage, &'static Rule)> {
        self.steps.iter().flat_map(|(stage, step)| {
            let sets = if let Step::Rules(sets) = step { &sets[..] } else { &[] };
            sets.iter().flat_map(|set| set.rules).map(|rule| (*stage, rule))
        })
    }

    fn add(&mut self, stage: Stage, step: Step<Vec<&'static RuleSet>>) {
        let end = self.steps.partition_point(|&(at, _)| at <= stage);
        self.steps.insert(end, (stage, step));
    }
}
