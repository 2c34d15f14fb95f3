//! Operands.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitXor, Deref, DerefMut};

use bytemuck::{Pod, Zeroable, must_cast};

use super::{Block, FrameIndex, PhysReg, Predicate, Reg, SubReg, Symbol, Text};

/// What an operand refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperandKind {
    /// Nothing: the value of an instruction that has no result.
    None,
    /// A virtual register.
    Reg(Reg),
    /// A physical register.
    Phys(PhysReg),
    /// An integer, a predicate, or the bits of a float.
    Imm(i64),
    /// A basic block.
    Block(Block),
    /// The index of a `REG_SEQUENCE` or an `INSERT_SUBREG`.
    SubReg(SubReg),
    /// The address of a stack object.
    Frame(FrameIndex),
    /// The address of a global.
    Symbol(Symbol),
    /// Anything else, as it was written: metadata, register masks, assembly.
    Text(Text),
}

/// Which [`OperandKind`] an operand has.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
struct Tag(u8);

impl Tag {
    const None: Self = Self(0);
    const Reg: Self = Self(1);
    const Phys: Self = Self(2);
    const Imm: Self = Self(3);
    const Block: Self = Self(4);
    const SubReg: Self = Self(5);
    const Frame: Self = Self(6);
    const Symbol: Self = Self(7);
    const Text: Self = Self(8);
}

bitflags::bitflags! {
    /// The words that MIR puts before a register.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
    #[repr(transparent)]
    pub struct OperandFlags: u16 {
        /// `def`
        const DEF = 1;
        /// `implicit`
        const IMPLICIT = 1 << 1;
        /// `dead`
        const DEAD = 1 << 2;
        /// `killed`
        const KILLED = 1 << 3;
        /// `undef`
        const UNDEF = 1 << 4;
        /// `early-clobber`
        const EARLY_CLOBBER = 1 << 5;
        /// Read by a debug instruction, and so not counted as a use.
        const DEBUG = 1 << 6;
        /// `internal`
        const INTERNAL = 1 << 7;
        /// `renamable`
        const RENAMABLE = 1 << 8;
    }
}

/// What an instruction does to a source before using it, or to a result before writing it:
/// negating, clamping, picking a half. The target defines the bits, and none set means nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Modifiers(pub u16);

impl Modifiers {
    /// The plain value.
    pub const NONE: Self = Self(0);

    /// Whether any bit of `other` is set.
    pub const fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// These bits, less those of `other`.
    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// These bits where `condition` holds, and none otherwise.
    pub const fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }
}

macro_rules! bit_operators {
    ($($name:ident $method:ident),*) => {$(
        impl $name for Modifiers {
            type Output = Self;
            #[inline]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )*};
}
bit_operators!(BitAnd bitand, BitOr bitor, BitXor bitxor);

/// One operand of an instruction, and the value that rules pass around. It dereferences to its
/// [details](OperandDetails).
// Two plain words travel in registers and compare at once, which six fields would not.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Operand {
    payload: u64,
    details: u64,
}

/// How an instruction reads or writes an [`Operand`].
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct OperandDetails {
    tag: Tag,
    /// For a use written `(tied-def N)`, N + 1.
    tied: u8,
    /// How the register is read or written.
    pub flags: OperandFlags,
    /// The part of the register that is meant.
    pub sub: SubReg,
    /// What the instruction does to the value on its way in or out.
    pub modifiers: Modifiers,
}

impl OperandDetails {
    const NONE: Self = must_cast(0_u64);
    const ALL: Self = must_cast(u64::MAX);
    /// The bits that say which value is meant.
    const VALUE: u64 = must_cast(Self { tag: Self::ALL.tag, sub: Self::ALL.sub, ..Self::NONE });
}

impl Deref for Operand {
    type Target = OperandDetails;

    #[inline]
    fn deref(&self) -> &OperandDetails {
        bytemuck::must_cast_ref(&self.details)
    }
}

impl DerefMut for Operand {
    #[inline]
    fn deref_mut(&mut self) -> &mut OperandDetails {
        bytemuck::must_cast_mut(&mut self.details)
    }
}

impl Operand {
    /// No value.
    pub const NONE: Self = Self::new(Tag::None, 0);

    #[inline]
    const fn new(tag: Tag, payload: u64) -> Self {
        Self { payload, details: must_cast(OperandDetails { tag, ..OperandDetails::NONE }) }
    }

    /// What this refers to.
    #[inline]
    pub fn kind(self) -> OperandKind {
        let (id, high) = (self.payload as u32, (self.payload >> 32) as u32);
        if let Some(reg) = self.phys() {
            return OperandKind::Phys(reg);
        }
        match self.tag {
            Tag::Reg => OperandKind::Reg(Reg::from_bits(id)),

            Tag::Imm => OperandKind::Imm(self.payload as i64),
            Tag::Block => OperandKind::Block(Block::from_bits(id)),
            Tag::SubReg => OperandKind::SubReg(SubReg::new(id, high)),
            Tag::Frame => OperandKind::Frame(FrameIndex::from_bits(id)),
            Tag::Symbol => OperandKind::Symbol(Symbol::from_bits(id)),
            Tag::Text => OperandKind::Text(Text::from_bits(id)),
            _ => OperandKind::None,
        }
    }

    /// The virtual register, if this is one.
    #[inline]
    pub fn reg(self) -> Option<Reg> {
        (self.tag == Tag::Reg).then(|| Reg::from_bits(self.payload as u32))
    }

    /// The virtual register, if this is all of one and has no modifiers.
    #[inline]
    pub fn unmodified_reg(self) -> Option<Reg> {
        const DESCRIPTION: u64 = OperandDetails::VALUE
            | must_cast::<_, u64>(OperandDetails {
                modifiers: Modifiers(u16::MAX),
                ..OperandDetails::NONE
            });
        (self.details & DESCRIPTION == Self::new(Tag::Reg, 0).details)
            .then(|| Reg::from_bits(self.payload as u32))
    }

    /// The physical register, if this is one.
    #[inline]
    pub fn phys(self) -> Option<PhysReg> {
        let (first, count) = (self.payload as u16, (self.payload >> 32) as u8);
        (self.tag == Tag::Phys).then_some(PhysReg { first, count })
    }

    /// The immediate, if this is one. See [`Context::constant`](crate::rules::Context::constant)
    /// for constants in registers.
    #[inline]
    pub fn imm(self) -> Option<i64> {
        (self.tag == Tag::Imm).then_some(self.payload as i64)
    }

    /// The predicate, if this is an immediate that stands for one.
    pub fn predicate(self) -> Option<Predicate> {
        self.imm().and_then(Predicate::from_number)
    }

    /// The block, if this is one.
    #[inline]
    pub fn block(self) -> Option<Block> {
        (self.tag == Tag::Block).then(|| Block::from_bits(self.payload as u32))
    }

    /// Whether this writes a register.
    #[inline]
    pub fn is_def(self) -> bool {
        self.flags.contains(OperandFlags::DEF)
    }

    /// The register whose use count includes this operand.
    #[inline]
    pub fn used_reg(self) -> Option<Reg> {
        self.reg().filter(|_| !self.flags.intersects(OperandFlags::DEF | OperandFlags::DEBUG))
    }

    /// The index of the definition that this use is tied to, as in `(tied-def 0)`.
    pub fn tied_def(self) -> Option<u8> {
        self.tied.checked_sub(1)
    }

    /// This use, tied to the definition at `index`.
    pub fn tied_to(mut self, index: u8) -> Self {
        self.tied = index.saturating_add(1);
        self
    }

    /// This operand with `flags` too.
    #[inline]
    pub fn flagged(self, flags: OperandFlags) -> Self {
        self.adding(OperandDetails { flags, ..OperandDetails::NONE })
    }

    /// This operand with `modifiers` too.
    #[inline]
    pub fn with(self, modifiers: Modifiers) -> Self {
        self.adding(OperandDetails { modifiers, ..OperandDetails::NONE })
    }

    #[inline]
    fn adding(self, more: OperandDetails) -> Self {
        Self { details: self.details | must_cast::<_, u64>(more), ..self }
    }

    /// The register or constant alone, without flags or modifiers.
    #[inline]
    pub fn plain(self) -> Self {
        Self { details: self.details & OperandDetails::VALUE, ..self }
    }

    /// The register that this is a part of.
    #[inline]
    pub fn whole(self) -> Self {
        self.with_sub(SubReg::WHOLE)
    }

    /// Another part of the same register.
    #[inline]
    pub fn with_sub(mut self, sub: SubReg) -> Self {
        self.sub = sub;
        self
    }

    /// This operand's flags and modifiers, on another value.
    #[inline]
    pub fn reading(mut self, value: Self) -> Self {
        self.flags -= OperandFlags::KILLED;
        Self { details: self.details & !OperandDetails::VALUE | value.plain().details, ..value }
    }

    /// `bits` bits of a register or an immediate, from bit `offset` up.
    #[inline]
    pub fn part(self, offset: u32, bits: u32) -> Self {
        match self.imm() {
            Some(value) => self.reading(sign_extend(value >> offset.min(63), bits).into()),
            None => self.with_sub(self.sub.then(SubReg::new(offset, bits))),
        }
    }

    /// The low 32 bits of a wider value.
    #[inline]
    pub fn low(self) -> Self {
        self.part(0, 32)
    }

    /// Bits 32 to 63.
    #[inline]
    pub fn high(self) -> Self {
        self.part(32, 32)
    }
}

/// The low `bits` bits of `value`, as a signed number. This is how constants are held.
#[inline]
pub const fn sign_extend(value: i64, bits: u32) -> i64 {
    if bits == 0 || bits >= 64 { value } else { value << (64 - bits) >> (64 - bits) }
}

/// The low `bits` bits of `value`, as an unsigned number.
#[inline]
pub const fn zero_extend(value: i64, bits: u32) -> u64 {
    if bits >= 64 { value as u64 } else { value as u64 & ((1 << bits) - 1) }
}

macro_rules! operands_from {
    ($($ty:ty => $tag:ident, |$value:ident| $payload:expr;)*) => {$(
        impl From<$ty> for Operand {
            #[inline]
            fn from($value: $ty) -> Self {
                Self::new(Tag::$tag, $payload)
            }
        }
    )*};
}

operands_from! {
    Reg => Reg, |id| id.as_bits().into();
    Block => Block, |id| id.as_bits().into();
    FrameIndex => Frame, |id| id.as_bits().into();
    Symbol => Symbol, |id| id.as_bits().into();
    Text => Text, |id| id.as_bits().into();
    PhysReg => Phys, |reg| u64::from(reg.first) | u64::from(reg.count) << 32;
    SubReg => SubReg, |sub| u64::from(sub.offset()) | u64::from(sub.bits()) << 32;
    Predicate => Imm, |predicate| predicate as u64;
    bool => Imm, |value| value.into();
    i32 => Imm, |value| value as u64;
    i64 => Imm, |value| value as u64;
    u32 => Imm, |value| value.into();
    u64 => Imm, |value| value;
}

impl fmt::Debug for Operand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.kind())?;
        if !self.sub.is_whole() {
            write!(f, "[{}+{}]", self.sub.offset(), self.sub.bits())?;
        }
        if self.modifiers != Modifiers::NONE {
            write!(f, " with {:#x}", self.modifiers.0)?;
        }
        Ok(())
    }
}
