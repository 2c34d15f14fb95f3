//! Calls, control flow and the intrinsics of a wave, from IR to an object file on every CPU.

use std::fs;
use std::path::Path;
use std::process::Command;

use isel_core::driver::Driver;

const CPUS: [&str; 8] =
    ["gfx803", "gfx900", "gfx906", "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1200"];

#[derive(Clone, Copy, Debug)]
struct Machine {
    cpu: &'static str,
    wave: &'static str,
}

impl Machine {
    fn all() -> impl Iterator<Item = Self> {
        let wave32 = CPUS.into_iter().filter(|cpu| cpu.len() == "gfx1030".len());
        let wave64 = CPUS.into_iter().map(|cpu| Self { cpu, wave: "wave64" });
        wave64.chain(wave32.map(|cpu| Self { cpu, wave: "wave32" }))
    }

    /// A line `; CPUs: ..` limits a file to some CPUs, or to one size of wave.
    fn can_run(self, ir: &str) -> bool {
        let limit = ir.lines().find_map(|line| line.strip_prefix("; CPUs:"));
        limit.is_none_or(|list| {
            list.split_whitespace().any(|name| name == self.cpu || name == self.wave)
        })
    }

    fn attributes(self) -> String {
        format!("-real-true16,+wavefrontsize{}", &self.wave["wave".len()..])
    }

    fn llc(self, input: &Path, arguments: &[&str]) -> Vec<u8> {
        let mut llc = Command::new("llc-22");
        llc.args([format!("-mcpu={}", self.cpu), format!("-mattr={}", self.attributes())]);
        let output =
            llc.args(["-global-isel", "-o", "-"]).args(arguments).arg(input).output().unwrap();
        assert!(output.status.success(), "{self:?}: {}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    }

    /// Selects a file from before a pass of LLVM's, and finishes it with `arguments`.
    fn compile(self, ir: &Path, before: &str, arguments: &[&str]) -> Vec<u8> {
        let generic =
            String::from_utf8(self.llc(ir, &[&format!("-stop-before={before}")])).unwrap();
        let driver = Driver::new(isel::pipeline()).with_cpu(self.cpu).unwrap();
        let selected = driver.with_attributes(&self.attributes()).select(&generic);
        let selected =
            selected.unwrap_or_else(|error| panic!("{self:?} {ir:?} before {before}: {error}"));
        let file = tempfile::Builder::new().suffix(".mir").tempfile().unwrap();
        fs::write(&file, selected).unwrap();
        self.llc(
            file.path(),
            &[&["-start-after=instruction-select", "-verify-machineinstrs"], arguments].concat(),
        )
    }
}

fn inputs() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/wave"))
}

fn compile_everything(before: &str) {
    for file in fs::read_dir(inputs()).unwrap().map(|entry| entry.unwrap().path()) {
        let ir = fs::read_to_string(&file).unwrap();
        for machine in Machine::all().filter(|machine| machine.can_run(&ir)) {
            assert!(machine.compile(&file, before, &["-filetype=obj"]).starts_with(b"\x7fELF"));
        }
    }
}

#[test]
#[ignore = "needs llc-22"]
fn banked_input_becomes_an_object_file() {
    compile_everything("instruction-select");
}

#[test]
#[ignore = "needs llc-22"]
fn input_without_banks_becomes_an_object_file() {
    compile_everything("regbankselect");
}

#[test]
#[ignore = "needs llc-22 and opt-22"]
fn debug_information_changes_no_instruction() {
    let machine = Machine { cpu: "gfx900", wave: "wave64" };
    let selected = |ir: &Path| {
        let generic = String::from_utf8(machine.llc(ir, &["-stop-before=regbankselect"])).unwrap();
        Driver::new(isel::pipeline()).with_cpu(machine.cpu).unwrap().select(&generic).unwrap()
    };
    let opcodes = |mir: &str| -> Vec<String> {
        let bodies = mir
            .split("\nbody:")
            .skip(1)
            .flat_map(|body| body.lines().take_while(|line| *line != "..."));
        let is_opcode = |word: &&str| word.starts_with(char::is_uppercase);
        let opcodes = bodies.filter_map(|line| line.split_whitespace().find(is_opcode));
        opcodes.filter(|opcode| !opcode.starts_with("DBG_")).map(String::from).collect()
    };
    for name in ["branches.ll", "lanes.ll", "indexing.ll"] {
        let (plain, described) = (inputs().join(name), tempfile::NamedTempFile::new().unwrap());
        let mut opt = Command::new("opt-22");
        assert!(
            opt.args(["-passes=debugify", "-S", "-o"])
                .arg(described.path())
                .arg(&plain)
                .status()
                .unwrap()
                .success()
        );
        let with_values = selected(described.path());
        assert!(with_values.contains("DBG_VALUE"));
        assert_eq!(opcodes(&with_values), opcodes(&selected(&plain)), "{name}");
        machine.compile(described.path(), "regbankselect", &["-filetype=obj"]);
    }
}
