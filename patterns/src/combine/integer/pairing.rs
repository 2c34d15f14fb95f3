//! Computing both words of a product with one instruction.

use amdgpu_target::prelude::*;
use isel_core::analysis::ControlFlow;
use isel_core::isa::Subtarget;
use isel_core::isa::attributes::debug_info;
use isel_core::mir::{Function, Inst, InstHeader};
use isel_core::pipeline::{Pass, SelectError};

/// How far apart the two multiplies can be.
const REACH: usize = 24;

/// Replaces a vector `G_MUL` and a high multiply of the same factors with a multiply-add. Neither
/// reads the other, so no rule can see both.
pub struct PairProducts;

fn is_vector_multiply(function: &Function, inst: InstRef) -> bool {
    let is_vector_word = |reg| (function.regs[reg].ty, function.regs[reg].bank) == (s32, Vgpr);
    matches!(inst.opcode, G_MUL | G_UMULH | G_SMULH)
        && inst.result(0).reg().is_some_and(is_vector_word)
}

/// The multiply near the start of `later` that gives the other word of the product of `first`.
fn other_half(
    function: &Function,
    subtarget: &Subtarget,
    first: Inst,
    later: &[Inst],
) -> Option<Inst> {
    let first = Some(function.inst(first)).filter(|&first| is_vector_multiply(function, first))?;
    let factors = |inst: InstRef| {
        [inst.source(0), inst.source(1)].map(|factor| match function.def_of(factor) {
            Some(def) if def.opcode == G_CONSTANT && factor.sub.is_whole() => def.source(0),
            _ => factor.plain(),
        })
    };
    let [a, b] = factors(first);
    let near = later.iter().map(|&inst| function.inst(inst));
    near.filter(|inst| !subtarget.is(inst.opcode, debug_info))
        .take(REACH)
        .filter(|&inst| is_vector_multiply(function, inst))
        .filter(|inst| (inst.opcode == G_MUL) != (first.opcode == G_MUL))
        .find(|&inst| [[a, b], [b, a]].contains(&factors(inst)))
        .map(|inst| inst.id)
}

/// The instructions that replace the two, in the place of the first.
fn paired(function: &mut Function, first: Inst, second: Inst) -> [Inst; 3] {
    let (at, other) = (function.inst(first), function.inst(second));
    let (low, high) = if at.opcode == G_MUL { (at, other) } else { (other, at) };
    let opcode = if high.opcode == G_UMULH { G_AMDGPU_MAD_U64_U32 } else { G_AMDGPU_MAD_I64_I32 };
    let (words, a, b) = ([low.result(0), high.result(0)], at.source(0), at.source(1));
    let (origin, block) = (at.origin, at.block);
    let header = |opcode| InstHeader { origin, ..InstHeader::new(opcode, block) };
    function.erase(first);
    function.erase(second);
    let [zero, product, carry] = [(s64, Sgpr), (s64, Vgpr), (s1, Vcc)]
        .map(|(ty, bank)| Operand::from(function.add_reg(ty, bank)));
    [
        function.create(header(G_CONSTANT), &[zero], &[0.into()]),
        function.create(header(opcode), &[product, carry], &[a, b, zero]),
        function.create(header(G_UNMERGE_VALUES), &words, &[product]),
    ]
}

impl Pass for PairProducts {
    fn name(&self) -> &'static str {
        "pair-products"
    }

    fn run(
        &self,
        function: &mut Function,
        subtarget: &Subtarget,
        flow: &mut ControlFlow,
    ) -> Result<(), SelectError> {
        for &block in &flow.order {
            if !function.block_insts(block).any(|inst| matches!(inst.opcode, G_UMULH | G_SMULH)) {
                continue;
            }
            let old = std::mem::take(&mut function.blocks[block].insts);
            let mut new = Vec::with_capacity(old.len());
            for (place, &inst) in old.iter().enumerate() {
                match other_half(function, subtarget, inst, &old[place + 1..]) {
                    Some(other) => new.extend(paired(function, inst, other)),
                    None => new.push(inst),
                }
            }
            function.blocks[block].insts = new;
        }
        Ok(())
    }
}
