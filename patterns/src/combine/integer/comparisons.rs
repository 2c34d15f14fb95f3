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

patterns! {
    pub COMPARISONS for Amdgpu;

    rule compare_constant_last {
        G_ICMP(predicate, k @ constant(_), a) if cx.constant(a).is_none() && let Some(predicate) = predicate.predicate()
            => G_ICMP(predicate.swapped(), a, k)
    }
    rule decided over compare_one_word, compare_constant_last, retest_condition, widen_scalar_compare, widen_scalar_condition {
        G_ICMP(predicate, a @ Known(x), Known(y))
            if !cx.ty(a).is_vector() && let Some(answer) = predicate.predicate().and_then(|predicate| decided(predicate, x, y))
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
}
