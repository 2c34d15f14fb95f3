//! Reads one instruction.

use super::BodyReader;
use super::cursor::{Cursor, Parsed, fault};
use super::operand::operand_flags;
use crate::isa::attributes::debug_info;
use crate::mir::{Block, InstFlags, InstHeader, OperandFlags, Origin, Type};
use crate::text::{INST_FLAGS, limits};

/// What can follow the operands.
const TRAILERS: [&str; 9] = [
    "debug-location",
    "debug-instr-number",
    "mmra",
    "pcsections",
    "pre-instr-symbol",
    "post-instr-symbol",
    "heap-alloc-marker",
    "cfi-type",
    "deactivation-symbol",
];

impl<'a> BodyReader<'a> {
    pub(super) fn read_inst(
        &mut self,
        line: &mut Cursor<'a>,
        block: Block,
        number: u32,
    ) -> Parsed<'a, ()> {
        self.written.clear();
        self.read_results(line)?;
        let written_results = self.written.len();
        let (flags, name) = read_mnemonic(line)?;
        let mut origin = Origin { line: number, ..Origin::default() };
        let mut has_more = line.peek().is_some_and(|byte| byte != b':');
        while has_more {
            if !self.read_trailer(line, &mut origin)? {
                self.push_operand(line)?;
            }
            has_more = line.eat(",");
        }
        let access = if line.eat("::") { Some(self.read_accesses(line)?) } else { None };
        line.expect_end()?;

        self.check_literal()?;
        let (opcode, form, results) = self.fit(name, written_results, &mut origin);
        if self.subtarget.is(opcode, debug_info) {
            self.operands
                .iter_mut()
                .filter(|operand| operand.reg().is_some())
                .for_each(|operand| operand.flags |= OperandFlags::DEBUG);
        }
        let origin = self.function.origins.push(origin).into();
        let header = InstHeader {
            form,
            flags,
            origin,
            access: access.into(),
            ..InstHeader::new(opcode, block)
        };
        let (results, sources) = self.operands.split_at(results);
        self.function.append(header, results, sources);
        Ok(())
    }

    /// In memory a constant has no type but that of its register.
    fn check_literal(&self) -> Parsed<'a, ()> {
        let &[result, literal] = &self.written[..] else { return Ok(()) };
        let ty = self.function.ty(result.operand);
        match literal.literal_bits() {
            Some(bits) if ty != Type::NONE && ty.bits() != bits => {
                fault(literal.text, format!("mismatched types: the result is {ty}"))
            }
            _ => Ok(()),
        }
    }

    fn push_operand(&mut self, line: &mut Cursor<'a>) -> Parsed<'a, ()> {
        let operand = self.read_operand(line)?;
        if self.written.len() == limits::OPERANDS {
            return fault(
                operand.text,
                format!("an instruction may have at most {} operands", limits::OPERANDS),
            );
        }
        self.written.push(operand);
        Ok(())
    }

    fn read_results(&mut self, line: &mut Cursor<'a>) -> Parsed<'a, ()> {
        let mut ahead = *line;
        operand_flags(&mut ahead);
        if !matches!(ahead.peek(), Some(b'%' | b'$')) {
            return Ok(());
        }
        loop {
            self.push_operand(line)?;
            if let Some(last) = self.written.last()
                && last.operand.reg().is_none()
                && last.operand.phys().is_none()
            {
                return fault(last.text, "a result must be a register");
            }
            if !line.eat(",") {
                return line.expect("=");
            }
        }
    }

    fn read_trailer(&mut self, line: &mut Cursor<'a>, origin: &mut Origin) -> Parsed<'a, bool> {
        if !line.peek().is_some_and(|byte| byte.is_ascii_lowercase())
            || !TRAILERS.contains(&{ *line }.word())
        {
            return Ok(false);
        }
        let text = line.balanced(|_| false)?;
        // LLVM prints `mmra` and cannot read it back. It only permits a weaker fence.
        if !text.starts_with("mmra") {
            origin.trailer = match origin.trailer.expand() {
                Some(earlier) => self.function.extend_text(earlier, &format!(", {text}")),
                None => self.function.add_text(text),
            }
            .into();
        }
        Ok(true)
    }
}

fn read_mnemonic<'a>(line: &mut Cursor<'a>) -> Parsed<'a, (InstFlags, &'a str)> {
    let mut flags = InstFlags::empty();
    loop {
        let start = *line;
        let word = line.word();
        if word.starts_with(|c: char| c.is_ascii_uppercase()) {
            return Ok((flags, word));
        }
        match INST_FLAGS.iter().position(|&flag| flag == word) {
            Some(bit) => flags |= InstFlags::from_bits_retain(1 << bit),
            // Some targets have opcodes such as `tMOVr`.
            None if word.starts_with(|c: char| c.is_ascii_lowercase())
                && word.contains(|c: char| c.is_ascii_uppercase()) =>
            {
                return Ok((flags, word));
            }
            None => return start.expected("an opcode"),
        }
    }
}
