//! Conversions in the vector unit.

use amdgpu_target::prelude::*;

use super::operands::*;
use crate::floats::Lane;

/// A byte of a word, followed back through shifts and masks.
#[complex_pattern(Byte, accepts = [_, G_AND(_, 0xff), G_LSHR(_, 24), G_AND(G_LSHR(_, 8), 0xff), G_SHL(_, 8)])]
fn byte_source(cx: &Context, word: Operand, index: u32) -> Option<Lane> {
    let usable = |lane: Lane| {
        lane.sign == PLAIN && lane.offset.is_multiple_of(8) && cx.bits(lane.register) <= 32
    };
    Some(Lane::new(word, 8, index).earliest(cx, false, usable))
}

fn byte_to_float(emit: &mut Emitter, byte: Lane) -> Operand {
    let conversions = [V_CVT_F32_UBYTE0, V_CVT_F32_UBYTE1, V_CVT_F32_UBYTE2, V_CVT_F32_UBYTE3];
    emit.build(Emission::of(conversions[byte.offset as usize / 8]), &[byte.register])
}

patterns! {
    pub CONVERT for Amdgpu;

    for (OUTPUT, MODIFIERS) in [(unclamped, PLAIN), (clamped, CLAMP)] {
        for (NAME, OP, TO, FROM) in [
            (F32_F16, G_FPEXT, s32, s16), (F64_F32, G_FPEXT, s64, s32),
            (F16_F32, G_FPTRUNC, s16, s32), (F32_F64, G_FPTRUNC, s32, s64),
        ] {
            rule resize { OUTPUT(OP::<TO, Vgpr>(VOP3Mods(a): FROM)) => [<V_CVT_ NAME>](a, with = MODIFIERS) }
        }
    }
    rule widen_twice { G_FPEXT::<s64>(a: s16) => G_FPEXT(G_FPEXT::<s32>(a)) }

    for (SIGN, TO_FLOAT, TO_INTEGER) in [(I, G_SITOFP, G_FPTOSI), (U, G_UITOFP, G_FPTOUI)] {
        for (SIZE, FLOAT, BITS, INTEGER) in [(F16, s16, 16, s16), (F32, s32, 32, s32), (F64, s64, 32, s32)] {
            rule to_float { TO_FLOAT::<FLOAT, Vgpr>(a: INTEGER) => [<V_CVT_ SIZE _ SIGN BITS>](a) }
            rule to_integer { TO_INTEGER::<INTEGER, Vgpr>(VOP3Mods(a): FLOAT) => [<V_CVT_ SIGN BITS _ SIZE>](a) }
        }
        /// An integer that f32 has to round is far past the largest f16, so this rounds only once.
        rule word_to_half { TO_FLOAT::<s16>(a: s32) => G_FPTRUNC(TO_FLOAT::<s32>(a)) }
        rule half_to_word { TO_INTEGER::<s32>(a: s16) => TO_INTEGER(G_FPEXT::<s32>(a)) }
    }
    rule floor_to_integer { G_FPTOSI::<s32, Vgpr>(G_FFLOOR::<s32, Vgpr>(VOP3Mods(a))) => V_CVT_FLR_I32_F32(a) }

    for INDEX in [0, 1, 2, 3] {
        rule from_byte { [<G_AMDGPU_CVT_F32_UBYTE INDEX>]::<Vgpr>(Byte(INDEX, byte)) => byte_to_float(emit, byte) }
    }
    for OP in [G_SITOFP, G_UITOFP] {
        rule from_small {
            OP::<s32, Vgpr>(a @ Byte(0, byte): s32) if cx.known(a).fits_unsigned(8) => byte_to_float(emit, byte)
        }
    }
    rule from_sixteenths { AMDGCN_CVT_OFF_F32_I4::<Vgpr>(a) => V_CVT_OFF_F32_I4(a) }

    // LLVM and the hardware number the rounding modes differently.
    rule narrow_toward_zero {
        G_INTRINSIC_FPTRUNC_ROUND::<s16, Vgpr>(SignMods(a): s32, 0) => V_CVT_PKRTZ_F16_F32(a, 0)
    }
    for (DIRECTION, IN_LLVM, IN_HARDWARE) in [(to_nearest, 1, 0), (upward, 2, 1), (downward, 3, 2)] {
        rule narrow {
            G_INTRINSIC_FPTRUNC_ROUND::<s16, Vgpr>(a: s32, IN_LLVM) => FPTRUNC_ROUND_F16_F32_PSEUDO(a, IN_HARDWARE)
        }
    }

    for (NAME, OP) in [
        (PKRTZ_F16, AMDGCN_CVT_PKRTZ), (PKNORM_I16, AMDGCN_CVT_PKNORM_I16), (PKNORM_U16, AMDGCN_CVT_PKNORM_U16),
    ] {
        rule pack { OP::<Vgpr>(SignMods(low), SignMods(high)) => [<V_CVT_ NAME _F32>](low, high) }
    }
    for SIGN in [I, U] {
        rule pack_saturated {
            [<AMDGCN_CVT_PK_ SIGN 16>]::<Vgpr>(low, high) => [<V_CVT_PK_ SIGN 16 _ SIGN 32>](low, high)
        }
    }
    rule insert_byte { AMDGCN_CVT_PK_U8_F32::<Vgpr>(SignMods(a), place, word) => V_CVT_PK_U8_F32(a, place, word) }
}
