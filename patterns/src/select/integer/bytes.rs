//! Shifts, masks and ors that only move whole bytes, as one `v_perm_b32`.

use amdgpu_target::prelude::*;

/// How many instructions deep the bytes are followed.
const DEPTH: u32 = 7;
/// What `v_perm_b32` takes for a byte of zeros.
const SELECT_ZERO: u32 = 0x0c;

/// Where a byte comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Byte {
    Undefined,
    Zero,
    Of(Operand, u32),
}

/// The bytes of a value, and how many instructions die if they are read where they come from.
#[derive(Clone, Copy)]
struct Bytes {
    bytes: [Byte; 4],
    saved: u32,
}

/// A value that is made from the bytes of at most two registers.
struct Permutation {
    sources: [Operand; 2],
    selector: u32,
}

impl Bytes {
    /// The bytes of a register that is read as it is.
    fn of_register(cx: &Context, value: Operand) -> Self {
        let known = cx.known(value);
        Self::each(0, |index| match index * 8 {
            offset if offset >= cx.bits(value) => Byte::Undefined,
            offset if known.bits() > offset && known.part(offset, 8).max() == 0 => Byte::Zero,
            _ => Byte::Of(value, index),
        })
    }

    fn each(saved: u32, byte: impl Fn(u32) -> Byte) -> Self {
        Self { bytes: [0, 1, 2, 3].map(byte), saved }
    }

    fn at(self, index: u32) -> Byte {
        self.bytes[index as usize]
    }

    /// Follows the bytes of `value` back. Only with `joins` does that pass an instruction that
    /// puts two values together.
    fn of(cx: &Context, value: Operand, depth: u32, joins: bool) -> Self {
        let traced = cx
            .def(value)
            .filter(|_| depth > 0)
            .and_then(|def| Self::of_result(cx, def, depth - 1, joins));
        match traced {
            Some(bytes) if cx.has_one_use(value) => bytes,
            Some(bytes) => Self { saved: 0, ..bytes },
            None => Self::of_register(cx, value),
        }
    }

    fn of_result(cx: &Context, def: InstRef, depth: u32, joins: bool) -> Option<Self> {
        let (ty, from) = (cx.ty(def.result(0)), cx.ty(def.source(0)));
        let source = || Self::of(cx, def.source(0), depth, joins);
        let in_bytes = |index| {
            let bits = cx.constant(def.source(index))?;
            let is_splat = !ty.is_vector() || bits >> 16 == bits & 0xffff;
            let bits = if ty.is_vector() { bits & 0xffff } else { bits };
            (is_splat && bits % 8 == 0 && (0..32).contains(&bits)).then_some(bits as u32 / 8)
        };
        if !matches!(ty.element().bits(), 16 | 32)
            || !matches!(from.bits(), 16 | 32)
            || ty.bits() > 32
        {
            return None;
        }
        let (size, lane) = (ty.bits() / 8, ty.element().bits() / 8);
        let moved = |cost, place: &dyn Fn(u32) -> Option<u32>| {
            let source = source();
            Some(Self::each(source.saved + cost, |index| match index < size {
                true => place(index).map_or(Byte::Zero, |from| source.at(from)),
                false => Byte::Undefined,
            }))
        };
        match def.opcode {
            G_BITCAST | G_TRUNC | G_ANYEXT => moved(0, &Some),
            G_ZEXT => moved(1, &|index| (index < 2).then_some(index)),
            G_BSWAP => moved(1, &|index| Some(index ^ (lane - 1))),
            G_SHL => in_bytes(1)
                .and_then(|by| moved(1, &|index| (index % lane >= by).then(|| index - by))),
            G_LSHR => in_bytes(1)
                .and_then(|by| moved(1, &|index| (index % lane + by < lane).then_some(index + by))),
            G_UBFX => {
                let (offset, width) = in_bytes(1)
                    .zip(in_bytes(2))
                    .filter(|(offset, width)| offset + width <= size)?;
                moved(1, &|index| (index < width).then_some(index + offset))
            }
            G_AND => {
                let mask = (cx.constant(def.source(1))? as u32).to_le_bytes();
                let is_of_bytes = mask.iter().all(|&byte| byte == 0 || byte == 0xff);
                is_of_bytes
                    .then(|| moved(1, &|index| (mask[index as usize] != 0).then_some(index)))?
            }
            G_OR | G_BUILD_VECTOR if joins => [true, false].into_iter().find_map(|joins| {
                let [a, b] = [0, 1].map(|index| Self::of(cx, def.source(index), depth, joins));
                let both = if def.opcode == G_OR { a.or(b)? } else { a.below(b) };
                both.permutation().map(|_| both)
            }),
            _ => None,
        }
    }

    fn or(mut self, other: Self) -> Option<Self> {
        for (byte, other) in self.bytes.iter_mut().zip(other.bytes) {
            *byte = match (*byte, other) {
                (Byte::Of(..), Byte::Of(..)) => return None,
                (Byte::Of(..), _) | (_, Byte::Zero) => *byte,
                _ => other,
            };
        }
        Some(Self { saved: self.saved + other.saved + 1, ..self })
    }

    fn below(self, high: Self) -> Self {
        Self::each(self.saved + high.saved + 1, |index| {
            if index < 2 { self.at(index) } else { high.at(index - 2) }
        })
    }

    fn permutation(self) -> Option<Permutation> {
        let (mut sources, mut selector) = ([Operand::NONE; 2], 0);
        for byte in self.bytes.into_iter().rev() {
            selector <<= 8;
            let Byte::Of(register, index) = byte else {
                selector |= SELECT_ZERO;
                continue;
            };
            let place =
                sources.iter().position(|&source| source == register || source == Operand::NONE)?;
            sources[place] = register;
            selector |= 4 * place as u32 + index;
        }
        let sources = sources.map(|source| if source == Operand::NONE { 0.into() } else { source });
        Some(Permutation { sources, selector })
    }
}

/// The root as a permutation, if that replaces enough instructions. Two are one instruction
/// anyway, and before gfx10 the selector takes a move.
fn permutation(cx: &Context) -> Option<Permutation> {
    let bytes = Bytes::of_result(cx, cx.root(), DEPTH, true)?;
    let is_fusable = cx.root().opcode == G_OR;
    let needed = 2 + u32::from(is_fusable) + u32::from(!cx.has(has_vop3_literal));
    let is_vector = |source: &Operand| source.imm().is_some() || cx.bank(*source) == Vgpr;
    bytes.permutation().filter(|found| bytes.saved >= needed && found.sources.iter().all(is_vector))
}

#[emitter]
fn permute(
    emit: &mut Emitter,
    Permutation { sources: [low, high], selector }: Permutation,
) -> Operand {
    if selector == 0x0302_0100 { low } else { V_PERM_B32(high, low, selector) }
}

/// A value whose own instruction can move bytes.
#[complex_pattern(Moved, accepts = [
    G_AND(_, 0xff), G_AND(G_LSHR(_, 8), 0xff00), G_AND(G_BSWAP(_), 0xff00_0000), G_SHL(G_AND(_, 0xff), 16),
    G_SHL(G_UBFX(_, 8, 8), 24), G_ZEXT(_: s16), G_SHL(G_ANYEXT(_: s16), 16), G_ANYEXT(G_SHL::<s16>(_, 8)),
    G_OR(G_AND(a, 0xff), G_SHL(a, 24)), G_TRUNC(G_LSHR::<s32>(_, 8)), G_TRUNC(G_UBFX::<s32>(_, 16, 8)),
    G_BITCAST(G_SHL::<v2s16>(_, 0x0008_0008)), G_BUILD_VECTOR(G_TRUNC(a: s32), G_TRUNC(G_LSHR(a, 8))),
])]
#[inline]
fn moved(cx: &Context, value: Operand) -> Option<()> {
    let def = cx.function().def_of(value)?;
    match def.opcode {
        G_SHL | G_LSHR | G_UBFX => (cx.constant(def.source(1))? % 8 == 0).then_some(()),
        G_AND => cx.constant(def.source(1)).map(drop),
        G_OR | G_ZEXT | G_ANYEXT | G_TRUNC | G_BITCAST | G_BUILD_VECTOR => Some(()),
        _ => None,
    }
}

patterns! {
    pub BYTES for Amdgpu;

    rule joined_bytes over lshl_or, and_or, or3, insert_by_constant {
        ordered(G_OR::<b32, Vgpr>(Moved(_), Moved(_))) if let Some(found) = permutation(cx) => permute(emit, found)
    }
    rule masked_bytes {
        ordered(G_AND::<b32, Vgpr>(Moved(_), constant(_))) if let Some(found) = permutation(cx) => permute(emit, found)
    }
    rule lanes_of_bytes over join {
        G_BUILD_VECTOR::<v2s16, Vgpr>(Moved(_), Moved(_))
            if let Some(found) = permutation(cx).filter(|found| found.selector & 0x0101_0101 != 0x0100_0100) => permute(emit, found)
    }
}
