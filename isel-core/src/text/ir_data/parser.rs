//! Tokens and types.

use super::{IrData, IrType, Scalar};
use crate::mir::AddressSpace;

/// Bounds on one type, which names of types could otherwise make exponentially large.
const MAX_DEPTH: u32 = 32;
const MAX_NODES: u32 = 1 << 14;
const MAX_BYTES: u64 = 1 << 32;

pub(super) struct Parser<'d, 'a> {
    data: &'d IrData<'a>,
    rest: &'a str,
    nodes: u32,
}

impl<'d, 'a> Parser<'d, 'a> {
    pub fn new(data: &'d IrData<'a>, rest: &'a str) -> Self {
        Self { data, rest, nodes: 0 }
    }

    /// A word with any quoted part, or one mark of punctuation. It is empty at the end.
    pub fn peek(&self) -> &'a str {
        let (text, mut is_quoted) = (self.rest.trim_start(), false);
        let ends_word = |c: char| {
            is_quoted ^= c == '"';
            !is_quoted && (c.is_whitespace() || "()[]{}<>,=".contains(c))
        };
        &text[..text.find(ends_word).map_or(text.len(), |end| end.max(1))]
    }

    pub fn next(&mut self) -> Option<&'a str> {
        let token = self.peek();
        self.rest = &self.rest.trim_start()[token.len()..];
        (!token.is_empty()).then_some(token)
    }

    pub fn eat(&mut self, token: &str) -> bool {
        self.peek() == token && self.next().is_some()
    }

    pub fn expect(&mut self, token: &str) -> Option<()> {
        self.eat(token).then_some(())
    }

    pub fn number<T: std::str::FromStr>(&mut self) -> Option<T> {
        self.next()?.parse().ok()
    }

    /// Skips a word, and what follows it in parentheses.
    pub fn skip_attribute(&mut self) -> Option<()> {
        self.next()?;
        let mut depth = u32::from(self.eat("("));
        while depth > 0 {
            let token = self.next()?;
            depth = depth + u32::from(token == "(") - u32::from(token == ")");
        }
        Some(())
    }

    /// Reads a type, or stays where it is.
    pub fn ty(&mut self) -> Option<IrType> {
        let start = self.rest;
        self.nodes = 0;
        let ty = self.nested_type(0);
        if ty.is_none() {
            self.rest = start;
        }
        ty
    }

    fn nested_type(&mut self, depth: u32) -> Option<IrType> {
        self.nodes += 1;
        if depth > MAX_DEPTH || self.nodes > MAX_NODES {
            return None;
        }
        let ty = match self.next()? {
            "void" => IrType::structure(Vec::new(), false),
            "half" => IrType::Scalar(Scalar::Float(16)),
            "float" => IrType::Scalar(Scalar::Float(32)),
            "double" => IrType::Scalar(Scalar::Float(64)),
            "bfloat" => IrType::Scalar(Scalar::Signed(16)),
            "ptr" => self.pointer()?,
            "{" => self.fields(depth, false)?,
            "<" if self.eat("{") => self.fields(depth, true).filter(|_| self.eat(">"))?,
            "<" => match self.elements(depth, ">")? {
                (count @ 1..=1024, IrType::Scalar(element)) => IrType::Vector(count, element),
                _ => return None,
            },
            "[" => {
                self.elements(depth, "]").map(|(count, ty)| IrType::Array(count, Box::new(ty)))?
            }
            name if name.starts_with('%') => {
                let after = std::mem::replace(&mut self.rest, self.data.named_types.get(name)?);
                self.nested_type(depth + 1).inspect(|_| self.rest = after)?
            }
            word => {
                let bits =
                    word.strip_prefix('i')?.parse().ok().filter(|bits| (1..=128).contains(bits))?;
                IrType::Scalar(Scalar::Signed(bits))
            }
        };
        (ty.bytes() < MAX_BYTES).then_some(ty)
    }

    fn pointer(&mut self) -> Option<IrType> {
        let mut space = AddressSpace::default();
        if self.eat("addrspace") {
            self.expect("(")?;
            space = AddressSpace(self.number()?);
            self.expect(")")?;
        }
        let bits = self.data.registers.pointer_bits(space);
        (bits <= 128).then_some(IrType::Scalar(Scalar::Pointer(space, bits)))
    }

    fn elements(&mut self, depth: u32, close: &str) -> Option<(u32, IrType)> {
        let count = self.number()?;
        self.expect("x")?;
        Some((count, self.nested_type(depth + 1).filter(|_| self.eat(close))?))
    }

    fn fields(&mut self, depth: u32, is_packed: bool) -> Option<IrType> {
        let mut fields = Vec::new();
        while !self.eat("}") {
            fields.push(self.nested_type(depth + 1)?);
            self.eat(",");
        }
        Some(IrType::structure(fields, is_packed))
    }
}
