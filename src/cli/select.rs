//! `isel select`

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use isel_core::driver::{Driver, Selected};
use isel_core::pipeline::{Phase, Timings};

use super::files::{Input, write_output};
use super::pipeline::PipelineOptions;
use super::report::Failure;
use super::target::TargetOptions;

/// Select instructions for a file of generic MIR
#[derive(clap::Args)]
pub struct Select {
    /// Generic MIR, or - for standard input
    #[arg(value_name = "IN.mir")]
    input: PathBuf,
    /// Where the selected MIR goes
    #[arg(short, long, value_name = "OUT.mir", default_value = "-")]
    output: PathBuf,
    /// Leave a function that cannot be selected as it came, and select the others
    #[arg(long)]
    keep_going: bool,
    #[command(flatten)]
    options: SelectOptions,
}

/// How to select, for every subcommand that does.
#[derive(clap::Args)]
pub struct SelectOptions {
    #[command(flatten)]
    pub target: TargetOptions,
    #[command(flatten)]
    pipeline: PipelineOptions,
    /// Name the rule behind each instruction in a comment
    #[arg(long)]
    annotate: bool,
    /// Print the time of each phase on standard error, summed over threads
    #[arg(long)]
    time_passes: bool,
    /// The most threads to use [default and limit: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

impl Select {
    pub fn run(self) -> Result<ExitCode, Failure> {
        let mut timings = Timings::default();
        let input = timings.time(Phase::Read, || Input::read(&self.input))?;
        let selected = self.options.select(&self.options.driver()?, &input)?;
        selected.errors.iter().for_each(|error| Failure::of(&input, error).print());
        timings += selected.timings;
        if selected.errors.is_empty() || self.keep_going {
            timings.time(Phase::Write, || write_output(&self.output, &selected.documents))?;
        }
        self.options.print_timings(&timings);
        Ok(if selected.errors.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

impl SelectOptions {
    pub fn driver(&self) -> Result<Driver, Failure> {
        Ok(self.target.driver(self.pipeline.pipeline()?)?.with_annotations(self.annotate))
    }

    /// Selects the functions of `input` that can be.
    pub fn select(&self, driver: &Driver, input: &Input) -> Result<Selected, Failure> {
        let cores = std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        let jobs = self.jobs.map_or(cores, |jobs| jobs.min(cores));
        let threads = rayon::ThreadPoolBuilder::new().num_threads(jobs.get());
        threads.use_current_thread().build_global().map_err(Failure::new)?;
        driver.select_each(&input.text).map_err(|error| Failure::of(input, &error))
    }

    pub fn print_timings(&self, timings: &Timings) {
        for (phase, name) in Phase::ALL.into_iter().filter(|_| self.time_passes) {
            let _ = writeln!(std::io::stderr(), "{name} {:.6} s", timings.of(phase).as_secs_f64());
        }
    }
}
