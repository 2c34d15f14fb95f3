//! Putting two 16-bit values into one register.

use amdgpu_target::prelude::*;

use super::sources::bits_of;

/// Where 16 bits are found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Half {
    /// Nowhere, as any value will do.
    Undefined,
    /// In no register.
    Constant(u16),
    /// In the low half of this register.
    Low(Operand),
    /// In the high half of this register.
    High(Operand),
}

/// Where the low 16 bits of a value are found.
#[complex_pattern(HalfOf, accepts = [_, constant(_), G_IMPLICIT_DEF(), G_TRUNC(_: s32), G_TRUNC(G_LSHR(_: s32, 16))])]
pub fn half_of(cx: &Context, value: Operand) -> Option<Half> {
    let value = bits_of(cx, value, 0xffff)?;
    if let Some(constant) = cx.constant(value) {
        return Some(Half::Constant(constant as u16));
    }
    let Some(def) = cx.def(value) else { return Some(Half::Low(value)) };
    Some(match def.opcode {
        G_IMPLICIT_DEF => Half::Undefined,
        G_LSHR | G_ASHR if cx.ty(value) == s32 && cx.constant(def.source(1)) == Some(16) => {
            Half::High(bits_of(cx, def.source(0), 0xffff_0000)?)
        }
        _ => Half::Low(value),
    })
}

impl Half {
    /// The register or constant that holds it, and whether it is the high half of that.
    fn place(self) -> (Operand, bool) {
        match self {
            Self::Undefined => (0.into(), false),
            Self::Constant(value) => (u32::from(value).into(), false),
            Self::Low(register) => (register, false),
            Self::High(register) => (register, true),
        }
    }
}

/// A 32-bit operation in the root's unit.
#[emitter]
fn in_unit(emit: &mut Emitter, opcode: Opcode, a: Operand, b: Operand) -> Operand {
    match (opcode, emit.bank(emit.result())) {
        (G_AND, Sgpr) => S_AND_B32(b, a),
        (G_AND, _) => V_AND_B32(b, a),
        (G_OR, Sgpr) => S_OR_B32(b, a),
        (G_OR, _) => V_OR_B32(b, a),
        (G_SHL, Sgpr) => S_LSHL_B32(a, b),
        (G_SHL, _) => V_LSHLREV_B32(b, a),
        (_, Sgpr) => S_LSHR_B32(a, b),
        _ => V_LSHRREV_B32(b, a),
    }
}

fn has_clear_high_half(cx: &Context, register: Operand) -> bool {
    cx.bits(register) == 32 && cx.known(register).leading_zeros() >= 16
}

/// A word with `half` at the bottom, and zeros above it.
fn at_bottom(emit: &mut Emitter, half: Half) -> Operand {
    match half {
        Half::Low(register) if !has_clear_high_half(emit, register) => {
            in_unit(emit, G_AND, register, 0xffff.into())
        }
        Half::High(register) => in_unit(emit, G_LSHR, register, 16.into()),
        _ => half.place().0,
    }
}

/// A word with `half` at the top, and zeros below it.
fn at_top(emit: &mut Emitter, half: Half) -> Operand {
    match half {
        Half::Undefined => 0.into(),
        Half::Constant(value) => (i32::from(value) << 16).into(),
        Half::Low(register) => in_unit(emit, G_SHL, register, 16.into()),
        Half::High(register) => in_unit(emit, G_AND, register, (-1 << 16).into()),
    }
}

/// A register of the root's bank with these two halves.
#[emitter]
pub fn join(emit: &mut Emitter, low: Half, high: Half) -> Operand {
    use Half::{Constant, High, Low, Undefined};
    match (low, high) {
        (Low(a), High(b)) if a == b => a,
        (Low(a), Undefined) | (Undefined, High(a)) => a,
        (Constant(_) | Undefined, Constant(_) | Undefined) => {
            let [low, high] = [low, high].map(|half| half.place().0.imm().unwrap_or_default());
            (low | high << 16).into()
        }
        (_, Constant(0) | Undefined) => at_bottom(emit, low),
        (Constant(0) | Undefined, _) => at_top(emit, high),
        _ if emit.bank(emit.result()) == Vgpr => join_vectors(emit, low, high),
        _ if emit.has(has_scalar_pack) => match (low.place(), high.place()) {
            ((a, false), (b, false)) => S_PACK_LL_B32_B16(a, b),
            ((a, false), (b, true)) => S_PACK_LH_B32_B16(a, b),
            ((a, true), (b, true)) => S_PACK_HH_B32_B16(a, b),
            ((a, true), (b, false)) if emit.has(has_scalar_pack_hl) => S_PACK_HL_B32_B16(a, b),
            ((a, true), (b, false)) => S_PACK_LL_B32_B16(S_LSHR_B32(a, 16), b),
        },
        _ => in_unit(emit, G_OR, at_bottom(emit, low), at_top(emit, high)),
    }
}

#[emitter]
fn join_vectors(emit: &mut Emitter, low: Half, high: Half) -> Operand {
    use Half::{Constant, High, Low};
    let ((a, a_is_high), (b, b_is_high)) = (low.place(), high.place());
    match (low, high) {
        (High(_), Low(_) | Constant(_)) => V_ALIGNBIT_B32(b, a, 16),
        (Low(_), Low(_)) if emit.has(has_three_operand_integer) && has_clear_high_half(emit, a) => {
            V_LSHL_OR_B32(b, 16, a)
        }
        // Before gfx9 every operation here has SDWA, which takes the masks and shifts in.
        _ if !emit.has(has_three_operand_integer) => {
            in_unit(emit, G_OR, at_bottom(emit, low), at_top(emit, high))
        }
        (Low(_), High(_)) => V_BFI_B32(0xffff, a, b),
        _ => {
            let bytes = |is_high: bool| if is_high { 0x0302 } else { 0x0100 };
            V_PERM_B32(b, a, bytes(a_is_high) | (bytes(b_is_high) + 0x0404) << 16)
        }
    }
}

patterns! {
    pub HALVES for Amdgpu;

    for (OP, PART) in [(G_BUILD_VECTOR, s16), (G_MERGE_VALUES, s16), (G_BUILD_VECTOR_TRUNC, s32)] {
        rule join { OP::<b32>(HalfOf(low): PART, HalfOf(high)) => join(emit, low, high) }
    }
}
