//! Shifts and masks that are one shift, bit field or funnel shift.

use amdgpu_target::prelude::*;

use super::known::Known;

/// How many bits a mask of low bits has.
pub fn low_mask_width(mask: i64) -> Option<i64> {
    let mask = mask as u32;
    mask.checked_add(1)
        .filter(|next| next.is_power_of_two() && mask != 0)
        .map(|_| mask.count_ones().into())
}

fn is_amount(amount: i64) -> bool {
    (1..32).contains(&amount)
}

/// `value` shifted up by `amount`, or down where that is negative.
#[emitter]
fn shifted(emit: &mut Emitter, value: Operand, amount: i64) -> Operand {
    if amount < 0 { G_LSHR(value, -amount) } else { G_SHL(value, amount) }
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
    rule down_and_up_exactly over down_and_up {
        G_SHL::<s32>(shared(G_LSHR(a @ Known(value), constant(down))), constant(up))
            if is_amount(up) && is_amount(down) && i64::from(value.trailing_zeros()) >= down => shifted(emit, a, up - down)
    }
    rule down_mask_and_up {
        G_SHL::<s32>(ordered(G_AND(G_LSHR(a, constant(down)), constant(mask))), constant(up)) if is_amount(up) && is_amount(down)
            => G_AND(shifted(emit, a, up - down), (mask & i64::from(u32::MAX >> down)) << up)
    }
    rule field_in_place {
        G_SHL::<s32>(G_UBFX(a, n @ constant(offset), constant(width)), n) if is_amount(offset) && is_amount(width) && offset + width <= 32
            => G_AND(a, ((1_i64 << width) - 1) << offset)
    }
    rule field_of_field {
        G_UBFX::<s32>(shared(G_LSHR(a, constant(first))), constant(offset), constant(width))
            if is_amount(first) && is_amount(offset) && is_amount(width) && first + offset + width <= 32 => G_UBFX(a, first + offset, width)
    }
    /// The absolute value is often needed for nothing else.
    rule exponent_field { G_LSHR::<s32, Vgpr>(shared(G_FABS(a)), constant(n)) if (1..31).contains(&n) => G_UBFX(a, n, 31 - n) }
    rule spread_bit { G_SUB::<s32>(0, shared(G_UBFX(a, constant(offset), 1))) if is_amount(offset) => G_SBFX(a, offset, 1) }
    for OP in [G_ADD, G_SUB, G_AND, G_OR, G_XOR] {
        rule shift_once { ordered(OP::<s32>(G_SHL(a, n), G_SHL(b, n))) => G_SHL(OP(a, b), n) }
    }
    for OP in [G_SHL, G_LSHR, G_ASHR] {
        /// With SDWA, a choice of fields is one instruction.
        rule shift_chosen { G_SELECT::<s32, Vgpr>(mask, OP(a, n), OP(b, n)) if !has_sdwa => OP(G_SELECT(mask, a, b), n) }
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
