//! The opcodes that every target shares: LLVM's generic ones, and pseudos such as `COPY`.

mod float;
mod integer;
mod memory;
mod structure;

pub use float::*;
pub use integer::*;
pub use memory::*;
pub use structure::*;

pub(crate) use formats::{Generic, GenericFloat, Pseudo};

/// The formats of generic instructions. A target declares its own `G_*` opcodes and its
/// intrinsics with them too.
pub mod formats {
    use crate::isa::attributes::{generic, reads_mode};
    use crate::isa::{Execution, Format, Properties};
    use crate::mir::Bank;

    /// An instruction that stays in selected code, and works on any bank.
    pub const Pseudo: Format = Format {
        id: u8::MAX,
        execution: Execution::ByBank,
        result_bank: Bank::NONE,
        properties: Properties::NONE,
    };
    /// An instruction that selection must replace.
    pub const Generic: Format = Format { properties: generic, ..Pseudo };
    /// The same, where it depends on the floating-point mode.
    pub const GenericFloat: Format = Format { properties: generic.and(reads_mode), ..Pseudo };
}

/// The flags that make a promise about integers, as numbers for meanings.
mod flags {
    use crate::mir::InstFlags;

    pub const NUW: u32 = InstFlags::NUW.bits();
    pub const NSW: u32 = InstFlags::NSW.bits();
    pub const NUSW: u32 = InstFlags::NUSW.bits();
    pub const EXACT: u32 = InstFlags::EXACT.bits();
    pub const NNEG: u32 = InstFlags::NNEG.bits();
    pub const DISJOINT: u32 = InstFlags::DISJOINT.bits();
    pub const SAMESIGN: u32 = InstFlags::SAMESIGN.bits();
}

use crate::isa::{InstructionSet, OpcodeDef};

/// The shared sets, in the order of their numbers.
pub(crate) const SHARED_SETS: [InstructionSet; 4] =
    [GENERIC_STRUCTURE, GENERIC_INTEGER, GENERIC_FLOAT, GENERIC_MEMORY];

/// What a target's first instruction set is declared `after`.
pub const GENERIC: InstructionSet = InstructionSet {
    first: GENERIC_MEMORY.end(),
    count: 0,
    declarations: || -> &'static [OpcodeDef] { &[] },
};
