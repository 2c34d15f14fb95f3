//! The initial values of globals.

use super::parser::Parser;
use super::{IrData, IrType, Scalar};
use crate::eval::{Memory, Place, Value, symbol_address};
use crate::text::read::float_bits;

/// How much of a global is filled with zeros or marked as undefined.
const MAX_FILL: u64 = 1 << 20;

impl IrData<'_> {
    /// The memory that holds the globals. One whose initializer is an expression is undefined.
    pub fn globals(&self) -> Memory {
        let mut memory = Memory::default();
        for line in &self.globals {
            let mut parser = self.parser(line);
            let Some((name, ty)) = definition(&mut parser) else { continue };
            let place = Place::device(symbol_address(name));
            if constant(&mut parser, &ty, place, &mut memory).is_none() {
                fill(&mut memory, place, &ty, Value::new(8, 0).poisoned_if(true));
            }
        }
        memory
    }
}

/// Reads up to the initializer, if there is one.
fn definition<'a>(parser: &mut Parser<'_, 'a>) -> Option<(&'a str, IrType)> {
    let name = parser.next()?;
    while !matches!(parser.next()?, "global" | "constant") {}
    let ty = parser.ty()?;
    (!matches!(parser.peek(), "" | "," | "undef" | "poison")).then_some((name, ty))
}

fn fill(memory: &mut Memory, place: Place, ty: &IrType, byte: Value) {
    (0..ty.bytes().min(MAX_FILL)).for_each(|offset| memory.write(place.plus(offset), &byte));
}

fn constant(parser: &mut Parser, ty: &IrType, place: Place, memory: &mut Memory) -> Option<()> {
    match (parser.next()?, ty) {
        ("zeroinitializer" | "null" | "false", _) => fill(memory, place, ty, Value::new(8, 0)),
        ("undef" | "poison", _) => fill(memory, place, ty, Value::new(8, 0).poisoned_if(true)),
        (word, &IrType::Scalar(scalar)) => {
            memory.write(place, &number(word, scalar)?.resized(scalar.bytes() as u32 * 8));
        }
        ("splat", &IrType::Vector(_, element)) => {
            parser.expect("(").and_then(|()| parser.ty())?;
            let value = number(parser.next()?, element).filter(|_| parser.eat(")"))?;
            ty.scalars().for_each(|(offset, _)| memory.write(place.plus(offset), &value));
        }
        ("<", IrType::Vector(..)) => {
            let elements = ty.scalars().map(|(offset, element)| (offset, IrType::Scalar(element)));
            members(parser, elements, place, memory).and_then(|()| parser.expect(">"))?;
        }
        ("[", IrType::Array(count, element)) => {
            let elements =
                (0..u64::from(*count)).map(|index| (index * element.bytes(), (**element).clone()));
            members(parser, elements, place, memory).and_then(|()| parser.expect("]"))?;
        }
        (open @ ("{" | "<"), IrType::Structure { fields, .. }) => {
            parser.eat("{");
            members(parser, fields.iter().cloned(), place, memory)
                .and_then(|()| parser.expect("}"))?;
            if open == "<" {
                parser.expect(">")?;
            }
        }
        (word, _) => string(word.strip_prefix("c\"")?.strip_suffix('"')?, place, memory)?,
    }
    Some(())
}

fn members(
    parser: &mut Parser,
    mut members: impl Iterator<Item = (u64, IrType)>,
    place: Place,
    memory: &mut Memory,
) -> Option<()> {
    members.try_for_each(|(offset, ty)| {
        parser.eat(",");
        parser.ty()?;
        constant(parser, &ty, place.plus(offset), memory)
    })
}

fn number(word: &str, scalar: Scalar) -> Option<Value> {
    let bits = match scalar {
        Scalar::Float(16) => float_bits("half", word)?.into(),
        Scalar::Float(32) => float_bits("float", word)?.into(),
        Scalar::Float(_) => float_bits("double", word)?.into(),
        _ if word == "true" => 1,
        _ if word.starts_with('@') => symbol_address(word).into(),
        _ => word.parse::<i128>().ok()?,
    };
    Some(Value::new(scalar.bits(), bits as u128))
}

fn string(text: &str, mut place: Place, memory: &mut Memory) -> Option<()> {
    let mut bytes = text.bytes();
    while let Some(mut byte) = bytes.next() {
        if byte == b'\\'
            && let first = bytes.next()?
            && first != b'\\'
        {
            let digit = |byte| char::from(byte).to_digit(16);
            byte = (digit(first)? * 16 + digit(bytes.next()?)?) as u8;
        }
        memory.write(place, &Value::new(8, byte.into()));
        place = place.plus(1);
    }
    Some(())
}
