//! 64-bit operations that 32-bit ones can do.

use amdgpu_target::prelude::*;

use super::known::Known;
use super::words::merge;

patterns! {
    pub WIDE for Amdgpu;

    rule shift_word_up {
        G_SHL::<s64>(a, constant(n)) if (32..64).contains(&n) => merge(emit, [0.into(), G_SHL::<s32>(a.low(), n - 32)])
    }
    rule shift_word_down {
        G_LSHR::<s64>(a, constant(n)) if (32..64).contains(&n) => merge(emit, [G_LSHR::<s32>(a.high(), n - 32), 0.into()])
    }
    rule shift_word_down_signed {
        G_ASHR::<s64>(a, constant(n)) if (32..64).contains(&n)
            => merge(emit, [G_ASHR::<s32>(a.high(), n - 32), G_ASHR::<s32>(a.high(), 31)])
    }
    rule narrow_shift {
        G_SHL::<s64>(a @ Known(value), n @ Known(amount): s32)
            if amount.max() < 32 && value.fits_unsigned(32 - amount.max() as u32)
            => merge(emit, [G_SHL::<s32>(a.low(), n), 0.into()])
    }
    rule narrow_shift_down over fold {
        G_LSHR::<s64>(a @ Known(value), n @ Known(amount): s32) if amount.max() < 32 && value.fits_unsigned(32)
            => merge(emit, [G_LSHR::<s32>(a.low(), n), 0.into()])
    }

    for (OP, SHIFT_DOWN) in [(G_UBFX, G_LSHR), (G_SBFX, G_ASHR)] {
        rule field_by_shifts {
            OP::<s64, Vgpr>(a, constant(offset): s32, constant(width)) if (0..64).contains(&offset) && (1..=64 - offset).contains(&width)
                => SHIFT_DOWN(G_SHL(a, 64 - offset - width), 64 - width)
        }
    }

    for OP in [G_ADD, G_SUB, G_MUL, G_AND, G_OR, G_XOR] {
        rule low_word_only { G_TRUNC::<s32>(OP::<s64>(a, b)) => OP(a.low(), b.low()) }
    }
    rule low_word_of_shift {
        G_TRUNC::<s32>(G_SHL::<s64>(a, n @ Known(amount): s32)) if amount.max() < 32 => G_SHL(a.low(), n)
    }
    for OP in [G_LSHR, G_ASHR] {
        rule low_word_of_shift_down {
            G_TRUNC::<s32, Vgpr>(OP::<s64, Vgpr>(a, n @ Known(amount): s32)) if amount.max() < 32 => G_FSHR(a.high(), a.low(), n)
        }
    }

    for OP in [G_AND, G_OR, G_XOR] {
        /// Each word takes a literal, where the pair would take two moves.
        rule logic_with_wide_constant {
            ordered(OP::<s64, Sgpr>(a, constant(k))) if !(-16..=i32::MAX.into()).contains(&k) && cx.constant(a).is_none()
                => merge(emit, [OP::<s32>(a.low(), k as i32), OP::<s32>(a.high(), k >> 32)])
        }
    }
    for (OP, SEARCH, NEAR, FAR) in [
        (G_CTLZ_ZERO_UNDEF, FFBH_U32, high, low), (G_AMDGPU_FFBH_U32, FFBH_U32, high, low),
        (G_CTTZ_ZERO_UNDEF, FFBL_B32, low, high), (G_AMDGPU_FFBL_B32, FFBL_B32, low, high),
    ] {
        /// A search gives -1 where it finds nothing.
        rule search_by_words {
            OP::<s32, Vgpr>(a: s64) => G_UMIN([<G_AMDGPU_ SEARCH>](a.NEAR()), G_OR([<G_AMDGPU_ SEARCH>](a.FAR()), 32))
        }
    }

    rule narrow_sum {
        ordered(G_ADD::<s64>(a @ Known(x), b @ Known(y))) if x.max().saturating_add(y.max()) <= u32::MAX.into()
            => merge(emit, [G_ADD::<s32>(a.low(), b.low(), flags = InstFlags::NUW), 0.into()])
    }
    rule sum_without_carry over narrow_sum {
        G_ADD::<s64>(a, b @ Known(y)) if y.trailing_zeros() >= 32
            => merge(emit, [a.low(), G_ADD::<s32>(a.high(), b.high())])
    }
}
