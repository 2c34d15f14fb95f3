//! The conditions of `G_ICMP` and `G_FCMP`.

macro_rules! predicates {
    ($($name:ident = $number:literal $text:literal,)*) => {
        /// A comparison, numbered as in LLVM. For floats, the bits stand for equal (1),
        /// greater (2), less (4) and unordered (8).
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        pub enum Predicate {
            $(#[doc = concat!("`", $text, "`")] $name = $number,)*
        }

        impl Predicate {
            /// Every predicate.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// The word inside `intpred(..)` or `floatpred(..)`.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$name => $text,)*
                }
            }

            /// The predicate that an immediate operand stands for.
            pub const fn from_number(number: i64) -> Option<Self> {
                match number {
                    $($number => Some(Self::$name),)*
                    _ => None,
                }
            }
        }
    };
}

predicates! {
    F_FALSE = 0 "false", F_OEQ = 1 "oeq", F_OGT = 2 "ogt", F_OGE = 3 "oge",
    F_OLT = 4 "olt", F_OLE = 5 "ole", F_ONE = 6 "one", F_ORD = 7 "ord",
    F_UNO = 8 "uno", F_UEQ = 9 "ueq", F_UGT = 10 "ugt", F_UGE = 11 "uge",
    F_ULT = 12 "ult", F_ULE = 13 "ule", F_UNE = 14 "une", F_TRUE = 15 "true",
    EQ = 32 "eq", NE = 33 "ne",
    UGT = 34 "ugt", UGE = 35 "uge", ULT = 36 "ult", ULE = 37 "ule",
    SGT = 38 "sgt", SGE = 39 "sge", SLT = 40 "slt", SLE = 41 "sle",
}

/// The predicates by their bare names.
pub mod predicates {
    pub use super::Predicate::{self, *};
}

impl Predicate {
    /// Whether this compares floats.
    pub const fn is_float(self) -> bool {
        self as u8 <= Self::F_TRUE as u8
    }

    /// The predicate that holds exactly where this one does not.
    pub fn inverse(self) -> Self {
        let number = self as i64;
        self.renumbered(match self {
            _ if self.is_float() => number ^ 15,
            Self::EQ | Self::NE => number ^ 1,
            _ => ((number - 2) ^ 3) + 2,
        })
    }

    /// The predicate that gives the same answer with the operands exchanged.
    pub fn swapped(self) -> Self {
        let number = self as i64;
        self.renumbered(match self {
            _ if self.is_float() => number & 9 | (number & 2) << 1 | (number & 4) >> 1,
            Self::EQ | Self::NE => number,
            _ => ((number - 2) ^ 2) + 2,
        })
    }

    fn renumbered(self, number: i64) -> Self {
        Self::from_number(number).unwrap_or(self)
    }
}

#[cfg(test)]
mod tests {
    use super::Predicate::*;

    #[test]
    fn inverse_and_swapped() {
        let rows = [
            (EQ, NE, EQ),
            (UGT, ULE, ULT),
            (ULE, UGT, UGE),
            (SGE, SLT, SLE),
            (F_OLT, F_UGE, F_OGT),
        ];
        for (predicate, inverse, swapped) in rows {
            assert_eq!((predicate.inverse(), predicate.swapped()), (inverse, swapped));
        }
    }
}
