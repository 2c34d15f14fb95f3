//! Addition and subtraction, with carries or saturation, and minimum and maximum.

use amdgpu_target::prelude::*;

use crate::fragments::pair;

/// A 64-bit vector sum, by a carry from the low words to the high ones.
#[emitter]
fn add_pairs(emit: &mut Emitter, a: Operand, b: Operand) -> Operand {
    let (low, carry) = V_ADD_CO_U32(a.low(), b.low());
    pair(emit, low, V_ADDC_U32(a.high(), b.high(), carry))
}

patterns! {
    pub ARITHMETIC for Amdgpu;

    for (OP, NAME, CARRYING) in [(G_ADD, ADD, ADDC), (G_PTR_ADD, ADD, ADDC), (G_SUB, SUB, SUBB)] {
        rule scalar { OP::<b32, Sgpr>(a, b: s32) => [<S_ NAME _I32>](a, b) }
        rule vector { OP::<b32, Vgpr>(a, b: s32) => [<V_ NAME _U32>](a, b) }
        rule vector_with_carry {
            OP::<b32, Vgpr>(a, b: s32) if !has_add_no_carry => [<V_ NAME _CO_U32>](a, b)
        }
        rule scalar64 { OP::<b64, Sgpr>(a, b: s64) => [<S_ NAME _U64>](a, b) }
        rule scalar_pair {
            OP::<b64, Sgpr>(a, b: s64) if !has_scalar_arithmetic64 => {
                let (low, carry) = [<S_ NAME _U32>](a.low(), b.low());
                pair(emit, low, [<S_ CARRYING _U32>](a.high(), b.high(), carry))
            }
        }
    }
    for OP in [G_ADD, G_PTR_ADD] {
        rule vector_pair { OP::<b64, Vgpr>(a, b: s64) if !has_lshl_add_u64 => add_pairs(emit, a, b) }
        rule vector64 { OP::<b64, Vgpr>(a, b: s64) => V_LSHL_ADD_U64(a, 0, b) }
    }
    rule vector_pair_sub {
        G_SUB::<s64, Vgpr>(a, b) => {
            let (low, borrow) = V_SUB_CO_U32(a.low(), b.low());
            pair(emit, low, V_SUBB_U32(a.high(), b.high(), borrow))
        }
    }

    for (NAME, CARRYING) in [(ADD, ADDC), (SUB, SUBB)] {
        rule scalar_carry_out { [<G_U NAME O>]::<s32, Sgpr>(a, b) => [<S_ NAME _U32>](a, b) }
        rule vector_carry_out { [<G_U NAME O>]::<s32, Vgpr>(a, b) => [<V_ NAME _CO_U32>](a, b) }
        rule scalar_carry_in {
            [<G_U NAME E>]::<s32, Sgpr>(a, b, carry: s32) => [<S_ CARRYING _U32>](a, b, carry)
        }
        rule vector_carry_in {
            [<G_U NAME E>]::<s32, Vgpr>(a, b, carry: s1 + Vcc) => [<V_ CARRYING _U32>](a, b, carry)
        }
    }

    for (OP, TYPE, INSTRUCTION) in [(G_ADD, s16, V_ADD_U16), (G_SUB, s16, V_SUB_U16)] {
        rule short16 { OP::<TYPE, Vgpr>(a, b) => INSTRUCTION(a, b) }
    }
    for (OP, INSTRUCTION) in [(G_ADD, V_ADD_NC_U16), (G_SUB, V_SUB_NC_U16)] {
        rule long16 { OP::<s16, Vgpr>(a, b) => INSTRUCTION(a, b) }
    }

    for (NAME, LIMIT) in [(ADD, -1), (SUB, 0)] {
        rule saturating_scalar {
            [<G_U NAME SAT>]::<s32, Sgpr>(a, b) => {
                let (wrapped, carry) = [<S_ NAME _U32>](a, b);
                S_CSELECT_B32(LIMIT, wrapped, carry)
            }
        }
        for (KIND, SIGN, TYPE, CONDITION) in [
            (U32, U, s32, true), (CO_U32, U, s32, !has_add_no_carry), (I32, S, s32, true),
            (U16, U, s16, true), (NC_U16, U, s16, true), (I16, S, s16, true),
        ] {
            rule saturating {
                [<G_ SIGN NAME SAT>]::<TYPE, Vgpr>(a, b) if CONDITION
                    => [<V_ NAME _ KIND>](a, b, with = CLAMP)
            }
        }
    }

    for (OP, NAME) in [(G_SMIN, MIN_I), (G_SMAX, MAX_I), (G_UMIN, MIN_U), (G_UMAX, MAX_U)] {
        rule scalar { OP::<s32, Sgpr>(a, b) => [<S_ NAME 32>](a, b) }
        rule vector { OP::<s32, Vgpr>(a, b) => [<V_ NAME 32>](a, b) }
        rule short16 { OP::<s16, Vgpr>(a, b) => [<V_ NAME 16>](a, b) }
        rule long16 { OP::<s16, Vgpr>(a, b) => [<V_ NAME 16_VOP3>](a, b) }
    }
    for (OP, NAME) in [(G_AMDGPU_SMED3, MED3_I), (G_AMDGPU_UMED3, MED3_U)] {
        rule median { OP::<s32, Vgpr>(a, b, c) => [<V_ NAME 32>](a, b, c) }
        rule median16 { OP::<s16, Vgpr>(a, b, c) => [<V_ NAME 16>](a, b, c) }
    }

    rule scalar_abs { G_ABS::<s32, Sgpr>(a) => S_ABS_I32(a) }
    rule scalar_distance { G_ABS::<s32, Sgpr>(G_SUB(a, b)) => S_ABSDIFF_I32(a, b) }
    rule scalar_abs_as_max { G_SMAX::<s32, Sgpr>(a, G_SUB(0, a)) => S_ABS_I32(a) }
    for TYPE in [s16, s32, v2s16] {
        rule vector_abs { G_ABS::<TYPE, Vgpr>(a) => G_SMAX(a, G_SUB(0, a)) }
    }
}
