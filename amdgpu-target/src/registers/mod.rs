//! Banks, register classes and physical registers.

pub mod classes;
mod physical;
mod subregisters;

use std::borrow::Cow;

use isel_core::isa::{BankDef, FeatureSet, Registers, Storage};
use isel_core::mir::{AddressSpace, Bank, PhysReg, RegClass, SubReg, Type};

pub use physical::*;

use crate::features::wave32;

/// Scalar registers. A boolean in one is an `s32` that holds 0 or 1.
pub const Sgpr: Bank = Bank(0);
/// Vector registers.
pub const Vgpr: Bank = Bank(1);
/// Lane masks: scalar registers with a bit for each lane.
pub const Vcc: Bank = Bank(2);
/// The accumulators of matrix instructions.
pub const Agpr: Bank = Bank(3);

const BANKS: &[BankDef] = &[
    BankDef { name: "sgpr", storage: Storage::Shared, also_reads: &[] },
    BankDef { name: "vgpr", storage: Storage::PerLane, also_reads: &[Sgpr] },
    BankDef { name: "vcc", storage: Storage::LaneMask, also_reads: &[] },
    BankDef { name: "agpr", storage: Storage::PerLane, also_reads: &[] },
];

pub(crate) struct AmdgpuRegisters;

impl Registers for AmdgpuRegisters {
    fn banks(&self) -> &'static [BankDef] {
        BANKS
    }

    fn unit_bits(&self) -> u32 {
        32
    }

    fn pointer_bits(&self, space: AddressSpace) -> u32 {
        crate::spaces::pointer_bits(space)
    }

    fn lanes(&self, features: FeatureSet) -> u32 {
        if features.has(wave32) { 32 } else { 64 }
    }

    fn class_named(&self, name: &str) -> Option<RegClass> {
        classes::named(name)
    }

    fn class_name(&self, class: RegClass) -> &'static str {
        classes::name(class)
    }

    fn class_bits(&self, class: RegClass) -> u32 {
        classes::bits(class)
    }

    fn class_bank(&self, class: RegClass, ty: Type) -> Bank {
        match classes::bank(class) {
            Sgpr if ty.bits() == 1 => Vcc,
            bank => bank,
        }
    }

    fn default_class(&self, bank: Bank, bits: u32, features: FeatureSet) -> Option<RegClass> {
        classes::default(bank, bits, features)
    }

    fn common_class(&self, first: RegClass, second: RegClass) -> Option<RegClass> {
        classes::common(first, second)
    }

    fn phys_named(&self, name: &str) -> Option<PhysReg> {
        physical::named(name)
    }

    fn phys_name(&self, reg: PhysReg) -> Cow<'static, str> {
        physical::name(reg)
    }

    fn implicit_alias(&self, reg: PhysReg) -> PhysReg {
        if reg == VCC_LO { VCC } else { reg }
    }

    fn phys_bank(&self, reg: PhysReg) -> Bank {
        physical::bank(reg)
    }

    fn sub_named(&self, name: &str) -> Option<SubReg> {
        subregisters::named(name)
    }

    fn sub_name(&self, sub: SubReg) -> Cow<'static, str> {
        subregisters::name(sub)
    }

    /// Wider parts exist too, but scalar ones must be aligned, and these two sizes always are.
    fn has_sub(&self, sub: SubReg) -> bool {
        matches!(sub.bits(), 32 | 64) && sub.offset().is_multiple_of(sub.bits())
    }
}
