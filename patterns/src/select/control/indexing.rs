//! Elements of a vector at an index that is no constant.

use amdgpu_target::prelude::*;
use isel_core::mir::{Bank, OperandFlags, SubReg};

use super::copies::in_whole_register;
use super::parts::Sequence;

/// The instructions for a vector of one size.
#[derive(Clone, Copy)]
struct Indexed {
    scalar_write: Opcode,
    vector_read: Opcode,
    vector_write: Opcode,
}

macro_rules! by_words {
    ($($words:literal: $scalar_write:ident $vector_read:ident $vector_write:ident,)*) => {
        /// The instructions for `vector`, if its elements fill registers.
        fn indexed(cx: &Context, vector: Operand) -> Option<Indexed> {
            let ty = Some(cx.ty(vector)).filter(|ty| ty.element().bits().is_multiple_of(32))?;
            match ty.bits() / 32 {
                $($words => Some(Indexed {
                    scalar_write: $scalar_write,
                    vector_read: $vector_read,
                    vector_write: $vector_write,
                }),)*
                _ => None,
            }
        }
    };
}

by_words! {
    2: S_INDIRECT_REG_WRITE_MOVREL_B32_V2 SI_INDIRECT_SRC_V2 SI_INDIRECT_DST_V2,
    3: S_INDIRECT_REG_WRITE_MOVREL_B32_V3 SI_INDIRECT_SRC_V3 SI_INDIRECT_DST_V3,
    4: S_INDIRECT_REG_WRITE_MOVREL_B32_V4 SI_INDIRECT_SRC_V4 SI_INDIRECT_DST_V4,
    5: S_INDIRECT_REG_WRITE_MOVREL_B32_V5 SI_INDIRECT_SRC_V5 SI_INDIRECT_DST_V5,
    6: S_INDIRECT_REG_WRITE_MOVREL_B32_V6 SI_INDIRECT_SRC_V6 SI_INDIRECT_DST_V6,
    7: S_INDIRECT_REG_WRITE_MOVREL_B32_V7 SI_INDIRECT_SRC_V7 SI_INDIRECT_DST_V7,
    8: S_INDIRECT_REG_WRITE_MOVREL_B32_V8 SI_INDIRECT_SRC_V8 SI_INDIRECT_DST_V8,
    9: S_INDIRECT_REG_WRITE_MOVREL_B32_V9 SI_INDIRECT_SRC_V9 SI_INDIRECT_DST_V9,
    10: S_INDIRECT_REG_WRITE_MOVREL_B32_V10 SI_INDIRECT_SRC_V10 SI_INDIRECT_DST_V10,
    11: S_INDIRECT_REG_WRITE_MOVREL_B32_V11 SI_INDIRECT_SRC_V11 SI_INDIRECT_DST_V11,
    12: S_INDIRECT_REG_WRITE_MOVREL_B32_V12 SI_INDIRECT_SRC_V12 SI_INDIRECT_DST_V12,
    16: S_INDIRECT_REG_WRITE_MOVREL_B32_V16 SI_INDIRECT_SRC_V16 SI_INDIRECT_DST_V16,
    32: S_INDIRECT_REG_WRITE_MOVREL_B32_V32 SI_INDIRECT_SRC_V32 SI_INDIRECT_DST_V32,
}

/// The number of the first word of an element.
#[emitter]
fn word_index(emit: &mut Emitter, vector: Operand, index: Operand) -> Operand {
    let (words, bank) = (emit.ty(vector).element().bits() / 32, emit.bank(index));
    let scaled = match words {
        1 => index,
        2 => G_SHL::<s32, { bank }>(index, 1),
        _ => G_MUL::<s32, { bank }>(index, words),
    };
    in_whole_register(emit, bank, scaled)
}

#[emitter]
fn read(emit: &mut Emitter, with: Indexed, vector: Operand, index: Operand) -> Operand {
    let bank = if (emit.bank(vector), emit.bank(index)) == (Sgpr, Sgpr) { Sgpr } else { Vgpr };
    let (index, vector) = (word_index(emit, vector, index), in_whole_register(emit, bank, vector));
    let mut element = Sequence::default();
    for word in 0..emit.bits(emit.result()) / 32 {
        let value = if bank == Sgpr {
            let first = vector.part(32 * word, 32).flagged(OperandFlags::UNDEF);
            S_MOVRELS_B32(first, index, vector.flagged(OperandFlags::IMPLICIT))
        } else {
            emit.build(Emission::of(with.vector_read), &[vector, index, word.into()])
        };
        element.push(emit, value, 0, 32);
    }
    element.finish(emit, bank)
}

fn write(
    emit: &mut Emitter,
    with: Indexed,
    bank: Bank,
    [vector, element, index]: [Operand; 3],
) -> Operand {
    let (index, words) = (word_index(emit, vector, index), emit.bits(element) / 32);
    (0..words).fold(in_whole_register(emit, bank, vector), |vector, word| {
        let value = if words == 1 { element } else { element.part(32 * word, 32) };
        if bank == Sgpr {
            let first = SubReg::new(32 * word, 32).into();
            emit.build(Emission::of(with.scalar_write), &[vector, value, first, index])
        } else {
            emit.build(Emission::of(with.vector_write), &[vector, index, word.into(), value])
        }
    })
}

patterns! {
    pub INDEXED for Amdgpu;

    rule read_element {
        G_EXTRACT_VECTOR_ELT(vector, index: s32) if let Some(with) = indexed(cx, vector) => read(emit, with, vector, index)
    }
    for BANK in [Sgpr, Vgpr] {
        rule write_element {
            G_INSERT_VECTOR_ELT::<BANK>(vector, element, index: s32) if let Some(with) = indexed(cx, vector)
                => write(emit, with, BANK, [vector, element, index])
        }
    }
}
