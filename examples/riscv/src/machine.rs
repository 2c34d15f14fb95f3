//! What the machine is: its features, its registers, and what its operands can be.

use std::borrow::Cow;

use isel_core::eval::{Environment, Special};
use isel_core::isa::{
    BankDef, Cpu, FeatureSet, InstructionSet, OperandClass, Registers, Storage, Target,
};
use isel_core::mir::{AddressSpace, Bank, Inst, PhysReg, RegClass, Type, types};
use isel_core::rules::Emitter;
use isel_core::testing::{TestDomain, ValueKind};

isel_core::features! {
    /// The M extension: multiplication and division.
    has_multiply,
}

/// The only bank.
pub const Gpr: Bank = Bank(0);
/// The register that always reads as zero.
pub const X0: PhysReg = PhysReg { first: 0, count: 1 };

/// LLVM's classes, each a subset of the one before.
const CLASSES: [&str; 4] = ["gpr", "gprnox0", "gprjalr", "gprtc"];
/// The registers that an indirect jump can read.
pub const JUMP_TARGETS: RegClass = RegClass(2);

/// RV64I, with the M extension where a function's features have `+m`.
#[derive(Clone, Copy, Debug)]
pub struct Riscv;

impl Target for Riscv {
    fn architecture(&self) -> &'static str {
        "riscv64"
    }

    fn cpus(&self) -> &'static [Cpu] {
        &[Cpu { name: "generic-rv64", features: FeatureSet::EMPTY }]
    }

    fn apply_attribute(&self, features: FeatureSet, name: &str, enabled: bool) -> FeatureSet {
        match (name, enabled) {
            ("m", true) => features.with(&[has_multiply]),
            ("m", false) => features.without(&[has_multiply]),
            _ => features,
        }
    }

    fn registers(&self) -> &'static dyn Registers {
        &Riscv
    }

    fn instruction_sets(&self) -> &'static [InstructionSet] {
        &[crate::instructions::RV64IM]
    }

    fn environment(&self) -> &'static dyn Environment {
        &Riscv
    }

    fn test_domain(&self) -> &'static dyn TestDomain {
        &Riscv
    }

    /// A zero is read from `x0`, and any other constant from a register of its own.
    fn repair(&self, emit: &mut Emitter, inst: Inst) {
        let def = emit.subtarget().def(emit.function().inst(inst).opcode);
        for (index, source) in def.sources.iter().enumerate().filter(|(_, it)| !it.ty.repeated) {
            let value = emit.function().inst(inst).source(index);
            let legal = match (source.ty.class, emit.constant(value), value.imm()) {
                (OperandClass::Value, Some(0), _) => X0.into(),
                (OperandClass::Value, _, Some(k)) => emit.constant_in(types::s64, Gpr, k),
                _ => value,
            };
            if source.ty.reg_class != RegClass::NONE {
                emit.constrain(legal, source.ty.reg_class);
            }
            emit.replace_source(inst, index, legal);
        }
    }
}

impl Registers for Riscv {
    fn banks(&self) -> &'static [BankDef] {
        &[BankDef { name: "gprb", storage: Storage::Shared, also_reads: &[] }]
    }

    fn unit_bits(&self) -> u32 {
        64
    }

    fn pointer_bits(&self, _: AddressSpace) -> u32 {
        64
    }

    fn class_named(&self, name: &str) -> Option<RegClass> {
        CLASSES.iter().position(|&class| class == name).map(|index| RegClass(index as u16))
    }

    fn class_name(&self, class: RegClass) -> &'static str {
        CLASSES[usize::from(class.0)]
    }

    fn class_bits(&self, _: RegClass) -> u32 {
        64
    }

    fn default_class(&self, _: Bank, bits: u32, _: FeatureSet) -> Option<RegClass> {
        (bits == 64).then_some(RegClass(0))
    }

    fn common_class(&self, first: RegClass, second: RegClass) -> Option<RegClass> {
        Some(RegClass(first.0.max(second.0)))
    }

    fn phys_named(&self, name: &str) -> Option<PhysReg> {
        let first = name.strip_prefix('x')?.parse().ok().filter(|&number| number < 32)?;
        Some(PhysReg { first, count: 1 })
    }

    fn phys_name(&self, reg: PhysReg) -> Cow<'static, str> {
        format!("x{}", reg.first).into()
    }
}

impl Environment for Riscv {
    fn special(&self, unit: PhysReg) -> Option<Special> {
        (unit == X0).then_some(Special::Constant(0))
    }
}

impl TestDomain for Riscv {
    fn value_kinds(&self, _: &dyn Registers) -> Vec<ValueKind> {
        let pointer = Type::pointer(AddressSpace(0), 64);
        [types::s64, types::s64, pointer, types::s32, types::s16]
            .map(|ty| ValueKind { ty, bank: Gpr })
            .into()
    }

    fn attribute_lists(&self) -> &'static [&'static str] {
        &["", "+m"]
    }
}
