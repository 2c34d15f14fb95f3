//! Two operations in one instruction of three sources.
//!
//! Where several apply, the one wins whose inner operation could not take in a third by itself.

use amdgpu_target::prelude::*;

use super::multiply::vector_mad64;
use super::sources::{Bits, fit_one_instruction as fit};
use crate::fragments::{pair, runs_as_often};

patterns! {
    pub FUSED for Amdgpu;

    for OP in [G_ADD, G_PTR_ADD] {
        for SIGN in [U, I] {
            rule mad24 over lshl_add {
                OP::<b32, Vgpr>(c, [<AMDGCN_MUL_ SIGN 24>]::<s32>(Bits(0xff_ffff, a), Bits(0xff_ffff, b))) if fit(cx, &[a, b, c])
                    => [<V_MAD_ SIGN 32_ SIGN 24>](a, b, c)
            }
        }
        /// It takes as long as `v_mul_lo`.
        rule mad32 over mad24 {
            OP::<b32, Vgpr>(c, product @ ordered(G_MUL::<s32, Vgpr>(a, b)))
                if cx.bank(c) == Vgpr && fit(cx, &[a, b]) && runs_as_often(cx, product)
                => vector_mad64(emit, false, [a, b, pair(emit, c, G_IMPLICIT_DEF::<s32>())]).low()
        }
        rule lshl_add over xad {
            OP::<b32, Vgpr>(c, G_SHL::<s32>(a, Bits(31, n): s32)) if fit(cx, &[a, n, c]) => V_LSHL_ADD_U32(a, n, c)
        }
        rule xad over count_and_add {
            OP::<b32, Vgpr>(c, G_XOR::<s32>(a, b)) if fit(cx, &[a, b, c]) => V_XAD_U32(a, b, c)
        }
        rule count_and_add over add3 { OP::<b32, Vgpr>(b, G_CTPOP::<s32>(a: s32)) => V_BCNT_U32_B32(a, b) }
        rule add3 over add3_of_base {
            OP::<b32, Vgpr>(c, G_ADD::<s32>(a, b)) if fit(cx, &[a, b, c]) => V_ADD3_U32(a, b, c)
        }
        for AMOUNT in [1, 2, 3, 4] {
            rule scalar_lshl_add {
                OP::<b32, Sgpr>(b, G_SHL::<s32>(a, AMOUNT)) => [<S_LSHL AMOUNT _ADD_U32>](a, b)
            }
        }
        rule lshl_add64 {
            OP::<b64, Vgpr>(b, shared(G_SHL::<s64>(a, constant(n)))) if (0..=4).contains(&n) && fit(cx, &[a, b])
                => V_LSHL_ADD_U64(a, n, b)
        }
    }
    rule add3_of_base {
        G_PTR_ADD::<b32, Vgpr>(G_PTR_ADD(a, b), c) if fit(cx, &[a, b, c]) => V_ADD3_U32(a, b, c)
    }
    rule add_lshl {
        G_SHL::<s32, Vgpr>(G_ADD(a, b), Bits(31, n): s32) if fit(cx, &[a, b, n]) => V_ADD_LSHL_U32(a, b, n)
    }
    for INSTRUCTION in [V_MAD_U16, V_MAD_U16_gfx9] {
        rule mad16 {
            G_ADD::<s16, Vgpr>(G_MUL(a, b), c) if fit(cx, &[a, b, c]) => INSTRUCTION(a, b, c)
        }
    }

    /// Nothing carries out of the top bit.
    rule flip_top_bit over xor3 {
        G_XOR::<s32, Vgpr>(G_SHL(a, 31), b) if fit(cx, &[a, b]) => V_LSHL_ADD_U32(a, 31, b)
    }
    rule flip_top_bit_by_other {
        G_XOR::<s32, Vgpr>(G_AND(G_SHL::<Vgpr>(a, constant(n)), 0x8000_0000), b) if (1..31).contains(&n)
            => V_LSHL_ADD_U32(V_LSHRREV_B32(31 - n, a), 31, b)
    }
    rule lshl_or over and_or {
        G_OR::<b32, Vgpr>(G_SHL::<s32>(a, Bits(31, n): s32), c) if fit(cx, &[a, n, c]) => V_LSHL_OR_B32(a, n, c)
    }
    rule and_or over or3 { G_OR::<b32, Vgpr>(G_AND(a, b), c) if fit(cx, &[a, b, c]) => V_AND_OR_B32(a, b, c) }
    rule or3 { G_OR::<b32, Vgpr>(G_OR(a, b), c) if fit(cx, &[a, b, c]) => V_OR3_B32(a, b, c) }
    rule xor3 { G_XOR::<b32, Vgpr>(G_XOR(a, b), c) if fit(cx, &[a, b, c]) => V_XOR3_B32(a, b, c) }

    for (SIGN, KIND) in [(S, I), (U, U)] {
        for (OUTER, INNER) in [(MIN, MAX), (MAX, MIN)] {
            for (TYPE, SIZE) in [(s32, 32), (s16, 16)] {
                rule extreme3 over bounded {
                    [<G_ SIGN OUTER>]::<TYPE, Vgpr>([<G_ SIGN OUTER>](a, b), c) if fit(cx, &[a, b, c])
                        => [<V_ OUTER 3_ KIND SIZE>](a, b, c)
                }
                rule median_of_three {
                    [<G_ SIGN OUTER>]::<TYPE, Vgpr>([<G_ SIGN INNER>](a, b), [<G_ SIGN INNER>]([<G_ SIGN OUTER>](a, b), c))
                        => [<V_MED3_ KIND SIZE>](a, b, c)
                }
            }
            rule bounded {
                [<G_ SIGN OUTER>]::<s32, Vgpr>([<G_ SIGN INNER>](a, b), c) if fit(cx, &[a, b, c])
                    => [<V_ INNER OUTER _ KIND 32>](a, b, c)
            }
        }
    }
    rule distance {
        G_SUB::<s32, Vgpr>(G_UMAX(a, b), G_UMIN(a, b)) => V_SAD_U32(a, b, 0)
    }
}
