//! Reads a body: its blocks here, and their instructions in the modules below.

mod cursor;
mod fit;
mod float;
mod inst;
mod memory;
mod numbers;
mod operand;

use hashbrown::HashMap;

pub(super) use cursor::is_name_byte;
use cursor::{Cursor, Fault, Parsed, fault};
pub(super) use float::float_bits;
use operand::Written;

use self::numbers::NumberedRegs;
use super::module::count_lines;
use super::yaml::Node;
use super::{Position, ReadError, limits};
use crate::generic::{G_PHI, PHI};
use crate::isa::attributes::{debug_info, generic, no_fallthrough};
use crate::isa::{Storage, Subtarget};
use crate::mir::{
    Bank, Block, BlockData, Edge, FrameIndex, FrameObject, Function, InstRef, Operand, Progress,
    Reg, RegClass, Type,
};

/// Reads a function from its blocks alone. The first label may be left out.
///
/// The function counts as selected if it has no generic instruction and no register without a
/// class, and as banked if every register has a bank.
pub fn read_body(subtarget: &Subtarget, text: &str) -> Result<Function, ReadError> {
    let mut reader = BodyReader::new(subtarget, Function::new("f"), text, Position::start_of(1));
    reader.read_blocks()?;
    let mut function = reader.finish()?;
    let is_generic = function.insts().any(|inst| subtarget.is(inst.opcode, generic));
    function.progress = if function.regs.values().any(|info| info.bank == Bank::NONE) {
        Progress::Legalized
    } else if is_generic || function.regs.values().any(|info| info.class == RegClass::NONE) {
        Progress::Banked
    } else {
        Progress::Selected
    };
    Ok(function)
}

pub(super) struct BodyReader<'a> {
    subtarget: &'a Subtarget,
    function: Function,
    text: &'a str,
    /// Where `text` starts. Its column is that of every line.
    start: Position,
    blocks: HashMap<u32, Block>,
    /// By whether it is fixed, and its number.
    frame: HashMap<(bool, u32), FrameIndex>,
    numbered_regs: NumberedRegs,
    named_regs: HashMap<&'a str, Reg>,
    /// For each register, its first mention, and whether any has given its class or bank.
    mentions: Vec<(&'a str, bool)>,
    /// The operands of the current instruction, as the text has them and as memory does.
    written: Vec<Written<'a>>,
    operands: Vec<Operand>,
}

impl<'a> BodyReader<'a> {
    pub fn new(
        subtarget: &'a Subtarget,
        mut function: Function,
        text: &'a str,
        start: Position,
    ) -> Self {
        let lines = count_lines(text) as usize;
        // Blank lines must not make a small file take much memory.
        let insts = lines.min(text.len() / 16);
        // Selection makes about as many again.
        function.reserve(2 * insts);
        function.origins.reserve(insts);
        Self {
            subtarget,
            function,
            text,
            start,
            blocks: HashMap::new(),
            frame: HashMap::new(),
            numbered_regs: NumberedRegs::new(insts),
            named_regs: HashMap::new(),
            mentions: Vec::with_capacity(insts),
            written: Vec::new(),
            operands: Vec::new(),
        }
    }

    pub fn add_frame_object(
        &mut self,
        id: u32,
        name: &str,
        size: u64,
        align: u64,
        fixed_offset: Option<i64>,
    ) {
        let name = self.function.add_text(name);
        let index = self.function.frame.push(FrameObject { name, size, align, fixed_offset });
        self.frame.insert((fixed_offset.is_some(), id), index);
    }

    pub fn read_blocks(&mut self) -> Result<(), ReadError> {
        self.read_labels().and_then(|()| self.read_lines()).map_err(|fault| self.locate(*fault))
    }

    /// The lines that are neither blank nor comments, with their numbers.
    fn lines(&self) -> impl Iterator<Item = (u32, Cursor<'a>)> + use<'a> {
        let (text, mut start) = (self.text, 0);
        let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
        (self.start.line..).zip(ends).filter_map(move |(number, end)| {
            let mut line = Cursor { rest: &text[std::mem::replace(&mut start, end + 1)..end] };
            line.peek().map(|_| (number, line))
        })
    }

    /// Makes the blocks first, so that their ids follow the layout.
    fn read_labels(&mut self) -> Parsed<'a, ()> {
        for (_, mut line) in self.lines() {
            let (start, mut data) = (line, BlockData::default());
            if line.eat_adjacent("bb.") {
                data.number = line.number("a block's number", limits::NUMBER)?;
                let after_number = line;
                line.balanced(|byte| byte == b':')?;
                let label =
                    after_number.rest[..after_number.rest.len() - line.rest.len()].trim_end();
                data.label = (!label.is_empty()).then(|| self.function.add_text(label)).into();
                line.expect(":")?;
                line.expect_end()?;
            } else if !self.blocks.is_empty() {
                continue;
            }
            let number = data.number;
            let block = self.function.blocks.push(data);
            self.function.layout.push(block);
            self.function.names.reserve_block(number);
            if self.blocks.insert(number, block).is_some() {
                return fault(line.since(start), format!("`bb.{number}` is defined twice"));
            }
        }
        if self.blocks.is_empty() {
            fault(&self.text[..0], "the function has no block")
        } else {
            Ok(())
        }
    }

    fn read_lines(&mut self) -> Parsed<'a, ()> {
        let mut lists_successors = vec![false; self.blocks.len()];
        let mut labelled = 0;
        for (number, mut line) in self.lines() {
            let is_label = line.rest.starts_with("bb.");
            labelled += usize::from(is_label || labelled == 0);
            let block = self.function.layout[labelled - 1];
            if line.eat_adjacent("successors:") {
                lists_successors[labelled - 1] = true;
                self.read_successors(&mut line, block)?;
            } else if line.eat_adjacent("liveins:") {
                self.read_live_ins(line, block);
            } else if !is_label {
                self.read_inst(&mut line, block, number)?;
            }
        }
        for (index, _) in lists_successors.iter().enumerate().filter(|&(_, listed)| !listed) {
            let mut successors: Vec<_> =
                implied_successors(&self.function, self.subtarget, index).collect();
            let mut seen = hashbrown::HashSet::new();
            successors.retain(|&block| seen.insert(block));
            self.function.blocks[self.function.layout[index]].successors =
                successors.into_iter().map(Edge::from).collect();
        }
        Ok(())
    }

    fn read_successors(&mut self, line: &mut Cursor<'a>, block: Block) -> Parsed<'a, ()> {
        while line.peek().is_some() {
            let mut edge = Edge::from(self.block_reference(line)?);
            if line.eat("(") {
                edge.probability = Some(line.number("a probability", u32::MAX)?);
                line.expect(")")?;
            }
            self.function.blocks[block].successors.push(edge);
            if !line.eat(",") {
                break;
            }
        }
        line.expect_end()
    }

    fn read_live_ins(&mut self, line: Cursor<'a>, block: Block) {
        let list = line.rest.split(';').next().unwrap_or_default().trim();
        let text = match self.function.blocks[block].live_ins.expand() {
            _ if list.is_empty() => return,
            Some(earlier) => self.function.extend_text(earlier, &format!(", {list}")),
            None => self.function.add_text(list),
        };
        self.function.blocks[block].live_ins = text.into();
    }

    fn block_reference(&self, line: &mut Cursor<'a>) -> Parsed<'a, Block> {
        let start = *line;
        line.expect("%bb.")?;
        let number = line.number("a block's number", limits::NUMBER)?;
        line.take_while(is_name_byte);
        match self.blocks.get(&number) {
            Some(&block) => Ok(block),
            None => fault(line.since(start), format!("there is no block `bb.{number}`")),
        }
    }

    /// Takes from the `registers:` list the classes that the body has not given.
    pub fn read_classes(
        &mut self,
        mut list: impl Iterator<Item = Result<Node, ReadError>>,
    ) -> Result<(), ReadError> {
        let mut missing = self.mentions.iter().filter(|(_, has_class)| !has_class).count();
        while missing > 0
            && let Some(item) = list.next().transpose()?
        {
            let (id, class) = (item.get("id").number_or(u32::MAX)?, item.get("class"));
            if let Some(reg) = self.numbered_regs.slot(id).expand()
                && !self.mentions[reg.as_u32() as usize].1
            {
                self.set_class(reg, class.text().unwrap_or("_"))
                    .map_err(|message| class.error(message))?;
                missing -= 1;
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Function, ReadError> {
        for info in self.function.regs.values_mut().filter(|info| info.class != RegClass::NONE) {
            info.bank = self.subtarget.registers.class_bank(info.class, info.ty);
        }
        self.type_unread_carries();
        let mut regs = self.function.regs.values().zip(&self.mentions);
        match regs.find(|(info, _)| info.class == RegClass::NONE && info.ty.bits() == 0) {
            Some((info, &(text, _))) => {
                let message = match info.def() {
                    Some(_) => format!("`{text}` needs a type or a class, as in `{text}:_(s32)`"),
                    None => format!("`{text}` is used but never defined"),
                };
                Err(self.locate(Fault { text, message }))
            }
            None => Ok(self.function),
        }
    }

    /// Where LLVM's bank assignment makes a multiply-add, it gives the carry that nothing reads no
    /// type, and an arbitrary class.
    fn type_unread_carries(&mut self) {
        let Some(masks) = self.subtarget.bank_with(Storage::LaneMask) else { return };
        for reg in self.function.regs.keys() {
            let info = self.function.regs[reg];
            let is_carry = |def: InstRef| {
                self.subtarget.is(def.opcode, generic) && def.result(1) == reg.into()
            };
            if (info.ty, info.uses()) == (Type::NONE, 0)
                && info.class != RegClass::NONE
                && self.function.def_of(reg.into()).is_some_and(is_carry)
            {
                let info = &mut self.function.regs[reg];
                (info.ty, info.bank, info.class) = (Type::scalar(1), masks, RegClass::NONE);
            }
        }
    }

    fn locate(&self, Fault { text, message }: Fault) -> ReadError {
        let before = &self.text[..text.as_ptr().addr() - self.text.as_ptr().addr()];
        let column = before.rsplit('\n').next().unwrap_or_default().chars().count() as u32;
        let (line, column) = (self.start.line + count_lines(before), self.start.column + column);
        ReadError::new(
            Position { line, column, length: text.chars().count().max(1) as u32 },
            message,
        )
    }
}

/// The successors that LLVM assumes for the block at `index` of the layout, where none are listed.
pub(super) fn implied_successors(
    function: &Function,
    subtarget: &Subtarget,
    index: usize,
) -> impl Iterator<Item = Block> {
    let insts = || function.block_insts(function.layout[index]);
    let branches = insts().filter(|inst| inst.opcode != PHI && inst.opcode != G_PHI);
    let last = insts().rfind(|inst| !subtarget.is(inst.opcode, debug_info));
    let falls_through = last.is_none_or(|inst| !subtarget.is(inst.opcode, no_fallthrough));
    let next = function.layout.get(index + 1).copied().filter(|_| falls_through);
    branches.flat_map(|inst| inst.sources()).filter_map(|operand| operand.block()).chain(next)
}
