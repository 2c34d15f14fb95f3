//! Constants and undefined values.

use amdgpu_target::prelude::*;

/// A boolean constant, as `when_true` or zero.
fn boolean(value: Operand, when_true: i64) -> i64 {
    value.imm().map_or(0, |value| (value & 1) * when_true)
}

patterns! {
    pub CONSTANTS for Amdgpu;

    for OP in [G_CONSTANT, G_FCONSTANT] {
        rule scalar { OP::<Sgpr>(k) if cx.bits(cx.result()) <= 32 => S_MOV_B32(k) }
        rule vector { OP::<Vgpr>(k) if cx.bits(cx.result()) <= 32 => V_MOV_B32(k) }
        rule scalar64 {
            OP::<b64, Sgpr>(k)
                => if matches!(k.imm(), Some(-16..=64)) { S_MOV_B64(k) } else { S_MOV_B64_IMM_PSEUDO(k) }
        }
        rule vector64 { OP::<b64, Vgpr>(k) => V_MOV_B64_PSEUDO(k) }
    }
    rule scalar_boolean { G_CONSTANT::<s1, Sgpr>(k) => S_MOV_B32(boolean(k, 1)) }
    rule constant_mask { G_CONSTANT::<s1, Vcc>(k) => S_MOV_MASK(boolean(k, -1)) }

    rule undefined { G_IMPLICIT_DEF() => IMPLICIT_DEF() }
}
