//! What a meaning can ask about its own instruction.

use crate::eval::meaning::Values;
use crate::eval::{Primitive, Value};
use crate::mir::{InstFlags, Modifiers, Type};

/// `each(expression)`: evaluates it for each element of the vectors and packed pairs that it
/// names, and joins the results. Other values are the same for every element.
pub const each: Primitive = Primitive::form("each", 1, |lane, frame, arguments| {
    let named = frame.sources.iter().chain(frame.locals).filter(|value| value.width() != 0);
    let count = named.map(|value| value.ty().lanes()).max().unwrap_or(1);
    if count == 1 {
        return lane.evaluate(frame, &arguments[0]);
    }
    let outer = std::mem::replace(&mut lane.elements, count);
    let elements = (0..count).map(|index| {
        let element = |value: &Value| match value.width() / count {
            bits @ 1.. if value.ty().lanes() == count => value.extract(index * bits, bits),
            _ => value.clone(),
        };
        let cut = |values: &[Value]| values.iter().map(element).collect::<Values>();
        let (sources, locals) = (cut(frame.sources), cut(frame.locals));
        match lane.evaluate(&frame.holding(&sources, &locals), &arguments[0]) {
            literal if literal.width() == 0 => {
                literal.resized(lane.type_of_result(0).bits() / count)
            }
            value => value,
        }
    });
    let whole = elements.reduce(|low, high| low.concat(&high)).unwrap_or_default();
    lane.elements = outer;
    whole.typed(Type::vector(count as u8, Type::scalar(whole.width() / count)))
});

/// `promised(flag, broken, value)`: the value, or poison where the instruction has the
/// [`InstFlags`] bit `flag` and the condition `broken` holds.
pub const promised: Primitive = Primitive::form("promised", 3, |lane, frame, arguments| {
    let flag = InstFlags::from_bits_retain(lane.evaluate(frame, &arguments[0]).u32());
    let broken = lane.inst.flags.intersects(flag) && {
        let broken = lane.evaluate(frame, &arguments[1]);
        broken.is_true() || !broken.is_defined()
    };
    let value = lane.evaluate(frame, &arguments[2]);
    if broken { lane.machine.garbage(value.width()) } else { value }
});

crate::primitives! {
    tracking:

    /// The size of the first result, or inside [`each`] that of one element, as a literal.
    pub fn result_bits(lane) { Value::literal((lane.type_of_result(0).bits() / lane.elements).into()) }
    /// Whether the first result has any of these modifier bits, such as `CLAMP.0`.
    pub fn result_has(lane, modifiers) {
        let wanted = Modifiers(modifiers.u32() as u16);
        lane.inst.results().first().is_some_and(|result| result.modifiers.has(wanted)).into()
    }
    /// The size of the memory operand, or without one `otherwise`.
    pub fn memory_bits(lane, otherwise) {
        match lane.inst.memory().map_or(0, |access| access.ty.bits()) {
            0 => otherwise.clone(),
            bits => Value::literal(bits.into()),
        }
    }
    /// The address space that a source of a generic instruction points into, or else that of the
    /// memory operand.
    pub fn space_of(lane, pointer) {
        let space = pointer.ty().address_space().or(lane.inst.memory().map(|access| access.space));
        Value::literal(space.unwrap_or_default().0.into())
    }
    /// The size of one element of a vector source, as a literal.
    pub fn element_bits(_, vector) { Value::literal(vector.ty().element().bits().into()) }
    /// All the sources side by side, each cut to an equal share of the result.
    pub fn joined_sources(lane) {
        let whole = lane.type_of_result(0).bits();
        let share = (whole / lane.inst.sources().len().max(1) as u32).max(1);
        Value::from_pieces(whole, share, |offset, bits| {
            lane.source((offset / share) as usize).resized(bits)
        })
    }
}
