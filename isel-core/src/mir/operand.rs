//! Operands.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitXor};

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

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
enum Tag {
    #[default]
    None,
    Reg,
    Phys,
    Imm,
    Block,
    SubReg,
    Frame,
    Symbol,
    Text,
}

bitflags::bitflags! {
    /// The words that MIR puts before a register.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )*};
}
bit_operators!(BitAnd bitand, BitOr bitor, BitXor bitxor);

/// One operand of an instruction, and the value that rules pass around.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Operand {
    payload: u64,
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

const _: () = assert!(size_of::<Operand>() == 16);

impl Operand {
    /// No value.
    pub const NONE: Self = Self::new(Tag::None, 0);

    const fn new(tag: Tag, payload: u64) -> Self {
        let (flags, sub) = (OperandFlags::empty(), SubReg::WHOLE);
        Self { payload, tag, tied: 0, flags, sub, modifiers: Modifiers::NONE }
    }

    /// What this refers to.
    #[inline]
    pub fn kind(self) -> OperandKind {
        let (id, high) = (self.payload as u32, (self.payload >> 32) as u32);
        match self.tag {
            Tag::None => OperandKind::None,
            Tag::Reg => OperandKind::Reg(Reg::from_bits(id)),
            Tag::Phys => OperandKind::Phys(PhysReg { first: id as u16, count: high as u8 }),
            Tag::Imm => OperandKind::Imm(self.payload as i64),
            Tag::Block => OperandKind::Block(Block::from_bits(id)),
            Tag::SubReg => OperandKind::SubReg(SubReg::new(id, high)),
            Tag::Frame => OperandKind::Frame(FrameIndex::from_bits(id)),
            Tag::Symbol => OperandKind::Symbol(Symbol::from_bits(id)),
            Tag::Text => OperandKind::Text(Text::from_bits(id)),
        }
    }

    /// The virtual register, if this is one.
    #[inline]
    pub fn reg(self) -> Option<Reg> {
        (self.tag == Tag::Reg).then(|| Reg::from_bits(self.payload as u32))
    }

    /// The physical register, if this is one.
    #[inline]
    pub fn phys(self) -> Option<PhysReg> {
        if let OperandKind::Phys(reg) = self.kind() { Some(reg) } else { None }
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
    pub fn tied_to(self, index: u8) -> Self {
        Self { tied: index.saturating_add(1), ..self }
    }

    /// This operand with `flags` too.
    #[inline]
    pub fn flagged(self, flags: OperandFlags) -> Self {
        Self { flags: self.flags | flags, ..self }
    }

    /// This operand with `modifiers` too.
    #[inline]
    pub fn with(self, modifiers: Modifiers) -> Self {
        Self { modifiers: self.modifiers | modifiers, ..self }
    }

    /// The register or constant alone, without flags or modifiers.
    #[inline]
    pub fn plain(self) -> Self {
        Self { sub: self.sub, ..Self::new(self.tag, self.payload) }
    }

    /// The register that this is a part of.
    #[inline]
    pub fn whole(self) -> Self {
        self.with_sub(SubReg::WHOLE)
    }

    /// Another part of the same register.
    #[inline]
    pub fn with_sub(self, sub: SubReg) -> Self {
        Self { sub, ..self }
    }

    /// This operand's flags and modifiers, on another value.
    #[inline]
    pub fn reading(self, value: Self) -> Self {
        let flags = self.flags - OperandFlags::KILLED;
        Self { payload: value.payload, tag: value.tag, sub: value.sub, flags, ..self }
    }

    /// `bits` bits of a register or an immediate, from bit `offset` up.
    #[inline]
    pub fn part(self, offset: u32, bits: u32) -> Self {
        match self.imm() {
            Some(value) => self.reading(sign_extend(value >> offset.min(63), bits).into()),
            None => Self { sub: self.sub.then(SubReg::new(offset, bits)), ..self },
        }
    }

    /// The low 32 bits of a wider value.
    pub fn low(self) -> Self {
        self.part(0, 32)
    }

    /// Bits 32 to 63.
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
