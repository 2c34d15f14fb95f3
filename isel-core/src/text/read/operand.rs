//! Reads one operand.

use super::BodyReader;
use super::cursor::{Cursor, Parsed, fault, is_name_byte};
use super::float::float_bits;
use crate::isa::OperandClass;
use crate::mir::{
    Bank, Operand, OperandFlags, PhysReg, Predicate, Reg, RegClass, RegName, SubReg, SymbolData,
    Type, sign_extend, zero_extend,
};
use crate::text::{OPERAND_FLAGS, limits};

/// An operand as the text has it.
#[derive(Clone, Copy)]
pub struct Written<'a> {
    pub text: &'a str,
    /// Its value, or none for what can only be kept as text.
    pub operand: Operand,
    /// For a number that is not written as one: the class of operand that is written this way.
    pub notation: Option<OperandClass>,
}

impl Written<'_> {
    /// The size of a literal that is written with its type.
    pub fn literal_bits(self) -> Option<u32> {
        self.notation.filter(|class| {
            matches!(class, OperandClass::IntegerLiteral | OperandClass::FloatLiteral)
        })?;
        match (Cursor { rest: self.text }).word() {
            "half" | "bfloat" => Some(16),
            "float" => Some(32),
            "double" => Some(64),
            integer => integer.strip_prefix('i')?.parse().ok(),
        }
    }
}

impl<'a> BodyReader<'a> {
    pub(super) fn read_operand(&mut self, line: &mut Cursor<'a>) -> Parsed<'a, Written<'a>> {
        let (start, mut notation) = (*line, None);
        let flags = operand_flags(line);
        let operand = match line.peek() {
            Some(b'%') => self.read_percent(line)?,
            Some(b'$') => self.read_physical(line)?.into(),
            Some(b'-' | b'0'..=b'9') => line.integer()?.into(),
            Some(b'@') => self.read_symbol(line, None)?,
            None | Some(b',') => return line.expected("an operand"),
            _ => {
                let operand;
                (operand, notation) = self.read_keyword(line)?;
                operand
            }
        };
        if !flags.is_empty() && operand.reg().is_none() && operand.phys().is_none() {
            return fault(line.since(start), "only a register can have flags");
        }
        let operand = match operand {
            _ if line.rest.starts_with('(') && operand.phys().is_some() => {
                self.read_parenthesis(line, operand)?
            }
            // LLVM explains the numbers of inline assembly in comments.
            _ if line.eat("/*") => {
                line.rest = line
                    .rest
                    .split_once("*/")
                    .map_or(&line.rest[line.rest.len()..], |parts| parts.1);
                notation = Some(OperandClass::Any);
                operand
            }
            _ => operand,
        };
        Ok(Written { text: line.since(start), operand: operand.flagged(flags), notation })
    }

    fn read_percent(&mut self, line: &mut Cursor<'a>) -> Parsed<'a, Operand> {
        let start = *line;
        line.eat_adjacent("%");
        if line.rest.starts_with(|c: char| c.is_ascii_digit()) {
            let number = line.number("a register's number", limits::NUMBER)?;
            let reg = match self.numbered_regs.slot(number).expand() {
                Some(reg) => reg,
                None => {
                    let reg = self.add_reg(RegName::Number(number), line.since(start));
                    *self.numbered_regs.slot(number) = reg.into();
                    reg
                }
            };
            return self.read_register_details(line, reg);
        }
        let name = line.take_while(|byte| is_name_byte(byte) && byte != b'.');
        match (name, line.rest.starts_with('.')) {
            ("", _) => line.expected("a register's number or name"),
            ("bb", true) => {
                *line = start;
                self.block_reference(line).map(Operand::from)
            }
            ("subreg", true) => self.read_sub(line).map(Operand::from),
            ("stack" | "fixed-stack", true) => {
                line.eat_adjacent(".");
                let id = line.number("a stack object's number", limits::NUMBER)?;
                line.take_while(is_name_byte);
                match self.frame.get(&(name != "stack", id)) {
                    Some(&index) => Ok(index.into()),
                    None => fault(
                        line.since(start),
                        "the function's header does not list this stack object",
                    ),
                }
            }
            ("const" | "jump-table" | "ir" | "ir-block", true) => {
                line.balanced(|_| false).map(|_| Operand::NONE)
            }
            _ => {
                let reg = match self.named_regs.get(name) {
                    Some(&reg) => reg,
                    None => {
                        let text = self.function.add_text(name);
                        let reg = self.add_reg(RegName::Word(text), line.since(start));
                        self.named_regs.insert(name, reg);
                        reg
                    }
                };
                self.read_register_details(line, reg)
            }
        }
    }

    fn add_reg(&mut self, name: RegName, mention: &'a str) -> Reg {
        self.mentions.push((mention, false));
        self.function.names.push(name);
        self.function.add_reg(Type::NONE, Bank::NONE)
    }

    /// `.sub0:class(type)`, any part of which may be missing.
    fn read_register_details(&mut self, line: &mut Cursor<'a>, reg: Reg) -> Parsed<'a, Operand> {
        let mut operand = Operand::from(reg);
        if line.rest.starts_with('.') {
            operand.sub = self.read_sub(line)?;
        }
        if !line.rest.starts_with("::") && line.eat_adjacent(":") {
            let name = line.word();
            self.set_class(reg, name).or_else(|message| fault(name, message))?;
        }
        while line.peek() == Some(b'(') {
            operand = self.read_parenthesis(line, operand)?;
        }
        Ok(operand)
    }

    /// `(tied-def N)` or a type.
    fn read_parenthesis(
        &mut self,
        line: &mut Cursor<'a>,
        mut operand: Operand,
    ) -> Parsed<'a, Operand> {
        line.expect("(")?;
        if line.eat("tied-def") {
            operand = operand.tied_to(line.number("the index of a tied operand", u8::MAX - 1)?);
        } else {
            let start = *line;
            let ty = line.ty(self.subtarget.registers)?;
            if let Some(reg) = operand.reg() {
                let earlier = std::mem::replace(&mut self.function.regs[reg].ty, ty);
                if earlier != ty && earlier != Type::NONE {
                    let name = self.mentions[reg.as_u32() as usize].0;
                    return fault(
                        line.since(start),
                        format!("mismatched types: `{name}` is {earlier} elsewhere"),
                    );
                }
            }
        }
        line.expect(")").map(|()| operand)
    }

    pub(super) fn set_class(&mut self, reg: Reg, name: &str) -> Result<(), String> {
        let registers = self.subtarget.registers;
        let (bank, class) = match registers.banks().iter().position(|bank| bank.name == name) {
            Some(index) => (Bank(index as u8), RegClass::NONE),
            None if name == "_" => (Bank::NONE, RegClass::NONE),
            None => (
                Bank::NONE,
                registers
                    .class_named(name)
                    .ok_or_else(|| self.unknown("register class or bank", name))?,
            ),
        };
        let (info, mention) =
            (&mut self.function.regs[reg], &mut self.mentions[reg.as_u32() as usize]);
        if std::mem::replace(&mut mention.1, true) && (info.bank, info.class) != (bank, class) {
            return Err(format!("`{}` has another class or bank elsewhere", mention.0));
        }
        (info.bank, info.class) = (bank, class);
        Ok(())
    }

    fn unknown(&self, what: &str, name: &str) -> String {
        let architecture = self.subtarget.target.architecture();
        format!("{architecture} has no {what} `{name}`; is this MIR for another target?")
    }

    fn read_sub(&self, line: &mut Cursor<'a>) -> Parsed<'a, SubReg> {
        line.eat_adjacent(".");
        let name = line.word();
        let sub = self.subtarget.registers.sub_named(name);
        sub.map_or_else(|| fault(name, self.unknown("subregister index", name)), Ok)
    }

    fn read_physical(&self, line: &mut Cursor<'a>) -> Parsed<'a, PhysReg> {
        let name = line.word();
        match self.subtarget.registers.phys_named(&name[1..]) {
            Some(reg) => Ok(reg),
            None if name == "$noreg" => Ok(PhysReg::NONE),
            None => fault(name, self.unknown("register", name)),
        }
    }

    fn read_symbol(&mut self, line: &mut Cursor<'a>, flags: Option<&str>) -> Parsed<'a, Operand> {
        let name = line.balanced(|byte| matches!(byte, b' ' | b'\t' | b'+'))?;
        let (name, offset) = (self.function.add_text(name), line.offset()?);
        let flags = flags.map(|flags| self.function.add_text(flags)).into();
        Ok(self.function.symbols.push(SymbolData { name, offset, flags }).into())
    }

    fn read_keyword(
        &mut self,
        line: &mut Cursor<'a>,
    ) -> Parsed<'a, (Operand, Option<OperandClass>)> {
        let start = *line;
        let word = line.word();
        let argument = |line: &mut Cursor<'a>| {
            line.expect("(")?;
            let text = line.take_while(|byte| byte != b')');
            line.expect(")").map(|()| text.trim())
        };
        match word {
            "_" => return Ok((PhysReg::NONE.into(), None)),
            "intpred" | "floatpred" => {
                let (name, is_float) = (argument(line)?, word == "floatpred");
                let class = if is_float {
                    OperandClass::FloatPredicate
                } else {
                    OperandClass::IntegerPredicate
                };
                return match Predicate::ALL
                    .iter()
                    .find(|known| known.is_float() == is_float && known.name() == name)
                {
                    Some(&predicate) => Ok((predicate.into(), Some(class))),
                    None => fault(name, "there is no such predicate"),
                };
            }
            "half" | "bfloat" | "float" | "double" => {
                let text = line.balanced(|byte| byte == b' ')?;
                return match float_bits(word, text) {
                    Some(bits) => Ok((bits.into(), Some(OperandClass::FloatLiteral))),
                    None => fault(text, format!("expected a {word}, such as `1.0`")),
                };
            }
            "target-flags" => {
                let flags = argument(line)?;
                if line.peek() == Some(b'@') {
                    return Ok((self.read_symbol(line, Some(flags))?, None));
                }
            }
            _ => {
                if let Some(bits @ 1..=64) =
                    word.strip_prefix('i').and_then(|bits| bits.parse().ok())
                {
                    let value = if line.eat("true") {
                        1
                    } else if line.eat("false") {
                        0
                    } else {
                        line.integer()?
                    };
                    if sign_extend(value, bits) != value && zero_extend(value, bits) != value as u64
                    {
                        return fault(
                            line.since(start),
                            format!("this does not fit in {bits} bits"),
                        );
                    }
                    return Ok((
                        sign_extend(value, bits).into(),
                        Some(OperandClass::IntegerLiteral),
                    ));
                }
            }
        }
        *line = start;
        if line.balanced(|_| false)?.is_empty() {
            return line.expected("an operand");
        }
        Ok((Operand::NONE, None))
    }
}

/// Kill flags are optional, and would go stale as uses move. So they are dropped.
pub fn operand_flags(line: &mut Cursor) -> OperandFlags {
    let mut flags = OperandFlags::empty();
    while line.peek().is_some_and(|byte| byte.is_ascii_lowercase()) {
        let mut ahead = *line;
        flags |= match ahead.word() {
            "implicit" => OperandFlags::IMPLICIT,
            "implicit-def" => OperandFlags::IMPLICIT | OperandFlags::DEF,
            "def" => OperandFlags::DEF,
            "killed" | "debug-use" => OperandFlags::empty(),
            word => match OPERAND_FLAGS.iter().find(|known| known.0 == word) {
                Some(known) => known.1,
                None => break,
            },
        };
        *line = ahead;
    }
    flags
}
