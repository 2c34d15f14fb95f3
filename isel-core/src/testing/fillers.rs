//! What a test may put in the place of a plain input, so that something is known about it.

use isel_macros::fragments;

use crate::generic::*;
use crate::rules::Fragment;

fragments! {
    any_constant() = constant(_);
    masked() = G_AND(_, constant(_));
    byte() = G_AND(_, 0xff);
    low_half() = G_AND(_, 0xffff);
    bit() = G_AND(_, 1);
    with_ones() = G_OR(_, constant(_));
    shifted_down() = G_LSHR(_, constant(_));
    shifted_up() = G_SHL(_, constant(_));
    sign_shifted() = G_ASHR(_, constant(_));
    zero_extended() = G_ZEXT(_);
    sign_extended() = G_SEXT(_);
    sign_extended_in_place() = G_SEXT_INREG(_, _);
    compared() = G_ICMP(_, _, _);
    float_sum() = G_FADD(_, _);
    undefined() = G_IMPLICIT_DEF();
}

pub const FILLERS: &[&Fragment] = &[
    &any_constant,
    &any_constant,
    &any_constant,
    &masked,
    &byte,
    &low_half,
    &bit,
    &with_ones,
    &shifted_down,
    &shifted_up,
    &sign_shifted,
    &zero_extended,
    &sign_extended,
    &sign_extended_in_place,
    &compared,
    &float_sum,
    &float_sum,
    &undefined,
];
