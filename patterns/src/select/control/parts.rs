//! Putting values together from whole registers, and taking them apart.

use amdgpu_target::prelude::*;
use isel_core::mir::{Bank, SubReg};
use smallvec::SmallVec;

use super::sources_from;

/// The sources of a `REG_SEQUENCE`, collected from the lowest bits up.
#[derive(Default)]
pub struct Sequence {
    sources: SmallVec<[Operand; 16]>,
    bits: u32,
}

impl Sequence {
    /// Appends `bits` bits of `value`, from `offset` up. Scalar pairs are aligned, so only even
    /// words go two at a time.
    pub fn push(&mut self, cx: &Context, value: Operand, offset: u32, bits: u32) {
        let step = if (self.bits | offset | bits).is_multiple_of(64) { 64 } else { 32 };
        let is_whole = cx.bits(value) <= step;
        for start in (offset..offset + bits).step_by(step as usize) {
            let piece = if is_whole { value } else { value.part(start, step) };
            let piece = cx.constant(piece).map_or(piece, Operand::from);
            self.sources.extend([piece, SubReg::new(self.bits, step).into()]);
            self.bits += step;
        }
    }

    /// The value that was collected, for a register of `bank`.
    #[emitter]
    pub fn finish(self, emit: &mut Emitter, bank: Bank) -> Operand {
        match self.sources[..] {
            [only, _] => only,
            _ => REG_SEQUENCE::<{ Type::scalar(self.bits) }, { bank }>(..self.sources),
        }
    }
}

/// Applies `operation` to each 32 bits of a value.
pub fn map_words(
    emit: &mut Emitter,
    value: Operand,
    bank: Bank,
    mut operation: impl FnMut(&mut Emitter, Operand) -> Operand,
) -> Operand {
    let bits = emit.bits(value);
    if bits <= 32 {
        return operation(emit, value);
    }
    let mut sequence = Sequence::default();
    for offset in (0..bits).step_by(32) {
        let word = operation(emit, value.part(offset, 32));
        sequence.push(emit, word, 0, 32);
    }
    sequence.finish(emit, bank)
}

fn merge(emit: &mut Emitter) -> Operand {
    let mut sequence = Sequence::default();
    for part in sources_from(emit, 0) {
        sequence.push(emit, part, 0, emit.bits(part));
    }
    sequence.finish(emit, emit.bank(emit.result()))
}

/// The part of `whole` from `offset` up that fills `result`.
fn extract(emit: &mut Emitter, whole: Operand, offset: u32, result: Operand) -> Operand {
    let mut sequence = Sequence::default();
    sequence.push(emit, whole, offset, emit.bits(result).next_multiple_of(32));
    sequence.finish(emit, emit.bank(result))
}

fn unmerge(emit: &mut Emitter, whole: Operand) -> Vec<Operand> {
    let bits = emit.bits(emit.result());
    (0..emit.root().results().len())
        .map(|index| extract(emit, whole, index as u32 * bits, emit.root().result(index)))
        .collect()
}

fn insert(emit: &mut Emitter, whole: Operand, part: Operand, offset: u32) -> Operand {
    let end = offset + emit.bits(part);
    let mut sequence = Sequence::default();
    sequence.push(emit, whole, 0, offset);
    sequence.push(emit, part, 0, end - offset);
    sequence.push(emit, whole, end, emit.bits(whole) - end);
    sequence.finish(emit, emit.bank(emit.result()))
}

fn is_words(cx: &Context, value: Operand) -> bool {
    cx.bits(value).is_multiple_of(32)
}

/// A bit offset at which a register starts.
fn word_offset(offset: Operand) -> Option<u32> {
    u32::try_from(offset.imm()?).ok().filter(|offset| offset.is_multiple_of(32))
}

/// Where the element at a constant index starts, if it is within the vector and fills registers.
fn element_offset(cx: &Context, vector: Operand, index: i64) -> Option<u32> {
    let ty = cx.ty(vector);
    let index = u32::try_from(index).ok().filter(|&index| index < ty.lanes())?;
    Some(ty.element().bits()).filter(|bits| bits.is_multiple_of(32)).map(|bits| index * bits)
}

patterns! {
    pub PARTS for Amdgpu;

    for OP in [G_MERGE_VALUES, G_BUILD_VECTOR, G_CONCAT_VECTORS] {
        rule words { OP(first, ..) if is_words(cx, first) => merge(emit) }
    }
    rule unmerge_words { G_UNMERGE_VALUES(whole) if is_words(cx, cx.result()) => unmerge(emit, whole) }
    rule extract_words {
        G_EXTRACT(whole, offset) if let Some(offset) = word_offset(offset)
            => extract(emit, whole, offset, cx.result())
    }
    rule insert_words {
        G_INSERT(whole, part, offset)
            if is_words(cx, whole) && is_words(cx, part) && let Some(offset) = word_offset(offset)
            => insert(emit, whole, part, offset)
    }
    rule extract_element over read_element {
        G_EXTRACT_VECTOR_ELT(vector, constant(index)) if let Some(offset) = element_offset(cx, vector, index)
            => extract(emit, vector, offset, cx.result())
    }
    rule insert_element over write_element {
        G_INSERT_VECTOR_ELT(vector, element, constant(index))
            if let Some(offset) = element_offset(cx, vector, index)
            => insert(emit, vector, element, offset)
    }
}
