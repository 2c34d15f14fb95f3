//! Branches, and the intrinsics of structured control flow.

use amdgpu_target::prelude::*;

use super::masks::{active_part, exec};
use crate::fragments::not;

patterns! {
    pub BRANCHES for Amdgpu;

    rule jump { G_BR(to) => S_BRANCH(to) }
    rule scalar_branch { G_BRCOND(condition: s32 + Sgpr, to) => S_CBRANCH_SCC1(to, condition) }
    rule narrow_scalar_branch {
        G_BRCOND(condition: s1 + Sgpr, to) => S_CBRANCH_SCC1(to, G_ZEXT::<s32, Sgpr>(condition))
    }
    rule branch_on_bit { G_BRCOND(G_AND::<s32, Sgpr>(bits, 1), to) => S_CBRANCH_SCC1(to, S_BITCMP1_B32(bits, 0)) }
    rule branch_on_flipped_bit {
        G_BRCOND(G_AND::<s32, Sgpr>(G_XOR(bits, constant(k)), 1), to) if k & 1 == 1
            => S_CBRANCH_SCC0(to, S_BITCMP1_B32(bits, 0))
    }
    rule branch_unless { G_BRCOND(G_XOR::<s32, Sgpr>(condition, 1), to) => S_CBRANCH_SCC0(to, condition) }
    /// A branch on lanes that disagree has become an `SI_IF` long before.
    rule mask_branch { G_BRCOND(mask: s1 + Vcc, to) => S_CBRANCH_VCCNZ(to, active_part(emit, mask)) }
    /// Not `s_cbranch_vccz`, which a wave without active lanes would take, and so could loop for ever.
    rule branch_unless_mask {
        G_BRCOND(not(mask: s1 + Vcc), to) => S_CBRANCH_VCCNZ(to, S_ANDN2_MASK::<s1>(exec(cx), mask))
    }

    rule if_break { AMDGCN_IF_BREAK(condition, left) => SI_IF_BREAK(condition, left) }
    rule end_cf { AMDGCN_END_CF(waiting) => SI_END_CF(waiting) }

    rule unreachable { AMDGCN_UNREACHABLE() => SI_MASKED_UNREACHABLE() }
    rule end_program { AMDGCN_ENDPGM() => S_ENDPGM(0) }
    rule kill { AMDGCN_KILL(lives: s1 + Vcc) => SI_KILL_I1_PSEUDO(lives) }
}
