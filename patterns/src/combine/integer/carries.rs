//! Carries that are not needed, and sums that the legalizer has split at their carry.

use amdgpu_target::prelude::*;

use super::known::Known;

/// How far apart the two halves of a sum can be.
const REACH: usize = 12;

/// Whether nothing reads the root's second result.
pub fn is_carry_unused(cx: &Context) -> bool {
    cx.uses(cx.root().result(1)) == 0
}

/// The high word of a product, perhaps with cross terms.
#[complex_pattern(HighProduct, accepts = [G_UMULH(_, _), G_SMULH(_, _), G_ADD(G_UMULH(_, _), _)])]
fn high_product(cx: &Context, word: Operand) -> Option<Operand> {
    fn has_high_multiply(cx: &Context, word: Operand, depth: u32) -> bool {
        cx.def(word).is_some_and(|def| match def.opcode {
            G_ADD if depth > 0 => {
                def.sources().iter().any(|&term| has_high_multiply(cx, term, depth - 1))
            }
            opcode => matches!(opcode, G_UMULH | G_SMULH),
        })
    }
    has_high_multiply(cx, word, 2).then_some(word)
}

/// Whether the root is the top of a sum whose low word, beside `carry`, nothing has read yet.
fn ends_sum(cx: &Context, carry: Operand) -> bool {
    let Some(low) = cx.function().def_of(carry) else { return false };
    let reads_low = |inst: InstRef| inst.sources().iter().any(|it| it.reg() == low.result(0).reg());
    let stop = cx.preceding().take(REACH).find(|&inst| inst.id == low.id || reads_low(inst));
    is_carry_unused(cx) && !reads_low(cx.root()) && stop.is_some_and(|inst| inst.id == low.id)
}

/// Whether two words can be a register pair without a move.
fn is_pair(cx: &Context, words: [Operand; 2]) -> bool {
    let [low, high] = words.map(|word| (cx.bank(word), cx.constant(word).is_some()));
    low == high
}

#[emitter]
fn joined(emit: &mut Emitter, [low, high]: [Operand; 2]) -> Operand {
    let whole = low.whole();
    if emit.ty(whole) == s64 && low == whole.low() && high == whole.high() {
        return whole;
    }
    let bank = if emit.bank(low) == emit.bank(high) { emit.bank(low) } else { Vgpr };
    G_MERGE_VALUES::<s64, { bank }>(low, high)
}

/// The high word of one 64-bit sum, which takes over the low word beside `carry` too.
#[emitter]
fn rejoin(emit: &mut Emitter, carry: Operand, a: [Operand; 2], b: [Operand; 2]) -> Operand {
    let sum = G_ADD::<s64>(joined(emit, a), joined(emit, b));
    if let Some((def, low)) = emit.function().def_of(carry).map(|def| (def.id, def.result(0))) {
        emit.function_mut().erase(def);
        emit.insert(emit.header_for(&Emission::of(COPY)), &[low], &[sum.low()]);
    }
    sum.high()
}

patterns! {
    pub CARRIES for Amdgpu;

    for (NAME, OP) in [(ADD, G_ADD), (SUB, G_SUB)] {
        rule carry_of_zero { [<G_U NAME O>](a, 0) => (a, 0) }
        rule no_carry_in { [<G_U NAME E>](a, b, 0) => [<G_U NAME O>](a, b) }
        rule unused_carry { [<G_U NAME O>](a, b) if is_carry_unused(cx) => (OP(a, b), 0) }
    }
    rule never_carries over unused_carry {
        ordered(G_UADDO(a @ Known(x), b @ Known(y))) if x.adds_without_carry(y) => (G_ADD(a, b, flags = InstFlags::NUW), 0)
    }

    rule chain_carries {
        G_UADDO::<s32, Vgpr>(G_ADD(a @ Known(term), shared(G_SELECT(carry: s1 + Vcc, 1, 0))), b) if term.max() < u32::MAX.into()
            => G_UADDE(a, b, carry)
    }
    rule fill_zero_term {
        G_ADD::<s32, Vgpr>(sum @ G_UADDE::<Vgpr>(a, 0, carry: s1 + Vcc), b)
            if cx.def(sum).is_some_and(|def| cx.uses(def.result(1)) == 0)
            => G_UADDE::<s32, Vgpr, s1, Vcc>(a, b, carry)
    }

    rule rejoin_product_sum {
        G_UADDE::<s32, Vgpr>(HighProduct(a_high), b_high, carry @ G_UADDO::<s1, Vcc>(a_low @ G_MUL(..), b_low).1)
            if ends_sum(cx, carry) => (rejoin(emit, carry, [a_low, a_high], [b_low, b_high]), 0)
    }
    rule rejoin_sum {
        ordered(G_UADDE::<s32, Vgpr>(a_high, b_high, carry @ G_UADDO::<s1, Vcc>(a_low, b_low).1))
            if has_lshl_add_u64 && is_pair(cx, [a_low, a_high]) && is_pair(cx, [b_low, b_high]) && ends_sum(cx, carry)
            => (rejoin(emit, carry, [a_low, a_high], [b_low, b_high]), 0)
    }
}
