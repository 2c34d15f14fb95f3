//! The target, as the framework sees it.

use isel_core::analysis::{KnownBits, KnownBitsQuery};
use isel_core::eval::{Lane, Value};
use isel_core::isa::{
    Cpu, FeatureSet, InstructionSet, Opcode, Registers, Spelling, Subtarget, Target,
};
use isel_core::mir::{AddressSpace, FloatMode, Function, Inst, InstRef};
use isel_core::rules::Emitter;
use isel_core::testing::TestDomain;
use isel_core::text::{Header, IrFunction, ReadError};

use crate::features::has_true16;
use crate::function_info::{FunctionInfo, read_mode};
use crate::modifiers::meaning;
use crate::registers::AmdgpuRegisters;
use crate::test_domain::AmdgpuDomain;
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

    fn read_header(
        &self,
        subtarget: &Subtarget,
        header: &Header,
        ir: Option<IrFunction>,
        function: &mut Function,
    ) -> Result<(), ReadError> {
        function.mode = read_mode(header)?;
        function.info = Some(std::sync::Arc::new(FunctionInfo::read(subtarget, header, ir)?));
        Ok(())
    }

    /// With true16 on, LLVM mishandles the `_fake16` forms.
    fn output_feature(&self, subtarget: &Subtarget) -> Option<&'static str> {
        subtarget.has(has_true16).then_some("-real-true16")
    }

    fn environment(&self) -> &'static dyn isel_core::eval::Environment {
        &crate::execution::AmdgpuEnvironment
    }

    fn effective_mode(&self, features: FeatureSet, mode: FloatMode) -> FloatMode {
        crate::mode::effective(features, mode)
    }

    fn changed_mode_bits(&self, inst: InstRef, entry: FloatMode, changed: u32) -> u32 {
        crate::mode::changed_bits(inst, entry, changed)
    }

    fn unclobbered_flag(&self) -> Option<&'static str> {
        Some("\"amdgpu-noclobber\"")
    }

    fn is_per_lane(&self, space: AddressSpace) -> bool {
        matches!(space, crate::spaces::PRIVATE | crate::spaces::FLAT)
    }

    fn read_source(&self, lane: &mut Lane, index: usize, raw: Value) -> Value {
        meaning::read_source(lane, index, raw)
    }

    fn write_result(&self, lane: &mut Lane, index: usize, value: Value) -> Value {
        meaning::write_result(lane, index, value)
    }

    fn known_bits(
        &self,
        query: KnownBitsQuery,
        def: InstRef,
        result: usize,
        bits: u32,
    ) -> Option<KnownBits> {
        crate::known_bits::known_bits(query, def, result, bits)
    }

    fn test_domain(&self) -> &'static dyn TestDomain {
        &AmdgpuDomain
    }

    fn verify(
        &self,
        subtarget: &Subtarget,
        function: &Function,
        inst: InstRef,
    ) -> Result<(), String> {
        encoding::verify(subtarget, function, inst).map_err(|refusal| refusal.to_string())
    }

    fn repair(&self, emit: &mut Emitter, inst: Inst) {
        encoding::repair(emit, inst);
    }
}
