//! Scalar loads, through a pointer or a buffer descriptor.

use amdgpu_target::prelude::*;

use super::address::{Sum, scalar_plus_word};

/// What a scalar load adds up. A missing `register` is [`Operand::NONE`].
#[derive(Clone, Copy, Debug)]
pub struct ScalarPlace {
    base: Operand,
    register: Operand,
    offset: i64,
}

/// Negative offsets exist from gfx9 on, but only where a register outweighs them.
fn fits(cx: &Context, offset: i64) -> bool {
    let bits = if cx.has(has_wide_offsets) { 23 } else { 20 };
    (0..1 << bits).contains(&offset)
}

/// The hardware drops the low bits of each term, and not of their sum.
fn keeps_alignment(cx: &Context, offset: i64) -> bool {
    let bytes = cx.memory().map_or(4, |memory| memory.ty.bits() / 8);
    offset % i64::from(bytes.clamp(1, 4)) == 0
}

/// A 64-bit pointer in scalar registers.
#[complex_pattern(ScalarAddress, accepts = [
    _: p1 + Sgpr, _: p4 + Sgpr,
    G_PTR_ADD::<p4, Sgpr>(_, constant(_)),
    G_PTR_ADD::<p4, Sgpr>(G_PTR_ADD::<p4, Sgpr>(_, G_ZEXT::<s64>(_: s32)), constant(_)),
])]
fn scalar_address(cx: &Context, pointer: Operand) -> Option<ScalarPlace> {
    if cx.bits(pointer) != 64 || cx.bank(pointer) != Sgpr {
        return None;
    }
    let sum = Some(Sum::of(cx, pointer))
        .filter(|sum| u32::try_from(sum.offset).is_ok() && keeps_alignment(cx, sum.offset));
    let Sum { base, offset, .. } = sum.unwrap_or(Sum::whole(pointer));
    if !fits(cx, offset) {
        return Some(ScalarPlace { base, register: offset.into(), offset: 0 });
    }
    let takes_register = offset == 0 || cx.has(has_scalar_load_with_both_offsets);
    let parts = scalar_plus_word(cx, base).filter(|_| takes_register);
    let (base, register) = parts.unwrap_or((base, Operand::NONE));
    Some(ScalarPlace { base, register, offset })
}

/// An offset into a buffer. The range check sees the sum of the terms before it wraps.
#[complex_pattern(ScalarBufferOffset, accepts = [_: s32 + Sgpr, constant(_): s32, G_ADD::<s32, Sgpr>(_, constant(_))])]
fn scalar_buffer_offset(cx: &Context, value: Operand, base: Operand) -> Option<ScalarPlace> {
    let is_immediate = |offset| fits(cx, offset) && keeps_alignment(cx, offset);
    let sum = Sum::of(cx, value);
    let adds = cx.has(has_scalar_load_with_both_offsets) && sum.flags.contains(InstFlags::NUW);
    let (register, offset) = match cx.constant(value) {
        Some(offset) if is_immediate(offset) => (Operand::NONE, offset),
        _ if adds && is_immediate(sum.offset) => (sum.base, sum.offset),
        _ => (value, 0),
    };
    Some(ScalarPlace { base, register, offset })
}

/// The opcodes with an immediate, a register, and both.
type Modes = [Opcode; 3];

families! {
    for (KIND, PREFIX) in [(LOAD_, S_LOAD_), (BUFFER_, S_BUFFER_LOAD_)] {
        for WIDTH in [U8, I8, U16, I16, DWORD, DWORDX2, DWORDX3, DWORDX4, DWORDX8, DWORDX16] {
            const [<KIND WIDTH>]: Modes = [[<PREFIX WIDTH _IMM>], [<PREFIX WIDTH _SGPR>], [<PREFIX WIDTH _SGPR_IMM>]];
        }
        for WIDTH in [DWORDX2, DWORDX4, DWORDX8, DWORDX16] {
            const [<KIND WIDTH _APART>]: Modes =
                [[<PREFIX WIDTH _IMM_ec>], [<PREFIX WIDTH _SGPR_ec>], [<PREFIX WIDTH _SGPR_IMM_ec>]];
        }
    }
}

fn load(emit: &mut Emitter, modes: Modes, place: ScalarPlace, cache: i64) -> Operand {
    let ScalarPlace { base, register, offset } = place;
    let (opcode, sources): (_, &[Operand]) = match register {
        Operand::NONE => (modes[0], &[base, offset.into(), cache.into()]),
        _ if emit.has(has_scalar_load_with_both_offsets) => {
            (modes[2], &[base, register, offset.into(), cache.into()])
        }
        _ => (modes[1], &[base, register, cache.into()]),
    };
    emit.build(Emission::of(opcode), sources)
}

/// A load that can cross a page may be repeated after it has written a part of its result, which
/// must then be `apart` from its address.
fn wide_load(
    emit: &mut Emitter,
    [plain, apart]: [Modes; 2],
    place: ScalarPlace,
    cache: i64,
) -> Operand {
    let is_within_page =
        emit.memory().is_some_and(|memory| memory.align() * 8 >= emit.bits(emit.result()).into());
    let modes = if emit.has(has_xnack) && !is_within_page { apart } else { plain };
    load(emit, modes, place, cache)
}

patterns! {
    pub SCALAR_LOADS for Amdgpu;

    for (WIDTH, SIZE, MEMORY, HAS_SIZE) in [
        (DWORD, b32, mem32, true), (DWORDX3, b96, mem96, has_all_scalar_load_sizes),
    ] {
        rule scalar_load {
            G_LOAD::<SIZE, Sgpr, MEMORY>(ScalarAddress(place)) if HAS_SIZE => load(emit, [<LOAD_ WIDTH>], place, 0)
        }
        rule scalar_buffer_load {
            G_AMDGPU_S_BUFFER_LOAD::<SIZE, Sgpr>(resource, ScalarBufferOffset(resource, place), constant(cache))
                if HAS_SIZE => load(emit, [<BUFFER_ WIDTH>], place, cache)
        }
    }

    for (WIDTH, SIZE, MEMORY) in [
        (DWORDX2, b64, mem64), (DWORDX4, b128, mem128), (DWORDX8, b256, mem256), (DWORDX16, b512, mem512),
    ] {
        rule scalar_load {
            G_LOAD::<SIZE, Sgpr, MEMORY>(ScalarAddress(place))
                => wide_load(emit, [[<LOAD_ WIDTH>], [<LOAD_ WIDTH _APART>]], place, 0)
        }
        rule scalar_buffer_load {
            G_AMDGPU_S_BUFFER_LOAD::<SIZE, Sgpr>(resource, ScalarBufferOffset(resource, place), constant(cache))
                => wide_load(emit, [[<BUFFER_ WIDTH>], [<BUFFER_ WIDTH _APART>]], place, cache)
        }
    }

    for (BITS, WIDTH) in [(8, BYTE), (16, SHORT)] {
        for (OP, SIGN) in [(G_LOAD, U), (G_ZEXTLOAD, U), (G_SEXTLOAD, I)] {
            rule narrow_scalar_load {
                OP::<Sgpr, [<mem BITS>]>(ScalarAddress(place))
                    if has_all_scalar_load_sizes && cx.bits(cx.result()) <= 32
                    => load(emit, [<LOAD_ SIGN BITS>], place, 0)
            }
        }
        for (KIND, SIGN) in [(U, U), (S, I)] {
            rule narrow_scalar_buffer_load {
                [<G_AMDGPU_S_BUFFER_LOAD_ KIND WIDTH>]::<b32, Sgpr, [<mem BITS>]>(
                    resource, ScalarBufferOffset(resource, place), constant(cache),
                ) if has_all_scalar_load_sizes => load(emit, [<BUFFER_ SIGN BITS>], place, cache)
            }
        }
    }
}
