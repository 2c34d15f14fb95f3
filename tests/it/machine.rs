//! The CPUs and features that tests run on, with llc-22 before and behind the selector.

use std::fs;
use std::process::Command;

use isel::Driver;
use isel::check::{Checker, Executable, Finding};

pub const CPUS: [&str; 8] =
    ["gfx803", "gfx900", "gfx906", "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1200"];

/// How far LLVM takes a function before the selector gets it.
#[derive(Clone, Copy, Debug)]
pub enum Input {
    Legal,
    Banked,
}

#[derive(Clone, Copy, Debug)]
pub struct Machine {
    pub cpu: &'static str,
    pub attributes: &'static str,
}

/// A module of tests, which calls `$test` with each machine.
macro_rules! on_each_machine {
    ($module:ident, $test:ident) => {
        $crate::machine::on_each_machine!($module, $test:
            gfx803 = gfx803 "", gfx900 = gfx900 "", gfx906 = gfx906 "", gfx90a = gfx90a "",
            gfx942 = gfx942 "", gfx1030 = gfx1030 "", gfx1100 = gfx1100 "", gfx1200 = gfx1200 "",
            gfx1100_without_true16 = gfx1100 "-real-true16",
            gfx1030_wave64 = gfx1030 "+wavefrontsize64",
            gfx1100_wave64 = gfx1100 "-real-true16,+wavefrontsize64",
            gfx1200_wave64 = gfx1200 "+wavefrontsize64",
        );
    };
    ($module:ident, $test:ident: $($name:ident = $cpu:ident $attributes:literal,)*) => {
        mod $module {$(
            #[test]
            #[ignore = "needs LLVM 22"]
            fn $name() {
                let (cpu, attributes) = (stringify!($cpu), $attributes);
                super::$test($crate::machine::Machine { cpu, attributes });
            }
        )*}
    };
}
pub(crate) use on_each_machine;

/// What a tool of LLVM's makes of `text`, or else its complaints. `suffix` tells it the language.
pub fn run_tool(tool: &str, options: &[&str], text: &str, suffix: &str) -> Result<String, String> {
    let file = tempfile::Builder::new().suffix(suffix).tempfile().unwrap();
    fs::write(&file, text).unwrap();
    let mut command = Command::new(tool);
    command.env("LLVM_DISABLE_SYMBOLIZATION", "1").args(options).args(["-o", "-"]).arg(file.path());
    let output = command.output().unwrap_or_else(|error| panic!("{tool}: {error}"));
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into());
    }
    let signs = ["error:", "ERROR", "Bad machine", "- function", "- instruction", "on function"];
    let errors = String::from_utf8_lossy(&output.stderr);
    let telling = errors.lines().filter(|line| signs.iter().any(|sign| line.contains(sign)));
    Err(telling.collect::<Vec<_>>().join("\n"))
}

impl Machine {
    pub fn driver(self) -> Driver {
        Driver::new(isel::pipeline()).with_cpu(self.cpu).unwrap().with_attributes(self.attributes)
    }

    /// Whether a list of CPUs and sizes of waves, such as `gfx900 wave32`, takes this machine in.
    pub fn is_among(self, list: &str) -> bool {
        let lanes = self.driver().selector(self.cpu, "").unwrap().subtarget().lanes();
        list.split_whitespace().any(|name| name == self.cpu || name == format!("wave{lanes}"))
    }

    pub fn llc(self, options: &[&str], text: &str, suffix: &str) -> Result<String, String> {
        let (cpu, features) =
            (format!("-mcpu={}", self.cpu), format!("-mattr={}", self.attributes));
        let target = ["-mtriple=amdgcn-amd-amdhsa", &cpu, &features, "-global-isel"];
        run_tool("llc-22", &[&target, options].concat(), text, suffix)
    }

    /// The generic MIR of some IR.
    pub fn lower(self, ir: &str, input: Input) -> Result<String, String> {
        let stop = match input {
            Input::Legal => "-stop-before=regbankselect",
            Input::Banked => "-stop-before=instruction-select",
        };
        self.llc(&[stop], ir, ".ll")
    }

    /// Has llc verify selected MIR after each pass, on its way to an object file.
    pub fn finish(self, selected: &str) -> Result<(), String> {
        let options = [
            "-start-after=instruction-select",
            "-amdgpu-sdwa-peephole=0",
            "-verify-machineinstrs",
            "-filetype=obj",
        ];
        let object = self.llc(&options, selected, ".mir")?;
        assert!(object.starts_with("\x7fELF"));
        Ok(())
    }
}

/// The functions that do not agree.
pub fn disagreements(driver: &Driver, generic: &str, selected: &str) -> Vec<(String, Finding)> {
    let [generic, selected] = [generic, selected].map(|it| Executable::read(driver, it).unwrap());
    let checker = Checker::new(&generic, &selected, 1);
    let findings =
        (0..).zip(generic.names()).map(|(at, name)| (name.into(), checker.check(at).finding));
    findings.filter(|(_, finding)| !matches!(finding, Finding::Agrees)).collect()
}
