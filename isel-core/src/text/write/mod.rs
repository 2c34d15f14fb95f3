//! Writes a body: its blocks here, and their instructions in the modules below.

mod inst;
mod memory;
mod operand;

use std::fmt::Write;

use super::read::implied_successors;
use crate::isa::Subtarget;
use crate::mir::{Block, Function, Inst, Operand};

/// A function's blocks, as [`read_body`](super::read_body) takes them.
pub fn body_to_string(function: &Function, subtarget: &Subtarget) -> String {
    Writer::capture(function, subtarget, |writer| writer.body(""))
}

/// One instruction, without indentation or a newline.
pub fn inst_to_string(function: &Function, subtarget: &Subtarget, inst: Inst) -> String {
    Writer::capture(function, subtarget, |writer| writer.inst(function.inst(inst)))
}

/// One operand, without its flags and modifiers: `%7`, `%pair.sub1`, `$exec`, `-1`.
pub fn operand_to_string(function: &Function, subtarget: &Subtarget, operand: Operand) -> String {
    Writer::capture(function, subtarget, |writer| writer.value(operand))
}

pub(super) struct Writer<'a> {
    function: &'a Function,
    subtarget: &'a Subtarget,
    out: &'a mut String,
    /// What goes before the next operand.
    separator: &'static str,
}

impl<'a> Writer<'a> {
    pub fn new(function: &'a Function, subtarget: &'a Subtarget, out: &'a mut String) -> Self {
        Self { function, subtarget, out, separator: "" }
    }

    fn capture(
        function: &Function,
        subtarget: &Subtarget,
        write: impl FnOnce(&mut Writer),
    ) -> String {
        let mut out = String::new();
        write(&mut Writer::new(function, subtarget, &mut out));
        out
    }

    pub fn body(&mut self, indent: &str) {
        let function = self.function;
        let inner = format!("{indent}  ");
        for (index, &block) in function.layout.iter().enumerate() {
            let data = &function.blocks[block];
            self.out.extend([if index == 0 { "" } else { "\n" }, indent, "bb."]);
            self.number(data.number);
            self.out.extend([data.label.expand().map_or("", |label| function.text(label)), ":\n"]);
            if !data.successors.is_empty()
                || implied_successors(function, self.subtarget, index).next().is_some()
            {
                self.push(&inner);
                self.successors(block);
            }
            if let Some(live_ins) = data.live_ins.expand() {
                self.out.extend([&inner, "liveins: ", function.text(live_ins), "\n"]);
            }
            for inst in function.block_insts(block) {
                self.push(&inner);
                self.inst(inst);
                self.push("\n");
            }
        }
    }

    fn successors(&mut self, block: Block) {
        self.push("successors:");
        self.separator = " ";
        for edge in &self.function.blocks[block].successors {
            self.separate();
            self.value(edge.to.into());
            if let Some(probability) = edge.probability {
                let _ = write!(self.out, "({probability:#010x})");
            }
        }
        self.push("\n");
    }

    #[inline]
    fn push(&mut self, text: &str) {
        self.out.push_str(text);
    }

    #[inline]
    fn number(&mut self, number: impl itoa::Integer) {
        self.out.push_str(itoa::Buffer::new().format(number));
    }

    #[inline]
    fn separate(&mut self) {
        self.out.push_str(std::mem::replace(&mut self.separator, ", "));
    }

    fn offset(&mut self, offset: i64) {
        if offset != 0 {
            self.push(if offset < 0 { " - " } else { " + " });
            self.number(offset.unsigned_abs());
        }
    }
}
