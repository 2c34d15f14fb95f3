//! `isel run`

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use indicatif::ProgressBar;
use isel_core::check::{Argument, Executable, Ran, show_number};
use isel_core::eval::{Grid, Runtime};

use super::files::{Input, write_output};
use super::pipeline::find_name;
use super::report::Failure;
use super::target::TargetOptions;

/// Without `--group`, a work-group has at most this many work-items.
const DEFAULT_GROUP: u32 = 64;

/// Run a function or a kernel, generic or selected, in the interpreter
#[derive(clap::Args)]
#[command(after_help = "\
Arguments:
  7  -1.5  nan  0x3c00   A number. After 0x come its bits
  1,2,3,4                A vector or a structure
  1/2/3                  A value for each lane, in a function that is no kernel
  f32[]=1,2.5  u8[64]    A pointer to a buffer with these elements, or with zeros

Options go before the arguments. For example:
  isel run --grid 4 saxpy.mir saxpy 2.0 'f32[]=1,2,3,4' 'f32[4]'")]
pub struct Run {
    /// MIR, or - for standard input
    #[arg(value_name = "IN.mir")]
    input: PathBuf,
    /// The name of the function
    function: String,
    /// One for each parameter
    #[arg(value_name = "ARGUMENT", allow_hyphen_values = true)]
    arguments: Vec<Argument>,
    #[command(flatten)]
    target: TargetOptions,
    /// How many work-items run a kernel
    #[arg(long, value_name = "X[,Y[,Z]]", default_value = "1", value_parser = sizes)]
    grid: Sizes,
    /// How many of them make a work-group [default: up to 64, along x]
    #[arg(long, value_name = "X[,Y[,Z]]", value_parser = sizes)]
    group: Option<Sizes>,
    /// The layout of the implicit arguments [default: libclc for OpenCL kernels, else hsa]
    #[arg(long, value_name = "NAME")]
    runtime: Option<RuntimeName>,
    /// Give up after this many instructions
    #[arg(long, value_name = "N", default_value_t = 10_000_000)]
    steps: u64,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum RuntimeName {
    Hsa,
    Libclc,
}

/// The size along each axis, and how many were given.
#[derive(Clone, Copy)]
struct Sizes([u32; 3], u32);

fn sizes(text: &str) -> Result<Sizes, &'static str> {
    let mut sizes = Sizes([1; 3], 0);
    for size in text.split(',') {
        let axis = sizes.0.get_mut(sizes.1 as usize).ok_or("there are only three dimensions")?;
        *axis =
            size.trim().parse().ok().filter(|&size| size > 0).ok_or("expected positive numbers")?;
        sizes.1 += 1;
    }
    Ok(sizes)
}

impl Run {
    pub fn run(self) -> Result<ExitCode, Failure> {
        let (driver, input) = (self.target.driver(isel::pipeline())?, Input::read(&self.input)?);
        let executable =
            Executable::read(&driver, &input.text).map_err(|error| Failure::of(&input, &error))?;
        find_name("function", &self.function, executable.names())?;
        let progress = ProgressBar::new_spinner().with_message("running");
        progress.enable_steady_tick(Duration::from_millis(200));
        let ran = executable.run(&self.function, &self.arguments, self.grid(), self.steps);
        progress.finish_and_clear();
        write_output(Path::new("-"), &describe(&ran.map_err(Failure::new)?))?;
        Ok(ExitCode::SUCCESS)
    }

    fn grid(&self) -> Grid {
        let Sizes(size, dimensions) = self.grid;
        let group = self.group.map_or([size[0].min(DEFAULT_GROUP), 1, 1], |sizes| sizes.0);
        let runtime = self.runtime.map(|name| match name {
            RuntimeName::Hsa => Runtime::Native,
            RuntimeName::Libclc => Runtime::Libclc,
        });
        Grid { size, group, dimensions, runtime, ..Grid::default() }
    }
}

fn describe(ran: &Ran) -> Vec<String> {
    let mut lines = Vec::new();
    if !ran.results.is_empty() {
        let lanes = ran.results.iter().map(|scalars| {
            scalars
                .iter()
                .map(|(scalar, value)| show_number(value, *scalar))
                .collect::<Vec<_>>()
                .join(",")
        });
        lines.push(format!("result: {}\n", lanes.collect::<Vec<_>>().join("/")));
    }
    for (position, buffer) in (1..).zip(&ran.buffers) {
        if let Some((element, values)) = buffer {
            let values: Vec<_> = values.iter().map(|value| show_number(value, *element)).collect();
            lines.push(format!("argument {position}: {}\n", values.join(",")));
        }
    }
    lines.extend(ran.outcome.events.iter().map(|event| format!("event: {event}\n")));
    lines
}
