//! `isel explain`

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use isel_core::driver::{Error, Loaded};
use isel_core::explain::{Decision, explain};
use isel_core::text::Document;
use serde_json::{Value, json};

use super::files::{Input, write_output};
use super::pipeline::{PipelineOptions, find_name};
use super::report::Failure;
use super::rules::rule_json;
use super::target::TargetOptions;

/// How many losing rules are shown for each instruction of a whole function.
const NEAREST_LOSERS: usize = 3;

/// Tell which rule won for each instruction, and why the others lost
#[derive(clap::Args)]
pub struct Explain {
    /// Generic MIR, or - for standard input
    #[arg(value_name = "IN.mir")]
    input: PathBuf,
    /// Only this function
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// Only the instruction on this line, with every rule that lost
    #[arg(long, value_name = "N")]
    line: Option<u32>,
    /// Show every rule that lost, and not only the nearest
    #[arg(long)]
    all: bool,
    /// Print JSON, with every rule that lost
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    target: TargetOptions,
    #[command(flatten)]
    pipeline: PipelineOptions,
}

impl Explain {
    pub fn run(self) -> Result<ExitCode, Failure> {
        let input = Input::read(&self.input)?;
        let failure = |error: Error| Failure::of(&input, &error);
        let driver = self.target.driver(self.pipeline.pipeline()?)?;
        let module = driver.parse(&input.text).map_err(failure)?;
        let (mut text, mut functions, mut failures) = (String::new(), Vec::new(), Vec::new());
        for document in self.chosen(&input, &module.documents)? {
            let Loaded { mut function, selector, .. } =
                driver.load(&module.ir, document).map_err(failure)?;
            let (decisions, outcome) = explain(&selector, &mut function, self.line);
            if let (Some(line), [], Ok(())) = (self.line, &decisions[..], &outcome) {
                let message = "no rule meets this line: it holds no generic instruction, or one that \
                               is dead or is read through";
                return Err(Failure::at_line(&input, line, message));
            }
            let cpu = selector.subtarget().cpu;
            if self.json {
                let decisions: Vec<_> = decisions.iter().map(decision_json).collect();
                let error = outcome.as_ref().err().map(ToString::to_string);
                functions.push(json!({ "function": function.name, "cpu": cpu, "decisions": decisions, "error": error }));
            } else {
                let _ = writeln!(text, "{} on {cpu}", function.name);
                decisions.iter().for_each(|decision| self.print(decision, &mut text));
            }
            failures.extend(outcome.err().map(|error| failure(error.into())));
        }
        if self.json {
            text = format!("{:#}\n", Value::from(functions));
        }
        write_output(Path::new("-"), &[text])?;
        failures.iter().for_each(Failure::print);
        Ok(if failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn chosen<'a>(
        &self,
        input: &Input,
        documents: &[Document<'a>],
    ) -> Result<Vec<Document<'a>>, Failure> {
        if let Some(line) = self.line {
            let around = documents.iter().rev().find(|document| document.line <= line);
            let missing =
                || Failure::new(format!("line {line} of {} is in no function", input.name));
            return Ok(vec![*around.ok_or_else(missing)?]);
        }
        let Some(name) = &self.function else { return Ok(documents.into()) };
        let headers: Result<Vec<_>, _> =
            documents.iter().map(|document| document.header()).collect();
        let headers = headers.map_err(|error| Failure::of(input, &error.into()))?;
        Ok(vec![
            documents[find_name("function", name, headers.iter().map(|header| header.name()))?],
        ])
    }

    fn print(&self, decision: &Decision, out: &mut String) {
        let place = decision.line.map_or("added".into(), |line| format!("line {line}"));
        let _ = writeln!(out, "\n{place}, {}: {}", decision.stage.name(), decision.instruction);
        let _ = match (decision.winner(), &decision.repair) {
            (Some(rule), _) => writeln!(out, "  won   {} ({})", rule.name, rule.location),
            (None, Some(reason)) => writeln!(out, "  needs repair: {reason}"),
            (None, None) => writeln!(out, "  no rule applies"),
        };
        if !decision.folded.is_empty() {
            let lines: Vec<_> = decision.folded.iter().map(u32::to_string).collect();
            let _ = writeln!(out, "  folds line {}", lines.join(", "));
        }
        for built in &decision.built {
            let _ = writeln!(out, "  built {built}");
        }
        let losers = decision.losers();
        let shown = if self.all || self.line.is_some() { losers.len() } else { NEAREST_LOSERS };
        for loser in losers.iter().take(shown) {
            let _ = writeln!(out, "  lost  {loser}");
        }
        if losers.len() > shown {
            let _ = writeln!(out, "  lost  {} more", losers.len() - shown);
        }
    }
}

fn decision_json(decision: &Decision) -> Value {
    let losers = decision.losers().iter();
    let losers = losers
        .map(|loser| json!({ "rule": rule_json(loser.rule), "reason": loser.verdict.to_string() }));
    json!({
        "line": decision.line,
        "stage": decision.stage.name(),
        "instruction": decision.instruction,
        "winner": decision.winner().map(rule_json),
        "repair": decision.repair,
        "folded": decision.folded,
        "built": decision.built,
        "losers": losers.collect::<Vec<_>>(),
    })
}
