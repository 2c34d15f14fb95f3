//! `isel check`

use std::fmt::Write;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressStyle};
use isel_core::check::{Checker, Executable, Finding, Report};
use rayon::prelude::*;

use super::files::{Input, write_output};
use super::pipeline::{PipelineOptions, find_name};
use super::report::Failure;
use super::target::TargetOptions;

const DIFFERS: u8 = 1;
const CANNOT_TELL: u8 = 2;

/// Run generic and selected functions on the same seeded input, and compare what they do
///
/// Exits with 0 where all agree, 1 where any differs, and 2 where it could not tell.
#[derive(clap::Args)]
pub struct Check {
    /// Generic MIR, or - for standard input
    #[arg(value_name = "IN.mir")]
    input: PathBuf,
    /// The same functions after selection [default: select them now]
    #[arg(value_name = "SELECTED.mir")]
    selected: Option<PathBuf>,
    #[command(flatten)]
    target: TargetOptions,
    #[command(flatten)]
    pipeline: PipelineOptions,
    /// Check only the function of this name
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// Try N times as many inputs
    #[arg(long, value_name = "N", default_value = "1")]
    effort: NonZeroU32,
    /// List the functions that agree too
    #[arg(short, long)]
    verbose: bool,
}

impl Check {
    /// Status 1 is kept for a difference, so an error has that of a check that could not tell.
    pub fn run(self) -> ExitCode {
        self.check().unwrap_or_else(|failure| {
            failure.print();
            CANNOT_TELL.into()
        })
    }

    fn check(&self) -> Result<ExitCode, Failure> {
        let (generic, selected) = self.read()?;
        let names: Vec<_> = generic.names().collect();
        let chosen = match &self.function {
            Some(name) => {
                find_name("function", name, generic.names()).map(|index| index..index + 1)?
            }
            None => 0..names.len(),
        };
        let checker = Checker::new(&generic, &selected, self.effort.get());
        let style =
            ProgressStyle::with_template("checking {wide_bar} {pos}/{len} functions, {elapsed}");
        let progress =
            ProgressBar::new(chosen.len() as u64).with_style(style.map_err(Failure::new)?);
        let check = |index| {
            let report = checker.check(index);
            progress.inc(1);
            (names[index], report)
        };
        let reports: Vec<_> = chosen.into_par_iter().with_max_len(1).map(check).collect();
        progress.finish_and_clear();

        let count = |is_counted: fn(&Finding) -> bool| {
            reports.iter().filter(|(_, it)| is_counted(&it.finding)).count()
        };
        let differ = count(|finding| matches!(finding, Finding::Differs(_)));
        let unknown = count(|finding| matches!(finding, Finding::Unknown(_)));
        let sum =
            |of: fn(&Report) -> usize| reports.iter().map(|(_, report)| of(report)).sum::<usize>();
        let mut lines: Vec<_> =
            reports.iter().map(|(name, report)| self.describe(name, report)).collect();
        lines.push(format!(
            "{} agree, {differ} differ, {unknown} could not be told; reached {} of {} blocks\n",
            reports.len() - differ - unknown,
            sum(|report| report.blocks_reached),
            sum(|report| report.blocks),
        ));
        write_output(Path::new("-"), &lines)?;
        Ok(match (differ, unknown) {
            (0, 0) => ExitCode::SUCCESS,
            (0, _) => CANNOT_TELL.into(),
            _ => DIFFERS.into(),
        })
    }

    /// Our own selection goes through its text too, so that what is checked is what llc would get.
    fn read(&self) -> Result<(Executable, Executable), Failure> {
        let driver = self.target.driver(self.pipeline.pipeline()?)?;
        let read = |input: &Input| {
            Executable::read(&driver, &input.text).map_err(|error| Failure::of(input, &error))
        };
        let input = Input::read(&self.input)?;
        let generic = read(&input)?;
        let selected = match &self.selected {
            Some(path) => Input::read(path)?,
            None => {
                let selected =
                    driver.select_each(&input.text).map_err(|error| Failure::of(&input, &error))?;
                selected.errors.iter().for_each(|error| Failure::of(&input, error).print());
                Input::new("<selected>", selected.documents.concat())
            }
        };
        Ok((generic, read(&selected)?))
    }

    fn describe(&self, name: &str, report: &Report) -> String {
        let Report { finding, trials, blocks_reached, blocks } = report;
        match finding {
            Finding::Agrees if self.verbose => {
                format!(
                    "{name}: agrees in {trials} trials, which reach {blocks_reached} of {blocks} blocks\n"
                )
            }
            Finding::Agrees => String::new(),
            Finding::Unknown(why) => format!("{name}: cannot tell: {why}\n"),
            Finding::Differs(example) => {
                let mut text = format!("{name}: differs: {}\n", example.difference);
                for (title, lines) in
                    [("input", &example.input), ("first register that differs", &example.origin)]
                {
                    if !lines.is_empty() {
                        let _ = writeln!(text, "  {title}:\n    {}", lines.join("\n    "));
                    }
                }
                text
            }
        }
    }
}
