//! Booleans that are made numbers, and numbers that are made booleans again.

use amdgpu_target::prelude::*;

use super::known::Known;
use crate::fragments::not;
use crate::select::integer::sources::is_inline;

/// The opposite of a boolean: a lane mask, or a scalar 0 or 1.
#[emitter]
pub fn inverted(emit: &mut Emitter, condition: Operand) -> Operand {
    let bank = emit.bank(condition);
    G_XOR::<{ bank }>(condition, 1)
}

fragments! {
    /// The opposite of a scalar 0 or 1.
    flipped(value) = G_XOR::<s32, Sgpr>(value, 1);
}

/// The comparison that gives the opposite answer, in the type and bank of `like`.
fn opposite(emit: &mut Emitter, like: Operand) -> Operand {
    let Some(compare) = emit.function().def_of(like) else { return like };
    let predicate = compare.source(0).predicate().map_or(Operand::NONE, |old| old.inverse().into());
    let sources = [predicate, compare.source(1), compare.source(2)];
    let emission = Emission::of(compare.opcode).flags(compare.flags);
    emit.build(emission.result(emit.ty(like)).result(emit.bank(like)), &sources)
}

patterns! {
    pub BOOLEANS for Amdgpu;

    for OP in [G_ICMP, G_FCMP] {
        rule invert_mask { G_XOR::<s1, Vcc>(compare @ OP(..), -1) => opposite(emit, compare) }
        rule invert_condition { G_XOR::<s32, Sgpr>(compare @ OP(..), 1) => opposite(emit, compare) }
    }
    rule invert_one_condition {
        G_XOR::<s32, Sgpr>(G_XOR(compare @ G_ICMP::<Sgpr>(..), other), 1) => G_XOR(opposite(emit, compare), other)
    }
    rule frozen_comparison { G_FREEZE(compare @ shared(G_ICMP(..))) if cx.has_one_use(cx.result()) => compare }
    rule swap_by_mask { G_SELECT(shared(not(mask)): s1 + Vcc, a, b) => G_SELECT(mask, b, a) }
    rule swap_by_condition {
        G_SELECT(shared(flipped(condition @ Known(value))), a, b) if value.fits_unsigned(1) => G_SELECT(condition, b, a)
    }
    rule constant_to_mask { COPY::<s1, Vcc>(constant(k): s1) if cx.result().reg().is_some() => k }

    rule mask_as_choice { G_SELECT::<s1, Vcc>(mask: Vcc, -1, 0) => mask }
    rule choice_is_and { G_SELECT::<s1, Vcc>(mask: Vcc, a, 0) => G_AND(mask, a) }
    rule choice_is_or over choice_is_and { G_SELECT::<s1, Vcc>(mask: Vcc, -1, b) => G_OR(mask, b) }
    rule condition_as_choice {
        G_SELECT::<s32, Sgpr>(condition @ Known(value): s32, 1, 0) if value.fits_unsigned(1) => condition
    }
    rule negate_condition {
        G_SEXT_INREG::<s32, Sgpr>(condition @ G_ICMP(..), 1) => G_SELECT(condition, -1, 0)
    }

    rule retest_mask {
        G_ICMP::<s1, Vcc>(predicate, shared(G_SELECT(mask: s1 + Vcc, constant(a), constant(b))), constant(k))
            if let Some(answers) = answers(predicate, [a, b], k) => match answers {
                [true, false] => mask,
                [false, true] => inverted(emit, mask),
                [always, _] => always.into(),
            }
    }
    rule retest_condition {
        G_ICMP::<s32, Sgpr>(predicate, condition @ Known(value): s32, constant(k))
            if value.fits_unsigned(1) && let Some(answers) = answers(predicate, [1, 0], k) => match answers {
                [true, false] => condition,
                [false, true] => inverted(emit, condition),
                [always, _] => always.into(),
            }
    }

    // An operation with a constant on a choice of constants is a choice of constants.
    for OP in [G_AND, G_OR, G_XOR, G_ADD, G_SHL] {
        rule into_choice {
            OP::<s32>(G_SELECT(condition, a @ constant(x), b @ constant(y)), k @ constant(z))
                if stays_cheap(OP, [x, y], z) => G_SELECT(condition, OP(a, k), OP(b, k))
        }
    }
    rule extend_choice_in_place {
        G_SEXT_INREG::<s32>(G_SELECT(condition, 1, 0), 1) => G_SELECT(condition, -1, 0)
    }
    rule negate_choice {
        G_SUB::<s32>(0, G_SELECT(condition, constant(a), constant(b))) => G_SELECT(condition, a.wrapping_neg(), b.wrapping_neg())
    }
    for OP in [G_ANYEXT, G_ZEXT, G_SEXT] {
        rule extend_choice {
            OP::<s32>(G_SELECT::<s16>(condition, a @ constant(_), b @ constant(_))) => G_SELECT(condition, OP(a), OP(b))
        }
    }
    rule mask_by_choice { G_AND::<s32>(a, G_SELECT(condition, -1, 0)) => G_SELECT(condition, a, 0) }
}

/// What a comparison with `k` says of each of two constants.
fn answers(predicate: Operand, values: [i64; 2], k: i64) -> Option<[bool; 2]> {
    let predicate = predicate.predicate()?;
    Some(values.map(|value| super::comparisons::holds(predicate, value, k)))
}

/// Whether a choice between the results needs no more moves than the operation that it saves.
fn stays_cheap(opcode: Opcode, values: [i64; 2], k: i64) -> bool {
    let result = |value: i64| match opcode {
        G_SHL => i64::from((value as i32).wrapping_shl(k as u32)),
        _ => super::identities::joined(opcode, value, k),
    };
    let literals = |values: [i64; 2]| values.iter().filter(|&&value| !is_inline(value)).count();
    literals(values.map(result)) <= literals(values).max(1)
}
