//! The immediates that MIR writes for modifiers. An operand can have only those modifiers that
//! its spelling has a field for.

use isel_core::isa::FieldCodec;
use isel_core::mir::Modifiers;

use crate::modifiers::*;

const NONE: Modifiers = Modifiers::NONE;

/// A codec for a word whose bits are these modifiers, from the lowest, with `$inverted` flipped.
macro_rules! word {
    ($bits:expr, $inverted:expr) => {
        FieldCodec {
            encode: |modifiers| encode_word(&$bits, modifiers) ^ $inverted,
            decode: |word| decode_word(&$bits, word ^ $inverted),
        }
    };
}

#[inline]
fn encode_word(bits: &[Modifiers], modifiers: Modifiers) -> i64 {
    (0..).zip(bits).map(|(place, &bit)| i64::from(modifiers.has(bit)) << place).sum()
}

#[inline]
fn decode_word(bits: &[Modifiers], word: i64) -> Option<Modifiers> {
    let set = (0..).zip(bits).filter(|&(place, _)| word >> place & 1 == 1);
    let modifiers = set.fold(NONE, |all, (_, &bit)| all | bit);
    (encode_word(bits, modifiers) == word).then_some(modifiers)
}

pub static SIGNED: FieldCodec = word!([NEG, ABS], 0);
/// A second result takes the place of the abs bits.
pub static NEGATED: FieldCodec = word!([NEG], 0);
pub static SIGNED_HALF: FieldCodec = word!([NEG, ABS, HIGH_HALF], 0);
pub static INTEGER_HALF: FieldCodec = word!([NONE, NONE, HIGH_HALF], 0);
pub static MIXED: FieldCodec = word!([NEG, ABS, HIGH_HALF, WIDEN], 0);
pub static FLOAT_PAIR: FieldCodec = word!([NEG, NEG_HIGH, HIGH_HALF, HIGH_LANE_READS_LOW], 8);
/// The hardware ignores the neg bits of integers, which LLVM sometimes sets.
pub static INTEGER_PAIR: FieldCodec = FieldCodec {
    encode: |modifiers| (FLOAT_PAIR.encode)(modifiers.without(NEG | NEG_HIGH)),
    decode: |word| Some((FLOAT_PAIR.decode)(word)?.without(NEG | NEG_HIGH)),
};
pub static EXTENDED: FieldCodec = word!([NONE, NONE, NONE, NONE, SIGN_EXTEND], 0);
pub static CLAMP_BIT: FieldCodec = word!([CLAMP], 0);
pub static OMOD: FieldCodec = word!([TIMES_2, TIMES_4], 0);
/// SDWA's `dst_unused`, where it pads or extends.
pub static PADDING: FieldCodec = word!([SIGN_EXTEND], 0);

/// SDWA's `dst_unused`, where it preserves.
pub static PRESERVING: FieldCodec =
    FieldCodec { encode: |_| 2, decode: |word| (word == 2).then_some(PRESERVE) };

pub static SELECT: FieldCodec = FieldCodec {
    encode: |modifiers| Field::of(modifiers) as i64,
    decode: |word| Some(Field::ALL.get(usize::try_from(word).ok()?)?.modifiers()),
};
