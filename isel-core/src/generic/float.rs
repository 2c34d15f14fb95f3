//! Floating-point arithmetic and conversions.

use super::{GENERIC_INTEGER, Generic, GenericFloat};
use crate::declare::*;

instructions! {
    pub GENERIC_FLOAT after GENERIC_INTEGER;

    for NAME in [G_FNEG, G_FABS] {
        NAME: Generic(value: T.float()) -> T.float();
    }
    G_FCOPYSIGN: Generic(magnitude: T.float(), sign: U.float()) -> T.float();
    G_IS_FPCLASS: Generic(value: U.float(), classes: imm) -> T;
    G_FCMP: GenericFloat(predicate: float_predicate, a: U.float(), b: U.float()) -> T;

    for NAME in [G_FADD, G_FMUL, G_STRICT_FADD, G_STRICT_FMUL] {
        NAME: GenericFloat(a: T.float(), b: T.float()) -> T.float(), commutative, quiets_nans, flushes_denormals;
    }
    for NAME in [G_FSUB, G_STRICT_FSUB] {
        NAME: GenericFloat(a: T.float(), b: T.float()) -> T.float(), quiets_nans, flushes_denormals;
    }
    for NAME in [G_FMA, G_FMAD, G_STRICT_FMA] {
        NAME: GenericFloat(a: T.float(), b: T.float(), c: T.float()) -> T.float(),
            commutative, quiets_nans, flushes_denormals;
    }
    for NAME in [G_FLDEXP, G_STRICT_FLDEXP] {
        NAME: GenericFloat(value: T.float(), exponent: U) -> T.float(), quiets_nans, flushes_denormals;
    }
    for NAME in [
        G_FMINNUM, G_FMAXNUM, G_FMINNUM_IEEE, G_FMAXNUM_IEEE, G_FMINIMUM, G_FMAXIMUM,
        G_FMINIMUMNUM, G_FMAXIMUMNUM,
    ] {
        NAME: GenericFloat(a: T.float(), b: T.float()) -> T.float(), commutative;
    }
    for NAME in [
        G_FCANONICALIZE, G_FSQRT, G_FFLOOR, G_FCEIL, G_INTRINSIC_TRUNC, G_INTRINSIC_ROUNDEVEN,
        G_FEXP2, G_FLOG2,
    ] {
        NAME: GenericFloat(value: T.float()) -> T.float(), quiets_nans, flushes_denormals;
    }
    for NAME in [G_FPEXT, G_FPTRUNC] {
        NAME: GenericFloat(value: U.float()) -> T.float(), quiets_nans, flushes_denormals;
    }
    for NAME in [G_FPTOSI, G_FPTOUI] {
        NAME: GenericFloat(value: U.float()) -> T;
    }
    for NAME in [G_SITOFP, G_UITOFP] {
        NAME: GenericFloat(value: U) -> T.float(), quiets_nans, flushes_denormals;
    }
}
