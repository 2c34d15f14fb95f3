//! The questions that the table asks of an instruction. Each has a number for an answer.

use std::fmt;

use super::Context;
use crate::isa::Form;
use crate::mir::{InstRef, Modifiers, Operand, sign_extend};

/// The way from the root to an operand: a source of the root, then a source of its definition,
/// and so on. Each step is four bits, the first lowest. No step at all is the root's result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Path(u32);

impl Path {
    pub const ROOT: Self = Self(0);
    pub const MAX_DEPTH: u32 = 8;
    pub const MAX_SOURCES: usize = 15;

    pub fn depth(self) -> u32 {
        (u32::BITS - self.0.leading_zeros()).div_ceil(4)
    }

    /// The path to a source of this operand's definition, if that is within the limits.
    pub fn source(self, index: usize) -> Option<Self> {
        (self.depth() < Self::MAX_DEPTH && index < Self::MAX_SOURCES)
            .then(|| Self(self.0 | (index as u32 + 1) << (4 * self.depth())))
    }

    /// The path to the instruction that reads this operand, and which of its sources it is.
    pub fn split_last(self) -> Option<(Self, usize)> {
        let shift = 4 * self.depth().checked_sub(1)?;
        Some((Self(self.0 & ((1 << shift) - 1)), (self.0 >> shift) as usize - 1))
    }
}

/// `root.1.0` is the first source of what defines the root's second source.
impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.split_last() {
            Some((parent, index)) => write!(f, "{parent}.{index}"),
            None => f.write_str("root"),
        }
    }
}

/// A question about the operand at some path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Key {
    Bank,
    Bits,
    Type,
    MemoryBits,
    Immediate,
    /// The opcode that defines it.
    Producer,
    SourceCount,
    /// Which result of its definition it is, if the root may take that instruction's place.
    FoldableResult,
    SingleUse,
    Uniform,
    IsConstant,
    Equals(i64),
    SameAs(Path),
}

/// The answer where the question does not apply.
pub const NO_ANSWER: i64 = i64::MIN;

/// Whether a pattern says all that the instruction does.
#[inline]
pub fn is_plain(inst: InstRef) -> bool {
    inst.form == Form::DEFAULT
        && inst.results().first().is_none_or(|result| result.modifiers == Modifiers::NONE)
}

/// Where paths start, looked up once for many questions.
#[derive(Clone, Copy)]
pub(super) struct RootOperands<'a> {
    result: Operand,
    sources: &'a [Operand],
}

impl<'a> RootOperands<'a> {
    #[inline]
    pub fn of(root: InstRef<'a>) -> Self {
        Self { result: root.result(0), sources: root.sources() }
    }
}

impl Context<'_> {
    #[inline]
    pub(super) fn operand_at(&self, path: Path) -> Operand {
        self.operand_below(RootOperands::of(self.root()), path)
    }

    #[inline(always)]
    pub(super) fn operand_below(&self, root: RootOperands, Path(mut steps): Path) -> Operand {
        if steps == 0 {
            return root.result;
        }
        let Some(&(mut operand)) = root.sources.get((steps & 15) as usize - 1) else {
            return Operand::NONE;
        };
        while steps > 15 {
            steps >>= 4;
            let Some(def) = self.function().def_of(operand) else { return Operand::NONE };
            operand = def.source((steps & 15) as usize - 1);
        }
        operand
    }

    /// The root, or the definition of the operand at `path`.
    pub(super) fn inst_at(&self, path: Path) -> Option<InstRef<'_>> {
        if path == Path::ROOT {
            Some(self.root())
        } else {
            self.function().def_of(self.operand_at(path))
        }
    }

    pub(super) fn probe(&self, path: Path, key: Key) -> i64 {
        self.answer(path, self.operand_at(path), &key)
    }

    /// `value` is the operand at `path`.
    #[inline(always)]
    pub(super) fn answer(&self, path: Path, value: Operand, key: &Key) -> i64 {
        let answer = match *key {
            Key::Bank => Some(self.bank(value).0.into()),
            Key::Type => Some(self.ty(value).key().into()),
            Key::Bits => Some(self.bits(value).into()),
            Key::MemoryBits => {
                self.inst_at(path).and_then(InstRef::memory).map(|memory| memory.ty.bits().into())
            }
            Key::Immediate => value.imm(),
            Key::Producer => self.function().def_of(value).map(|def| def.opcode.index() as i64),
            Key::FoldableResult => self.foldable_result(value),
            Key::SourceCount => self.inst_at(path).map(|inst| inst.sources().len() as i64),
            Key::SingleUse => Some(self.has_one_use(value).into()),
            Key::Uniform => Some(self.is_uniform(value).into()),
            Key::IsConstant => Some(self.constant(value).is_some().into()),
            Key::Equals(wanted) => self.constant(value).map(|found| {
                // An immediate has no type, and a rule writes a 32-bit mask without a sign.
                let is_word = value.imm().is_some() && u32::try_from(wanted).is_ok();
                let bits = if is_word { 32 } else { self.bits(value) };
                (found == wanted || found == sign_extend(wanted, bits)).into()
            }),
            Key::SameAs(other) => Some(self.is_same(value, self.operand_at(other)).into()),
        };
        answer.unwrap_or(NO_ANSWER)
    }

    #[inline(never)]
    fn foldable_result(&self, value: Operand) -> Option<i64> {
        Some(self.def(value).filter(|&def| is_plain(def))?.result_index(value)? as i64)
    }
}
