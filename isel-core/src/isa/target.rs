//! The interface between the framework and a target.

use super::{Cpu, FeatureSet, InstructionSet, Opcode, Registers, Spelling, Subtarget, UnknownCpu};
use crate::analysis::{KnownBits, KnownBitsQuery};
use crate::eval::{Environment, Lane, PlainEnvironment, Value};
use crate::mir::{AddressSpace, FloatMode, Function, Inst, InstRef};
use crate::rules::Emitter;
use crate::testing::{PlainDomain, TestDomain};
use crate::text::{Header, IrFunction, ReadError};

/// A machine: what it is, but not how to select for it. That is the job of rules.
pub trait Target: Sync {
    /// The architecture, as the first word of a target triple.
    fn architecture(&self) -> &'static str;

    /// Its CPUs.
    fn cpus(&self) -> &'static [Cpu];

    /// The CPU of this name.
    fn cpu_named(&self, name: &str) -> Result<&'static Cpu, UnknownCpu> {
        self.cpus().iter().find(|cpu| cpu.name == name).ok_or_else(|| {
            let names = self.cpus().iter().map(|cpu| cpu.name);
            let nearest = names.min_by_key(|known| strsim::levenshtein(known, name));
            UnknownCpu { name: name.into(), nearest: nearest.unwrap_or_default() }
        })
    }

    /// Applies one item of `-mattr` or "target-features". Names that do not bear on selection
    /// change nothing.
    fn apply_attribute(&self, features: FeatureSet, _name: &str, _enabled: bool) -> FeatureSet {
        features
    }

    /// Its registers.
    fn registers(&self) -> &'static dyn Registers;

    /// Its instruction sets, each declared `after` the one before, and the first after
    /// [`GENERIC`](crate::generic::GENERIC).
    fn instruction_sets(&self) -> &'static [InstructionSet];

    /// How MIR writes each form of one of its own instructions.
    fn spellings(&self, subtarget: &Subtarget, opcode: Opcode) -> Vec<Spelling> {
        vec![Spelling::plain(subtarget.mir_name(opcode), subtarget.def(opcode))]
    }

    /// Fills in a function's [`mode`](Function::mode) and [`info`](Function::info) from its header
    /// and its definition in the IR section.
    fn read_header(
        &self,
        _subtarget: &Subtarget,
        _header: &Header,
        _ir: Option<IrFunction>,
        _function: &mut Function,
    ) -> Result<(), ReadError> {
        Ok(())
    }

    /// An item for "target-features", without which LLVM cannot finish what is selected here.
    fn output_feature(&self, _subtarget: &Subtarget) -> Option<&'static str> {
        None
    }

    /// The target's word, in quotes, for [`UNCLOBBERED`](crate::mir::AccessFlags::UNCLOBBERED).
    fn unclobbered_flag(&self) -> Option<&'static str> {
        None
    }

    /// Whether lanes that load from the same address of this space can see different values.
    fn is_per_lane(&self, _space: AddressSpace) -> bool {
        false
    }

    /// The mode that a CPU really works in, where a function asks for `mode`.
    fn effective_mode(&self, _features: FeatureSet, mode: FloatMode) -> FloatMode {
        mode
    }

    /// The bits of the mode register that may differ from `entry` after `inst` has written it,
    /// where `changed` are those that did before.
    fn changed_mode_bits(&self, _inst: InstRef, _entry: FloatMode, _changed: u32) -> u32 {
        u32::MAX
    }

    /// What the interpreter needs to know of it.
    fn environment(&self) -> &'static dyn Environment {
        &PlainEnvironment
    }

    /// What the meaning of a selected instruction sees of the source at `index`: `raw` through
    /// the operand's modifiers. `raw` is the whole register, or a literal for an immediate. The
    /// answer is then cut to the declared size.
    fn read_source(&self, _lane: &mut Lane, _index: usize, raw: Value) -> Value {
        raw
    }

    /// What a selected instruction writes for the result at `index`: `value`, which has the
    /// declared type, through the operand's modifiers. Bits of the register above the answer
    /// become undefined.
    fn write_result(&self, _lane: &mut Lane, _index: usize, value: Value) -> Value {
        value
    }

    /// What is known of one result, of `bits` bits, of an instruction of its own.
    fn known_bits(
        &self,
        _query: KnownBitsQuery,
        _def: InstRef,
        _result: usize,
        _bits: u32,
    ) -> Option<KnownBits> {
        None
    }

    /// Says what is illegal about an instruction of a selected function. Its operands have the
    /// declared number, sizes and banks.
    fn verify(
        &self,
        _subtarget: &Subtarget,
        _function: &Function,
        _inst: InstRef,
    ) -> Result<(), String> {
        Ok(())
    }

    /// The inputs on which its rules are tested.
    fn test_domain(&self) -> &'static dyn TestDomain {
        &PlainDomain
    }

    /// Makes the sources of a selected instruction legal. What `emit` builds comes before it.
    fn repair(&self, _emit: &mut Emitter, _inst: Inst) {}
}
