//! Finding functions on which a rule fires.

use std::cell::Cell;

use fastrand::Rng;

use super::case::{Case, Recipe};
use super::machine::{MODES, Machine};
use super::sketch::ForcedShape;
use crate::analysis::ControlFlow;
use crate::mir::{FloatMode, RuleId};
use crate::rules::{Direction, Emitter, LinkError, Rule, Table};

/// How many tries a rule gets before it counts as never firing.
const PATIENCE: usize = 60_000;
/// How many tries may go by without one well-formed function. Those are the slow ones.
const BARREN: usize = 300;

/// A machine that has a rule, with a table of only that rule.
pub struct Bench<'m> {
    pub machine: &'m Machine,
    pub table: Table,
}

/// A case on which the rule fires.
pub struct Hit<'s, 'm> {
    pub case: Case,
    pub recipe: Recipe,
    pub bench: &'s Bench<'m>,
}

/// Seeded by the rule's name and by `ISEL_TEST_SEED`, so that a test always does the same.
pub struct Search<'m> {
    pub rule: &'static Rule,
    pub benches: Vec<Bench<'m>>,
    /// How many tries in a row have built no function.
    barren: Cell<usize>,
}

impl<'m> Search<'m> {
    pub fn new(rule: &'static Rule, machines: &'m [Machine]) -> Result<Self, LinkError> {
        let bench = |machine: &'m Machine| {
            Table::link(&machine.subtarget, [(RuleId::from_u32(0), rule)])
                .map(|table| Bench { machine, table })
        };
        let able = machines.iter().filter(|machine| rule.unmet(&machine.subtarget).is_none());
        Ok(Self { rule, benches: able.map(bench).collect::<Result<_, _>>()?, barren: Cell::new(0) })
    }

    pub fn rng(&self) -> Rng {
        let salt = std::env::var("ISEL_TEST_SEED").unwrap_or_default();
        let mix = |seed: u64, byte: u8| seed.wrapping_mul(131).wrapping_add(byte.into());
        Rng::with_seed(self.rule.name.bytes().chain(salt.bytes()).fold(0, mix))
    }

    /// Any hit at all. It keeps to what the target says can occur, unless nothing else helps.
    pub fn first(&self, rng: &mut Rng) -> Option<Hit<'_, 'm>> {
        let mut search = |is_strict, tries| {
            self.barren.set(0);
            (0..tries).take_while(|_| self.barren.get() < BARREN).find_map(|_| {
                let (structure, details) = (rng.u64(..), rng.u64(..));
                self.anywhere(Recipe { structure, details, forced: None, is_strict }, rng)
            })
        };
        search(true, PATIENCE / 20)
            .or_else(|| search(false, PATIENCE / 20))
            .or_else(|| search(true, PATIENCE))
    }

    /// A hit other than `known`: with new instructions if that comes easily, or else new constants.
    pub fn another(
        &self,
        known: Recipe,
        forced: Option<ForcedShape>,
        tries: usize,
        rng: &mut Rng,
    ) -> Option<Hit<'_, 'm>> {
        (0..tries).find_map(|attempt| {
            let keeps_structure = forced.is_none() && attempt >= tries / 2;
            let recipe = match keeps_structure {
                true => Recipe { details: rng.u64(..), ..known },
                false => Recipe { structure: rng.u64(..), details: rng.u64(..), forced, ..known },
            };
            self.anywhere(recipe, rng)
        })
    }

    fn anywhere(&self, recipe: Recipe, rng: &mut Rng) -> Option<Hit<'_, 'm>> {
        self.on(rng.choice(&self.benches)?, MODES[rng.usize(..MODES.len())], recipe)
    }

    /// Follows a recipe on one machine and mode.
    pub fn on<'s>(
        &self,
        bench: &'s Bench<'m>,
        mode: FloatMode,
        recipe: Recipe,
    ) -> Option<Hit<'s, 'm>> {
        self.barren.update(|tries| tries + 1);
        let mut case = Case::build(&[self.rule], recipe, bench.machine, mode)?;
        self.barren.set(0);
        case.at_root(bench.machine, |emit| bench.table.choose(emit))??;
        case.verify(bench.machine).ok()?;
        Some(Hit { case, recipe, bench })
    }
}

impl Case {
    /// Calls `visit` with an emitter at the root. What it builds has its operands repaired.
    pub fn at_root<T>(
        &mut self,
        machine: &Machine,
        visit: impl FnOnce(&mut Emitter) -> T,
    ) -> Option<T> {
        let (root, first_new, subtarget) =
            (self.root, self.function.inst_ids(), &machine.subtarget);
        let flow = ControlFlow::new(&self.function);
        let (mut visit, mut outcome) = (Some(visit), None);
        let step = |emit: &mut Emitter| {
            let inst = emit.root();
            if inst.id == root {
                outcome = visit.take().map(|visit| visit(emit));
            } else if inst.id.as_u32() as usize >= first_new
                && !subtarget.is(inst.opcode, crate::isa::attributes::generic)
            {
                subtarget.target.repair(emit, inst.id);
            }
            Ok(())
        };
        Emitter::new(&mut self.function, subtarget, &flow)
            .walk(Direction::Backward, step, |_, _| ())
            .ok()?;
        outcome
    }
}
