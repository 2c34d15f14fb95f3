//! Instructions.

use std::ops::{Deref, Range};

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
    /// Where its sources start in the function's operands. Its results stand just before.
    pub first_source: u32,
    pub source_count: u16,
    pub result_count: u16,
}

const _: () = assert!(size_of::<InstData>() == 32);

impl InstData {
    #[inline]
    pub fn operands(&self) -> Range<usize> {
        self.results().start..self.sources().end
    }

    #[inline]
    pub fn results(&self) -> Range<usize> {
        let first = self.first_source.wrapping_sub(self.result_count.into()) as usize;
        first..first + usize::from(self.result_count)
    }

    #[inline]
    pub fn sources(&self) -> Range<usize> {
        let first = self.first_source as usize;
        first..first + usize::from(self.source_count)
    }
}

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
        &self.function.operands[self.data.operands()]
    }

    /// How many results and sources it has.
    #[inline]
    pub fn operand_count(self) -> usize {
        usize::from(self.data.result_count) + usize::from(self.data.source_count)
    }

    /// The declared results.
    #[inline]
    pub fn results(self) -> &'a [Operand] {
        &self.function.operands[self.data.results()]
    }

    /// The declared sources, then any further operands, which may be definitions.
    #[inline]
    pub fn sources(self) -> &'a [Operand] {
        &self.function.operands[self.data.sources()]
    }

    /// A result as a value to read, or [`Operand::NONE`] where there is none at `index`.
    #[inline]
    pub fn result(self, index: usize) -> Operand {
        self.operand_within(self.data.results(), index).plain()
    }

    /// A source, or [`Operand::NONE`] where there is none at `index`.
    #[inline]
    pub fn source(self, index: usize) -> Operand {
        self.operand_within(self.data.sources(), index)
    }

    #[inline]
    fn operand_within(self, range: Range<usize>, index: usize) -> Operand {
        if index < range.end - range.start {
            self.function.operands[range.start + index]
        } else {
            Operand::NONE
        }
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
