//! Which constants an operand can name without a literal.
//!
//! An inline constant is one value of the register's size, whatever the instruction makes of it.
//! So for a packed pair it is no splat: op_sel picks each lane from its two halves.

use isel_core::isa::{Number, OpcodeDef, OperandType, Subtarget};
use isel_core::mir::{Modifiers, Operand, sign_extend, zero_extend};

use crate::formats::{Mix, is_vector_arithmetic};
use crate::modifiers::*;

/// 0.5, 1, 2 and 4, which are inline with either sign, then 1/(2π), as f16, f32 and f64.
const FLOATS: [[u64; 5]; 3] = [
    [0x3800, 0x3c00, 0x4000, 0x4400, 0x3118],
    [0x3f00_0000, 0x3f80_0000, 0x4000_0000, 0x4080_0000, 0x3e22_f983],
    [0x3fe0 << 48, 0x3ff0 << 48, 0x4000 << 48, 0x4010 << 48, 0x3fc4_5f30_6dc9_c882],
];

/// What it takes to put a constant in an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConstantKind {
    /// Nothing: the operand's own field names it.
    Inline,
    /// A 32-bit word after the instruction.
    Literal,
    /// More than such a word.
    TooWide,
    /// It cannot be done for this operand, or CPUs disagree on what it would mean.
    Unsupported,
}

#[inline]
fn is_small(value: i64) -> bool {
    (-16..=64).contains(&value)
}

#[inline]
fn is_inline_float(value: u64, bits: u32) -> bool {
    let [signed @ .., inverse_two_pi] = &FLOATS[bits as usize / 32];
    value == *inverse_two_pi || signed.contains(&(value & !(1 << (bits - 1))))
}

/// Whether an operand of 16, 32 or 64 bits has an inline constant for the low bits of `value`.
#[inline]
fn is_inline(value: i64, bits: u32) -> bool {
    is_small(sign_extend(value, bits)) || is_inline_float(zero_extend(value, bits), bits)
}

/// A pair of floats sees an inline float as an f16 with zeros above. Integers see it as an f32.
fn is_inline_pair(word: u32, number: Number) -> bool {
    let bits = if number == Number::Float { 16 } else { 32 };
    is_small((word as i32).into()) || is_inline_float(word.into(), bits)
}

/// What it takes to give `value`, which is no register, to an operand of type `ty`.
#[inline]
pub fn classify(
    subtarget: &Subtarget,
    def: &OpcodeDef,
    ty: &OperandType,
    value: Operand,
) -> ConstantKind {
    use ConstantKind::*;
    let bits = if ty.bits == 0 { subtarget.lanes() } else { ty.bits.into() };
    let (has, is_float) = (|bit| value.modifiers.has(bit), ty.number == Number::Float);
    let either = |is_inline: bool, otherwise| if is_inline { Inline } else { otherwise };
    let Some(constant) = value.imm() else {
        let is_plain_word = bits == 32 && ty.lanes == 1 && def.format != Mix;
        return if is_plain_word { Literal } else { Unsupported };
    };
    match (bits, ty.lanes) {
        (65.., _) => TooWide,
        _ if constant == 0 => Inline,
        // MIR takes the constants of a mix instruction for f16, whatever the source is.
        _ if def.format == Mix => {
            let is_half = has(WIDEN) && !has(HIGH_HALF) && (-0x8000..=0xffff).contains(&constant);
            either(is_half && is_inline(constant, 16), Unsupported)
        }
        // Dot products disagree on which halves they read.
        (_, 2) if def.results[0].lanes != 2 => Unsupported,
        (32, 2) => either(is_inline_pair(constant as u32, ty.number), Literal),
        (_, 2) => {
            let reads_low = !has(HIGH_HALF) && has(HIGH_LANE_READS_LOW);
            either(reads_low && i32::try_from(constant).is_ok() && is_inline(constant, 32), TooWide)
        }
        (16, _) if has(HIGH_HALF) || !(-0x8000..=0xffff).contains(&constant) => Unsupported,
        (16, _) if !is_float => either(is_small(sign_extend(constant, 16)), Literal),
        (16 | 32, _) => either(is_inline(constant, bits), Literal),
        (64, _) if is_inline(constant, 64) => Inline,
        // A literal is the high word of an f64. Whether an integer's sign is extended varies.
        (64, _) if is_float && constant as u32 == 0 => Literal,
        (64, _) if !is_float && (0..=i32::MAX.into()).contains(&constant) => Literal,
        _ => TooWide,
    }
}

/// Another way to write a constant with modifiers, which the operand sees as the same value. It is
/// inline if any way is, and has no modifiers otherwise, where the operand allows that.
pub fn cheapest(def: &OpcodeDef, ty: &OperandType, value: Operand) -> Operand {
    let (Some(constant), modifiers) = (value.imm(), value.modifiers) else { return value };
    let bits = u32::from(ty.bits);
    if ty.lanes == 1 && modifiers == Modifiers::NONE && is_small(constant) {
        return value;
    }
    if ty.lanes == 2 && def.results[0].lanes == 2 {
        return cheapest_pair(ty, lanes_of(constant, modifiers, bits / 2)).unwrap_or(value);
    }
    if ty.lanes == 2 || !matches!(bits, 16 | 32 | 64) || modifiers.has(FIELD | NEG_HIGH) {
        return value;
    }
    let bits = if modifiers.has(WIDEN) { 16 } else { bits };
    let is_high = bits == 16 && modifiers.has(HIGH_HALF);
    let sign = 1 << (bits - 1);
    let picked = zero_extend(constant >> (16 * u32::from(is_high)), bits);
    let magnitude = if modifiers.has(ABS) { picked & !sign } else { picked };
    let number = if modifiers.has(NEG) { magnitude ^ sign } else { magnitude };

    let written = |number: u64, bits| Operand::from(sign_extend(number as i64, bits));
    if def.format == Mix && !modifiers.has(WIDEN) {
        // These are exact as f16, and normal, so widening gives them back in any mode.
        let exact = FLOATS[1][..4].iter().position(|&float| float == number & !sign);
        return match (exact, number & !sign) {
            (Some(at), _) => written(FLOATS[0][at], 16).with(WIDEN | NEG.when(number & sign != 0)),
            (None, 0) => written(0, 32).with(NEG.when(number != 0)),
            _ => value,
        };
    }
    let can_negate = ty.number == Number::Float && is_vector_arithmetic(def.format);
    let negates =
        can_negate && !is_inline(number as i64, bits) && is_inline((number ^ sign) as i64, bits);
    let number = if negates { number ^ sign } else { number };
    written(number, bits).with(NEG.when(negates) | modifiers & WIDEN)
}

/// The low and the high lane that a packed source of `bits`-bit lanes sees.
pub fn lanes_of(constant: i64, modifiers: Modifiers, bits: u32) -> [u32; 2] {
    let lane = |is_high: bool, negation| {
        let half = zero_extend(constant >> (bits * u32::from(is_high)), bits) as u32;
        half ^ u32::from(modifiers.has(negation)) << (bits - 1)
    };
    [lane(modifiers.has(HIGH_HALF), NEG), lane(!modifiers.has(HIGH_LANE_READS_LOW), NEG_HIGH)]
}

/// The modifiers that make a packed source of type `ty` see `lanes` in these two halves.
pub fn selecting(ty: &OperandType, halves: [u32; 2], lanes: [u32; 2]) -> Option<Modifiers> {
    let sign = if ty.number == Number::Float { 1 << (ty.bits / 2 - 1) } else { 0 };
    let pick = |own: usize, crossing: Modifiers, negation: Modifiers| {
        let ways = [(own, 0), (1 - own, 0), (own, sign), (1 - own, sign)];
        let (half, flip) =
            ways.into_iter().find(|&(half, flip)| halves[half] ^ flip == lanes[own])?;
        Some(crossing.when(half != own) | negation.when(flip != 0))
    };
    Some(pick(0, HIGH_HALF, NEG)? | pick(1, HIGH_LANE_READS_LOW, NEG_HIGH)?)
}

fn cheapest_pair(ty: &OperandType, lanes @ [low, high]: [u32; 2]) -> Option<Operand> {
    if ty.bits == 64 {
        let number = [low, low ^ 1 << 31].into_iter().find(|&it| is_inline(it.into(), 32))?;
        let negations = selecting(ty, [number; 2], lanes)?;
        return Some(Operand::from(number as i32).with(negations | HIGH_LANE_READS_LOW));
    }
    let plain = low | high << 16;
    // Every inline constant is fixed by one of its halves, but for the f32 value of 1/(2π).
    let with_half = |half: u32| [half as i16 as u32, half, half << 16];
    let halves = [low, high, low ^ 0x8000, high ^ 0x8000];
    let words = [plain].into_iter().chain(halves.into_iter().flat_map(with_half));
    let inline = words.chain([FLOATS[1][4] as u32]).filter(|&word| is_inline_pair(word, ty.number));
    let mut spelled = inline.filter_map(|word| {
        Some(Operand::from(word as i32).with(selecting(ty, [word & 0xffff, word >> 16], lanes)?))
    });
    Some(spelled.next().unwrap_or((plain as i32).into()))
}
