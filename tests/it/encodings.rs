//! One instance of every declared instruction, in every form, through llc-22 to an object file.

use std::fmt::Write;

use amdgpu_target::prelude::*;
use amdgpu_target::registers::{sgprs, vgprs};
use isel_core::isa::attributes::{calls, generic, no_fallthrough, terminator};
use isel_core::isa::{Execution, OperandClass, OperandType, Slot, Spelling, Subtarget};
use isel_core::mir::{
    Bank, Function, InstHeader, OperandFlags, PhysReg, Progress, RegClass, SubReg,
};
use isel_core::text::body_to_string;

use crate::machine::{Machine, on_each_machine, run_tool};

/// Each fault takes a dozen runs of llc to find.
const MAX_FAULTS: usize = 6;

/// Wide operands reach the registers that a callee saves, which takes a stack.
const HEADER: &str = "tracksRegLiveness: true
machineFunctionInfo: { scratchRSrcReg: $sgpr0_sgpr1_sgpr2_sgpr3, stackPtrOffsetReg: $sgpr32 }";

/// A function that gives one instruction its sources from registers, and keeps its results alive.
struct Instance<'a> {
    subtarget: &'a Subtarget,
    function: Function,
    live_ins: Vec<PhysReg>,
    /// The size of a vector operand whose declaration gives none.
    data_bits: u32,
}

impl<'a> Instance<'a> {
    fn text(subtarget: &'a Subtarget, opcode: Opcode, spelling: &Spelling) -> String {
        let (function, data_bits) = (Function::new("f"), formatted_bits(&spelling.name));
        let mut instance = Self { subtarget, function, live_ins: Vec::new(), data_bits };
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
                (_, Some(reg)) if reg.overlaps(VCC) => self.copied_to(reg),
                (_, Some(reg)) => self.live_in(reg),
                _ if opcode == S_MOV_B64_IMM_PSEUDO => i64::MAX.into(),
                (OperandClass::Value, _) => self.input(&source.ty, bank),
                (OperandClass::Block, _) => exit.into(),
                (OperandClass::Any, _) => self.untyped_source(opcode, source.name),
                _ => source.default.unwrap_or(immediate_for(source.name)).into(),
            });
        }
        if def.name.starts_with("DS_GWS") && def.sources[0].name == "count" {
            let bits = if self.subtarget.has(needs_aligned_vgprs) { 64 } else { 32 };
            sources[0] = self.input(&OperandType::sized(bits), Vgpr);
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
        if opcode == S_MOVRELS_B32 {
            sources.push(sources[0].whole().flagged(OperandFlags::IMPLICIT));
        }
        // The two ends of a call frame come only together.
        let frame = [ADJCALLSTACKUP, ADJCALLSTACKDOWN];
        for &opcode in if frame.contains(&opcode) { &frame } else { std::slice::from_ref(&opcode) }
        {
            self.function.append(InstHeader { opcode, ..header }, &results, &sources);
        }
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
            (0, _) => self.data_bits,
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

    fn copied_to(&mut self, reg: PhysReg) -> Operand {
        let source = self.live_in(sgprs(4, reg.count));
        let header = InstHeader::new(COPY, self.function.layout[0]);
        self.function.append(header, &[reg.into()], &[source]);
        reg.into()
    }

    /// A source that is declared as `anything`.
    fn untyped_source(&mut self, opcode: Opcode, name: &str) -> Operand {
        let mut scalar = |bits| self.input(&OperandType::sized(bits), Sgpr);
        match (opcode, name) {
            (SI_PC_ADD_REL_OFFSET, _) | (V_WRITELANE_B32, "lane") => 0.into(),
            (S_MOVRELS_B32, _) => scalar(64).low(),
            (_, "first") => SubReg::new(0, 32).into(),
            (V_WRITELANE_B32, _) => scalar(32),
            (_, "value") => {
                let bits = self.subtarget.def(opcode).results[0].bits;
                self.input(&OperandType::sized(bits), Vgpr)
            }
            (_, "exec") => scalar(0),
            _ => scalar(32),
        }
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

/// A formatted access has a word for each letter of `XYZW`, or half of one where it packs them.
fn formatted_bits(name: &str) -> u32 {
    let parts = name.split('_').find(|word| "XYZW".starts_with(word)).map_or(1, str::len) as u32;
    let is_packed = name.contains("D16") && !name.contains("gfx80");
    32 * if is_packed { parts.div_ceil(2) } else { parts }
}

/// Zero will do for nearly every immediate.
fn immediate_for(source: &str) -> i64 {
    match source {
        "ordering" => 7,
        _ => 0,
    }
}

/// llc takes an opcode that only a sibling of the CPU has, so the assembler sees the code too.
fn compile(machine: Machine, instances: &[(String, String)]) -> Result<(), String> {
    let mut module = String::new();
    for (index, (_, body)) in instances.iter().enumerate() {
        let body = body.replace('\n', "\n  ");
        write!(module, "---\nname: f{index}\n{HEADER}\nbody: |\n  {body}\n...\n").unwrap();
    }
    let options =
        ["-mattr=-real-true16", "-start-after=instruction-select", "-amdgpu-sdwa-peephole=0"];
    let llc = |kind| machine.llc(&[&options[..], &[kind]].concat(), &module, ".mir");
    llc("-filetype=obj")?;
    let cpu = format!("-mcpu={}", machine.cpu);
    let features = format!("-mattr=-real-true16,{}", machine.attributes);
    let target = ["-triple=amdgcn-amd-amdhsa", &cpu, &features];
    run_tool("llvm-mc-22", &target, &llc("-filetype=asm")?, ".s").map(drop)
}

/// LLVM stops at the first fault, so the others are found by halving.
fn find_faults(machine: Machine, instances: &[(String, String)], faults: &mut Vec<String>) {
    if faults.len() >= MAX_FAULTS {
        return;
    }
    match (compile(machine, instances), instances) {
        (Ok(()), _) => {}
        (Err(message), [(name, body)]) => faults.push(format!("{name}: {message}\n{body}")),
        (Err(_), _) => {
            let (first, second) = instances.split_at(instances.len() / 2);
            find_faults(machine, first, faults);
            find_faults(machine, second, faults);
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

fn compile_all(machine: Machine) {
    let subtarget = Subtarget::new(&Amdgpu, machine.cpu, machine.attributes).unwrap();
    let (all, mut faults) = (instances(&subtarget), Vec::new());
    find_faults(machine, &all, &mut faults);
    assert!(all.len() > 500 && faults.is_empty(), "{}", faults.join("\n"));
}

on_each_machine!(every_instruction, compile_all);
