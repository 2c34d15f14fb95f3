//! Reads the memory operands after `::`.

use super::BodyReader;
use super::cursor::{Cursor, Parsed, fault};
use crate::mir::{Access, AccessFlags, AddressSpace, MemoryAccess, Type};
use crate::text::limits;

impl<'a> BodyReader<'a> {
    /// Reads a list, and gives its first.
    pub(super) fn read_accesses(&mut self, line: &mut Cursor<'a>) -> Parsed<'a, Access> {
        let first = self.function.accesses.next_key();
        loop {
            let access = self.read_access(line)?;
            let id = self.function.accesses.push(access);
            if !line.eat(",") {
                return Ok(first);
            }
            self.function.accesses[id].next = self.function.accesses.next_key().into();
        }
    }

    fn read_access(&mut self, line: &mut Cursor<'a>) -> Parsed<'a, MemoryAccess> {
        line.expect("(")?;
        let (start, mut access) = (*line, MemoryAccess::default());
        access.flags = self.read_access_flags(line)?;
        if !access.flags.intersects(AccessFlags::LOAD | AccessFlags::STORE) {
            return line.expected("`load` or `store`");
        }
        access.qualifiers = self.function.add_text(line.since(start)).into();
        if line.eat("(") {
            access.ty = line.ty(self.subtarget.registers)?;
            line.expect(")")?;
        } else if !line.eat("unknown-size") {
            access.ty = Type::scalar(
                8 * line.number("a type in parentheses, or a size", limits::TYPE_BITS / 8)?,
            );
        }
        access.base_align = u64::from(access.ty.bits().div_ceil(8)).next_power_of_two();
        if ["from", "into", "on"].iter().any(|word| line.eat(word)) {
            let start = *line;
            while !matches!(line.peek(), None | Some(b'+' | b'-'))
                && !line.balanced(|byte| matches!(byte, b' ' | b'+'))?.is_empty()
            {}
            access.location = self.function.add_text(line.since(start)).into();
            access.offset = line.offset()?;
        }
        while line.eat(",") {
            self.read_access_detail(line, &mut access)?;
        }
        line.expect(")").map(|()| access)
    }

    fn read_access_flags(&self, line: &mut Cursor<'a>) -> Parsed<'a, AccessFlags> {
        let mut flags = AccessFlags::empty();
        loop {
            let mut ahead = *line;
            flags |= match ahead.word() {
                "load" => AccessFlags::LOAD,
                "store" => AccessFlags::STORE,
                "volatile" => AccessFlags::VOLATILE,
                "non-temporal" => AccessFlags::NON_TEMPORAL,
                "dereferenceable" => AccessFlags::DEREFERENCEABLE,
                "invariant" => AccessFlags::INVARIANT,
                "unordered" | "monotonic" | "acquire" | "release" | "acq_rel" | "seq_cst" => {
                    AccessFlags::ATOMIC
                }
                word @ ("syncscope" | "") if !word.is_empty() || ahead.peek() == Some(b'"') => {
                    let text = ahead.balanced(|byte| byte == b' ')?;
                    let is_unclobbered = Some(text) == self.subtarget.target.unclobbered_flag();
                    if is_unclobbered { AccessFlags::UNCLOBBERED } else { AccessFlags::empty() }
                }
                _ => return Ok(flags),
            };
            *line = ahead;
        }
    }

    fn read_access_detail(
        &mut self,
        line: &mut Cursor<'a>,
        access: &mut MemoryAccess,
    ) -> Parsed<'a, ()> {
        let start = *line;
        if line.eat("align") || line.eat("basealign") {
            access.base_align = line.number("an alignment", 1_u64 << 32)?;
            if !access.base_align.is_power_of_two() {
                return fault(line.since(start), "an alignment must be a power of two");
            }
        } else if line.eat("addrspace") {
            access.space =
                AddressSpace(line.number("an address space", limits::ADDRESS_SPACE)? as u8);
        } else if line.peek() == Some(b'!') {
            let text = line.balanced(|_| false)?;
            let field =
                if text.starts_with("!range") { &mut access.range } else { &mut access.metadata };
            *field = match field.expand() {
                Some(earlier) => self.function.extend_text(earlier, &format!(", {text}")),
                None => self.function.add_text(text),
            }
            .into();
        } else {
            return line.expected("`align`, `addrspace` or metadata");
        }
        Ok(())
    }
}
