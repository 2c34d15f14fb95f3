//! Giving each reader of a boolean the form that it needs.
//!
//! The instruction that computes a boolean decides its own form. Other forms are made once, right
//! after it, where `scc` still holds a comparison and the same lanes are active.

use amdgpu_target::prelude::*;
use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use isel_core::analysis::ControlFlow;
use isel_core::isa::Subtarget;
use isel_core::isa::attributes::{debug_info, generic};
use isel_core::mir::{Bank, Function, Inst, Reg, RegClass};

use super::insertions::{Insertions, Place};

/// How many copies of a mask are looked through.
const MAX_COPIES: usize = 4;

/// How a boolean is held. Each form converts to its neighbours.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
enum Form {
    /// An `s32` that is 0 or 1.
    Word,
    /// An `s1` in the lowest bit of a register.
    Bit,
    /// An `s1` in a lane mask.
    #[default]
    Mask,
}

/// The registers that hold one boolean, by form.
#[derive(Clone, Copy, Default)]
struct Forms {
    own: Option<Form>,
    regs: [PackedOption<Reg>; 3],
}

/// Whether the scalar form of an opcode reads and writes booleans as words.
fn works_on_words(opcode: Opcode) -> bool {
    matches!(
        opcode,
        G_ICMP
            | G_FCMP
            | G_UADDO
            | G_USUBO
            | G_UADDE
            | G_USUBE
            | G_AND
            | G_OR
            | G_XOR
            | G_SELECT
            | G_BRCOND
            | G_PHI
            | G_FREEZE
            | G_CONSTANT
            | G_CONSTANT_FOLD_BARRIER
    )
}

struct Booleans<'a> {
    function: &'a mut Function,
    subtarget: &'a Subtarget,
    flow: &'a ControlFlow,
    forms: SecondaryMap<Reg, Forms>,
    /// The booleans whose own form is a word. They are still `s1` until all readers are done.
    words: Vec<Reg>,
    insertions: Insertions,
}

/// Widens scalar booleans, and converts between them and lane masks.
pub fn convert(function: &mut Function, subtarget: &Subtarget, flow: &ControlFlow) {
    let (forms, words, insertions) = Default::default();
    let mut booleans = Booleans { function, subtarget, flow, forms, words, insertions };
    for &block in &flow.order {
        for position in 0..booleans.function.blocks[block].insts.len() {
            booleans.visit(booleans.function.blocks[block].insts[position]);
        }
    }
    let Booleans { words, insertions, .. } = booleans;
    for reg in words {
        widen(function, reg);
    }
    insertions.apply(function);
}

fn widen(function: &mut Function, reg: Reg) {
    let info = &mut function.regs[reg];
    (info.ty, info.class) = (s32, RegClass::NONE);
    if let Some(def) = function.def_of(reg.into()).filter(|def| def.opcode == G_CONSTANT) {
        let (inst, bit) = (def.id, def.source(0).imm().unwrap_or(0) & 1);
        function.set_source(inst, 0, bit.into());
    }
}

impl Booleans<'_> {
    #[inline]
    fn visit(&mut self, id: Inst) {
        let inst = self.function.inst(id);
        let (count, results) = (inst.operands().len(), inst.results().len());
        let Some(first) = inst.operands().iter().position(|&it| self.function.ty(it) == s1) else {
            return;
        };
        if self.subtarget.is(inst.opcode, debug_info) {
            return;
        }
        for index in first..count {
            let operand = self.function.inst(id).operands()[index];
            match operand.reg().filter(|_| self.function.ty(operand) == s1) {
                Some(reg) if operand.is_def() => _ = self.own_form(reg),
                Some(reg) => self.read(id, index - results, reg),
                None => {}
            }
        }
    }

    fn own_form(&mut self, reg: Reg) -> Form {
        if let Some(form) = self.forms[reg].own {
            return form;
        }
        let def = self.function.def_of(reg.into());
        let form = match self.function.regs[reg].bank {
            Vcc if def.is_some_and(|def| self.mixes_lanes(def)) => {
                self.function.regs[reg].bank = Vgpr;
                Form::Word
            }
            Vcc => Form::Mask,
            _ if def.is_some_and(|def| works_on_words(def.opcode)) => Form::Word,
            _ => Form::Bit,
        };
        self.words.extend((form == Form::Word).then_some(reg));
        self.forms[reg].own = Some(form);
        self.forms[reg].regs[form as usize] = reg.into();
        form
    }

    /// Writing a mask overwrites the bits of all lanes, so a phi whose lanes come at different
    /// times goes through a vector register. LLVM's output has no such phi left.
    fn mixes_lanes(&self, inst: InstRef) -> bool {
        inst.opcode == G_PHI
            && (self.flow.divergence.is_join(inst.block)
                || inst.sources().iter().any(|&value| self.is_stale(value, inst)))
    }

    /// Whether later rounds of a cycle can have overwritten the mask that `reader` needs.
    fn is_stale(&self, mask: Operand, reader: InstRef) -> bool {
        self.function.def_of(mask).is_some_and(|def| {
            self.flow.cycles.is_left(def.block, reader.block)
                && !self.keeps_inactive_lanes(def)
                && self.flow.divergence.is_temporal(self.flow, def.block, reader.block)
        })
    }

    /// The selected instructions with which LLVM merges masks do.
    fn keeps_inactive_lanes(&self, def: InstRef) -> bool {
        let copied = |def: &InstRef| self.function.def_of(def.source(0));
        let mut chain = std::iter::successors(Some(def), copied).take(MAX_COPIES);
        chain
            .find(|def| def.opcode != COPY)
            .is_some_and(|def| !self.subtarget.is(def.opcode, generic))
    }

    fn read(&mut self, reader: Inst, index: usize, reg: Reg) {
        let own = self.own_form(reg);
        let result = self.function.inst(reader).result(0);
        let result_form =
            result.reg().filter(|&it| self.function.regs[it].ty == s1).map(|it| self.own_form(it));
        let inst = self.function.inst(reader);
        let (opcode, operand) = (inst.opcode, inst.source(index));
        let is_scalar = self.subtarget.bank_of(self.function, result) == Sgpr;
        let is_extension = matches!(opcode, G_ZEXT | G_SEXT | G_ANYEXT);
        let wanted = match opcode {
            G_PHI => result_form.unwrap_or(own),
            G_BRCOND if self.function.regs[reg].bank == Sgpr => Form::Word,
            _ if is_scalar && works_on_words(opcode) => Form::Word,
            G_ZEXT | G_ANYEXT if own == Form::Word && self.function.ty(result) == s32 => {
                self.function.header_mut(reader).opcode = COPY;
                Form::Word
            }
            _ if is_extension && own != Form::Mask => Form::Bit,
            COPY if result_form != Some(Form::Mask) && own != Form::Mask => Form::Bit,
            _ => Form::Mask,
        };
        let is_stale = wanted == Form::Mask
            && opcode != G_PHI
            && self.function.regs[reg].bank != Sgpr
            && self.is_stale(reg.into(), self.function.inst(reader));
        let held = if is_stale {
            let bit = self.in_form(reg, Form::Bit).into();
            self.insertions.convert(self.function, Place::Before(reader), (s1, Vcc), COPY, bit)
        } else {
            self.in_form(reg, wanted)
        };
        if held != reg {
            self.function.set_source(reader, index, operand.reading(held.into()));
        }
    }

    fn in_form(&mut self, reg: Reg, form: Form) -> Reg {
        let (own, info) = (self.own_form(reg), self.function.regs[reg]);
        if let Some(held) = self.forms[reg].regs[form as usize].expand() {
            return held;
        }
        let Some(def) = self.function.def_of(reg.into()) else { return reg };
        let (place, constant) = (Place::After(def.id), def.source(0).imm());
        let constant = constant.filter(|_| def.opcode == G_CONSTANT).map(|value| value & 1);
        let bank: Bank = match (form, info.bank) {
            (Form::Mask, _) => Vcc,
            (_, Vcc) => Vgpr,
            (_, bank) => bank,
        };
        let (opcode, source) = match (form, constant) {
            (Form::Word, Some(bit)) => (G_CONSTANT, bit.into()),
            (_, Some(bit)) => (G_CONSTANT, (-bit).into()),
            (Form::Word, _) => (G_ZEXT, self.in_form(reg, Form::Bit).into()),
            (Form::Mask, _) => (COPY, self.in_form(reg, Form::Bit).into()),
            (Form::Bit, _) => (if own == Form::Word { G_TRUNC } else { COPY }, reg.into()),
        };
        let ty = if form == Form::Word { s32 } else { s1 };
        let held = self.insertions.convert(self.function, place, (ty, bank), opcode, source);
        self.forms[reg].regs[form as usize] = held.into();
        held
    }
}
