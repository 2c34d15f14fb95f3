//! Bitwise logic, on scalar registers, vector registers and lane masks.
//!
//! The bank of the root picks the unit, so a divergent complement is never an `s_not`.

use amdgpu_target::prelude::*;

use super::sources::{bits_of, fit_one_instruction};
use crate::fragments::not;

/// Whether `v_cndmask` would take the instruction behind `value` as a modifier.
fn is_signed_copy(cx: &Context, value: Operand) -> bool {
    cx.def(value).is_some_and(|def| matches!(def.opcode, G_FNEG | G_FABS))
}

patterns! {
    pub LOGIC for Amdgpu;

    for (SIZE, TYPE, BANK) in [(B32, b32, Sgpr), (B64, b64, Sgpr), (MASK, s1, Vcc)] {
        for (NAME, INVERTED) in [(AND, NAND), (OR, NOR), (XOR, XNOR)] {
            rule scalar { [<G_ NAME>]::<TYPE, BANK>(a, b) => [<S_ NAME _ SIZE>](a, b) }
            rule scalar_inverted over scalar_xnor {
                G_XOR::<TYPE, BANK>([<G_ NAME>](a, b), -1) => [<S_ INVERTED _ SIZE>](a, b)
            }
        }
        rule scalar_not { G_XOR::<TYPE, BANK>(a, -1) => [<S_NOT_ SIZE>](a) }
        rule scalar_andn2 { G_AND::<TYPE, BANK>(a, shared(not(b))) => [<S_ANDN2_ SIZE>](a, b) }
        rule scalar_orn2 { G_OR::<TYPE, BANK>(a, shared(not(b))) => [<S_ORN2_ SIZE>](a, b) }
        rule scalar_xnor { G_XOR::<TYPE, BANK>(a, not(b)) => [<S_XNOR_ SIZE>](a, b) }
    }

    for NAME in [AND, OR, XOR] {
        rule vector { [<G_ NAME>]::<b32, Vgpr>(a, b) => [<V_ NAME _B32>](a, b) }
    }
    rule vector_mask {
        ordered(G_AND::<s32, Vgpr>(a, k @ constant(mask))) if let Some(a) = bits_of(cx, a, mask as u32) => V_AND_B32(k, a)
    }
    rule vector_not { G_XOR::<b32, Vgpr>(a, -1) => V_NOT_B32(a) }
    rule vector_xnor over vector_xnor_of_source {
        G_XOR::<b32, Vgpr>(G_XOR(a, b), -1) => V_XNOR_B32(a, b)
    }
    rule vector_xnor_of_source { G_XOR::<b32, Vgpr>(a, not(b)) => V_XNOR_B32(a, b) }

    // The vector unit has no andn2 or orn2, but a bit-field insert does either.
    rule vector_andn2 {
        G_AND::<b32, Vgpr>(a, shared(not(b)): Vgpr) if fit_one_instruction(cx, &[a, b])
            => V_BFI_B32(b, 0, a)
    }
    rule vector_orn2 {
        G_OR::<b32, Vgpr>(a, shared(not(b)): Vgpr) if fit_one_instruction(cx, &[a, b])
            => V_BFI_B32(b, a, -1)
    }
    for OP in [G_OR, G_XOR, G_ADD] {
        rule insert over majority {
            OP::<s32, Vgpr>(G_AND(mask, a), G_AND(shared(not(mask)), b)) => V_BFI_B32(mask, a, b)
        }
    }
    rule insert_by_constant {
        G_OR::<b32, Vgpr>(ordered(G_AND(a, constant(mask))), ordered(G_AND(b, constant(rest))))
            if mask == !rest && mask >= 0 => V_BFI_B32(mask, a, b)
    }
    rule insert_sign { G_OR::<s32, Vgpr>(shared(G_FABS(a)), G_AND(b, 0x8000_0000)) => V_BFI_B32(i32::MAX, a, b) }
    for (PREDICATE, SET, CLEAR) in [(NE, a, b), (EQ, b, a)] {
        rule choose_by_bit over select_with_signs {
            G_SELECT::<s32, Vgpr>(G_ICMP(PREDICATE, ordered(G_AND(bits: s32 + Vgpr, constant(bit))), 0), a, b)
                if (bit as u32).is_power_of_two() && fit_one_instruction(cx, &[a, b]) && !is_signed_copy(cx, a) && !is_signed_copy(cx, b)
                => V_BFI_B32(V_BFE_I32(bits, bit.trailing_zeros(), 1), SET, CLEAR)
        }
    }
    rule insert_by_difference {
        G_XOR::<b32, Vgpr>(G_AND(shared(G_XOR(a, b)), mask), b) => V_BFI_B32(mask, a, b)
    }
    /// Where two bits differ, the third decides.
    rule majority {
        G_OR::<b32, Vgpr>(G_AND(a, b), G_AND(c, G_OR(a, b))) => V_BFI_B32(V_XOR_B32(a, b), c, b)
    }

    for (BANK, INSTRUCTION) in [(Sgpr, S_AND_B32), (Vgpr, V_AND_B32)] {
        rule mask_pointer { G_PTRMASK::<b32, BANK>(base, mask: s32) => INSTRUCTION(base, mask) }
    }
    rule mask_scalar_pointer64 { G_PTRMASK::<b64, Sgpr>(base, mask: s64) => S_AND_B64(base, mask) }
}
