//! Comparisons and class tests, in both units.

use amdgpu_target::prelude::*;

use super::operands::*;

patterns! {
    pub FLOAT_COMPARE for Amdgpu;

    for (PREDICATE, NAME) in [
        (F_OEQ, EQ), (F_OGT, GT), (F_OGE, GE), (F_OLT, LT), (F_OLE, LE), (F_ONE, LG), (F_ORD, O),
        (F_UNE, NEQ), (F_ULE, NGT), (F_ULT, NGE), (F_UGE, NLT), (F_UGT, NLE), (F_UEQ, NLG), (F_UNO, U),
    ] {
        for (SIZE, TYPE) in [(F16, s16), (F32, s32), (F64, s64)] {
            rule vector { G_FCMP::<Vcc>(PREDICATE, VOP3Mods(a): TYPE, VOP3Mods(b)) => [<V_CMP_ NAME _ SIZE>](a, b) }
        }
        for (SIZE, TYPE) in [(F16, s16), (F32, s32)] {
            rule scalar { G_FCMP::<s32, Sgpr>(PREDICATE, a: TYPE, b) => [<S_CMP_ NAME _ SIZE>](a, b) }
        }
    }
    rule never { G_FCMP(F_FALSE, _, _) => false }
    rule always { G_FCMP(F_TRUE, _, _) => true }

    // LLVM numbers the classes as the hardware does.
    for (SIZE, TYPE) in [(F16, s16), (F32, s32), (F64, s64)] {
        for OP in [G_IS_FPCLASS, AMDGCN_CLASS] {
            rule class { OP::<Vcc>(SignMods(a): TYPE, classes) => [<V_CMP_CLASS_ SIZE>](a, classes) }
        }
    }
}
