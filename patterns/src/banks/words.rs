//! Values as lists of 32-bit words.

use amdgpu_target::prelude::*;

/// The word of `value` at `index`, as an `s32`.
#[emitter]
pub fn word_of(emit: &mut Emitter, value: Operand, index: u32) -> Operand {
    match emit.ty(value) {
        ty if ty.bits() > 32 => value.part(32 * index, 32),
        s32 => value,
        _ => COPY::<s32, { emit.bank(value) }>(value),
    }
}

/// The root's value, from its words.
#[emitter]
pub fn from_words(emit: &mut Emitter, words: &[Operand]) -> Operand {
    match *words {
        [only] => only,
        _ if emit.ty(emit.result()).element() == s32 => G_BUILD_VECTOR(..words.iter().copied()),
        _ => G_MERGE_VALUES::<{ Type::scalar(32 * words.len() as u32) }>(..words.iter().copied()),
    }
}
