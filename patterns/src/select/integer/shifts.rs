//! Shifts, funnel shifts and bit fields.
//!
//! The hardware reads only the low bits of an amount, so a mask on one is dropped.

use amdgpu_target::prelude::*;

use super::sources::{Bits, fit_one_instruction};
use crate::combine::integer::fields::low_mask_width;

/// The operand of a scalar bit-field extract.
fn field(offset: i64, width: i64) -> i64 {
    offset & 63 | (width & 127) << 16
}

/// A bit field of any size by two shifts, the second of which is `shift_down`.
#[emitter]
fn field_by_shifts(
    emit: &mut Emitter,
    shift_down: Opcode,
    [value, offset, width]: [Operand; 3],
) -> Operand {
    let unused = G_SUB::<s32>(emit.bits(value), width);
    let at_top = G_SHL(value, G_SUB::<s32>(unused, offset));
    emit.build(Emission::of(shift_down), &[at_top, unused])
}

patterns! {
    pub SHIFTS for Amdgpu;

    for (OP, NAME, KIND) in [(G_SHL, LSHL, B), (G_LSHR, LSHR, B), (G_ASHR, ASHR, I)] {
        for (TYPE, SIZE, AMOUNT) in [(s32, 32, 31), (s64, 64, 63)] {
            rule scalar {
                OP::<TYPE, Sgpr>(a, Bits(AMOUNT, n): s32) => [<S_ NAME _ KIND SIZE>](a, n)
            }
            rule vector {
                OP::<TYPE, Vgpr>(a, Bits(AMOUNT, n): s32) => [<V_ NAME REV_ KIND SIZE>](n, a)
            }
        }
        rule short16 { OP::<s16, Vgpr>(a, Bits(15, n): s16) => [<V_ NAME REV_ KIND 16>](n, a) }
        rule long16 { OP::<s16, Vgpr>(a, Bits(15, n): s16) => [<V_ NAME REV_ KIND 16_VOP3>](n, a) }
    }

    rule vector_funnel { G_FSHR::<s32, Vgpr>(high, low, Bits(31, n): s32) => V_ALIGNBIT_B32(high, low, n) }
    rule scalar_funnel {
        G_FSHR::<s32, Sgpr>(high, low, n: s32) => {
            let amount = match cx.constant(n) {
                Some(amount) => Operand::from(amount & 31),
                None => S_AND_B32(n, 31),
            };
            S_LSHR_B64(G_MERGE_VALUES::<s64>(low, high), amount).low()
        }
    }

    for (OP, SIGN, SHIFT_DOWN) in [(G_UBFX, U, G_LSHR), (G_SBFX, I, G_ASHR)] {
        for (TYPE, SIZE) in [(s32, 32), (s64, 64)] {
            rule scalar_field {
                OP::<TYPE, Sgpr>(a, constant(offset): s32, constant(width))
                    => [<S_BFE_ SIGN SIZE>](a, field(offset, width))
            }
            rule scalar_variable_field {
                OP::<TYPE, Sgpr>(a, offset: s32, width)
                    => [<S_BFE_ SIGN SIZE>](a, S_OR_B32(S_LSHL_B32(width, 16), offset))
            }
            rule vector_variable_field {
                OP::<TYPE, Vgpr>(a, offset: s32, width)
                    => field_by_shifts(emit, SHIFT_DOWN, [a, offset, width])
            }
        }
        /// The hardware takes a width of 32 for 0.
        rule vector_field {
            OP::<s32, Vgpr>(a, offset: s32, constant(width))
                => if width == 32 { a } else { [<V_BFE_ SIGN 32>](a, offset, width) }
        }
    }
    rule low_bits over low_bits_by_not {
        G_AND::<s32, Vgpr>(a, G_ADD(G_SHL(1, Bits(31, width): s32), -1)) => V_BFE_U32(a, 0, width)
    }
    rule field_at_variable {
        ordered(G_AND::<s32, Vgpr>(G_LSHR::<Vgpr>(a, Bits(31, offset): s32), constant(mask)))
            if let Some(width) = low_mask_width(mask) && fit_one_instruction(cx, &[a, offset]) => V_BFE_U32(a, offset, width)
    }
    rule low_bits_by_not {
        G_AND::<s32, Vgpr>(a, G_XOR(G_SHL(-1, Bits(31, width): s32), -1)) => V_BFE_U32(a, 0, width)
    }
    for PREDICATE in [EQ, NE] {
        rule test_bit {
            G_ICMP::<s1, Vcc>(PREDICATE, G_AND::<s32, Vgpr>(a, G_SHL::<Vgpr>(1, Bits(31, n): s32)), 0)
                => G_ICMP(PREDICATE, V_BFE_U32(a, n, 1), 0)
        }
    }
    for (BANK, INSTRUCTION) in [(Sgpr, S_BFM_B32), (Vgpr, V_BFM_B32)] {
        rule low_mask { G_ADD::<s32, BANK>(G_SHL(1, Bits(31, width): s32), -1) => INSTRUCTION(width, 0) }
        rule low_mask_by_not {
            G_XOR::<s32, BANK>(G_SHL(-1, Bits(31, width): s32), -1) => INSTRUCTION(width, 0)
        }
    }
}
