//! Constants that become cheaper with another opcode, or beside another constant.

use amdgpu_target::encoding::constants::{ConstantKind, cheapest, classify, lanes_of, selecting};
use amdgpu_target::encoding::{Draft, Place, Source, VccUse, constant_bits};
use amdgpu_target::formats::Vop3p;
use amdgpu_target::prelude::*;
use isel_core::mir::Modifiers;
use smallvec::SmallVec;

use super::{Plan, draft_of};

/// The opcode that does the same with its second source negated.
fn opposite(opcode: Opcode) -> Option<Opcode> {
    macro_rules! pairs {
        ($($add:ident $sub:ident,)*) => {
            match opcode {
                $($add => Some($sub), $sub => Some($add),)*
                _ => None,
            }
        };
    }
    pairs! {
        V_PK_ADD_U16 V_PK_SUB_U16,
        V_PK_ADD_I16 V_PK_SUB_I16,
        V_ADD_NC_U16 V_SUB_NC_U16,
        V_ADD_I16 V_SUB_I16,
        V_ADD_U16 V_SUB_U16,
        V_ADD_I32 V_SUB_I32,
        V_ADD_U32 V_SUB_U32,
    }
}

/// Adding -40 is subtracting 40, which is inline.
#[inline]
pub fn with_negated_constant(cx: &Context, draft: &Draft) -> Option<Draft> {
    let opposite = opposite(draft.opcode)?;
    let (subtarget, mut negated) = (cx.subtarget(), draft.as_opcode(opposite));
    let (def, sources) = (subtarget.def(draft.opcode), negated.sources_mut());
    if sources[0].value.imm().is_some() && subtarget.swapped(draft.opcode) == Some(draft.opcode) {
        sources.swap(0, 1);
    }
    let (ty, value) = (&def.sources[1].ty, sources[1].value);
    let constant = value.imm()?;
    // An unsigned sum saturates at the other end. A signed one is the same, unless negating wraps.
    let is_signed = matches!(
        draft.opcode,
        V_PK_ADD_I16 | V_PK_SUB_I16 | V_ADD_I16 | V_SUB_I16 | V_ADD_I32 | V_SUB_I32
    );
    let bits = u32::from(ty.bits) / u32::from(ty.lanes);
    let [low, high] = match ty.lanes {
        2 => lanes_of(constant, value.modifiers, bits),
        _ if value.modifiers != Modifiers::NONE => return None,
        _ => [constant as u32 & u32::MAX >> (32 - bits), 0],
    };
    let wraps = [low, high].contains(&(1 << (bits - 1)));
    if draft.result.has(CLAMP) && (!is_signed || wraps) {
        return None;
    }
    let word = match ty.lanes {
        2 => low.wrapping_neg() & 0xffff | high.wrapping_neg() << 16,
        _ => low.wrapping_neg(),
    };
    let better = cheapest(def, ty, (word as i32).into());
    let is_inline = |value| classify(subtarget, def, ty, value) == ConstantKind::Inline;
    sources[1] = Source { value: better, ..Source::default() };
    (!is_inline(value) && is_inline(better)).then_some(negated)
}

/// Several packed constants that have only two different halves between them can be one word.
#[inline]
pub fn share_literal(cx: &Context) -> Option<Plan> {
    let (subtarget, def) = (cx.subtarget(), cx.subtarget().def(cx.root().opcode));
    if def.format != Vop3p || (def.results[0].bits, def.results[0].lanes) != (32, 2) {
        return None;
    }
    let (present, ty) = (&draft_of(cx, cx.root())?, &def.sources[0].ty);
    let costly = |(index, source): (usize, &Source)| {
        let word = source.value.imm().or_else(|| constant_bits(cx, source.value))?;
        let is_inline = source.place == Place::Immediate
            && classify(subtarget, def, ty, source.value) == ConstantKind::Inline;
        (!is_inline).then(|| (index, word, lanes_of(word, source.value.modifiers, 16)))
    };
    let constants: SmallVec<[_; 3]> =
        present.sources().iter().enumerate().filter_map(costly).collect();
    let &(_, first_word, [low, _]) = constants.first()?;
    if constants.iter().all(|&(_, word, _)| word == first_word) {
        return None;
    }
    constants.iter().flat_map(|&(_, _, lanes)| lanes).find_map(|high| {
        let mut draft = *present;
        for &(index, _, lanes) in &constants {
            let word = Operand::from((low | high << 16) as i32);
            let value = word.with(selecting(ty, [low, high], lanes)?);
            draft.sources_mut()[index] = Source { value, ..Source::default() };
        }
        let encoding = draft.fit(subtarget, VccUse::Never).ok()?;
        Some(Plan { draft, encoding })
    })
}
