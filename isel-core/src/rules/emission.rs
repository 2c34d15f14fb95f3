//! The description of an instruction to build, and of what replaces a root.

use smallvec::SmallVec;

use crate::isa::Opcode;
use crate::mir::{Access, Bank, InstFlags, Modifiers, Operand, Type};

/// An instruction to build, less its sources. In a rule this is `OPCODE::<shapes>(.., with = ..)`.
#[derive(Clone, Copy, Debug)]
pub struct Emission {
    pub(super) opcode: Opcode,
    pub(super) types: [Type; 2],
    pub(super) banks: [Bank; 2],
    pub(super) modifiers: Modifiers,
    pub(super) flags: InstFlags,
    pub(super) access: Option<Access>,
}

impl Emission {
    /// An instruction whose results follow from its declaration, its sources and the root.
    #[inline]
    pub const fn of(opcode: Opcode) -> Self {
        Self {
            opcode,
            types: [Type::NONE; 2],
            banks: [Bank::NONE; 2],
            modifiers: Modifiers::NONE,
            flags: InstFlags::empty(),
            access: None,
        }
    }

    /// Gives the type or the bank of the first result that has none yet.
    #[inline]
    pub fn result(mut self, shape: impl ResultShape) -> Self {
        shape.describe(&mut self);
        self
    }

    /// Sets the modifiers of the first result.
    #[inline]
    pub fn with(self, modifiers: Modifiers) -> Self {
        Self { modifiers, ..self }
    }

    /// Sets flags, which the rule vouches for.
    pub fn flags(self, flags: InstFlags) -> Self {
        Self { flags, ..self }
    }

    /// Sets a memory operand other than the matched one.
    pub fn access(self, access: impl Into<Option<Access>>) -> Self {
        Self { access: access.into(), ..self }
    }
}

/// A [`Type`] or a [`Bank`].
pub trait ResultShape {
    #[doc(hidden)]
    fn describe(self, emission: &mut Emission);
}

impl ResultShape for Type {
    #[inline]
    fn describe(self, emission: &mut Emission) {
        emission.types[usize::from(emission.types[0] != Type::NONE)] = self;
    }
}

impl ResultShape for Bank {
    #[inline]
    fn describe(self, emission: &mut Emission) {
        emission.banks[usize::from(emission.banks[0] != Bank::NONE)] = self;
    }
}

/// What a right side can end with: nothing, a value, or a value for each result of the root. One
/// value for several results stands for all results of its instruction.
#[diagnostic::on_unimplemented(
    message = "a rule cannot end with `{Self}`",
    label = "expected an operand, an integer, a pair or a `Vec` of operands, or `()`"
)]
pub trait Replacement {
    #[doc(hidden)]
    fn with_values(self, replace: impl FnOnce(&[Operand]));
}

impl Replacement for () {
    #[inline]
    fn with_values(self, replace: impl FnOnce(&[Operand])) {
        replace(&[]);
    }
}

macro_rules! single_values {
    ($($ty:ty),*) => {$(
        #[diagnostic::do_not_recommend]
impl Replacement for $ty {
            #[inline]
            fn with_values(self, replace: impl FnOnce(&[Operand])) {
                replace(&[self.into()]);
            }
        }
    )*};
}
single_values!(Operand, i64, u64, i32, u32, bool);

impl<A: Into<Operand>, B: Into<Operand>> Replacement for (A, B) {
    #[inline]
    fn with_values(self, replace: impl FnOnce(&[Operand])) {
        replace(&[self.0.into(), self.1.into()]);
    }
}

impl Replacement for Option<Operand> {
    #[inline]
    fn with_values(self, replace: impl FnOnce(&[Operand])) {
        replace(self.as_slice());
    }
}

impl Replacement for Vec<Operand> {
    fn with_values(self, replace: impl FnOnce(&[Operand])) {
        replace(&self);
    }
}

/// `Into<Operand>`, with a short message where it is missing.
#[doc(hidden)]
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no operand",
    label = "expected an `Operand`, an integer, or anything else that is `Into<Operand>`"
)]
pub trait IntoOperand {
    fn into_operand(self) -> Operand;
}

#[diagnostic::do_not_recommend]
impl<T: Into<Operand>> IntoOperand for T {
    #[inline]
    fn into_operand(self) -> Operand {
        self.into()
    }
}

#[doc(hidden)]
pub fn spread(
    first: &[Operand],
    rest: impl IntoIterator<Item = Operand>,
) -> SmallVec<[Operand; 8]> {
    first.iter().copied().chain(rest).collect()
}
