//! Products of small factors, and sums that a multiply-add takes in.

use amdgpu_target::prelude::*;
use isel_core::analysis::KnownBits;

use super::known::Known;

/// Which of two multiplies of `bits`-bit factors, unsigned and signed, gives the exact product.
fn exact(bits: u32, a: KnownBits, b: KnownBits, [unsigned, signed]: [Opcode; 2]) -> Option<Opcode> {
    match () {
        _ if a.fits_unsigned(bits) && b.fits_unsigned(bits) => Some(unsigned),
        _ => (a.fits_signed(bits) && b.fits_signed(bits)).then_some(signed),
    }
}

patterns! {
    pub PRODUCTS for Amdgpu;

    for TYPE in [s16, s32, s64] {
        rule by_power_of_two {
            G_MUL::<TYPE>(a, constant(k)) if k > 0 && k.count_ones() == 1
                => G_SHL(a, emit.constant_in(if TYPE == s16 { s16 } else { s32 }, Sgpr, k.trailing_zeros().into()))
        }
    }
    rule short_factors {
        ordered(G_MUL::<s32, Vgpr>(a @ Known(x), b @ Known(y))) if let Some(opcode) = exact(24, x, y, [AMDGCN_MUL_U24, AMDGCN_MUL_I24])
            => emit.build(Emission::of(opcode), &[a, b])
    }
    rule short_factors_high {
        ordered(G_UMULH::<s32, Vgpr>(a @ Known(x), b @ Known(y))) if x.fits_unsigned(24) && y.fits_unsigned(24)
            => AMDGCN_MULHI_U24(a, b)
    }
    for OP in [G_AMDGPU_MAD_U64_U32, G_AMDGPU_MAD_I64_I32] {
        rule zero_factor { OP(_, 0, c) if cx.uses(cx.root().result(1)) == 0 => (c, 0) }
        rule take_in_addend {
            G_ADD::<s64, Vgpr>(product @ OP::<Vgpr>(a, b, 0), c) if has_no_carry_user(cx, product)
                => OP::<s64, Vgpr, s1, Vcc>(a, b, c)
        }
    }
}

fn has_no_carry_user(cx: &Context, product: Operand) -> bool {
    cx.function().def_of(product).is_some_and(|def| cx.uses(def.result(1)) == 0)
}
