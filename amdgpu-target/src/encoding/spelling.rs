//! How MIR writes each form of an instruction.

use isel_core::isa::attributes::reads_mode;
use isel_core::isa::{FieldCodec, Form, Number, Opcode, OperandClass, Slot, Spelling, Subtarget};
use isel_core::mir::Modifiers;

use crate::features::has_true16;
use crate::formats::*;
use crate::modifiers::*;
use crate::registers::{EXEC, MODE, Vcc};

/// A codec for a word whose bits 1, 2, 4 and 8 are these modifiers, with `$inverted` flipped.
macro_rules! word {
    ($bits:expr, $inverted:expr) => {
        FieldCodec {
            encode: |modifiers| {
                let set = (0..).zip($bits).filter(|&(_, bit)| modifiers.has(bit));
                set.fold($inverted, |word, (place, _)| word ^ 1 << place)
            },
            decode: |word| {
                let set =
                    (0..).zip($bits).filter(|&(place, _)| (word ^ $inverted) >> place & 1 == 1);
                (word >> $bits.len() == 0)
                    .then(|| set.fold(Modifiers::NONE, |all, (_, bit)| all | bit))
            },
        }
    };
}

static SOURCE: FieldCodec = word!([NEG, ABS, HIGH_HALF], 0);
static MIX_SOURCE: FieldCodec = word!([NEG, ABS, HIGH_HALF, WIDEN], 0);
static PACKED_SOURCE: FieldCodec = word!([NEG, NEG_HIGH, HIGH_HALF, HIGH_LANE_READS_LOW], 8);
static CLAMP_BIT: FieldCodec = word!([CLAMP], 0);
static OMOD: FieldCodec = word!([TIMES_2, TIMES_4], 0);

pub fn spellings(subtarget: &Subtarget, opcode: Opcode) -> Vec<Spelling> {
    let def = subtarget.def(opcode);
    vec![match def.format {
        Salu | ScalarPlain | VectorPlain | Pseudo => {
            super::plain_spelling::spelling(subtarget, opcode)
        }
        Smem | Flat | Global | Scratch | Buffer | Ds => {
            super::memory_spelling::spelling(subtarget, opcode)
        }
        _ => wide(subtarget, opcode).then([Slot::Reads(EXEC)]),
    }]
}

/// The 64-bit encoding of vector arithmetic.
fn wide(subtarget: &Subtarget, opcode: Opcode) -> Spelling {
    let def = subtarget.def(opcode);
    let is = |property| subtarget.is(opcode, property);
    let sources = || (def.results.len() as u8..).zip(def.sources.iter().map(|source| source.ty));
    let has_float_source = sources().any(|(_, ty)| ty.number == Number::Float);
    let has_float_result = def.results.first().is_some_and(|ty| ty.number == Number::Float);
    let (codec, trailing_zeros, suffix) = match def.format {
        Mix => (&MIX_SOURCE, 2, ""),
        Vop3p => (&PACKED_SOURCE, 4, ""),
        _ => (&SOURCE, usize::from(is(selects_halves)), "_e64"),
    };
    let is_packed = matches!(def.format, Mix | Vop3p);

    let mut slots: Vec<_> = (0..def.results.len() as u8).map(Slot::Operand).collect();
    for (index, ty) in sources().filter(|(_, ty)| ty.fixed.is_none() && !(ty.tied && is_packed)) {
        let takes_word = is_packed || is(integer_modifiers) || is(selects_halves);
        if ty.number == Number::Float
            || takes_word && ty.class == OperandClass::Value && ty.bank != Vcc
        {
            slots.push(Slot::Field(index, codec));
        }
        slots.push(Slot::Operand(index));
    }
    if is_packed || is(clamps) || (has_float_source || has_float_result) && !is(never_clamps) {
        slots.push(Slot::Field(0, &CLAMP_BIT));
    }
    if !is_packed && (is(scales) || has_float_result && !is(never_scales)) {
        slots.push(Slot::Field(0, &OMOD));
    }
    slots.extend(
        sources().filter(|(_, ty)| ty.tied && is_packed).map(|(index, _)| Slot::Operand(index)),
    );
    slots.extend(std::iter::repeat_n(Slot::Literal(0), trailing_zeros));
    slots.extend(is(reads_mode).then_some(Slot::Reads(MODE)));
    slots.extend(sources().filter_map(|(index, ty)| Some(Slot::Fixed(index, ty.fixed?))));

    let infix = if is(fake16) && subtarget.has(has_true16) { "_fake16" } else { "" };
    let name = format!("{}{infix}{suffix}", subtarget.mir_name(opcode));
    Spelling { form: Form::DEFAULT, name, slots: slots.into() }
}
