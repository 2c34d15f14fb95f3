//! Register classes. A class is a family and a size.

use std::sync::LazyLock;

use isel_core::isa::FeatureSet;
use isel_core::mir::{Bank, RegClass};

use super::{Agpr, Sgpr, Vcc, Vgpr};
use crate::features::needs_aligned_vgprs;

/// Which registers a class has. Within a bank, a later family is a subset of an earlier one, or
/// can be narrowed to it without harm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Family {
    /// Any scalar register.
    Scalar,
    /// Any but `exec_hi`.
    ScalarNoExecHigh,
    /// Any but `m0`.
    ScalarNoM0,
    /// Neither `m0` nor `exec_hi`.
    ScalarNoM0NoExecHigh,
    /// Any but `exec`.
    ScalarNoExec,
    /// Neither `m0` nor `exec`.
    ScalarNoM0NoExec,
    /// Any but the null register.
    ScalarNoNull,
    /// Neither `exec` nor the null register.
    ScalarNoExecNoNull,
    /// The numbered scalar registers.
    ScalarNumbered,
    /// Those that survive the epilogue before a tail call.
    TailCall,
    /// The same, in the graphics calling convention.
    GraphicsTailCall,
    /// A vector register or an accumulator.
    VectorOrAccumulator,
    /// The same, at an even number.
    VectorOrAccumulatorAligned,
    /// A vector register.
    Vector,
    /// The same, at an even number.
    VectorAligned,
    /// One of the first 256 vector registers, which on these CPUs is any.
    VectorLow256,
    /// The same, at an even number.
    VectorLow256Aligned,
    /// One of the first 128 vector registers.
    VectorLow,
    /// An accumulator.
    Accumulator,
    /// The same, at an even number.
    AccumulatorAligned,
}

/// A family, and the text before and after the size in its names. The first prefix is for a
/// single register, and the second for a tuple.
const FAMILIES: [(Family, [&str; 2], &str); 20] = [
    (Family::Scalar, ["sreg", "sreg"], ""),
    (Family::ScalarNoExecHigh, ["sreg", "sreg"], "_xexec_hi"),
    (Family::ScalarNoM0, ["sreg", "sreg"], "_xm0"),
    (Family::ScalarNoM0NoExecHigh, ["sreg", "sreg"], "_xexec_hi_and_sreg_32_xm0"),
    (Family::ScalarNoExec, ["sreg", "sreg"], "_xexec"),
    (Family::ScalarNoM0NoExec, ["sreg", "sreg"], "_xm0_xexec"),
    (Family::ScalarNoNull, ["sreg", "sreg"], "_xnull"),
    (Family::ScalarNoExecNoNull, ["sreg", "sreg"], "_xexec_xnull"),
    (Family::ScalarNumbered, ["sgpr", "sgpr"], ""),
    (Family::TailCall, ["ccr_sgpr", "ccr_sgpr"], ""),
    (Family::GraphicsTailCall, ["gfx_ccr_sgpr", "gfx_ccr_sgpr"], ""),
    (Family::VectorOrAccumulator, ["av", "av"], ""),
    (Family::VectorOrAccumulatorAligned, ["av", "av"], "_align2"),
    (Family::Vector, ["vgpr", "vreg"], ""),
    (Family::VectorAligned, ["vgpr", "vreg"], "_align2"),
    (Family::VectorLow256, ["vgpr", "vreg"], "_lo256"),
    (Family::VectorLow256Aligned, ["vgpr", "vreg"], "_lo256_align2"),
    (Family::VectorLow, ["vgpr", "vreg"], "_lo128"),
    (Family::Accumulator, ["agpr", "areg"], ""),
    (Family::AccumulatorAligned, ["agpr", "areg"], "_align2"),
];

const SIZES: [u32; 15] = [16, 32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 512, 1024];

/// The class of a family's registers of `bits` bits.
pub const fn class(family: Family, bits: u32) -> RegClass {
    RegClass((family as u16) << 8 | (bits / 16) as u16)
}

fn family(class: RegClass) -> Family {
    FAMILIES[usize::from(class.0 >> 8) % FAMILIES.len()].0
}

pub(super) fn bits(class: RegClass) -> u32 {
    u32::from(class.0 & 0xff) * 16
}

pub(super) fn bank(class: RegClass) -> Bank {
    match family(class) {
        family if family < Family::VectorOrAccumulator => Sgpr,
        family if family < Family::Accumulator => Vgpr,
        _ => Agpr,
    }
}

/// By family, then by size.
static NAMES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let sized = |(_, prefixes, suffix): (_, [&str; 2], &str)| {
        SIZES.map(|bits| format!("{}_{bits}{suffix}", prefixes[usize::from(bits > 32)]))
    };
    FAMILIES.into_iter().flat_map(sized).collect()
});

pub(super) fn name(class: RegClass) -> &'static str {
    let size = SIZES.iter().position(|&size| size == bits(class));
    size.map_or("_", |size| &NAMES[family(class) as usize * SIZES.len() + size])
}

pub(super) fn named(name: &str) -> Option<RegClass> {
    let (head, tail) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
    let (digits, suffix) = tail.split_at(tail.find('_').unwrap_or(tail.len()));
    let bits = digits.parse().ok().filter(|bits| SIZES.contains(bits))?;
    let prefix = head.strip_suffix('_')?;
    let row =
        FAMILIES.iter().find(|row| row.1[usize::from(bits > 32)] == prefix && row.2 == suffix)?;
    Some(class(row.0, bits))
}

/// These are narrow enough for nearly every operand, so few instructions need to constrain them.
pub(super) fn default(bank: Bank, bits: u32, features: FeatureSet) -> Option<RegClass> {
    let is_aligned = bits > 32 && features.has(needs_aligned_vgprs);
    let family = match (bank, bits) {
        (Sgpr | Vcc, 32) => Family::ScalarNoM0NoExec,
        (Vcc, 64) => Family::ScalarNoExec,
        (Sgpr, 64) => Family::ScalarNoExecNoNull,
        (Sgpr, _) => Family::ScalarNumbered,
        (Vgpr, _) if is_aligned => Family::VectorAligned,
        (Vgpr, _) => Family::Vector,
        (Agpr, _) if is_aligned => Family::AccumulatorAligned,
        (Agpr, _) => Family::Accumulator,
        _ => return None,
    };
    SIZES.contains(&bits).then(|| class(family, bits))
}

pub(super) fn common(first: RegClass, second: RegClass) -> Option<RegClass> {
    let family = match (family(first).min(family(second)), family(first).max(family(second))) {
        (Family::ScalarNoExecHigh, Family::ScalarNoM0) => Family::ScalarNoM0NoExecHigh,
        (Family::ScalarNoM0 | Family::ScalarNoM0NoExecHigh, Family::ScalarNoExec) => {
            Family::ScalarNoM0NoExec
        }
        (Family::ScalarNoExec, Family::ScalarNoNull) => Family::ScalarNoExecNoNull,
        (Family::VectorOrAccumulatorAligned, Family::Vector) => Family::VectorAligned,
        (Family::VectorAligned, Family::VectorLow256) => Family::VectorLow256Aligned,
        (_, narrower) => narrower,
    };
    (bank(first) == bank(second) && bits(first) == bits(second)).then(|| class(family, bits(first)))
}
