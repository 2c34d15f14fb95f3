//! Instructions that leave a value as it is, and copies that LLVM cannot make by itself.

use amdgpu_target::prelude::*;

use isel_core::mir::Bank;

use super::masks::exec;
use super::parts::map_words;
use super::sources_from;

/// The first active lane's value.
#[emitter]
pub fn read_first_lane(emit: &mut Emitter, value: Operand) -> Operand {
    map_words(emit, value, Sgpr, |emit: &mut Emitter, word| V_READFIRSTLANE_B32(word))
}

/// A value that is meant for a scalar register, in one.
pub fn in_scalar(emit: &mut Emitter, value: Operand) -> Operand {
    if emit.bank(value) == Vgpr { read_first_lane(emit, value) } else { value }
}

/// A copy of `value` that nothing reads through, for the pseudos that LLVM expands without regard
/// to subregisters.
pub fn in_whole_register(emit: &mut Emitter, bank: Bank, value: Operand) -> Operand {
    let (copy, subtarget) = (emit.copy_to(bank, value), emit.subtarget());
    let bits = subtarget.register_bits(emit.function(), copy);
    if let Some(class) = subtarget.registers.default_class(bank, bits, subtarget.features) {
        emit.constrain(copy, class);
    }
    copy
}

/// The lowest bit of a value, as 0 or 1.
#[emitter]
fn lowest_bit(emit: &mut Emitter, value: Operand) -> Operand {
    let bank = emit.bank(value);
    G_ZEXT::<s32, { bank }>(value)
}

patterns! {
    pub COPIES for Amdgpu;

    for OP in [G_FREEZE, G_CONSTANT_FOLD_BARRIER, G_BITCAST] {
        rule same_bits { OP(value) => value }
    }
    for OP in [G_INTTOPTR, G_PTRTOINT] {
        rule same_size { OP(value) if cx.bits(value) == cx.bits(cx.result()) => value }
    }
    for OP in [G_ASSERT_ZEXT, G_ASSERT_SEXT, G_ASSERT_ALIGN] {
        rule hint { OP(value, _) => value }
    }
    /// Each reader of a copy of nothing could see another value.
    rule frozen_undefined { G_FREEZE(shared(G_IMPLICIT_DEF())) if cx.bits(cx.result()) <= 64 => 0 }

    rule phi { G_PHI(..) => PHI(..sources_from(cx, 0)) }

    rule constant_to_vector { COPY::<Vgpr>(constant(k): Sgpr) if cx.result().reg().is_some() && cx.bits(cx.result()) <= 64 => k }
    rule vector_to_scalar { COPY::<Sgpr>(value: Vgpr) => read_first_lane(emit, value) }

    // A copy to a lane mask from a wider integer takes its bits as they are.
    rule scalar_to_mask { COPY::<Vcc>(value: s1 + Sgpr) => S_CSELECT_MASK::<s1>(-1, 0, lowest_bit(emit, value)) }
    rule vector_to_mask { COPY::<Vcc>(value: s1 + Vgpr) => G_ICMP::<s1, Vcc>(NE, lowest_bit(emit, value), 0) }
    rule mask_to_vector { COPY::<Vgpr>(mask: s1 + Vcc) => G_SELECT::<s32, Vgpr>(mask, 1, 0) }
    rule mask_to_scalar {
        COPY::<s1, Sgpr>(mask: s1 + Vcc) => {
            let (_, any) = S_AND_MASK::<s1>(mask, exec(cx));
            any
        }
    }
}
