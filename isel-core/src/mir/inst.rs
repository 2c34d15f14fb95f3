//! Instructions.

use std::ops::Deref;

use cranelift_entity::packed_option::PackedOption;

use super::{Access, Block, Function, Inst, MemoryAccess, Operand, OriginId, RuleId};
use crate::isa::{Form, Opcode};

bitflags::bitflags! {
    /// The words that MIR puts before an opcode, in the order that it writes them.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct InstFlags: u32 {
        /// `frame-setup`
        const FRAME_SETUP = 1;
        /// `frame-destroy`
        const FRAME_DESTROY = 1 << 1;
        /// `nnan`
        const NNAN = 1 << 2;
        /// `ninf`
        const NINF = 1 << 3;
        /// `nsz`
        const NSZ = 1 << 4;
        /// `arcp`
        const ARCP = 1 << 5;
        /// `contract`
        const CONTRACT = 1 << 6;
        /// `afn`
        const AFN = 1 << 7;
        /// `reassoc`
        const REASSOC = 1 << 8;
        /// `nuw`
        const NUW = 1 << 9;
        /// `nsw`
        const NSW = 1 << 10;
        /// `exact`
        const EXACT = 1 << 11;
        /// `nofpexcept`
        const NOFPEXCEPT = 1 << 12;
        /// `nomerge`
        const NOMERGE = 1 << 13;
        /// `unpredictable`
        const UNPREDICTABLE = 1 << 14;
        /// `noconvergent`
        const NOCONVERGENT = 1 << 15;
        /// `nneg`
        const NNEG = 1 << 16;
        /// `disjoint`
        const DISJOINT = 1 << 17;
        /// `nusw`
        const NUSW = 1 << 18;
        /// `samesign`
        const SAMESIGN = 1 << 19;
        /// `inbounds`
        const INBOUNDS = 1 << 20;
    }
}

impl InstFlags {
    /// The fast-math flags.
    pub const FAST_MATH: Self = Self::from_bits_retain(0x7f << 2);
    /// The flags that say nothing about values, and so hold for whatever replaces an instruction.
    pub const PLACEMENT: Self = Self::FRAME_SETUP
        .union(Self::FRAME_DESTROY)
        .union(Self::NOMERGE)
        .union(Self::UNPREDICTABLE)
        .union(Self::NOCONVERGENT);
}

/// Everything about an instruction but its operands.
#[derive(Clone, Copy, Debug)]
pub struct InstHeader {
    /// What it does.
    pub opcode: Opcode,
    /// Which of the opcode's encodings it has.
    pub form: Form,
    /// Its flags.
    pub flags: InstFlags,
    /// The block that it is in.
    pub block: Block,
    /// Its line and debug location, or those of the instruction that it replaced.
    pub origin: PackedOption<OriginId>,
    /// The memory that it reads or writes.
    pub access: PackedOption<Access>,
    /// The rule that built it.
    pub rule: PackedOption<RuleId>,
}

impl InstHeader {
    /// A plain instruction of `block`.
    pub fn new(opcode: Opcode, block: Block) -> Self {
        let (origin, access, rule) = Default::default();
        Self { opcode, form: Form::DEFAULT, flags: InstFlags::empty(), block, origin, access, rule }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct InstData {
    pub header: InstHeader,
    pub first_operand: u32,
    pub operand_count: u16,
    pub result_count: u16,
}

const _: () = assert!(size_of::<InstData>() == 32);

/// A view of an instruction. It dereferences to its [`InstHeader`].
#[derive(Clone, Copy)]
pub struct InstRef<'a> {
    /// The instruction's id.
    pub id: Inst,
    pub(super) data: &'a InstData,
    pub(super) function: &'a Function,
}

impl<'a> InstRef<'a> {
    /// The results, then the sources.
    #[inline]
    pub fn operands(self) -> &'a [Operand] {
        let first = self.data.first_operand as usize;
        &self.function.operands[first..first + usize::from(self.data.operand_count)]
    }

    /// The declared results.
    #[inline]
    pub fn results(self) -> &'a [Operand] {
        &self.operands()[..self.data.result_count.into()]
    }

    /// The declared sources, then any further operands, which may be definitions.
    #[inline]
    pub fn sources(self) -> &'a [Operand] {
        &self.operands()[self.data.result_count.into()..]
    }

    /// A result as a value to read, or [`Operand::NONE`] where there is none at `index`.
    #[inline]
    pub fn result(self, index: usize) -> Operand {
        self.results().get(index).map_or(Operand::NONE, |result| result.plain())
    }

    /// A source, or [`Operand::NONE`] where there is none at `index`.
    #[inline]
    pub fn source(self, index: usize) -> Operand {
        self.sources().get(index).copied().unwrap_or_default()
    }

    /// Which result `value` is, or is a part of.
    #[inline]
    pub fn result_index(self, value: Operand) -> Option<usize> {
        self.results().iter().position(|result| result.reg() == value.reg())
    }

    /// The memory that it reads or writes.
    #[inline]
    pub fn memory(self) -> Option<&'a MemoryAccess> {
        self.access.expand().map(|access| &self.function.accesses[access])
    }
}

impl Deref for InstRef<'_> {
    type Target = InstHeader;

    #[inline]
    fn deref(&self) -> &InstHeader {
        &self.data.header
    }
}
