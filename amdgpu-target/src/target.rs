//! The target, as the framework sees it.

use isel_core::isa::{
    Cpu, FeatureSet, InstructionSet, Opcode, Registers, Spelling, Subtarget, Target,
};
use isel_core::mir::{AddressSpace, Inst};
use isel_core::rules::Emitter;

use crate::registers::AmdgpuRegisters;
use crate::{cpus, encoding, instructions};

/// AMD's GPUs, from gfx8 to gfx12.
#[derive(Clone, Copy, Debug)]
pub struct Amdgpu;

impl Target for Amdgpu {
    fn architecture(&self) -> &'static str {
        "amdgcn"
    }

    fn cpus(&self) -> &'static [Cpu] {
        cpus::CPUS
    }

    fn apply_attribute(&self, features: FeatureSet, name: &str, enabled: bool) -> FeatureSet {
        cpus::apply_attribute(features, name, enabled)
    }

    fn registers(&self) -> &'static dyn Registers {
        &AmdgpuRegisters
    }

    fn instruction_sets(&self) -> &'static [InstructionSet] {
        instructions::SETS
    }

    fn spellings(&self, subtarget: &Subtarget, opcode: Opcode) -> Vec<Spelling> {
        encoding::spellings(subtarget, opcode)
    }

    fn unclobbered_flag(&self) -> Option<&'static str> {
        Some("\"amdgpu-noclobber\"")
    }

    fn is_per_lane(&self, space: AddressSpace) -> bool {
        matches!(space, crate::spaces::PRIVATE | crate::spaces::FLAT)
    }

    fn repair(&self, emit: &mut Emitter, inst: Inst) {
        encoding::repair(emit, inst);
    }
}
