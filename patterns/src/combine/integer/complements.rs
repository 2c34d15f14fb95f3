//! Moving complements to where they are free, and uniform work to the scalar unit.

use amdgpu_target::prelude::*;

use crate::fragments::not;

/// A scalar register that is no constant.
#[complex_pattern(Scalar, accepts = [_: Sgpr])]
fn scalar(cx: &Context, value: Operand) -> Option<Operand> {
    (cx.bank(value) == Sgpr && cx.constant(value).is_none()).then_some(value)
}

patterns! {
    pub COMPLEMENTS for Amdgpu;

    rule complements_cancel { G_XOR(shared(not(a)), shared(not(b))) => G_XOR(a, b) }
    rule complements_cancel_across { G_XOR(G_XOR(not(a), b), -1) => G_XOR(a, b) }
    /// Without `v_xnor`, the scalar unit does the complement, and one vector instruction is left.
    rule complement_uniform_source {
        G_XOR::<b32, Vgpr>(G_XOR(uniform(Scalar(a)), divergent(b)), -1) if !has_vector_xnor
            => G_XOR(G_XOR::<Sgpr>(a, -1), b)
    }
    rule complement_uniform_source64 {
        G_XOR::<b64, Vgpr>(G_XOR(uniform(Scalar(a)), divergent(b)), -1) if !has_vector_xnor
            => G_XOR(G_XOR::<Sgpr>(a, -1), b)
    }
    for (OP, DUAL) in [(G_AND, G_OR), (G_OR, G_AND)] {
        rule de_morgan { OP(not(a), not(b)) => G_XOR(DUAL(a, b), -1) }
        rule de_morgan_of_one { G_XOR(OP(not(a), b), -1) => DUAL(a, G_XOR(b, -1)) }
    }

    for OP in [G_AND, G_OR, G_XOR, G_ADD, G_MUL] {
        rule uniform_sources over short_factors { OP::<s32, Vgpr>(Scalar(a), Scalar(b)) if !has_wide_constant_bus => OP::<Sgpr>(a, b) }
        rule gather_uniform_sources {
            OP::<s32, Vgpr>(OP::<Vgpr>(v: Vgpr, Scalar(a)), Scalar(b)) if cx.constant(v).is_none()
                => OP(v, OP::<Sgpr>(a, b))
        }
    }
}
