//! Tests of rules against each other: every rule can win, and no tie is broken by chance.

use std::fmt;

use hashbrown::HashSet;

use super::case::{Case, Recipe};
use super::machine::{MODES, Machine};
use super::search::Search;
use crate::mir::RuleId;
use crate::pipeline::{Pipeline, Stage};
use crate::rules::{LinkError, ReferenceMatcher, Rule, Table, Variant};

/// How many of its own matches a rule may lose before it counts as hidden.
const CHANCES: usize = 400;
/// How many functions are tried for a pair of rules that may overlap.
const PAIR_TRIES: usize = 150;
/// The same on each further machine that has both rules.
const LATER_PAIR_TRIES: usize = 9;

/// Something wrong with a set of rules as a whole. Inputs are MIR, after the name of the CPU.
#[derive(Debug)]
#[allow(missing_docs)]
pub enum RankingFault {
    /// The rules do not link.
    Link(LinkError),
    /// `over` names a rule that the stage does not have.
    UnknownName { rule: &'static Rule, name: &'static str },
    /// Two rules have the same name.
    SameName(&'static Rule, &'static Rule),
    /// Wherever `rule` matches, another wins.
    Hidden { rule: &'static Rule, winner: &'static Rule, input: String },
    /// Both match, they are equally specific, and neither names the other.
    Ambiguous { first: &'static Rule, second: &'static Rule, input: String },
    /// The table and the plain matcher disagree, which is a fault of the engine.
    WrongTable { rule: &'static Rule, input: String },
}

impl fmt::Display for RankingFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let at = |rule: &Rule| format!("`{}` ({})", rule.name, rule.location);
        match self {
            Self::Link(error) => write!(f, "{error}"),
            Self::UnknownName { rule, name } => {
                write!(f, "rule {} is over `{name}`, which its stage does not have", at(rule))
            }
            Self::SameName(first, second) => {
                write!(f, "rules {} and {} have the same name", at(first), at(second))
            }
            Self::Hidden { rule, winner, input } => {
                write!(f, "rule {} never fires: {} wins, as here on {input}", at(rule), at(winner))
            }
            Self::Ambiguous { first, second, input } => write!(
                f,
                "rules {} and {} are equally specific; put one `over` the other. Both match on {input}",
                at(first),
                at(second)
            ),
            Self::WrongTable { rule, input } => {
                write!(
                    f,
                    "the table and the plain matcher disagree about rule {} on {input}",
                    at(rule)
                )
            }
        }
    }
}

/// Checks the rules of each stage against each other.
pub fn check_ranking(pipeline: &Pipeline) -> Vec<RankingFault> {
    let machines = Machine::all(pipeline.target());
    let mut faults = Vec::new();
    let mut names = hashbrown::HashMap::new();
    for (_, rule) in pipeline.rules() {
        // One rule may serve several stages.
        let other = names.insert(rule.name, rule).filter(|&earlier| !std::ptr::eq(earlier, rule));
        faults.extend(other.map(|earlier| RankingFault::SameName(earlier, rule)));
    }
    for stage in Stage::ALL {
        let rules: Vec<_> =
            pipeline.rules().filter(|&(at, _)| at == stage).map(|(_, rule)| rule).collect();
        if let Err(error) = check_stage(&rules, &machines, &mut faults) {
            faults.push(RankingFault::Link(error));
        }
    }
    faults
}

/// The rules of a stage, linked both ways for one machine.
struct Linked<'m> {
    machine: &'m Machine,
    table: Table,
    reference: ReferenceMatcher,
}

fn check_stage(
    rules: &[&'static Rule],
    machines: &[Machine],
    faults: &mut Vec<RankingFault>,
) -> Result<(), LinkError> {
    let numbered = || (0..).map(RuleId::from_u32).zip(rules.iter().copied());
    let mut linked = Vec::new();
    for machine in machines {
        let table = Table::link(&machine.subtarget, numbered())?;
        linked.push(Linked {
            machine,
            table,
            reference: ReferenceMatcher::new(&machine.subtarget, numbered())?,
        });
    }
    for &rule in rules {
        let unknown =
            rule.over.iter().filter(|name| !rules.iter().any(|other| other.is_named(name)));
        faults.extend(unknown.map(|&name| RankingFault::UnknownName { rule, name }));
        faults.extend(check_wins(&Search::new(rule, machines)?, &linked));
    }
    let (mut settled, mut met) = Default::default();
    for one in &linked {
        find_ties(one, &mut settled, &mut met, faults);
    }
    Ok(())
}

/// A rule that never fires even alone is left to its own test.
fn check_wins(search: &Search, linked: &[Linked]) -> Option<RankingFault> {
    let (rule, mut rng) = (search.rule, search.rng());
    let first = search.first(&mut rng)?;
    let known = first.recipe;
    let others = (0..CHANCES).filter_map(|_| search.another(known, None, 40, &mut rng));
    let mut fault = None;
    for mut hit in std::iter::once(first).chain(others) {
        let Linked { machine, table, reference } =
            linked.iter().find(|one| std::ptr::eq(one.machine, hit.bench.machine))?;
        let choices =
            hit.case.at_root(machine, |emit| (table.choose(emit), reference.choose(emit)))?;
        let input = || hit.case.describe(machine);
        match choices {
            (Some(winner), Some(same)) if std::ptr::eq(winner, same) => {
                if std::ptr::eq(winner, rule) {
                    return None;
                }
                fault.get_or_insert_with(|| RankingFault::Hidden { rule, winner, input: input() });
            }
            _ => return Some(RankingFault::WrongTable { rule, input: input() }),
        }
    }
    fault
}

/// `settled` holds the pairs of rules that have been reported, by where they are written, and `met`
/// those that have been tried on an earlier machine.
fn find_ties(
    linked: &Linked,
    settled: &mut HashSet<[(&str, u32); 2]>,
    met: &mut HashSet<(RuleId, RuleId)>,
    faults: &mut Vec<RankingFault>,
) {
    let subtarget = &linked.machine.subtarget;
    for opcode in subtarget.opcodes() {
        let all = linked.reference.variants(opcode);
        let variants = &all
            [..all.iter().take_while(|variant| variant.rule.unmet(subtarget).is_none()).count()];
        let mut tried = HashSet::new();
        for (index, first) in variants.iter().enumerate() {
            for second in &variants[index + 1..] {
                let places = [first, second]
                    .map(|variant| (variant.rule.location.file, variant.rule.location.line));
                // The rows of one family are ranked by their order.
                if places[0] != places[1]
                    && first.specificity() == second.specificity()
                    && !first.excludes(second)
                    && !settled.contains(&places)
                    && tried.insert((first.id, second.id))
                    && !is_over(first, second, variants)
                    && let is_new = met.insert((first.id, second.id))
                    && let Some(input) = common_input([first.rule, second.rule], linked, is_new)
                {
                    settled.insert(places);
                    faults.push(RankingFault::Ambiguous {
                        first: first.rule,
                        second: second.rule,
                        input,
                    });
                }
            }
        }
    }
}

/// Whether `over` leads from `first` to `second`, directly or through other rules.
fn is_over(first: &Variant, second: &Variant, variants: &[Variant]) -> bool {
    let mut reached = vec![first];
    for variant in variants {
        if reached.iter().any(|earlier| earlier.is_over(variant)) {
            reached.push(variant);
        }
    }
    reached.iter().any(|variant| variant.id == second.id)
}

/// A function on which the first rule wins, and the second matches too.
fn common_input(
    rules: [&'static Rule; 2],
    Linked { machine, reference, .. }: &Linked,
    is_new: bool,
) -> Option<String> {
    let mut rng = fastrand::Rng::with_seed(machine.name().bytes().map(u64::from).sum());
    (0..if is_new { PAIR_TRIES } else { LATER_PAIR_TRIES }).find_map(|attempt| {
        let recipe =
            Recipe { structure: rng.u64(..), details: rng.u64(..), forced: None, is_strict: true };
        let mut case = Case::build(&rules, recipe, machine, MODES[attempt % MODES.len()])?;
        let is_tie = case.at_root(machine, |emit| {
            let mut of_second = reference
                .variants(emit.root().opcode)
                .iter()
                .filter(|variant| std::ptr::eq(variant.rule, rules[1]));
            of_second.any(|variant| variant.matches(emit))
                && reference.choose(emit).is_some_and(|winner| std::ptr::eq(winner, rules[0]))
        })?;
        (is_tie && case.verify(machine).is_ok()).then(|| case.describe(machine))
    })
}
