//! Sets of an instruction's sources.

use std::ops::{BitAnd, BitOr, Sub};

/// Some of the first eight sources of an instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SourceSet(u8);

impl SourceSet {
    /// No source.
    pub const EMPTY: Self = Self(0);
    /// How many sources a set can tell apart.
    pub const CAPACITY: usize = u8::BITS as usize;

    /// The source at `index` where `condition` holds, and none otherwise.
    #[inline]
    pub const fn one_if(condition: bool, index: usize) -> Self {
        Self((condition as u8) << index)
    }

    /// Whether it has no member.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether the source at `index` is a member.
    #[inline]
    pub const fn has(self, index: usize) -> bool {
        self.0 >> index & 1 == 1
    }

    /// The lowest index.
    #[inline]
    pub fn first(self) -> Option<u8> {
        (!self.is_empty()).then(|| self.0.trailing_zeros() as u8)
    }

    /// The indices of its members.
    #[inline]
    pub fn members(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let first = self.first()?;
            self.0 &= self.0 - 1;
            Some(first.into())
        })
    }

    /// Every subset that is not empty, this set last.
    pub fn subsets(self) -> impl Iterator<Item = Self> {
        (1..=self.0).map(Self).filter(move |&subset| (subset - self).is_empty())
    }
}

impl FromIterator<usize> for SourceSet {
    #[inline]
    fn from_iter<I: IntoIterator<Item = usize>>(indices: I) -> Self {
        indices.into_iter().fold(Self::EMPTY, |set, index| set | Self::one_if(true, index))
    }
}

macro_rules! operators {
    ($($name:ident $method:ident |$a:ident, $b:ident| $bits:expr;)*) => {$(
        impl $name for SourceSet {
            type Output = Self;

            #[inline]
            fn $method(self, Self($b): Self) -> Self {
                let $a = self.0;
                Self($bits)
            }
        }
    )*};
}
operators! {
    BitAnd bitand |a, b| a & b;
    BitOr bitor |a, b| a | b;
    Sub sub |a, b| a & !b;
}
