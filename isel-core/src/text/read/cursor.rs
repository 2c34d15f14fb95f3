//! Steps through one line of a body.

use crate::isa::Registers;
use crate::mir::{AddressSpace, Type};
use crate::text::limits;

/// An error, with the piece of the body that it is about.
pub struct Fault<'a> {
    pub text: &'a str,
    pub message: String,
}

pub type Parsed<'a, T> = Result<T, Box<Fault<'a>>>;

#[cold]
pub fn fault<'a, T>(text: &'a str, message: impl Into<String>) -> Parsed<'a, T> {
    Err(Box::new(Fault { text, message: message.into() }))
}

/// Whether `byte` can be part of a name.
pub fn is_name_byte(byte: u8) -> bool {
    is_word_byte(byte) || byte == b'.'
}

/// The same, for registers and keywords. In those a dot starts something else.
fn is_word_byte(byte: u8) -> bool {
    const TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0_u8);
        while byte < 128 {
            table[byte as usize] =
                byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'$');
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

/// What is left of a line. Methods that take a token skip the blanks before it.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub rest: &'a str,
}

impl<'a> Cursor<'a> {
    /// The next byte that is not blank. A comment counts as the end of the line.
    #[inline]
    pub fn peek(&mut self) -> Option<u8> {
        self.rest = self.rest.trim_ascii_start();
        self.rest.bytes().next().filter(|&byte| byte != b';')
    }

    #[inline]
    pub fn eat(&mut self, token: &str) -> bool {
        self.peek();
        self.eat_adjacent(token)
    }

    #[inline]
    pub fn eat_adjacent(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    pub fn expect(&mut self, token: &str) -> Parsed<'a, ()> {
        if self.eat(token) { Ok(()) } else { self.expected(&format!("`{token}`")) }
    }

    pub fn expect_end(&mut self) -> Parsed<'a, ()> {
        if self.peek().is_none() { Ok(()) } else { self.expected("`,` or the end of the line") }
    }

    #[cold]
    pub fn expected<T>(mut self, what: &str) -> Parsed<'a, T> {
        if self.peek().is_none() {
            return fault(&self.rest[..0], format!("expected {what} before the end of the line"));
        }
        let found = self.rest.split_whitespace().next().unwrap_or(self.rest);
        fault(found, format!("expected {what}"))
    }

    #[inline]
    pub fn take_while(&mut self, accept: impl Fn(u8) -> bool) -> &'a str {
        let end = self.rest.bytes().position(|byte| !accept(byte)).unwrap_or(self.rest.len());
        let taken;
        (taken, self.rest) = self.rest.split_at(end);
        taken
    }

    #[inline]
    pub fn word(&mut self) -> &'a str {
        self.peek();
        self.take_while(is_word_byte)
    }

    /// What has been taken since `start`.
    #[inline]
    pub fn since(self, start: Self) -> &'a str {
        start.rest[..start.rest.len() - self.rest.len()].trim_ascii()
    }

    /// A decimal or hexadecimal number of at most `limit`.
    pub fn number<T: TryFrom<u64> + Into<u64> + Copy>(
        &mut self,
        what: &str,
        limit: T,
    ) -> Parsed<'a, T> {
        self.peek();
        let start = *self;
        let radix = if self.eat_adjacent("0x") { 16 } else { 10 };
        let digits = self.take_while(|byte| char::from(byte).is_digit(radix));
        let number =
            u64::from_str_radix(digits, radix).ok().filter(|&number| number <= limit.into());
        match number.and_then(|number| number.try_into().ok()) {
            Some(number) => Ok(number),
            None if digits.is_empty() => start.expected(what),
            None => fault(self.since(start), format!("{what} may be at most {}", limit.into())),
        }
    }

    /// An integer of up to 64 bits, signed or not.
    pub fn integer(&mut self) -> Parsed<'a, i64> {
        if self.eat("-") {
            return Ok((self.number("an integer", 1_u64 << 63)? as i64).wrapping_neg());
        }
        Ok(self.number("an integer", u64::MAX)? as i64)
    }

    /// Any ` + N` or ` - N`.
    pub fn offset(&mut self) -> Parsed<'a, i64> {
        if self.eat("+") || self.peek() == Some(b'-') { self.integer() } else { Ok(0) }
    }

    /// Takes text up to a comma, a comment, a `::` or a closing parenthesis, or a byte for which
    /// `ends` holds. Those within quotes and parentheses do not count.
    pub fn balanced(&mut self, ends: impl Fn(u8) -> bool) -> Parsed<'a, &'a str> {
        self.peek();
        let (start, bytes) = (*self, self.rest.as_bytes());
        let (mut at, mut depth) = (0, 0_usize);
        while let Some(&byte) = bytes.get(at) {
            match byte {
                b'"' | b'`' => match memchr::memchr(byte, &bytes[at + 1..]) {
                    Some(length) => at += length + 1,
                    None => return fault(&self.rest[at..], "this quotation is not closed"),
                },
                b'(' => depth += 1,
                b')' if depth > 0 => depth -= 1,
                b';' => break,
                _ if depth > 0 => {}
                b',' | b')' => break,
                b':' if bytes.get(at + 1) == Some(&b':') => break,
                _ if ends(byte) => break,
                _ => {}
            }
            at += 1;
        }
        self.rest = &self.rest[at..];
        if depth > 0 { self.expected("`)`") } else { Ok(self.since(start)) }
    }

    /// `s32`, `p1` or `<2 x s16>`. Newer LLVMs write `i32` and `f16`.
    pub fn ty(&mut self, registers: &dyn Registers) -> Parsed<'a, Type> {
        let start = *self;
        if !self.eat("<") {
            return self.element_type(registers);
        }
        let lanes = self.number("the number of lanes", limits::LANES)?;
        self.expect("x")?;
        let ty = Type::vector(lanes as u8, self.element_type(registers)?);
        self.expect(">")?;
        if lanes == 0 || ty.bits() > limits::TYPE_BITS {
            return fault(
                self.since(start),
                format!("a type must have 1 to {} bits", limits::TYPE_BITS),
            );
        }
        Ok(ty)
    }

    fn element_type(&mut self, registers: &dyn Registers) -> Parsed<'a, Type> {
        let start = *self;
        if self.eat("p") {
            let space = AddressSpace(self.number("an address space", limits::ADDRESS_SPACE)? as u8);
            return Ok(Type::pointer(space, registers.pointer_bits(space)));
        }
        if !["s", "i", "f", "bf"].iter().any(|letter| self.eat_adjacent(letter)) {
            return self.expected("a type such as `s32`, `p1` or `<2 x s16>`");
        }
        match self.number("the size of a type", limits::TYPE_BITS)? {
            0 => fault(self.since(start), "a type needs at least one bit"),
            bits => Ok(Type::scalar(bits)),
        }
    }
}
