//! `isel rules`

use std::collections::HashMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use isel_core::driver::{Driver, Loaded};
use isel_core::isa::{Opcode, Subtarget};
use isel_core::pipeline::{Stage, Watcher};
use isel_core::rules::{Emitter, Rule};
use serde_json::{Value, json};

use super::files::{Input, write_output};
use super::pipeline::find_name;
use super::report::Failure;
use super::target::TargetOptions;

/// List the rules of a CPU, count how often they fire, or draw a decision table
#[derive(clap::Args)]
#[command(mut_arg("mcpu", |cpu| cpu.required(true).help("The CPU, such as gfx906")))]
pub struct Rules {
    /// Generic MIR on which to count how often each rule fires
    #[arg(value_name = "IN.mir")]
    inputs: Vec<PathBuf>,
    /// Only rules whose name contains this
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    name: String,
    /// Only rules for this opcode, such as G_FMA
    #[arg(long)]
    opcode: Option<String>,
    /// Only rules of this stage
    #[arg(long, value_parser = PossibleValuesParser::new(Stage::ALL.map(Stage::name)).try_map(stage_named))]
    stage: Option<Stage>,
    /// Only rules that never fire on the inputs
    #[arg(long, requires = "inputs")]
    unused: bool,
    /// Draw the decision table of the opcode for Graphviz. The stage is select unless given
    #[arg(long, requires = "opcode", conflicts_with_all = ["inputs", "json", "name"])]
    dot: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    target: TargetOptions,
}

fn stage_named(name: String) -> Result<Stage, &'static str> {
    Stage::ALL.into_iter().find(|stage| stage.name() == name).ok_or("no such stage")
}

/// How often each rule has fired. Rules of different sets can share a name.
#[derive(Default)]
struct Counts(HashMap<*const Rule, u64>);

impl Watcher for Counts {
    fn after(&mut self, rule: Option<&'static Rule>, _: &Emitter) {
        if let Some(rule) = rule {
            *self.0.entry(rule).or_default() += 1;
        }
    }
}

impl Rules {
    pub fn run(self) -> Result<ExitCode, Failure> {
        let driver = self.target.driver(isel::pipeline())?;
        let selector = driver
            .selector(self.target.mcpu.as_deref().unwrap_or_default(), "")
            .map_err(Failure::new)?;
        let subtarget = selector.subtarget();
        let opcode =
            self.opcode.as_deref().map(|name| opcode_named(name, subtarget)).transpose()?;
        let text = match (opcode, selector.table(self.stage.unwrap_or(Stage::Select))) {
            (Some(opcode), Some(table)) if self.dot => table.to_graphviz(opcode, subtarget),
            _ if self.dot => return Err(Failure::new("this stage has no rules")),
            _ => self.list(&driver, subtarget, opcode)?,
        };
        write_output(Path::new("-"), &[text]).map(|()| ExitCode::SUCCESS)
    }

    fn list(
        &self,
        driver: &Driver,
        subtarget: &Subtarget,
        opcode: Option<Opcode>,
    ) -> Result<String, Failure> {
        let counts = self.count(driver)?;
        let fired = |rule: &Rule| {
            (!self.inputs.is_empty())
                .then(|| counts.0.get(&std::ptr::from_ref(rule)).copied().unwrap_or(0))
        };
        let root = |rule: &Rule| rule.pattern.root().map_or("", |root| subtarget.def(root).name);
        let rules = driver.pipeline().rules().filter(|&(stage, rule)| {
            rule.unmet(subtarget).is_none()
                && rule.name.contains(&self.name)
                && self.stage.is_none_or(|wanted| wanted == stage)
                && (opcode.is_none() || rule.pattern.root() == opcode)
                && (!self.unused || fired(rule) == Some(0))
        });
        if self.json {
            let row = |(stage, rule): (Stage, &Rule)| {
                let needs: Vec<_> = rule.requires.iter().map(ToString::to_string).collect();
                json!({ "rule": rule_json(rule), "stage": stage.name(), "root": root(rule), "needs": needs, "fired": fired(rule) })
            };
            return Ok(format!("{:#}\n", rules.map(row).collect::<Value>()));
        }
        Ok(rules.fold(String::new(), |mut text, (stage, rule)| {
            let count = fired(rule).map_or(String::new(), |count| format!("{count:>8}  "));
            let _ = writeln!(
                text,
                "{count}{:<9} {:<24} {:<40} {}",
                stage.name(),
                root(rule),
                rule.name,
                rule.location
            );
            text
        }))
    }

    fn count(&self, driver: &Driver) -> Result<Counts, Failure> {
        let mut counts = Counts::default();
        for path in &self.inputs {
            let input = Input::read(path)?;
            let failure = |error| Failure::of(&input, &error);
            let module = driver.parse(&input.text).map_err(failure)?;
            for &document in &module.documents {
                let Loaded { mut function, selector, .. } =
                    driver.load(&module.ir, document).map_err(failure)?;
                if let Err(error) = selector.select_watched(&mut function, &mut counts) {
                    let message = format!("`{}` is counted only in part", function.name);
                    Failure::warning(message, &error.into()).print();
                }
            }
        }
        Ok(counts)
    }
}

fn opcode_named(name: &str, subtarget: &Subtarget) -> Result<Opcode, Failure> {
    let opcodes: Vec<_> = subtarget.opcodes().collect();
    Ok(opcodes
        [find_name("opcode", name, opcodes.iter().map(|&opcode| subtarget.def(opcode).name))?])
}

pub fn rule_json(rule: &Rule) -> Value {
    json!({ "name": rule.name, "file": rule.location.file, "line": rule.location.line })
}
