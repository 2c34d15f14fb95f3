//! Taking address arithmetic apart.

use std::ops::RangeInclusive;

use amdgpu_target::prelude::*;
use isel_core::mir::{OperandKind, sign_extend};

/// How many additions of constants are looked through.
const MAX_STEPS: usize = 4;

/// A value as `base + offset`.
#[derive(Clone, Copy, Debug)]
pub struct Sum {
    /// What is not constant.
    pub base: Operand,
    /// The constant, sign-extended from the size of the value.
    pub offset: i64,
    /// The flags that every addition has.
    pub flags: InstFlags,
}

impl Sum {
    /// The value with its constant terms taken out.
    #[inline]
    pub fn of(cx: &Context, value: Operand) -> Self {
        let mut sum = Self::whole(value);
        let mut rest = value;
        for _ in 0..MAX_STEPS {
            let Some(def) = cx.def(rest) else { break };
            let flags = match def.opcode {
                G_PTR_ADD | G_ADD => def.flags,
                G_OR if def.flags.contains(InstFlags::DISJOINT) => InstFlags::NUW,
                G_INTTOPTR if cx.bits(def.source(0)) == cx.bits(rest) => {
                    rest = def.source(0);
                    continue;
                }
                _ => break,
            };
            let Some(term) = cx.constant(def.source(1)) else { break };
            rest = def.source(0);
            let offset = sign_extend(sum.offset.wrapping_add(term), cx.bits(value));
            sum = Self { base: rest, offset, flags: sum.flags & flags };
        }
        sum
    }

    /// The value plus nothing.
    pub fn whole(value: Operand) -> Self {
        Self { base: value, offset: 0, flags: InstFlags::all() }
    }
}

/// A constant as an excess and an offset within `range`. The excess is a multiple of the range's
/// size, so that neighbouring accesses share it.
pub fn split(constant: i64, range: RangeInclusive<i64>) -> (i64, i64) {
    let offset = match constant {
        _ if range.contains(&constant) => constant,
        _ if *range.start() < 0 => constant % (range.end() + 1),
        _ => constant & range.end(),
    };
    (constant.wrapping_sub(offset), offset)
}

/// A 64-bit address as a scalar base and an unsigned 32-bit offset.
#[inline]
pub fn scalar_plus_word(cx: &Context, pointer: Operand) -> Option<(Operand, Operand)> {
    let [base, offset] = cx.sources_of(pointer, G_PTR_ADD)?;
    if cx.bank(base) != Sgpr {
        return None;
    }
    let def = cx.def(offset)?;
    let is_extended = match *def.sources() {
        [word] => def.opcode == G_ZEXT && cx.bits(word) == 32,
        [_, high] => def.opcode == G_MERGE_VALUES && cx.constant(high) == Some(0),
        _ => false,
    };
    is_extended.then(|| (base, def.source(0)))
}

/// The stack object that `pointer` is the address of.
pub fn stack_object(cx: &Context, pointer: Operand) -> Option<Operand> {
    let [object] = cx.sources_of(pointer, G_FRAME_INDEX)?;
    matches!(object.kind(), OperandKind::Frame(_)).then_some(object)
}
