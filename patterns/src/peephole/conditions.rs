//! Comparisons with zero that `scc` already answers.

use amdgpu_target::formats::clobbers_scc;
use amdgpu_target::prelude::*;
use isel_core::isa::attributes::effects;

/// How far back the search for the instruction that set `scc` goes.
const REACH: usize = 16;

/// Whether the instruction sets `scc` where its result is not zero.
fn tests_its_result(opcode: Opcode) -> bool {
    matches!(
        opcode,
        S_AND_B32
            | S_OR_B32
            | S_XOR_B32
            | S_NAND_B32
            | S_NOR_B32
            | S_XNOR_B32
            | S_NOT_B32
            | S_AND_B64
            | S_OR_B64
            | S_XOR_B64
            | S_NAND_B64
            | S_NOR_B64
            | S_XNOR_B64
            | S_NOT_B64
            | S_ANDN2_B32
            | S_ORN2_B32
            | S_ANDN2_B64
            | S_ORN2_B64
            | S_LSHL_B32
            | S_LSHR_B32
            | S_ASHR_I32
            | S_LSHL_B64
            | S_LSHR_B64
            | S_ASHR_I64
            | S_BFE_U32
            | S_BFE_I32
            | S_BFE_U64
            | S_BFE_I64
            | S_BCNT1_I32_B32
            | S_BCNT1_I32_B64
            | S_ABS_I32
    )
}

/// The `scc` result beside a value, which says whether that is not zero. It must last until the
/// root, since saving and restoring it would cost more than the comparison does.
#[complex_pattern(Tested, accepts = [S_AND_B32(_, _), S_LSHR_B32(_, _), S_XOR_B64(_, _)])]
fn tested(cx: &Context, value: Operand) -> Option<Operand> {
    let def = cx.def(value).filter(|def| tests_its_result(def.opcode) && def.result(0) == value)?;
    let comparison = cx.function().def_of(*cx.root().sources().last()?)?;
    let needs_scc = |inst: &InstRef| {
        let declared = cx.subtarget().def(inst.opcode);
        let mut types = declared.results.iter().chain(declared.sources.iter().map(|it| &it.ty));
        inst.id != comparison.id
            && (types.any(|ty| ty.fixed == Some(SCC))
                || cx.subtarget().is(inst.opcode, effects.and(clobbers_scc)))
    };
    let last = cx.preceding().take(REACH).find(needs_scc)?;
    Some(def.result(1)).filter(|flag| last.id == def.id && flag.reg().is_some())
}

patterns! {
    pub CONDITIONS for Amdgpu;

    for (SIZE, DIFFERS, EQUALS) in [(U32, S_CMP_LG_U32, S_CMP_EQ_U32), (U64, S_CMP_LG_U64, S_CMP_EQ_U64)] {
        for SELECT in [S_CSELECT_B32, S_CSELECT_B64] {
            rule if_nonzero { SELECT(a, b, DIFFERS(Tested(flag), 0)) => SELECT(a, b, flag) }
            rule if_zero { SELECT(a, b, EQUALS(Tested(flag), 0)) => SELECT(b, a, flag) }
        }
        for (BRANCH, OPPOSITE) in [(S_CBRANCH_SCC1, S_CBRANCH_SCC0), (S_CBRANCH_SCC0, S_CBRANCH_SCC1)] {
            rule if_nonzero { BRANCH(to, DIFFERS(Tested(flag), 0)) => { BRANCH(to, flag); } }
            rule if_zero { BRANCH(to, EQUALS(Tested(flag), 0)) => { OPPOSITE(to, flag); } }
        }
    }
}
