//! Truncation and extension. The bits of a register above its type are undefined.

use amdgpu_target::prelude::*;

use crate::combine::integer::known::Known;

/// The low `bits` bits of a register, sign-extended to 32.
#[emitter]
fn sign_extend(emit: &mut Emitter, value: Operand, bits: i64) -> Operand {
    match (emit.bank(emit.result()), bits) {
        (_, 32..) => value,
        (Sgpr, 8) => S_SEXT_I32_I8(value),
        (Sgpr, 16) => S_SEXT_I32_I16(value),
        (Sgpr, _) => S_BFE_I32(value, bits << 16),
        _ => V_BFE_I32(value, 0, bits),
    }
}

/// A scalar that does not fill its register, and is no lane mask.
#[complex_pattern(Narrow, accepts = [_: s1 + Sgpr, _: s16 + Sgpr, _: s16 + Vgpr, _: s8 + Vgpr])]
fn narrow(cx: &Context, value: Operand) -> Option<(Operand, i64)> {
    let bits = cx.bits(value);
    (bits < 32 && cx.bank(value) != Vcc).then_some((value, bits.into()))
}

patterns! {
    pub EXTENSIONS for Amdgpu;

    for BANK in [Sgpr, Vgpr] {
        rule truncate {
            G_TRUNC::<BANK>(a) if cx.ty(a).is_scalar() && cx.bits(a) <= 32 => a
        }
    }
    rule truncate_to_mask { G_TRUNC::<s1, Vcc>(a) if cx.bits(a) <= 32 => V_CMP_NE_U32(0, V_AND_B32(1, a)) }

    for TYPE in [s16, s32] {
        for (BANK, AND) in [(Sgpr, S_AND_B32), (Vgpr, V_AND_B32)] {
            rule any_extend { G_ANYEXT::<TYPE, BANK>(Narrow((a, _))) => a }
            rule zero_extend { G_ZEXT::<TYPE, BANK>(Narrow((a, bits))) => AND((1_i64 << bits) - 1, a) }
            rule sign_extend { G_SEXT::<TYPE, BANK>(Narrow((a, bits))) => sign_extend(emit, a, bits) }
            rule sign_extend_in_place {
                G_SEXT_INREG::<TYPE, BANK>(a, bits) if let Some(bits) = bits.imm() => sign_extend(emit, a, bits)
            }
        }
    }
    rule already_zero_extended {
        G_ZEXT::<s32>(narrow @ shared(G_TRUNC(a @ Known(value): s32))) if value.fits_unsigned(cx.bits(narrow)) => a
    }
    rule scalar_sign_extend64 {
        G_SEXT_INREG::<s64, Sgpr>(a, bits) if let Some(bits) = bits.imm() => S_BFE_I64(a, bits << 16)
    }
}
