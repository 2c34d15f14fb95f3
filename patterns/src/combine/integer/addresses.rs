//! Moving the constant of an address to its last addition, which an access then takes as its offset.

use amdgpu_target::prelude::*;

/// Whether an access through the root's pointer has a field for this offset.
fn is_offset(cx: &Context, offset: i64) -> bool {
    match cx.ty(cx.result()).address_space() {
        Some(LOCAL) => (1..=0xffff).contains(&offset),
        Some(GLOBAL | CONSTANT) => cx.has(has_global_instructions) && (1..0x800).contains(&offset),
        _ => false,
    }
}

/// A value that is no constant.
#[complex_pattern(Variable, accepts = [_])]
fn variable(cx: &Context, value: Operand) -> Option<Operand> {
    cx.constant(value).is_none().then_some(value)
}

/// `base + index + offset`, in that order.
#[emitter]
fn address(emit: &mut Emitter, base: Operand, index: Operand, offset: i64) -> Operand {
    let offset = emit.constant_in(emit.ty(index), Sgpr, offset);
    G_PTR_ADD(G_PTR_ADD(base, index), offset)
}

patterns! {
    pub ADDRESSES for Amdgpu;

    rule offset_in_base {
        G_PTR_ADD::<Vgpr>(shared(G_PTR_ADD(base, constant(k))), Variable(index)) if is_offset(cx, k) => address(emit, base, index, k)
    }
    rule offset_in_index over offset_in_base, index_from_zero {
        G_PTR_ADD::<p3, Vgpr>(base, ordered(G_ADD(Variable(index), constant(k)))) if is_offset(cx, k) => address(emit, base, index, k)
    }
    rule offset_in_scaled_index {
        G_PTR_ADD::<p3, Vgpr>(base, G_SHL(shared(ordered(G_ADD(Variable(index), constant(k)))), constant(n)))
            if (0..16).contains(&n) && is_offset(cx, k << n) => address(emit, base, G_SHL::<s32>(index, n), k << n)
    }
    rule offsets_meet over index_from_zero {
        G_PTR_ADD::<p3>(shared(G_PTR_ADD(base, constant(first))), constant(second)) => G_PTR_ADD(base, first.wrapping_add(second))
    }

    /// A variable in local memory has a constant address.
    rule base_is_offset {
        G_PTR_ADD::<p3, Vgpr>(constant(k), Variable(index): s32) if k == 0 || is_offset(cx, k) => G_PTR_ADD(G_INTTOPTR::<p3>(index), k)
    }
    rule index_from_zero over offset_in_base {
        G_PTR_ADD::<p3, Vgpr>(shared(G_INTTOPTR(first: s32)), Variable(second)) => G_INTTOPTR(G_ADD::<s32>(first, second))
    }
}
