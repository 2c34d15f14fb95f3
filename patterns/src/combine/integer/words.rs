//! Operations on more or fewer bits than their unit works on, as operations on 32-bit words.
//!
//! These rules run in the combine stage, so that the words are simplified and fused like any
//! others, and again in selection, for what other rules build there.

use amdgpu_target::prelude::*;
use smallvec::SmallVec;

/// The root's operation, on other sources and with a 32-bit result.
fn on_words(emit: &mut Emitter, sources: &[Operand]) -> Operand {
    emit.build(Emission::of(emit.root().opcode).result(s32), sources)
}

/// `value` in 32 bits, by one of the three extensions.
#[emitter]
pub fn widen(emit: &mut Emitter, extension: Opcode, value: Operand) -> Operand {
    // A boolean stays 0 or 1, and a half that is all ones stays so.
    let is_unsigned = extension == G_ZEXT || extension == G_ANYEXT && emit.bits(value) == 1;
    let constant = match is_unsigned {
        true => emit.unsigned_constant(value).map(|constant| constant as i64),
        false => emit.constant(value),
    };
    match constant {
        Some(constant) => emit.constant_in(s32, Sgpr, constant),
        None if emit.bits(value) == 32 => value,
        None => emit.build(Emission::of(extension).result(s32).result(emit.bank(value)), &[value]),
    }
}

/// The root's value, from 32-bit words, the lowest first.
#[emitter]
pub fn merge<const N: usize>(emit: &mut Emitter, words: [Operand; N]) -> Operand {
    let words = words.map(|word| word.imm().map_or(word, |word| emit.constant_in(s32, Sgpr, word)));
    G_MERGE_VALUES(..words)
}

/// The root's value, from a function of each word's offset.
#[emitter]
fn by_words(emit: &mut Emitter, mut word: impl FnMut(&mut Emitter, u32) -> Operand) -> Operand {
    let offsets = (0..emit.bits(emit.result())).step_by(32);
    let words: SmallVec<[Operand; 8]> = offsets.map(|offset| word(emit, offset)).collect();
    match emit.ty(emit.result()) {
        ty if !ty.is_vector() => G_MERGE_VALUES(..words),
        ty if ty.element() == s32 => G_BUILD_VECTOR(..words),
        ty => G_BITCAST(G_MERGE_VALUES::<{ Type::scalar(ty.bits()) }>(..words)),
    }
}

/// The word of `value` at `offset`, as an `s32`.
#[emitter]
fn word_at(emit: &mut Emitter, value: Operand, offset: u32) -> Operand {
    match emit.ty(value) {
        ty if ty.bits() > 32 => value.part(offset, 32),
        ty if ty == s32 => value,
        _ => G_BITCAST::<s32>(value),
    }
}

/// The 16 bits of `value` at `offset`.
#[emitter]
fn half_at(emit: &mut Emitter, value: Operand, offset: u32) -> Operand {
    let word = word_at(emit, value, offset & !31);
    G_TRUNC::<s16>(if offset.is_multiple_of(32) { word } else { G_LSHR(word, 16) })
}

/// `whole` with the 16 bits at `offset` replaced.
#[emitter]
fn with_half(emit: &mut Emitter, whole: Operand, half: Operand, offset: u32) -> Operand {
    let other = half_at(emit, whole, offset ^ 16);
    let (low, high) = if offset.is_multiple_of(32) { (half, other) } else { (other, half) };
    let word = G_BUILD_VECTOR::<v2s16>(low, high);
    if emit.bits(whole) == 32 {
        return word;
    }
    let word = G_BITCAST::<s32>(word);
    by_words(emit, |_: &mut Emitter, at| if at == offset & !31 { word } else { whole.part(at, 32) })
}

fn half_offset(cx: &Context, whole: Operand, offset: Operand) -> Option<u32> {
    let offset = u32::try_from(offset.imm()?).ok()?;
    (offset.is_multiple_of(16) && offset < cx.bits(whole) && is_words(cx, whole)).then_some(offset)
}

fn is_words(cx: &Context, value: Operand) -> bool {
    cx.bits(value).is_multiple_of(32)
}

/// Whether the root's result fills several registers.
fn is_wide(cx: &Context) -> bool {
    cx.bits(cx.result()) > 32 && is_words(cx, cx.result())
}

/// What an extension puts above `word`.
#[emitter]
fn filling(emit: &mut Emitter, extension: Opcode, word: Operand) -> Operand {
    match extension {
        G_ZEXT => 0.into(),
        G_SEXT => G_ASHR::<s32>(word, 31),
        _ => G_IMPLICIT_DEF::<s32>(),
    }
}

patterns! {
    pub WORDS for Amdgpu;

    // Fewer bits than a word.

    for OP in [G_AND, G_OR, G_XOR] {
        for (NAME, TYPE, BANK) in [(scalar1, s1, Sgpr), (scalar16, s16, Sgpr), (vector1, s1, Vgpr), (vector16, s16, Vgpr)] {
            rule widen_logic {
                OP::<TYPE, BANK>(a, b) => G_TRUNC(OP::<s32>(widen(emit, G_ANYEXT, a), widen(emit, G_ANYEXT, b)))
            }
        }
    }
    for (OP, FIRST, SECOND) in [
        (G_ADD, G_ANYEXT, G_ANYEXT), (G_SUB, G_ANYEXT, G_ANYEXT), (G_MUL, G_ANYEXT, G_ANYEXT),
        (G_SHL, G_ANYEXT, G_ZEXT), (G_LSHR, G_ZEXT, G_ZEXT), (G_ASHR, G_SEXT, G_ZEXT),
        (G_SMIN, G_SEXT, G_SEXT), (G_SMAX, G_SEXT, G_SEXT), (G_UMIN, G_ZEXT, G_ZEXT), (G_UMAX, G_ZEXT, G_ZEXT),
    ] {
        rule widen_scalar {
            OP::<s16, Sgpr>(a, b: s16) => G_TRUNC(OP::<s32>(widen(emit, FIRST, a), widen(emit, SECOND, b)))
        }
    }
    rule widen_scalar_abs { G_ABS::<s16, Sgpr>(a) => G_TRUNC(G_ABS::<s32>(widen(emit, G_SEXT, a))) }
    /// Sign extension keeps the unsigned order too.
    rule widen_scalar_compare {
        G_ICMP::<s32, Sgpr>(predicate, a: s16, b) => G_ICMP(predicate, widen(emit, G_SEXT, a), widen(emit, G_SEXT, b))
    }
    rule widen_scalar_condition {
        G_ICMP::<s1, Sgpr>(predicate, a, b) => G_TRUNC(G_ICMP::<s32>(predicate, a, b))
    }
    for (NAME, TYPE, BANK) in [(scalar1, s1, Sgpr), (scalar16, s16, Sgpr), (vector1, s1, Vgpr)] {
        rule widen_select over widen_condition {
            G_SELECT::<TYPE, BANK>(condition, a, b)
                => G_TRUNC(G_SELECT::<s32>(condition, widen(emit, G_ANYEXT, a), widen(emit, G_ANYEXT, b)))
        }
    }
    rule widen_condition {
        G_SELECT(condition: s1 + Sgpr, a, b) => G_SELECT(widen(emit, G_ZEXT, condition), a, b)
    }
    for (OP, TRUE) in [(G_ANYEXT, 1), (G_ZEXT, 1), (G_SEXT, -1)] {
        for TYPE in [s16, s32] {
            rule extend_mask { OP::<TYPE, Vgpr>(mask: s1 + Vcc) => G_SELECT(mask, TRUE, 0) }
        }
    }

    // More bits than a word.

    for OP in [G_AND, G_OR, G_XOR, G_PTRMASK] {
        rule split_logic {
            OP::<b64, Vgpr>(a, b: b64) => {
                let opcode = if OP == G_PTRMASK { G_AND } else { OP };
                by_words(emit, |emit: &mut Emitter, at| {
                    emit.build(Emission::of(opcode).result(s32), &[a.part(at, 32), b.part(at, 32)])
                })
            }
        }
    }
    rule split_select {
        G_SELECT(condition, a, b) if is_wide(cx) && (cx.bank(cx.result()) == Vgpr || cx.bits(a) > 64)
            => by_words(emit, |emit: &mut Emitter, at| on_words(emit, &[condition, a.part(at, 32), b.part(at, 32)]))
    }
    for OP in [G_ANYEXT, G_ZEXT, G_SEXT] {
        rule extend_to_pair {
            OP::<s64>(a) if cx.bits(a) <= 32 => {
                let low = if cx.bits(a) == 32 { a } else { OP::<s32>(a) };
                merge(emit, [low, filling(emit, OP, low)])
            }
        }
    }
    rule split_sign_extend {
        G_SEXT_INREG::<s64, Vgpr>(a, bits) if let Some(bits) = bits.imm() => match bits {
            33.. => merge(emit, [a.low(), G_SEXT_INREG::<s32>(a.high(), bits - 32)]),
            32 => G_SEXT(a.low()),
            _ => G_SEXT(G_SEXT_INREG::<s32>(a.low(), bits)),
        }
    }
    rule truncate_words {
        G_TRUNC(a) if cx.ty(a).is_scalar() && cx.bits(a) > 32 => match cx.bits(cx.result()) {
            ..32 => G_TRUNC(a.low()),
            32 => a.low(),
            _ => G_EXTRACT(a, 0),
        }
    }

    // Halves, in the one form that patterns look for: a truncated word, shifted or not.

    rule truncate_pair {
        G_TRUNC::<v2s16>(a: v2s32) => G_BUILD_VECTOR(G_TRUNC::<s16>(a.low()), G_TRUNC::<s16>(a.high()))
    }
    rule unmerge_halves {
        G_UNMERGE_VALUES::<s16>(whole) if is_words(cx, whole)
            => (0..cx.bits(whole)).step_by(16).map(|at| half_at(emit, whole, at)).collect::<Vec<_>>()
    }
    for OP in [G_BUILD_VECTOR, G_MERGE_VALUES] {
        rule merge_halves {
            OP(_: s16, ..) if is_wide(cx) => by_words(emit, |emit: &mut Emitter, at| {
                let [low, high] = [0, 1].map(|index| emit.root().source(at as usize / 16 + index));
                G_BITCAST::<s32>(G_BUILD_VECTOR::<v2s16>(low, high))
            })
        }
    }
    rule extract_half {
        G_EXTRACT::<s16>(whole, offset) if let Some(offset) = half_offset(cx, whole, offset)
            => half_at(emit, whole, offset)
    }
    rule insert_half {
        G_INSERT(whole, half: s16, offset) if let Some(offset) = half_offset(cx, whole, offset)
            => with_half(emit, whole, half, offset)
    }
}
