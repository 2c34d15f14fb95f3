//! What integer instructions can read, and at what cost.

use amdgpu_target::prelude::*;

use crate::floats::SINGLE;

/// How many masks and casts are looked through.
const DEPTH: usize = 4;

/// The earliest register whose bits in `wanted` are those of the value. Its type can differ, so
/// it is a source for selected instructions only.
#[complex_pattern(Bits, accepts = [
    _, G_AND(_, 15), G_AND(_, 31), G_AND(_, 63), G_AND(_, 0xff_ffff),
    G_SEXT_INREG(_, 24), G_FABS(_), G_OR(_, 0x100_0000), G_ADD(_, 64), G_ADD(_, 0x100_0000),
])]
pub fn bits_of(cx: &Context, value: Operand, wanted: u32) -> Option<Operand> {
    let needed = u32::BITS - wanted.leading_zeros();
    let keeps_wanted = |mask| cx.constant(mask).is_some_and(|mask| mask as u32 & wanted == wanted);
    let earlier = |&value: &Operand| {
        let def = cx.def(value)?;
        let source = def.source(0);
        let is_same = match def.opcode {
            G_AND => keeps_wanted(def.source(1)),
            G_OR | G_XOR => {
                cx.constant(def.source(1)).is_some_and(|bits| bits as u32 & wanted == 0)
            }
            G_ADD if !cx.ty(value).is_vector() => {
                cx.constant(def.source(1)).is_some_and(|term| term.trailing_zeros() >= needed)
            }
            G_FABS | G_FNEG => needed < cx.ty(value).element().bits(),
            G_SEXT_INREG => def.source(1).imm() >= Some(needed.into()),
            G_TRUNC | G_ANYEXT | G_ZEXT | G_SEXT | G_BITCAST => {
                (needed.max(2)..=32).contains(&cx.bits(source))
            }
            _ => false,
        };
        is_same.then_some(source)
    };
    std::iter::successors(Some(value), earlier).take(DEPTH).last()
}

/// Whether a 32-bit constant is part of the instruction at no cost.
pub fn is_inline(constant: i64) -> bool {
    (-16..=64).contains(&constant)
        || constant as i32 != i32::MIN && SINGLE.is_inline(u64::from(constant as u32))
}

/// The same for a constant of any type.
fn is_inline_as(ty: Type, constant: i64) -> bool {
    match ty.element().bits() {
        0 | 32 => is_inline(constant),
        16 if ty.is_vector() => {
            constant as i16 == (constant >> 16) as i16 && (-16..=64).contains(&(constant as i16))
        }
        _ => (-16..=64).contains(&constant),
    }
}

/// Whether a 64-bit vector encoding reads all of `sources` without a move to a vector register.
/// Where it does not, fusing two instructions into one saves nothing.
pub fn fit_one_instruction(cx: &Context, sources: &[Operand]) -> bool {
    let is_on_bus = |source: Operand| match cx.constant(source) {
        Some(constant) => !is_inline_as(cx.ty(source), constant),
        None => cx.bank(source) != Vgpr,
    };
    let takes_slot = |&(index, &source): &(usize, &Operand)| {
        is_on_bus(source) && !sources[..index].iter().any(|&other| cx.is_same(other, source))
    };
    sources.iter().enumerate().filter(takes_slot).count() <= bus_width(cx)
}

/// How many scalar values a vector instruction can read.
pub fn bus_width(cx: &Context) -> usize {
    1 + usize::from(cx.has(has_wide_constant_bus))
}
