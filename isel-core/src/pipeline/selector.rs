//! A pipeline linked for one CPU.

use cranelift_entity::PrimaryMap;

use super::finish::finish;
use super::{
    Phase, Pipeline, SelectError, SelectErrorKind, Stage, Step, Timings, Watcher, run_rules,
};
use crate::analysis::{ControlFlow, uniformity};
use crate::isa::Subtarget;
use crate::mir::{Function, InstRef, Origin, Progress, RuleId, verify};
use crate::rules::{Emitter, LinkError, Rule, Table};

/// Selects functions for one CPU. Threads can share it.
pub struct Selector {
    subtarget: Subtarget,
    steps: Vec<(Stage, Step<Table>)>,
    rules: PrimaryMap<RuleId, &'static Rule>,
}

impl Pipeline {
    /// Links the rules into decision tables for one CPU. The rules for an opcode are linked when
    /// it is first met, so most [`LinkError`]s come from selection, and from
    /// [`assert_ranking`](crate::testing::assert_ranking).
    pub fn link(&self, subtarget: Subtarget) -> Result<Selector, LinkError> {
        let mut rules = PrimaryMap::new();
        let mut link_step = |step: &Step<Vec<&'static crate::rules::RuleSet>>| match step {
            Step::Pass(pass) => Ok(Step::Pass(pass.clone())),
            Step::Rules(sets) => {
                let all = sets.iter().flat_map(|set| set.rules);
                let enabled =
                    all.filter(|rule| !self.disabled.iter().any(|name| rule.answers_to(name)));
                Table::link_on_demand(&subtarget, enabled.map(|rule| (rules.push(rule), rule)))
                    .map(Step::Rules)
            }
        };
        let steps = self.steps.iter().map(|(stage, step)| Ok((*stage, link_step(step)?)));
        Ok(Selector { steps: steps.collect::<Result<_, _>>()?, subtarget, rules })
    }
}

impl Selector {
    /// The CPU.
    pub fn subtarget(&self) -> &Subtarget {
        &self.subtarget
    }

    /// The rule that an instruction's [`rule`](crate::mir::InstHeader::rule) stands for.
    pub fn rule(&self, id: RuleId) -> Option<&'static Rule> {
        self.rules.get(id).copied()
    }

    /// Takes a function from wherever it is to selected code.
    pub fn select(&self, function: &mut Function) -> Result<(), SelectError> {
        self.select_timed(function, &mut Timings::default())
    }

    /// The same, and adds the time of each phase to `timings`.
    pub fn select_timed(
        &self,
        function: &mut Function,
        timings: &mut Timings,
    ) -> Result<(), SelectError> {
        self.run(function, timings, None)
    }

    /// The same, and shows `watcher` each instruction that a table meets.
    pub fn select_watched(
        &self,
        function: &mut Function,
        watcher: &mut dyn Watcher,
    ) -> Result<(), SelectError> {
        self.run(function, &mut Timings::default(), Some(watcher))
    }

    /// Gives each instruction of a selected function a comment that names its rule.
    pub fn annotate(&self, function: &mut Function) {
        let rule_of = |inst: InstRef| Some((inst.id, self.rule(inst.rule.expand()?)?));
        for (inst, rule) in function.insts().filter_map(rule_of).collect::<Vec<_>>() {
            let comment = function.add_text(&format!("{} ({})", rule.name, rule.location)).into();
            let origin = function.inst(inst).origin.expand().map(|origin| function.origins[origin]);
            let origin = function.origins.push(Origin { comment, ..origin.unwrap_or_default() });
            function.header_mut(inst).origin = origin.into();
        }
    }

    /// The table of a stage.
    pub fn table(&self, stage: Stage) -> Option<&Table> {
        self.steps.iter().find_map(|step| match step {
            (at, Step::Rules(table)) if *at == stage => Some(table),
            _ => None,
        })
    }

    fn run(
        &self,
        function: &mut Function,
        timings: &mut Timings,
        mut watcher: Option<&mut dyn Watcher>,
    ) -> Result<(), SelectError> {
        let _span = tracing::info_span!("function", name = function.name).entered();
        if function.progress == Progress::Translated {
            return Err(SelectError::new(function, None, SelectErrorKind::NotLegalized));
        }
        timings.time(Phase::Verify, || self.verify(function, SelectErrorKind::Invalid))?;
        let needs_banks = function.progress == Progress::Legalized;
        let mut flow = timings.time(if needs_banks { Phase::Banks } else { Phase::Select }, || {
            let mut flow = ControlFlow::new(function);
            flow.divergence = uniformity::analyse(function, &self.subtarget, &flow);
            flow
        });
        if needs_banks {
            timings.time(Phase::Banks, || {
                self.run_stage(Stage::Banks, function, &mut flow, &mut watcher)
            })?;
            function.progress = Progress::Banked;
        }
        if function.progress == Progress::Banked {
            timings.time(Phase::Select, || {
                self.run_stage(Stage::Combine, function, &mut flow, &mut watcher)?;
                self.run_stage(Stage::Select, function, &mut flow, &mut watcher)
            })?;
            function.progress = Progress::Selected;
        }
        timings.time(Phase::Peephole, || {
            self.run_stage(Stage::Peephole, function, &mut flow, &mut watcher)
        })?;
        timings.time(Phase::Select, || finish(function, &self.subtarget, &flow))?;
        timings.time(Phase::Verify, || self.verify(function, SelectErrorKind::IllFormedOutput))
    }

    fn verify(
        &self,
        function: &Function,
        kind: fn(String) -> SelectErrorKind,
    ) -> Result<(), SelectError> {
        verify(function, &self.subtarget)
            .map_err(|error| SelectError::new(function, error.inst, kind(error.message)))
    }

    fn run_stage(
        &self,
        stage: Stage,
        function: &mut Function,
        flow: &mut ControlFlow,
        watcher: &mut Option<&mut dyn Watcher>,
    ) -> Result<(), SelectError> {
        for (_, step) in self.steps.iter().filter(|(at, _)| *at == stage) {
            match step {
                Step::Rules(table) => {
                    let _span = tracing::info_span!("rules", stage = stage.name()).entered();
                    let watcher =
                        watcher.as_mut().map(|watcher| &mut **watcher as &mut dyn Watcher);
                    run_rules(
                        stage,
                        table,
                        &mut Emitter::new(function, &self.subtarget, flow),
                        watcher,
                    )?;
                }
                Step::Pass(pass) => {
                    let _span = tracing::info_span!("pass", name = pass.name()).entered();
                    pass.run(function, &self.subtarget, flow)?;
                }
            }
        }
        Ok(())
    }
}
