//! A function, and the edits that keep its definitions and use counts right.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use cranelift_entity::PrimaryMap;
use cranelift_entity::packed_option::PackedOption;

use super::inst::InstData;
use super::{
    Access, Bank, Block, BlockData, FloatMode, FrameIndex, Inst, InstHeader, InstRef, MemoryAccess,
    Names, Operand, OperandFlags, OriginId, Reg, RegClass, RegInfo, Symbol, Text, Type,
};
use crate::generic::ERASED;
use crate::isa::Opcode;

/// How far a function has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Progress {
    /// It may hold operations that the target has no way to do.
    Translated,
    /// Its operations are legal, but its registers have no banks.
    #[default]
    Legalized,
    /// Every register has a bank.
    Banked,
    /// It holds no generic instruction.
    Selected,
}

/// Where an instruction stood in the input.
#[derive(Clone, Copy, Debug, Default)]
pub struct Origin {
    /// Its line in the file, from 1.
    pub line: u32,
    /// What follows the operands, such as `debug-location !7`.
    pub trailer: PackedOption<Text>,
    /// The name of an opcode that is not declared, for [`FOREIGN`](crate::generic::FOREIGN).
    pub mnemonic: PackedOption<Text>,
    /// A comment to write after the instruction.
    pub comment: PackedOption<Text>,
}

/// An object in the stack frame.
#[derive(Clone, Copy, Debug)]
pub struct FrameObject {
    /// How operands name it, such as `%stack.0.x`.
    pub name: Text,
    /// Its size in bytes.
    pub size: u64,
    /// Its alignment in bytes.
    pub align: u64,
    /// For an argument passed on the stack, its distance from the stack pointer on entry.
    pub fixed_offset: Option<i64>,
}

/// A reference to a global: `target-flags(flags) name + offset`.
#[derive(Clone, Copy, Debug)]
pub struct SymbolData {
    /// The name with its sigil and any quotes, such as `@table`.
    pub name: Text,
    /// The distance from the global, in bytes.
    pub offset: i64,
    /// The kind of relocation.
    pub flags: PackedOption<Text>,
}

/// A function in SSA form.
#[derive(Clone, Default)]
pub struct Function {
    /// Its name, without quotes.
    pub name: String,
    /// How far it has come.
    pub progress: Progress,
    /// Its floating-point mode.
    pub mode: FloatMode,
    /// Its blocks in the order of the code, the entry first.
    pub layout: Vec<Block>,
    /// Its blocks.
    pub blocks: PrimaryMap<Block, BlockData>,
    /// Its virtual registers.
    pub regs: PrimaryMap<Reg, RegInfo>,
    /// What the text calls its registers.
    pub names: Names,
    /// Its memory operands.
    pub accesses: PrimaryMap<Access, MemoryAccess>,
    /// The lines that its instructions came from.
    pub origins: PrimaryMap<OriginId, Origin>,
    /// Its stack objects.
    pub frame: PrimaryMap<FrameIndex, FrameObject>,
    /// Its references to globals.
    pub symbols: PrimaryMap<Symbol, SymbolData>,
    /// What the target knows of it beyond its code. See [`Self::target_info`].
    pub info: Option<Arc<dyn Any + Send + Sync>>,
    /// How many of the first instruction ids are known not to write the floating-point mode.
    pub(crate) keeping_mode: usize,
    insts: PrimaryMap<Inst, InstData>,
    pub(super) operands: Vec<Operand>,
    texts: PrimaryMap<Text, Range<u32>>,
    text_pool: String,
}

impl Function {
    /// A function without blocks.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// [`Self::info`], as the target's own type.
    pub fn target_info<T: Any>(&self) -> Option<&T> {
        self.info.as_ref()?.downcast_ref()
    }

    /// Adds an empty block at the end of the layout.
    pub fn add_block(&mut self) -> Block {
        let number = self.names.next_block;
        self.names.reserve_block(number);
        let block = self.blocks.push(BlockData { number, ..BlockData::default() });
        self.layout.push(block);
        block
    }

    /// Adds a register that nothing defines yet.
    #[inline]
    pub fn add_reg(&mut self, ty: Type, bank: Bank) -> Reg {
        let (class, def) = (RegClass::NONE, None.into());
        self.regs.push(RegInfo { ty, bank, class, uniform: false, def, uses: 0 })
    }

    /// Keeps a piece of text.
    pub fn add_text(&mut self, text: &str) -> Text {
        let start = self.text_pool.len() as u32;
        self.text_pool.push_str(text);
        self.texts.push(start..self.text_pool.len() as u32)
    }

    /// Keeps `earlier` and `more` as one piece. That takes no copy where `earlier` is the latest.
    pub(crate) fn extend_text(&mut self, earlier: Text, more: &str) -> Text {
        let Range { mut start, end } = self.texts[earlier].clone();
        if end as usize != self.text_pool.len() {
            let copied = start as usize..end as usize;
            start = self.text_pool.len() as u32;
            self.text_pool.extend_from_within(copied);
        }
        self.text_pool.push_str(more);
        self.texts.push(start..self.text_pool.len() as u32)
    }

    /// A piece of text that was kept.
    pub fn text(&self, text: Text) -> &str {
        let range = &self.texts[text];
        &self.text_pool[range.start as usize..range.end as usize]
    }

    /// Makes room for this many more instructions, with their operands and results.
    pub fn reserve(&mut self, insts: usize) {
        self.insts.reserve(insts);
        self.regs.reserve(insts);
        self.operands.reserve(insts * 3);
    }

    /// An instruction.
    #[inline]
    pub fn inst(&self, id: Inst) -> InstRef<'_> {
        InstRef { id, data: &self.insts[id], function: self }
    }

    /// Everything about an instruction but its operands, to change.
    #[inline]
    pub fn header_mut(&mut self, inst: Inst) -> &mut InstHeader {
        &mut self.insts[inst].header
    }

    /// The number of instruction ids given out, those of erased instructions included.
    #[inline]
    pub fn inst_ids(&self) -> usize {
        self.insts.len()
    }

    /// The opcode of each instruction id from `first` on.
    pub(crate) fn opcodes_from(&self, first: usize) -> impl Iterator<Item = Opcode> {
        self.insts.values().skip(first).map(|data| data.header.opcode)
    }

    /// The instructions of a block, in order.
    #[inline]
    pub fn block_insts(
        &self,
        block: Block,
    ) -> impl DoubleEndedIterator<Item = InstRef<'_>> + Clone {
        let insts = self.blocks[block].insts.iter().map(|&inst| self.inst(inst));
        insts.filter(|inst| inst.opcode != ERASED)
    }

    /// All instructions, in the order of the code.
    pub fn insts(&self) -> impl DoubleEndedIterator<Item = InstRef<'_>> {
        self.layout.iter().flat_map(|&block| self.block_insts(block))
    }

    /// The instruction that defines the register that `value` is, or is a part of.
    #[inline]
    pub fn def_of(&self, value: Operand) -> Option<InstRef<'_>> {
        self.regs[value.reg()?].def().map(|def| self.inst(def))
    }

    /// The line of the input that an instruction comes from.
    pub fn line_of(&self, inst: Inst) -> Option<u32> {
        self.inst(inst).origin.expand().map(|origin| self.origins[origin].line)
    }

    /// The type of a virtual register, or of a part of one. Other operands have none.
    #[inline]
    pub fn ty(&self, value: Operand) -> Type {
        match value.reg() {
            Some(reg) if value.sub.is_whole() => self.regs[reg].ty,
            _ => Type::scalar(value.sub.bits()),
        }
    }

    /// Creates an instruction, which the caller then puts in its block's list. There can be at
    /// most `u16::MAX` operands.
    #[inline]
    pub fn create(&mut self, header: InstHeader, results: &[Operand], sources: &[Operand]) -> Inst {
        let inst = self.insts.next_key();
        for result in results {
            self.push_operand(inst, result.flagged(OperandFlags::DEF));
        }
        let first_source = self.operands.len() as u32;
        for &source in sources {
            self.push_operand(inst, source);
        }
        let (source_count, result_count) = (sources.len() as u16, results.len() as u16);
        self.insts.push(InstData { header, first_source, source_count, result_count })
    }

    #[inline]
    fn push_operand(&mut self, inst: Inst, operand: Operand) {
        self.operands.push(operand);
        self.attach(inst, operand);
    }

    /// Creates an instruction at the end of its block.
    pub fn append(&mut self, header: InstHeader, results: &[Operand], sources: &[Operand]) -> Inst {
        let inst = self.create(header, results, sources);
        self.blocks[header.block].insts.push(inst);
        inst
    }

    /// Replaces an operand. `index` counts the results first.
    #[inline]
    pub fn set_operand(&mut self, inst: Inst, index: usize, operand: Operand) {
        self.replace_operand(inst, self.insts[inst].results().start + index, operand);
    }

    /// Replaces a source.
    #[inline]
    pub fn set_source(&mut self, inst: Inst, index: usize, operand: Operand) {
        self.replace_operand(inst, self.insts[inst].sources().start + index, operand);
    }

    #[inline]
    fn replace_operand(&mut self, inst: Inst, place: usize, operand: Operand) {
        let old = std::mem::replace(&mut self.operands[place], operand);
        release(&mut self.regs, inst, old);
        self.attach(inst, operand);
    }

    /// Turns an instruction into [`ERASED`], and gives up its uses.
    #[inline]
    pub fn erase(&mut self, inst: Inst) {
        self.erase_with(inst, |_| {});
    }

    /// The same, and reports the definition of each register that has lost its last use.
    #[inline]
    pub(crate) fn erase_with(&mut self, inst: Inst, mut unread: impl FnMut(Inst)) {
        let data = &mut self.insts[inst];
        let operands = &self.operands[data.operands()];
        (data.header.opcode, data.source_count, data.result_count) = (ERASED, 0, 0);
        for &operand in operands {
            if let Some(def) = release(&mut self.regs, inst, operand) {
                unread(def);
            }
        }
    }

    /// Drops the erased instructions from the blocks' lists.
    pub fn sweep(&mut self) {
        for block in self.blocks.values_mut() {
            block.insts.retain(|&inst| self.insts[inst].header.opcode != ERASED);
        }
    }

    #[inline]
    fn attach(&mut self, inst: Inst, operand: Operand) {
        let Some(reg) = operand.reg() else { return };
        let info = &mut self.regs[reg];
        if operand.is_def() {
            info.def = inst.into();
        } else {
            info.uses += u32::from(operand.used_reg().is_some());
        }
    }
}

/// Takes an operand of `inst` off its register. Gives the definition that has lost its last use.
#[inline]
fn release(regs: &mut PrimaryMap<Reg, RegInfo>, inst: Inst, operand: Operand) -> Option<Inst> {
    let info = &mut regs[operand.reg()?];
    if operand.used_reg().is_some() {
        info.uses -= 1;
        return info.def().filter(|_| info.uses == 0);
    }
    if operand.is_def() && info.def == inst.into() {
        info.def = None.into();
    }
    None
}
