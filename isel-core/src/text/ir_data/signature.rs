//! The parameters and the result of a function.

use super::parser::Parser;
use super::{IrData, IrType};
use crate::text::IrFunction;

/// No calling convention has room for a larger parameter or result.
const MAX_BYTES: u64 = 1 << 16;

/// What the caller puts above an integer that is narrower than its register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extension {
    /// Anything.
    Undefined,
    /// `zeroext`
    Zero,
    /// `signext`
    Sign,
}

/// One parameter.
#[derive(Clone, Debug)]
pub struct Parameter {
    /// Its name with the `%`, where it has one.
    pub name: String,
    /// Its type, or with `byval` or `byref` that of what it points to.
    pub ty: IrType,
    /// With `byval` or `byref`, the alignment of its copy in memory.
    pub in_memory: Option<u64>,
    /// Whether it is `inreg`: the same in all lanes.
    pub is_uniform: bool,
    /// See [`Extension`].
    pub extension: Extension,
}

/// What a function takes and gives.
#[derive(Clone, Debug)]
pub struct Signature {
    /// Its parameters.
    pub parameters: Vec<Parameter>,
    /// Its result.
    pub result: IrType,
}

impl<'a> IrData<'a> {
    /// The signature of a function, unless it has a type that is not supported.
    pub fn signature(&self, function: IrFunction<'a>) -> Option<Signature> {
        let mut parser = self.parser(function.signature);
        let result = loop {
            match parser.ty() {
                Some(ty) => break ty,
                None if parser.peek().starts_with('@') => return None,
                None => parser.skip_attribute()?,
            }
        };
        parser.next()?;
        parser.expect("(")?;
        let mut parameters = Vec::new();
        while !parser.eat(")") && !parser.eat("...") {
            parameters.push(parameter(&mut parser)?);
            parser.eat(",");
        }
        let types = parameters.iter().map(|parameter| &parameter.ty).chain([&result]);
        (types.map(IrType::bytes).max() <= Some(MAX_BYTES))
            .then_some(Signature { parameters, result })
    }
}

fn parameter(parser: &mut Parser) -> Option<Parameter> {
    let (mut ty, mut name) = (parser.ty()?, "");
    let (mut is_in_memory, mut align, mut is_uniform, mut extension) =
        (false, None, false, Extension::Undefined);
    while !matches!(parser.peek(), "," | ")") {
        if parser.eat("byval") || parser.eat("byref") {
            parser.expect("(")?;
            (ty, is_in_memory) = (parser.ty().filter(|_| parser.eat(")"))?, true);
        } else if parser.eat("align") {
            align = Some(u64::from(parser.number::<u32>()?.max(1)));
        } else {
            match parser.peek() {
                "inreg" => is_uniform = true,
                "zeroext" => extension = Extension::Zero,
                "signext" => extension = Extension::Sign,
                word if word.starts_with('%') => name = word,
                _ => {}
            }
            parser.skip_attribute()?;
        }
    }
    let in_memory = is_in_memory.then(|| align.unwrap_or(ty.align()));
    Some(Parameter { name: name.into(), ty, in_memory, is_uniform, extension })
}
