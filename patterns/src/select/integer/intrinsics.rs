//! The integer intrinsics that are one instruction each.

use amdgpu_target::prelude::*;
use isel_core::mir::Modifiers;

/// `modifier`, if an immediate of type `i1` is set.
fn when(flag: Operand, modifier: Modifiers) -> Modifiers {
    modifier.when(flag.imm() != Some(0))
}

/// The modifier word of a packed source that is read as it is, with the neg bit if `flag` is set.
fn modifier_word(flag: Operand) -> i64 {
    8 | i64::from(flag.imm() != Some(0))
}

/// A field of a pair, by two shifts. Like the instruction, it reads six bits of each number.
#[emitter]
fn wide_field(emit: &mut Emitter, shift_down: Opcode, [a, offset, width]: [Operand; 3]) -> Operand {
    let down = |emit: &mut Emitter, value, by| emit.build(Emission::of(shift_down), &[value, by]);
    let (offset, unused) = (G_AND::<s32>(offset, 63), G_AND::<s32>(G_SUB::<s32>(0, width), 63));
    let at_top = G_SHL(down(emit, a, offset), unused);
    G_SELECT::<s64>(G_ICMP::<s1, Vcc>(EQ, unused, 0), 0, down(emit, at_top, unused))
}

patterns! {
    pub INTRINSICS for Amdgpu;

    for (NAME, INSTRUCTION) in [
        (PERM, V_PERM_B32), (ALIGNBYTE, V_ALIGNBYTE_B32), (LERP, V_LERP_U8),
        (SAD_U8, V_SAD_U8), (SAD_HI_U8, V_SAD_HI_U8), (SAD_U16, V_SAD_U16), (MSAD_U8, V_MSAD_U8),
        (QSAD_PK_U16_U8, V_QSAD_PK_U16_U8), (MQSAD_PK_U16_U8, V_MQSAD_PK_U16_U8), (MQSAD_U32_U8, V_MQSAD_U32_U8),
    ] {
        rule intrinsic { [<AMDGCN_ NAME>]::<Vgpr>(a, b, c) => INSTRUCTION(a, b, c) }
    }
    for (SIGN, KIND) in [(U, U), (S, I)] {
        rule vector_bfe { [<AMDGCN_ SIGN BFE>]::<s32, Vgpr>(a, offset, width) => [<V_BFE_ KIND 32>](a, offset, width) }
        rule dot2 {
            [<AMDGCN_ SIGN DOT2>]::<Vgpr>(a, b, c, clamp)
                => [<V_DOT2_ KIND 32_ KIND 16>](a, b, c, with = when(clamp, CLAMP))
        }
        for (COUNT, SIZE) in [(4, 8), (8, 4)] {
            rule dot {
                [<AMDGCN_ SIGN DOT COUNT>]::<Vgpr>(a, b, c, clamp)
                    => [<V_DOT COUNT _ KIND 32_ KIND SIZE>](a, b, c, with = when(clamp, CLAMP))
            }
        }
    }
    for (COUNT, SIZE) in [(4, 8), (8, 4)] {
        rule signed_dot {
            [<AMDGCN_SDOT COUNT>]::<Vgpr>(a, b, c, clamp) if has_mixed_sign_dot => [<AMDGCN_SUDOT COUNT>](1, a, 1, b, c, clamp)
        }
        rule mixed_dot {
            [<AMDGCN_SUDOT COUNT>]::<Vgpr>(a_is_signed, a, b_is_signed, b, c, clamp) => [<V_DOT COUNT _I32_IU SIZE>](
                modifier_word(a_is_signed), a, modifier_word(b_is_signed), b, modifier_word(0.into()), c, clamp,
            )
        }
    }
    for (SIGN, SHIFT_DOWN) in [(U, G_LSHR), (S, G_ASHR)] {
        rule wide_bfe { [<AMDGCN_ SIGN BFE>]::<s64, Vgpr>(a, offset, width) => wide_field(emit, SHIFT_DOWN, [a, offset, width]) }
    }
    rule scalar_sign_search { AMDGCN_SFFBH::<s32, Sgpr>(a) => S_FLBIT_I32(a) }
    rule vector_sign_search { AMDGCN_SFFBH::<s32, Vgpr>(a) => V_FFBH_I32(a) }
    rule truth_table { AMDGCN_BITOP3::<s32, Vgpr>(a, b, c, table) => V_BITOP3_B32(a, b, c, table) }
    rule truth_table16 { AMDGCN_BITOP3::<s16, Vgpr>(a, b, c, table) => V_BITOP3_B32(a, b, c, table) }
}
