//! Comparisons that are decided, or that fewer bits decide.

use amdgpu_target::prelude::*;
use isel_core::analysis::KnownBits;

use super::known::Known;

/// Compares two constants of one size, which are both sign-extended.
pub fn holds(predicate: Predicate, a: i64, b: i64) -> bool {
    let order = if is_signed(predicate) { a.cmp(&b) } else { (a as u64).cmp(&(b as u64)) };
    match predicate {
        EQ => order.is_eq(),
        NE => order.is_ne(),
        UGT | SGT => order.is_gt(),
        UGE | SGE => order.is_ge(),
        ULT | SLT => order.is_lt(),
        _ => order.is_le(),
    }
}

fn is_signed(predicate: Predicate) -> bool {
    matches!(predicate, SGT | SGE | SLT | SLE)
}

fn unsigned(predicate: Predicate) -> Predicate {
    match predicate {
        SGT => UGT,
        SGE => UGE,
        SLT => ULT,
        SLE => ULE,
        _ => predicate,
    }
}

/// The answer, if it is the same for all values that the two can have.
fn decided(predicate: Predicate, a: KnownBits, b: KnownBits) -> Option<bool> {
    if matches!(predicate, EQ | NE) {
        let differ = (a ^ b).ones() != 0;
        return (differ || (a ^ b).max() == 0).then_some(differ == (predicate == NE));
    }
    let range = |value: KnownBits| match is_signed(predicate) {
        true => value.signed_range(),
        false => (value.ones() as i64, value.max() as i64),
    };
    let (a, b) = (range(a), range(b));
    let answer = holds(predicate, a.0, b.1);
    (answer == holds(predicate, a.1, b.0)).then_some(answer)
}

/// The comparison of one word of each value that gives the same answer as that of both words.
fn by_one_word(predicate: Predicate, a: KnownBits, b: KnownBits) -> Option<(Predicate, u32)> {
    let [a_low, a_high, b_low, b_high] =
        [a.part(0, 32), a.part(32, 32), b.part(0, 32), b.part(32, 32)];
    let tie = match predicate {
        EQ | NE => decided(EQ, a_low, b_low) == Some(true),
        _ => decided(unsigned(predicate), a_low, b_low) == Some(holds(predicate, 0, 0)),
    };
    match () {
        _ if a.fits_signed(32) && b.fits_signed(32) => Some((predicate, 0)),
        _ if decided(EQ, a_high, b_high) == Some(true) => Some((unsigned(predicate), 0)),
        _ => tie.then_some((predicate, 32)),
    }
}

/// The minimum or maximum that passes a comparison where `join`, an and or an or, of two does.
fn deciding_extreme(join: Opcode, predicate: Predicate) -> Option<Opcode> {
    let [for_all, for_any] = match predicate {
        SLT | SLE => [G_SMAX, G_SMIN],
        SGT | SGE => [G_SMIN, G_SMAX],
        ULT | ULE => [G_UMAX, G_UMIN],
        UGT | UGE => [G_UMIN, G_UMAX],
        _ => return None,
    };
    Some(if join == G_AND { for_all } else { for_any })
}

/// A comparison that has no other user.
#[complex_pattern(Ordering, accepts = [
    G_ICMP(SLT, _: s32 + Vgpr, 7), G_ICMP(SGT, 7, _: s32 + Vgpr), G_ICMP(SGE, _: s32 + Vgpr, 7),
    G_ICMP(ULE, _: s32 + Vgpr, 7), G_ICMP(UGT, _: s32 + Vgpr, 7),
])]
fn ordering(cx: &Context, mask: Operand) -> Option<()> {
    (cx.has_one_use(mask) && cx.def(mask)?.opcode == G_ICMP).then_some(())
}

/// Two comparisons with one bound, as one.
#[derive(Clone, Copy)]
struct SharedBound {
    extreme: Opcode,
    predicate: Predicate,
    values: [Operand; 2],
    bound: Operand,
}

fn shared_bound(cx: &Context, masks: [Operand; 2]) -> Option<SharedBound> {
    let [first, second] = masks.map(|mask| cx.sources_of::<3>(mask, G_ICMP));
    let both_ways = |[predicate, a, b]: [Operand; 3]| {
        predicate.predicate().map(|predicate| [(predicate, a, b), (predicate.swapped(), b, a)])
    };
    let (first, second) = (both_ways(first?)?, both_ways(second?)?);
    first.into_iter().find_map(|(predicate, a, bound)| {
        let (_, b, _) =
            second.into_iter().find(|other| other.0 == predicate && cx.is_same(other.2, bound))?;
        let extreme = deciding_extreme(cx.root().opcode, predicate)?;
        let is_worthwhile = cx.ty(a) == s32 && cx.bank(a) == Vgpr && cx.bank(b) == Vgpr;
        is_worthwhile.then_some(SharedBound { extreme, predicate, values: [a, b], bound })
    })
}

#[emitter]
fn compare_extreme(emit: &mut Emitter, shared: SharedBound) -> Operand {
    let extreme = emit.build(Emission::of(shared.extreme).result(Vgpr), &shared.values);
    G_ICMP::<s1>(shared.predicate, extreme, shared.bound)
}

patterns! {
    pub COMPARISONS for Amdgpu;

    rule compare_constant_last {
        G_ICMP(predicate, k @ constant(_), a) if cx.constant(a).is_none() && let Some(predicate) = predicate.predicate()
            => G_ICMP(predicate.swapped(), a, k)
    }
    rule decided over compare_one_word, compare_constant_last, retest_condition, widen_scalar_compare, widen_scalar_condition {
        G_ICMP(predicate, a @ Known(x), k @ constant(_))
            if !cx.ty(a).is_vector() && let Some(answer) = predicate.predicate().and_then(|predicate| decided(predicate, x, cx.known(k)))
            => answer
    }
    rule compare_one_word {
        G_ICMP(predicate, a @ Known(x): s64, b @ Known(y))
            if let Some((predicate, at)) = predicate.predicate().and_then(|predicate| by_one_word(predicate, x, y))
            => G_ICMP(predicate, a.part(at, 32), b.part(at, 32))
    }
    for PREDICATE in [EQ, NE] {
        for OP in [G_XOR, G_SUB] {
            rule compare_difference { G_ICMP(PREDICATE, OP(a, b), 0) => G_ICMP(PREDICATE, a, b) }
        }
    }

    for (PREDICATE, IF_SAME, IF_SWAPPED) in [
        (SLT, G_SMIN, G_SMAX), (SLE, G_SMIN, G_SMAX), (SGT, G_SMAX, G_SMIN), (SGE, G_SMAX, G_SMIN),
        (ULT, G_UMIN, G_UMAX), (ULE, G_UMIN, G_UMAX), (UGT, G_UMAX, G_UMIN), (UGE, G_UMAX, G_UMIN),
    ] {
        rule choice_is_extreme { G_SELECT::<s32>(shared(G_ICMP(PREDICATE, a, b)), a, b) => IF_SAME(a, b) }
        rule swapped_choice_is_extreme over choice_is_extreme {
            G_SELECT::<s32>(shared(G_ICMP(PREDICATE, a, b)), b, a) => IF_SWAPPED(a, b)
        }
        for TYPE in [s16, s32] {
            rule choice_is_distance {
                G_SELECT::<TYPE>(G_ICMP(PREDICATE, a, b), G_SUB(a, b), G_SUB(b, a)) => G_SUB(IF_SAME(a, b), IF_SWAPPED(a, b))
            }
            rule swapped_choice_is_distance over choice_is_distance {
                G_SELECT::<TYPE>(G_ICMP(PREDICATE, a, b), G_SUB(b, a), G_SUB(a, b)) => G_SUB(IF_SWAPPED(a, b), IF_SAME(a, b))
            }
        }
    }
    for (SIGN, PREDICATE) in [(S, SLE), (U, ULE)] {
        for (TYPE, CONDITION) in [(s32, true), (s16, has_op_sel)] {
            rule clamp_from_below {
                [<G_ SIGN MIN>]::<TYPE, Vgpr>([<G_ SIGN MAX>](a, constant(low)), constant(high))
                    if CONDITION && holds(PREDICATE, low, high) => [<G_AMDGPU_ SIGN MED3>](a, low, high)
            }
            rule clamp_from_above {
                [<G_ SIGN MAX>]::<TYPE, Vgpr>([<G_ SIGN MIN>](a, constant(high)), constant(low))
                    if CONDITION && holds(PREDICATE, low, high) => [<G_AMDGPU_ SIGN MED3>](a, low, high)
            }
        }
    }

    for OP in [G_AND, G_OR] {
        rule one_bound {
            ordered(OP::<s1, Vcc>(a @ Ordering(_), b @ Ordering(_))) if let Some(shared) = shared_bound(cx, [a, b])
                => compare_extreme(emit, shared)
        }
        rule one_bound_in_chain {
            OP::<s1, Vcc>(OP(rest, a @ Ordering(_)), b @ Ordering(_)) if let Some(shared) = shared_bound(cx, [a, b])
                => OP(rest, compare_extreme(emit, shared))
        }
    }
}
