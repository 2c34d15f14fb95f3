//! Saturating sums of bytes, and averages.
//!
//! The legalizer moves bytes to the top of their halves, so that the sum saturates there. Masks
//! are cheaper than those shifts: they are often known to be needless, or become SDWA selects.

use amdgpu_target::prelude::*;

patterns! {
    pub SATURATION for Amdgpu;

    for (TYPE, EIGHT, BYTE) in [(s16, 8, 0xff), (v2s16, 0x0008_0008, 0x00ff_00ff)] {
        rule byte_difference {
            G_LSHR::<TYPE, Vgpr>(G_USUBSAT(shared(G_SHL(a, EIGHT: TYPE)), shared(G_SHL(b, EIGHT: TYPE))), EIGHT: TYPE)
                => G_USUBSAT(G_AND(a, BYTE), G_AND(b, BYTE))
        }
        rule byte_sum {
            G_LSHR::<TYPE, Vgpr>(ordered(G_UADDSAT(G_SHL(a, EIGHT: TYPE), G_SHL(b, EIGHT: TYPE))), EIGHT: TYPE)
                => G_UMIN(G_ADD(G_AND(a, BYTE), G_AND(b, BYTE)), BYTE)
        }
    }

    for SHIFT in [G_LSHR, G_ASHR] {
        for (TYPE, ONE) in [(s16, 1), (s32, 1), (v2s16, 0x0001_0001)] {
            /// The bits that both have, and half of those that one has.
            rule average {
                G_ADD::<TYPE>(G_ADD(SHIFT(a, one @ ONE), SHIFT(b, ONE)), G_AND(ordered(G_AND(a, ONE)), b))
                    => G_ADD(G_AND(a, b), SHIFT(G_XOR(a, b), one))
            }
        }
    }
}
