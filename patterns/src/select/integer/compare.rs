//! Integer comparisons.

use amdgpu_target::prelude::*;

/// `a < b` for unsigned scalar pairs: the borrow of their difference.
#[emitter]
fn borrow(emit: &mut Emitter, a: [Operand; 2], b: [Operand; 2]) -> Operand {
    let (_, low) = S_SUB_U32(a[0], b[0]);
    let (_, high) = S_SUBB_U32(a[1], b[1], low);
    high
}

/// Orders two scalar pairs, which the scalar unit has no instruction for.
#[emitter]
fn order_pairs(emit: &mut Emitter, predicate: Predicate, a: Operand, b: Operand) -> Operand {
    let is_signed = matches!(predicate, SLT | SLE | SGT | SGE);
    let [a, b] = [a, b].map(|value| match (is_signed, emit.constant(value.high())) {
        (false, _) => [value.low(), value.high()],
        (true, Some(high)) => [value.low(), (high ^ 1 << 31).into()],
        (true, None) => [value.low(), S_XOR_B32(value.high(), i32::MIN)],
    });
    match predicate {
        ULT | SLT => borrow(emit, a, b),
        UGT | SGT => borrow(emit, b, a),
        UGE | SGE => S_CMP_EQ_U32(borrow(emit, a, b), 0),
        _ => S_CMP_EQ_U32(borrow(emit, b, a), 0),
    }
}

patterns! {
    pub COMPARE for Amdgpu;

    for (PREDICATE, SCALAR, VECTOR) in [
        (EQ, EQ_U, EQ_U), (NE, LG_U, NE_U),
        (UGT, GT_U, GT_U), (UGE, GE_U, GE_U), (ULT, LT_U, LT_U), (ULE, LE_U, LE_U),
        (SGT, GT_I, GT_I), (SGE, GE_I, GE_I), (SLT, LT_I, LT_I), (SLE, LE_I, LE_I),
    ] {
        rule scalar { G_ICMP::<s32, Sgpr>(PREDICATE, a: b32, b) => [<S_CMP_ SCALAR 32>](a, b) }
        for (TYPE, SIZE) in [(b16, 16), (b32, 32), (b64, 64)] {
            rule vector { G_ICMP::<s1, Vcc>(PREDICATE, a: TYPE, b) => [<V_CMP_ VECTOR SIZE>](a, b) }
        }
    }
    for (PREDICATE, INSTRUCTION) in [(EQ, S_CMP_EQ_U64), (NE, S_CMP_LG_U64)] {
        rule scalar64 { G_ICMP::<s32, Sgpr>(PREDICATE, a: b64, b) => INSTRUCTION(a, b) }
    }
    for PREDICATE in [UGT, UGE, ULT, ULE, SGT, SGE, SLT, SLE] {
        rule scalar_pair { G_ICMP::<s32, Sgpr>(PREDICATE, a: b64, b) => order_pairs(emit, PREDICATE, a, b) }
    }
    for (PREDICATE, INSTRUCTION) in [(EQ, S_BITCMP0_B32), (NE, S_BITCMP1_B32)] {
        rule scalar_bit {
            G_ICMP::<s32, Sgpr>(PREDICATE, G_AND(a, constant(bit)): s32, 0)
                if (bit as u32).is_power_of_two() => INSTRUCTION(a, bit.trailing_zeros())
        }
    }
}
