//! Named features, and CPUs as sets of them.

use std::fmt;

/// Something that a CPU has or lacks. Declare them with [`features!`](crate::features).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Feature {
    /// Its place in a [`FeatureSet`], below 128.
    pub index: u8,
    /// The name that rules use.
    pub name: &'static str,
}

/// Declares a target's features, as constants that rules and instructions can ask for.
#[macro_export]
macro_rules! features {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        #[allow(non_camel_case_types)]
        enum FeatureIndex { $($name,)* }
        $(
            $(#[$doc])*
            #[allow(non_upper_case_globals)]
            pub const $name: $crate::isa::Feature =
                $crate::isa::Feature { index: FeatureIndex::$name as u8, name: stringify!($name) };
        )*
    };
}

/// The features of a CPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FeatureSet(u128);

impl FeatureSet {
    /// No feature.
    pub const EMPTY: Self = Self(0);

    /// Whether `feature` is among them.
    #[inline]
    pub const fn has(self, feature: Feature) -> bool {
        self.0 >> feature.index & 1 != 0
    }

    /// These and `features`.
    pub const fn with(self, features: &[Feature]) -> Self {
        match features {
            [first, rest @ ..] => Self(self.0 | 1 << first.index).with(rest),
            [] => self,
        }
    }

    /// These, less `features`.
    pub const fn without(self, features: &[Feature]) -> Self {
        Self(self.0 & !Self::EMPTY.with(features).0)
    }

    /// The first of `requirements` that does not hold.
    pub fn unmet(self, requirements: &[Requirement]) -> Option<Requirement> {
        requirements.iter().copied().find(|needed| self.has(needed.feature) != needed.present)
    }
}

/// A feature that must be present, or absent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Requirement {
    /// The feature.
    pub feature: Feature,
    /// Whether the CPU must have it.
    pub present: bool,
}

impl fmt::Display for Requirement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.present { "" } else { "!" }, self.feature.name)
    }
}

/// A row of a target's table of CPUs.
#[derive(Clone, Copy, Debug)]
pub struct Cpu {
    /// The name that `-mcpu` takes.
    pub name: &'static str,
    /// What it has by default.
    pub features: FeatureSet,
}
