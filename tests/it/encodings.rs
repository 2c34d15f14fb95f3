//! One instance of every declared instruction, in every form, through llc-22 to an object file.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

use amdgpu_target::prelude::*;
use amdgpu_target::registers::{sgprs, vgprs};
use isel_core::isa::attributes::{calls, generic, no_fallthrough, terminator};
use isel_core::isa::{Execution, OperandClass, OperandType, Slot, Spelling, Subtarget};
use isel_core::mir::{Bank, Function, InstHeader, OperandFlags, PhysReg, Progress, RegClass};
use isel_core::text::body_to_string;

/// A function that gives one instruction its sources from registers, and keeps its results alive.
struct Instance<'a> {
    subtarget: &'a Subtarget,
    function: Function,
    live_ins: Vec<PhysReg>,
}

impl<'a> Instance<'a> {
    fn text(subtarget: &'a Subtarget, opcode: Opcode, spelling: &Spelling) -> String {
        let mut instance = Self { subtarget, function: Function::new("f"), live_ins: Vec::new() };
        instance.build(opcode, spelling);
        body_to_string(&instance.function, subtarget)
    }

    fn build(&mut self, opcode: Opcode, spelling: &Spelling) {
        let (def, is) =
            (self.subtarget.def(opcode), |property| self.subtarget.is(opcode, property));
        let (entry, exit) = (self.function.add_block(), self.function.add_block());
        if !is(no_fallthrough) || def.sources.iter().any(|it| it.ty.class == OperandClass::Block) {
            self.function.blocks[entry].successors.push(exit.into());
        }
        let fixed = |index: usize| {
            spelling.slots.iter().find_map(|&slot| match slot {
                Slot::Fixed(at, reg) if usize::from(at) == index => Some(reg),
                _ => None,
            })
        };
        let own_bank = if def.format.execution == Execution::PerWave { Sgpr } else { Vgpr };
        let mut sources = Vec::new();
        for (index, source) in def.sources.iter().enumerate().filter(|it| !it.1.ty.repeated) {
            let bank = if source.ty.bank == Bank::NONE { own_bank } else { source.ty.bank };
            sources.push(match (source.ty.class, fixed(def.results.len() + index)) {
                (_, Some(reg)) => self.live_in(reg),
                (OperandClass::Value, _) => self.input(&source.ty, bank),
                (OperandClass::Block, _) => exit.into(),
                _ => source.default.unwrap_or(immediate_for(def.name, source.name)).into(),
            });
        }
        if def.name.starts_with("V_DIV_SCALE") {
            sources[0] = sources[1];
        }
        let mut results: Vec<Operand> = (0..def.results.len())
            .map(|index| {
                let bank = Some(def.result_bank(index)).filter(|&bank| bank != Bank::NONE);
                fixed(index).map_or_else(
                    || self.register(&def.results[index], bank.unwrap_or(Vgpr)),
                    Operand::from,
                )
            })
            .collect();
        if spelling.slots.iter().any(|slot| matches!(slot, Slot::ImplicitTied(_))) {
            sources.push(self.input(&OperandType::sized(32), Vgpr));
            results[0].modifiers = Field::Word1.modifiers() | PRESERVE;
        }
        let header = InstHeader { form: spelling.form, ..InstHeader::new(opcode, entry) };
        self.function.append(header, &results, &sources);
        let mut kept = vec![0.into()];
        kept.extend(
            results
                .iter()
                .filter(|it| it.reg().is_some())
                .map(|it| it.plain().flagged(OperandFlags::IMPLICIT)),
        );
        let physical = results.iter().filter(|it| it.phys().is_some() && !is(terminator));
        let physical: Vec<_> = [0.into()]
            .into_iter()
            .chain(physical.map(|it| it.plain().flagged(OperandFlags::IMPLICIT)))
            .collect();
        if physical.len() > 1 {
            self.function.append(InstHeader::new(S_NOP, entry), &[], &physical);
        }
        self.function.append(InstHeader::new(S_ENDPGM, exit), &[], &kept);
        let names: Vec<_> = self
            .live_ins
            .iter()
            .map(|&reg| format!("${}", self.subtarget.registers.phys_name(reg)))
            .collect();
        if !names.is_empty() {
            self.function.blocks[entry].live_ins = self.function.add_text(&names.join(", ")).into();
        }
        self.function.progress = Progress::Selected;
    }

    fn bits(&self, ty: &OperandType, bank: Bank) -> u32 {
        match (ty.bits, bank) {
            (_, Vcc) | (0, Sgpr) => self.subtarget.lanes(),
            (bits, _) => u32::from(bits).max(32),
        }
    }

    fn register(&mut self, ty: &OperandType, bank: Bank) -> Operand {
        let default = self.subtarget.registers.default_class(
            bank,
            self.bits(ty, bank),
            self.subtarget.features,
        );
        let reg = self.function.add_reg(Type::NONE, bank);
        self.function.regs[reg].class =
            if ty.reg_class == RegClass::NONE { default.unwrap() } else { ty.reg_class };
        reg.into()
    }

    fn live_in(&mut self, reg: PhysReg) -> Operand {
        self.live_ins.push(reg);
        reg.into()
    }

    fn input(&mut self, ty: &OperandType, bank: Bank) -> Operand {
        let (first, count) = (8 + 8 * self.live_ins.len() as u16, (self.bits(ty, bank) / 32) as u8);
        let source =
            self.live_in(if bank == Vgpr { vgprs(4 * first, count) } else { sgprs(first, count) });
        let register = self.register(ty, bank);
        self.function.append(
            InstHeader::new(COPY, self.function.layout[0]),
            &[register],
            &[source],
        );
        register
    }
}

/// Zero will do for nearly every immediate.
fn immediate_for(_opcode: &str, source: &str) -> i64 {
    match source {
        "ordering" => 7,
        _ => 0,
    }
}

fn run(tool: &str, arguments: &[&str], input: &Path) -> Result<Vec<u8>, String> {
    let mut command = Command::new(tool);
    command.env("LLVM_DISABLE_SYMBOLIZATION", "1").args(arguments).args(["-o", "-"]);
    let output = command.arg(input).output().unwrap_or_else(|error| panic!("{tool}: {error}"));
    let errors = String::from_utf8_lossy(&output.stderr);
    let is_telling = |line: &&str| {
        ["error", "Bad machine", "ERROR", "- instruction"].iter().any(|word| line.contains(word))
    };
    let message: Vec<_> = errors.lines().filter(is_telling).take(2).collect();
    if output.status.success() { Ok(output.stdout) } else { Err(message.join(" ")) }
}

/// llc takes an opcode that only a sibling of the CPU has, so the assembler sees the code too.
fn compile(subtarget: &Subtarget, instances: &[(String, String)]) -> Result<(), String> {
    let mut module = String::new();
    for (index, (_, body)) in instances.iter().enumerate() {
        let body = body.replace('\n', "\n  ");
        write!(module, "---\nname: f{index}\ntracksRegLiveness: true\nbody: |\n  {body}\n...\n")
            .unwrap();
    }
    let file = tempfile::Builder::new().suffix(".mir").tempfile().unwrap();
    fs::write(&file, module).unwrap();
    let cpu = format!("-mcpu={}", subtarget.cpu);
    let attributes = format!("-mattr=-real-true16,+wavefrontsize{}", subtarget.lanes());
    let llc = |kind| {
        let options =
            ["-global-isel", "-start-after=instruction-select", "-amdgpu-sdwa-peephole=0"];
        run(
            "llc-22",
            &[&["-mtriple=amdgcn-amd-amdhsa", &cpu, &attributes, kind], &options[..]].concat(),
            file.path(),
        )
    };
    llc("-filetype=obj")?;
    let assembly = tempfile::NamedTempFile::new().unwrap();
    fs::write(&assembly, llc("-filetype=asm")?).unwrap();
    run("llvm-mc-22", &["-triple=amdgcn-amd-amdhsa", &cpu, &attributes], assembly.path()).map(drop)
}

/// LLVM stops at the first fault, so the others are found by halving.
fn find_faults(subtarget: &Subtarget, instances: &[(String, String)], faults: &mut Vec<String>) {
    match (compile(subtarget, instances), instances) {
        (Ok(()), _) => {}
        (Err(message), [(name, _)]) => faults.push(format!("{} {name}: {message}", subtarget.cpu)),
        (Err(_), _) => {
            let (first, second) = instances.split_at(instances.len() / 2);
            find_faults(subtarget, first, faults);
            find_faults(subtarget, second, faults);
        }
    }
}

fn instances(subtarget: &Subtarget) -> Vec<(String, String)> {
    let is_the_targets = |opcode: &Opcode| opcode.index() >= usize::from(GENERIC.end());
    // A call needs a callee, a frame and a register mask. The tests of calls take it to an object.
    let opcodes = subtarget.opcodes().filter(is_the_targets);
    let opcodes =
        opcodes.filter(|&it| subtarget.supports(it) && !subtarget.is(it, generic.and(calls)));
    let forms =
        opcodes.flat_map(|opcode| subtarget.spellings(opcode).iter().map(move |it| (opcode, it)));
    forms.map(|(opcode, it)| (it.name.clone(), Instance::text(subtarget, opcode, it))).collect()
}

macro_rules! on_cpus {
    ($($name:ident: $cpu:literal $attributes:literal,)*) => {$(
        #[test]
        #[ignore = "needs llc-22 and llvm-mc-22"]
        fn $name() {
            let subtarget = Subtarget::new(&Amdgpu, $cpu, $attributes).unwrap();
            let (all, mut faults) = (instances(&subtarget), Vec::new());
            if let Ok(dir) = std::env::var("DUMP") { // TEMPORARY
                let text: String = all.iter().map(|(name, body)| format!("@@{name}\n{body}\n")).collect();
                return fs::write(format!("{dir}/{}", stringify!($name)), text).unwrap();
            }
            find_faults(&subtarget, &all, &mut faults);
            assert!(all.len() > 500 && faults.is_empty(), "{}", faults.join("\n"));
        }
    )*};
}

on_cpus! {
    gfx803: "gfx803" "",
    gfx900: "gfx900" "",
    gfx906: "gfx906" "",
    gfx90a: "gfx90a" "",
    gfx942: "gfx942" "",
    gfx1030: "gfx1030" "",
    gfx1030_wave64: "gfx1030" "+wavefrontsize64",
    gfx1100: "gfx1100" "",
    gfx1200: "gfx1200" "",
}
