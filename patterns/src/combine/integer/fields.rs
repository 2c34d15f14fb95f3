//! Shifts and masks that are one shift, bit field or funnel shift.

use amdgpu_target::prelude::*;

/// How many bits a mask of low bits has.
fn low_mask_width(mask: i64) -> Option<i64> {
    let mask = mask as u32;
    mask.checked_add(1)
        .filter(|next| next.is_power_of_two() && mask != 0)
        .map(|_| mask.count_ones().into())
}

fn is_amount(amount: i64) -> bool {
    (1..32).contains(&amount)
}

patterns! {
    pub FIELDS for Amdgpu;

    for OP in [G_SHL, G_LSHR, G_ASHR] {
        rule shift_twice {
            OP::<s32>(shared(OP(a, constant(first))), constant(second)) if is_amount(first) && is_amount(second)
                => if first + second < 32 || OP == G_ASHR { OP(a, (first + second).min(31)) } else { 0.into() }
        }
    }
    for (OP, FIELD) in [(G_LSHR, G_UBFX), (G_ASHR, G_SBFX)] {
        rule up_and_down {
            OP::<s32>(G_SHL(a, constant(up)), constant(down)) if is_amount(up) && (up..32).contains(&down)
                => FIELD(a, down - up, 32 - down)
        }
        rule down_and_up {
            G_SHL::<s32>(shared(OP(a, n @ constant(by))), n) if is_amount(by) => G_AND(a, -1_i64 << by)
        }
        rule shift_and_mask {
            G_AND::<s32>(shared(OP(a, constant(offset))), constant(mask))
                if is_amount(offset) && let Some(width) = low_mask_width(mask) && offset + width <= 32
                => G_UBFX(a, offset, width)
        }
        rule shift_and_extend {
            G_SEXT_INREG::<s32>(shared(OP(a, constant(offset))), width)
                if is_amount(offset) && let Some(width) = width.imm() && offset + width <= 32
                => G_SBFX(a, offset, width)
        }
        rule top_field {
            FIELD::<s32>(a, constant(offset), constant(width)) if is_amount(offset) && offset + width == 32 => OP(a, offset)
        }
    }
    rule mask_and_shift {
        G_LSHR::<s32>(G_AND(a, constant(mask)), constant(offset))
            if is_amount(offset) && let Some(width) = low_mask_width((mask as u32 >> offset).into())
            => G_UBFX(a, offset, width)
    }
    rule bottom_field { G_UBFX::<s32>(a, 0, constant(width)) if is_amount(width) => G_AND(a, (1_i64 << width) - 1) }
    rule signed_bottom_field { G_SBFX::<s32>(a, 0, constant(width)) if is_amount(width) => G_SEXT_INREG(a, width) }

    for OP in [G_OR, G_XOR, G_ADD] {
        rule funnel {
            OP::<s32, Vgpr>(shared(G_SHL(high, constant(up))), shared(G_LSHR(low, constant(down))))
                if is_amount(up) && up + down == 32 => G_FSHR(high, low, down)
        }
    }
    rule funnel_by_nothing { G_FSHR::<s32>(_, low, 0) => low }
    rule funnel_of_low { G_FSHR::<s32>(0, low, constant(n)) if is_amount(n) => G_LSHR(low, n) }
    rule funnel_of_high over funnel_of_low { G_FSHR::<s32>(high, 0, constant(n)) if is_amount(n) => G_SHL(high, 32 - n) }
}
