//! What an instruction says of the memory that it touches: the text after `::`.

use cranelift_entity::packed_option::PackedOption;

use super::{Access, AddressSpace, Text, Type};

bitflags::bitflags! {
    /// The kind of an access.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct AccessFlags: u16 {
        /// `load`
        const LOAD = 1;
        /// `store`
        const STORE = 1 << 1;
        /// `volatile`
        const VOLATILE = 1 << 2;
        /// `non-temporal`
        const NON_TEMPORAL = 1 << 3;
        /// `dereferenceable`
        const DEREFERENCEABLE = 1 << 4;
        /// `invariant`
        const INVARIANT = 1 << 5;
        /// It has an ordering.
        const ATOMIC = 1 << 6;
        /// Nothing in the function writes this memory before the access. Targets name it in
        /// their own way: see [`Target::unclobbered_flag`](crate::isa::Target::unclobbered_flag).
        const UNCLOBBERED = 1 << 7;
    }
}

/// One memory operand. The parts that selection has no use for stay text.
#[derive(Clone, Copy, Debug, Default)]
pub struct MemoryAccess {
    /// What kind of access it is.
    pub flags: AccessFlags,
    /// The type in memory, or [`Type::NONE`] for an unknown size.
    pub ty: Type,
    /// Where the memory is.
    pub space: AddressSpace,
    /// The alignment of `location`, in bytes.
    pub base_align: u64,
    /// The distance from `location`, in bytes.
    pub offset: i64,
    /// The words before the type, such as `volatile load acquire`. Where there are none, they
    /// follow from `flags`.
    pub qualifiers: PackedOption<Text>,
    /// The IR value or stack object, such as `%ir.p`.
    pub location: PackedOption<Text>,
    /// Alias metadata, such as `!tbaa !6`.
    pub metadata: PackedOption<Text>,
    /// The `!range` metadata, which holds only for the whole value.
    pub range: PackedOption<Text>,
    /// The instruction's next memory operand.
    pub next: PackedOption<Access>,
}

impl MemoryAccess {
    /// The alignment of the accessed address, in bytes.
    pub fn align(&self) -> u64 {
        1 << (self.base_align | self.offset as u64).trailing_zeros().min(63)
    }

    /// Whether the access may be split, merged, moved or dropped.
    pub fn is_simple(&self) -> bool {
        !self.flags.intersects(AccessFlags::VOLATILE | AccessFlags::ATOMIC)
    }

    /// An access of type `ty`, `offset` bytes into this one.
    pub fn piece(&self, offset: i64, ty: Type) -> Self {
        Self { ty, offset: self.offset.wrapping_add(offset), range: None.into(), ..*self }
    }
}
