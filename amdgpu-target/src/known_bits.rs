//! What is known of the results of AMDGPU's own generic opcodes.

use isel_core::analysis::{KnownBits, KnownBitsQuery};
use isel_core::mir::InstRef;

use crate::instructions::*;

pub fn known_bits(
    query: KnownBitsQuery,
    def: InstRef,
    result: usize,
    bits: u32,
) -> Option<KnownBits> {
    let source = |index| query.of(def.source(index));
    let product = |factor_bits, extend: fn(KnownBits, u32) -> KnownBits| {
        let factor = |index| extend(source(index).part(0, factor_bits), 64);
        factor(0).times(factor(1))
    };
    Some(match (def.opcode, result) {
        (AMDGCN_MUL_U24, _) => product(24, KnownBits::zero_extended).part(0, bits),
        (AMDGCN_MUL_I24, _) => product(24, KnownBits::sign_extended).part(0, bits),
        (AMDGCN_MULHI_U24, _) => product(24, KnownBits::zero_extended).part(32, bits),
        (AMDGCN_MULHI_I24, _) => product(24, KnownBits::sign_extended).part(32, bits),
        (G_AMDGPU_MAD_U64_U32, 0) => product(32, KnownBits::zero_extended).plus(source(2)),
        (G_AMDGPU_MAD_I64_I32, 0) => product(32, KnownBits::sign_extended).plus(source(2)),
        (G_AMDGPU_SMED3 | G_AMDGPU_UMED3, _) => {
            // The median lies between any two of the three.
            let bounds = source(1).either(source(2));
            let (least, greatest) = bounds.signed_range();
            let is_signed = def.opcode == G_AMDGPU_SMED3;
            if is_signed {
                KnownBits::between(least, greatest, bits)
            } else {
                KnownBits::at_most(bounds.max(), bits)
            }
        }
        _ => return None,
    })
}
