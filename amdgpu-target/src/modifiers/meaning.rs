//! What modifiers do, for the interpreter. They wrap the declared meaning of an instruction.

use isel_core::eval::primitives::{clamp_to_unit, fadd, fconvert, fmul};
use isel_core::eval::{Lane, Value, ieee};
use isel_core::isa::{Number, Opcode, OperandClass, Subtarget};
use isel_core::mir::{Denormal, Modifiers};

use super::*;
use crate::features::{has_mad_mix, has_min_max_num, has_packed_math, zeroes_high_half};
use crate::formats::*;

/// Whether the instruction has a 16-bit result, and writes zeros above it.
pub fn clears_high_half(subtarget: &Subtarget, opcode: Opcode) -> bool {
    let def = subtarget.def(opcode);
    // From gfx9 on, whatever has three sources keeps the high half instead.
    let is_old = def.sources.len() <= 2 && def.format != Vop3 || !subtarget.has(has_packed_math);
    subtarget.has(zeroes_high_half)
        && is_vector_arithmetic(def.format)
        && def.results.first().is_some_and(|result| result.bits == 16)
        && is_old
}

/// An immediate stands for the register that would hold it: an inline constant is no splat.
pub(crate) fn read_source(lane: &mut Lane, index: usize, raw: Value) -> Value {
    let (ty, modifiers) = (lane.source_type(index), lane.inst.source(index).modifiers);
    if modifiers == Modifiers::NONE || ty.class != OperandClass::Value {
        return raw;
    }
    let bits = u32::from(ty.bits);
    let register = raw.resized(bits.max(32));
    let half = |is_high: bool, bits: u32| register.extract(u32::from(is_high) * bits, bits);
    let has = |modifier| modifiers.has(modifier);
    if ty.lanes == 2 {
        let negated = |value, bit| match ty.number {
            Number::Float => with_sign(value, NEG.when(has(bit))),
            Number::Integer => value,
        };
        let low = negated(half(has(HIGH_HALF), bits / 2), NEG);
        return low.concat(&negated(half(!has(HIGH_LANE_READS_LOW), bits / 2), NEG_HIGH));
    }
    let value = if has(WIDEN) {
        widened(lane, half(has(HIGH_HALF), 16))
    } else if has(HIGH_HALF) && bits == 16 {
        half(true, 16)
    } else if has(FIELD) {
        let field = Field::of(modifiers);
        extended(&register.extract(field.offset(), field.bits()), 32, has(SIGN_EXTEND))
    } else {
        register
    };
    with_sign(value.resized(bits), modifiers)
}

pub(crate) fn write_result(lane: &mut Lane, index: usize, mut value: Value) -> Value {
    let ty = lane.result_type(index);
    let Some(result) = lane.inst.results().first().filter(|_| index == 0) else { return value };
    let modifiers = result.modifiers;
    if ty.number == Number::Float && modifiers.has(OUTPUT_SCALE | CLAMP) {
        let (whole, bits) = (u32::from(ty.bits), u32::from(ty.bits) / u32::from(ty.lanes));
        value = Value::from_pieces(whole, bits, |offset, bits| {
            let number = scaled(lane, value.extract(offset, bits), modifiers);
            if modifiers.has(CLAMP) { lane.apply(&clamp_to_unit, &[number]) } else { number }
        });
    }
    if modifiers.has(FIELD) {
        placed(lane, &value, modifiers)
    } else if ty.bits == 16 && clears_high_half(lane.subtarget, lane.inst.opcode) {
        value.resized(32)
    } else {
        value
    }
}

/// The absolute value comes before the negation. Both change nothing but the sign bit.
fn with_sign(value: Value, modifiers: Modifiers) -> Value {
    let place = value.width() - 1;
    let sign = if modifiers.has(ABS) { false.into() } else { value.extract(place, 1) };
    let flipped = Value::from(sign.is_true() != modifiers.has(NEG));
    value.insert(&flipped.undefining(sign.undefined_bits()), place)
}

/// `v_mad_mix` flushes an f16 source whatever the mode.
fn widened(lane: &mut Lane, half: Value) -> Value {
    let half = if lane.subtarget.has(has_mad_mix) { ieee::flushed(&half) } else { half };
    lane.apply(&fconvert, &[half, Value::literal(32)])
}

fn extended(value: &Value, bits: u32, is_signed: bool) -> Value {
    let sign = if is_signed { value.extract(value.width() - 1, 1) } else { false.into() };
    let above = Value::new(bits, if sign.is_true() { u128::MAX } else { 0 });
    above.poisoned_if(!sign.is_defined()).insert(value, 0)
}

/// The hardware ignores omod in IEEE mode and where denormals are kept. It loses a negative zero.
fn scaled(lane: &mut Lane, value: Value, modifiers: Modifiers) -> Value {
    let is_ignored = lane.mode.ieee && !lane.subtarget.has(has_min_max_num)
        || lane.mode.denormals(value.width()).output == Denormal::Kept;
    let factor = match modifiers & OUTPUT_SCALE {
        _ if is_ignored => return value,
        TIMES_2 => 2.0,
        TIMES_4 => 4.0,
        HALVED => 0.5,
        _ => return value,
    };
    let product = lane.apply(&fmul, &[value, Value::float_literal(factor)]);
    lane.apply(&fadd, &[product, Value::float_literal(0.0)])
}

/// The low bits of `value`, in the result's field.
fn placed(lane: &mut Lane, value: &Value, modifiers: Modifiers) -> Value {
    let field = Field::of(modifiers);
    let part = value.resized(field.bits());
    if modifiers.has(PRESERVE) {
        let old = lane.inst.source(lane.subtarget.def(lane.inst.opcode).sources.len());
        return lane.register(old).resized(32).insert(&part, field.offset());
    }
    Value::from(0u32).insert(&extended(&part, 32, modifiers.has(SIGN_EXTEND)), field.offset())
}
