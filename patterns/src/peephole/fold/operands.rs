//! Reading constants, addresses and scalar registers directly, and not through a move.

use amdgpu_target::encoding::constants::{ConstantKind, cheapest, classify};
use amdgpu_target::encoding::{Draft, Encoding, Place, Source, SourceSet, VccUse, constant_bits};
use amdgpu_target::formats::is_vector_arithmetic;
use amdgpu_target::prelude::*;
use isel_core::isa::{OpcodeDef, OperandClass, OperandType};
use isel_core::mir::OperandKind;

use super::{Plan, packed};

/// Copies of copies are gone by now, so real chains are shorter.
const MAX_COPIES: usize = 4;

/// The best way to read some of the sources directly. Without any, the draft's own best encoding,
/// if it has none yet.
#[inline]
pub fn fold(cx: &Context, present: &Draft, candidates: SourceSet, vcc: VccUse) -> Option<Plan> {
    let folded = if candidates.is_empty() { None } else { fold_some(cx, present, candidates, vcc) };
    folded.or_else(|| {
        let encoding = present.encode(cx.subtarget(), vcc).ok()?;
        let unchanged =
            Encoding { opcode: cx.root().opcode, form: cx.root().form, is_swapped: false };
        (encoding != unchanged).then_some(Plan { draft: *present, encoding })
    })
}

fn fold_some(cx: &Context, present: &Draft, candidates: SourceSet, vcc: VccUse) -> Option<Plan> {
    let (subtarget, def) = (cx.subtarget(), cx.subtarget().def(present.opcode));
    let (mut direct, mut foldable) = (*present, SourceSet::EMPTY);
    for index in candidates.members().take_while(|&index| index < def.sources.len()) {
        let source = &mut direct.sources_mut()[index];
        if let Some(value) = direct_value(cx, def, &def.sources[index].ty, source) {
            *source = Source::of(subtarget, cx.function(), value);
            foldable = foldable | SourceSet::one_if(true, index);
        }
    }
    let planned = |draft: &Draft| {
        let plan = Plan { encoding: draft.encode(subtarget, vcc).ok()?, draft: *draft };
        (!invites_second_literal(cx, &plan)).then_some(plan)
    };
    if let Some(plan) = packed::with_negated_constant(cx, &direct).as_ref().and_then(planned) {
        return Some(plan);
    }
    foldable.first()?;
    let folding = |chosen: SourceSet| {
        let mut draft = *present;
        for index in chosen.members() {
            draft.sources_mut()[index] = direct.sources()[index];
        }
        planned(&draft)
    };
    let worth = |index: usize| 1 + u32::from(cx.has_one_use(present.sources()[index].value));
    planned(&direct).or_else(|| {
        let subsets = foldable.subsets().filter(|&subset| subset != foldable);
        let plans = subsets.filter_map(|subset| Some((subset, folding(subset)?)));
        Some(plans.max_by_key(|&(subset, _)| subset.members().map(worth).sum::<u32>())?.1)
    })
}

/// llc 22 makes a literal of a constant addend without looking for one among the factors.
fn invites_second_literal(cx: &Context, Plan { draft, encoding }: &Plan) -> bool {
    let (V_FMA_F32 | V_FMA_F16 | V_MAD_F32, [a, b, addend]) = (encoding.opcode, draft.sources())
    else {
        return false;
    };
    let def = cx.subtarget().def(encoding.opcode);
    let is_literal = |factor: &Source| {
        factor.place == Place::Immediate
            && classify(cx.subtarget(), def, &def.sources[0].ty, factor.value)
                != ConstantKind::Inline
    };
    (is_literal(a) || is_literal(b))
        && constant_bits(cx, origin(cx, addend.value.plain())).is_some()
}

#[inline]
fn direct_value(
    cx: &Context,
    def: &OpcodeDef,
    ty: &OperandType,
    source: &Source,
) -> Option<Operand> {
    let is_mask = ty.bank == Vcc && is_vector_arithmetic(def.format);
    if ty.class != OperandClass::Value || ty.fixed.is_some() || is_mask {
        return None;
    }
    let value = source.value;
    let origin = origin(cx, value.plain());
    let direct = if let Some(constant) = origin.imm().or_else(|| constant_bits(cx, origin)) {
        cheapest(def, ty, value.reading(constant.into()))
    } else if let Some(address) = frame_address(cx, origin).filter(|_| takes_address(cx)) {
        value.reading(address)
    } else if source.place == Place::Vector && cx.bank(origin) == Sgpr {
        value.reading(origin)
    } else {
        return None;
    };
    (direct != value).then_some(direct)
}

/// The earliest register that holds the same bits.
#[inline]
pub fn origin(cx: &Context, value: Operand) -> Operand {
    if cx.earlier(value).is_some() { earliest(cx, value) } else { value }
}

fn earliest(cx: &Context, mut value: Operand) -> Operand {
    let size = |value| cx.subtarget().register_bits(cx.function(), value);
    for _ in 0..MAX_COPIES {
        let earlier = cx.earlier(value).filter(|&earlier| {
            matches!(cx.bank(earlier), Sgpr | Vgpr)
                && earlier.reg().is_some()
                && size(earlier) == size(value)
                && (earlier.sub.is_whole() || cx.subtarget().registers.has_sub(earlier.sub))
        });
        let Some(earlier) = earlier else { break };
        value = earlier;
    }
    value
}

/// The stack object whose address is moved to `value`.
pub fn frame_address(cx: &Context, value: Operand) -> Option<Operand> {
    let def = cx.function().def_of(value)?;
    let is_move = matches!(def.opcode, S_MOV_B32 | V_MOV_B32);
    is_move.then(|| def.source(0)).filter(|source| matches!(source.kind(), OperandKind::Frame(_)))
}

/// LLVM merges the object's offset into a sum. For anything else it would make the move again.
fn takes_address(cx: &Context) -> bool {
    matches!(cx.root().opcode, S_ADD_I32 | V_ADD_U32 | V_ADD_CO_U32)
}
