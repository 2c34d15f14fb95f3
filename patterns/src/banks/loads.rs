//! Loads of sizes that their unit does not have.

use amdgpu_target::prelude::*;
use isel_core::mir::{Access, MemoryAccess};
use smallvec::SmallVec;

use super::words::{from_words, word_of};

/// The widest vector load.
const VECTOR_BITS: u32 = 128;

/// What holds for the address of a piece.
const WITHIN: InstFlags = InstFlags::INBOUNDS.union(InstFlags::NUSW).union(InstFlags::NUW);

/// The root's memory operand, for `bits` bits from `offset` up.
fn piece_of(emit: &mut Emitter, offset: u32, bits: u32) -> Option<Access> {
    let piece = emit.memory()?.piece((offset / 8).into(), Type::scalar(bits));
    Some(emit.add_access(piece))
}

/// A wider load stays within the page where it is aligned to its size.
fn can_widen(memory: Option<&MemoryAccess>, bits: u32) -> bool {
    memory.is_some_and(|memory| memory.is_simple() && memory.align() * 8 >= bits.into())
}

/// The root's value, from loads of at most `most` bits, each of which is given its offset and size.
#[emitter]
fn by_pieces(
    emit: &mut Emitter,
    most: u32,
    mut load: impl FnMut(&mut Emitter, u32, u32) -> Operand,
) -> Operand {
    let total = emit.bits(emit.result());
    let mut words = SmallVec::<[Operand; 16]>::new();
    for offset in (0..total).step_by(most as usize) {
        let bits = most.min(total - offset);
        let piece = load(emit, offset, bits);
        words.extend((0..bits / 32).map(|index| word_of(emit, piece, index)));
    }
    from_words(emit, &words)
}

#[emitter]
fn split_load(emit: &mut Emitter, pointer: Operand, most: u32) -> Operand {
    by_pieces(emit, most, |emit: &mut Emitter, offset, bits| {
        let (index, bank) = (Type::scalar(emit.bits(pointer)), emit.bank(pointer));
        let address = match offset {
            0 => pointer,
            _ => G_PTR_ADD::<{ bank }>(
                pointer,
                G_CONSTANT::<{ index }, Sgpr>(offset / 8),
                flags = WITHIN,
            ),
        };
        G_LOAD::<{ Type::scalar(bits) }>(address, access = piece_of(emit, offset, bits))
    })
}

/// The word that a narrow load is a part of.
#[emitter]
fn whole_word(emit: &mut Emitter, pointer: Operand) -> Operand {
    G_LOAD::<s32>(pointer, access = piece_of(emit, 0, 32))
}

fn widens_to_word(cx: &Context) -> bool {
    !cx.has(has_all_scalar_load_sizes) && can_widen(cx.memory(), 32)
}

/// A buffer load does what a scalar one would, for an offset or a descriptor of each lane's own.
#[emitter]
fn buffer_load(
    emit: &mut Emitter,
    opcode: Opcode,
    [resource, offset, policy]: [Operand; 3],
) -> Operand {
    let constant_part = emit.sources_of(offset, G_ADD).and_then(|[base, addend]| {
        let is_exact = emit.def(offset)?.flags.contains(InstFlags::NUW);
        Some((base, emit.constant(addend).filter(|addend| is_exact && (0..4000).contains(addend))?))
    });
    let (voffset, first) = constant_part.unwrap_or((offset, 0));
    by_pieces(emit, VECTOR_BITS, |emit: &mut Emitter, at, bits| {
        let stored = emit.memory().map_or(bits, |memory| memory.ty.bits().min(bits));
        let emission =
            Emission::of(opcode).result(Type::scalar(bits)).access(piece_of(emit, at, stored));
        let (zero, offset) = (emit.constant_in(s32, Sgpr, 0), first + i64::from(at / 8));
        emit.build(emission, &[resource, zero, voffset, zero, offset.into(), policy, 0.into()])
    })
}

patterns! {
    pub LOADS for Amdgpu;

    for (MEMORY, BITS) in [(mem8, 8), (mem16, 16)] {
        rule widen_load {
            G_LOAD::<s32, Sgpr, MEMORY>(pointer: b64) if widens_to_word(cx) => whole_word(emit, pointer)
        }
        rule widen_zero_extending_load {
            G_ZEXTLOAD::<s32, Sgpr, MEMORY>(pointer: b64) if widens_to_word(cx)
                => G_AND(whole_word(emit, pointer), (1 << BITS) - 1)
        }
        rule widen_sign_extending_load {
            G_SEXTLOAD::<s32, Sgpr, MEMORY>(pointer: b64) if widens_to_word(cx)
                => G_SEXT_INREG(whole_word(emit, pointer), BITS)
        }
        rule widen_half_load {
            G_LOAD::<s16, Sgpr, MEMORY>(pointer: b64) if widens_to_word(cx) => G_TRUNC(whole_word(emit, pointer))
        }
    }
    rule three_scalar_words {
        G_LOAD::<b96, Sgpr, mem96>(pointer: b64) if !has_all_scalar_load_sizes
            => match can_widen(cx.memory(), 128) {
                true => by_pieces(emit, 96, |emit: &mut Emitter, _, _| {
                    G_LOAD::<s128>(pointer, access = piece_of(emit, 0, 128))
                }),
                false => split_load(emit, pointer, 64),
            }
    }
    for (SIZE, MEMORY) in [(b256, mem256), (b512, mem512)] {
        rule wide_vector_load { G_LOAD::<SIZE, Vgpr, MEMORY>(pointer: b64) => split_load(emit, pointer, VECTOR_BITS) }
    }
    for (NAME, KIND) in [(WORDS, ""), (UBYTE, _UBYTE), (SBYTE, _SBYTE), (USHORT, _USHORT), (SSHORT, _SSHORT)] {
        rule scalar_buffer_by_lane {
            [<G_AMDGPU_S_BUFFER_LOAD KIND>]::<Vgpr>(resource, offset, policy)
                if cx.bits(cx.result()).is_multiple_of(32)
                => buffer_load(emit, [<G_AMDGPU_BUFFER_LOAD KIND>], [resource, offset, policy])
        }
    }
}
