//! What the framework asks of a target's registers.

use std::borrow::Cow;

use super::FeatureSet;
use crate::mir::{AddressSpace, Bank, PhysReg, RegClass, SubReg, Type};

/// How a bank holds the values of a wave's lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// One value for all lanes.
    Shared,
    /// A value for each lane.
    PerLane,
    /// A boolean for each lane, as the bits of one shared value.
    LaneMask,
}

/// A register bank.
#[derive(Clone, Copy, Debug)]
pub struct BankDef {
    /// Its name in MIR.
    pub name: &'static str,
    /// How it holds values.
    pub storage: Storage,
    /// The other banks whose registers a generic instruction may read in place of a copy in
    /// this one.
    pub also_reads: &'static [Bank],
}

/// A target's banks, classes and physical registers.
pub trait Registers: Sync {
    /// The banks, which a [`Bank`] indexes. Constants are made in the first.
    fn banks(&self) -> &'static [BankDef];

    /// The size of one unit of a [`PhysReg`].
    fn unit_bits(&self) -> u32;

    /// The size of a pointer.
    fn pointer_bits(&self, space: AddressSpace) -> u32;

    /// How many lanes a wave has.
    fn lanes(&self, _features: FeatureSet) -> u32 {
        1
    }

    /// The class of this name.
    fn class_named(&self, name: &str) -> Option<RegClass>;

    /// The name of a class.
    fn class_name(&self, class: RegClass) -> &'static str;

    /// The size of a class's registers.
    fn class_bits(&self, class: RegClass) -> u32;

    /// The bank of a register that has this class and type.
    fn class_bank(&self, _class: RegClass, _ty: Type) -> Bank {
        Bank(0)
    }

    /// The class for a register of this bank and size that nothing constrains further.
    fn default_class(&self, bank: Bank, bits: u32, features: FeatureSet) -> Option<RegClass>;

    /// The largest class within both.
    fn common_class(&self, first: RegClass, second: RegClass) -> Option<RegClass> {
        (first == second).then_some(first)
    }

    /// The physical register of this name, which comes without its `$`.
    fn phys_named(&self, name: &str) -> Option<PhysReg>;

    /// The name of a physical register.
    fn phys_name(&self, reg: PhysReg) -> Cow<'static, str>;

    /// The register to write for an implicit operand, where LLVM cannot read back the one that
    /// it prints.
    fn implicit_alias(&self, reg: PhysReg) -> PhysReg {
        reg
    }

    /// The bank of a physical register.
    fn phys_bank(&self, _reg: PhysReg) -> Bank {
        Bank(0)
    }

    /// The subregister index of this name.
    fn sub_named(&self, _name: &str) -> Option<SubReg> {
        None
    }

    /// The name of a subregister index.
    fn sub_name(&self, _sub: SubReg) -> Cow<'static, str> {
        Cow::Borrowed("")
    }

    /// Whether an operand can name this part of a register.
    fn has_sub(&self, _sub: SubReg) -> bool {
        false
    }
}
