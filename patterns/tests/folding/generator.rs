//! Random selected code, whose operands are not legal yet and are rich in what can be folded.

use amdgpu_target::encoding::forms::E64;
use amdgpu_target::encoding::{Draft, Refusal};
use amdgpu_target::formats::{Salu, Vop1, Vop2, Vop3p, Vopc, is_vector_arithmetic};
use amdgpu_target::prelude::*;
use amdgpu_target::registers::{sgprs, vgprs};
use fastrand::Rng;
use isel_core::isa::attributes::{convergent, effects, source_of_divergence};
use isel_core::isa::{OperandClass, OperandType, Subtarget};
use isel_core::mir::{
    Bank, Denormal, Denormals, Function, InstHeader, Modifiers, OperandFlags, Progress, SubReg,
};

/// Halves at the edges of the inline constants, for f16, f32 and integers.
const HALVES: [u32; 22] = [
    0, 0, 1, 9, 40, 64, 65, 0x200, 0x3118, 0x3800, 0x3c00, 0x3e22, 0x3f80, 0x4000, 0x4200, 0x7fff,
    0x8000, 0xb118, 0xbc00, 0xffd8, 0xfff0, 0xffff,
];
const MASKS: [u32; 8] = [0xff, 0xff, 0xffff, 0xffff, 0xff00, 0xffff_0000, 0xffff_ff00, 0xfff];

pub struct Generator<'a> {
    subtarget: &'a Subtarget,
    /// Groups of opcodes, each as likely as the others.
    groups: Vec<Vec<Opcode>>,
}

impl<'a> Generator<'a> {
    pub fn new(subtarget: &'a Subtarget) -> Self {
        let is_plain = |&opcode: &Opcode| {
            let def = subtarget.def(opcode);
            let is_value = |ty: OperandType| {
                ty.class == OperandClass::Value && (1..=64).contains(&ty.bits) && ty.fixed.is_none()
            };
            subtarget.supports(opcode)
                && (is_vector_arithmetic(def.format) || def.format == Salu)
                && def.meaning.is_some()
                && !subtarget.is(opcode, effects.and(convergent).and(source_of_divergence))
                && def.sources.iter().all(|source| is_value(source.ty))
                && def.results.first().is_some_and(|&result| is_value(result))
                && !def.name.starts_with("V_DIV_SCALE")
        };
        let all: Vec<_> = subtarget.opcodes().filter(is_plain).collect();
        let group = |wanted: &dyn Fn(Opcode) -> bool| {
            all.iter().copied().filter(|&it| wanted(it)).collect()
        };
        let format = |opcode| subtarget.def(opcode).format;
        let groups: [Vec<_>; 7] = [
            group(&|_| true),
            group(&|it| matches!(format(it), Vop1 | Vop2 | Vopc)),
            group(&|it| format(it) == Vop2),
            group(&|it| format(it) == Vop3p),
            group(&|it| subtarget.def(it).sources.iter().any(|source| source.ty.bits == 16)),
            group(&|it| matches!(it, V_ADD_CO_U32 | V_ADDC_U32 | V_SUBB_U32 | V_CNDMASK_B32)),
            group(&|it| {
                matches!(it, V_FMA_F32 | V_MAD_F32 | V_FMA_F16 | V_FMA_MIX_F32 | V_MAD_MIX_F32)
            }),
        ];
        Self { subtarget, groups: groups.into_iter().filter(|group| !group.is_empty()).collect() }
    }

    pub fn function(&self, seed: u64) -> Function {
        let mut function = Function::new("random");
        function.progress = Progress::Banked;
        function.add_block();
        let mut code = Code {
            subtarget: self.subtarget,
            rng: Rng::with_seed(seed),
            function,
            values: Vec::new(),
        };
        if code.rng.bool() {
            code.function.mode.single = Denormals::both(Denormal::Flushed);
            code.function.mode.other = code.function.mode.single;
        }
        for index in 0..2 {
            code.input(vgprs(index, 1).into(), Vgpr);
            code.input(sgprs(4 + index, 1).into(), Sgpr);
        }
        for _ in 0..code.rng.usize(1..5) {
            let group = &self.groups[code.rng.usize(..self.groups.len())];
            let opcode = code.pick(group);
            code.operation(opcode);
        }
        code.finish()
    }
}

struct Code<'a> {
    subtarget: &'a Subtarget,
    rng: Rng,
    function: Function,
    /// Every register so far.
    values: Vec<Operand>,
}

impl Code<'_> {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn define(&mut self, opcode: Opcode, shapes: &[(u32, Bank)], sources: &[Operand]) -> Operand {
        let results = shapes
            .iter()
            .map(|&(bits, bank)| self.function.add_reg(Type::scalar(bits), bank).into());
        let results: Vec<Operand> = results.collect();
        self.function.append(InstHeader::new(opcode, self.function.layout[0]), &results, sources);
        self.values.extend(
            results.iter().zip(shapes).filter(|&(_, &shape)| shape != (1, Sgpr)).map(|it| *it.0),
        );
        results[0]
    }

    /// Builds a declared instruction. An `scc` result is not read.
    fn build(&mut self, opcode: Opcode, sources: &[Operand]) -> Operand {
        let def = self.subtarget.def(opcode);
        let shape = |(index, ty): (usize, &OperandType)| match def.result_bank(index) {
            Vcc => (1, Vcc),
            bank => (u32::from(ty.bits).max(32), bank),
        };
        let shapes: Vec<_> = def.results.iter().enumerate().map(shape).collect();
        let result = self.define(opcode, &shapes, sources);
        if def.results.last().is_some_and(|ty| ty.fixed.is_some()) {
            self.values.pop();
        }
        result
    }

    fn input(&mut self, register: Operand, bank: Bank) {
        self.define(COPY, &[(32, bank)], &[register]);
    }

    fn earlier(&mut self, bits: u32, banks: &[Bank]) -> Option<Operand> {
        let fits = |value: &Operand| {
            self.function.ty(*value).bits() == bits
                && banks.contains(&self.subtarget.bank_of(&self.function, *value))
        };
        let fitting: Vec<_> = self.values.iter().copied().filter(fits).collect();
        let recent = if self.rng.bool() { fitting.len().saturating_sub(2) } else { 0 };
        (!fitting.is_empty()).then(|| self.pick(&fitting[recent..]))
    }

    fn constant(&mut self) -> i32 {
        let (low, high) = (self.pick(&HALVES), self.pick(&HALVES));
        self.pick(&[low, low as i16 as u32, low << 16, low | low << 16, low | high << 16]) as i32
    }

    /// A constant as an immediate, or in a register of either bank.
    fn held(&mut self, constant: i32, is_scalar: bool) -> Operand {
        match self.rng.u32(..if is_scalar { 2 } else { 3 }) {
            0 => constant.into(),
            1 => self.build(S_MOV_B32, &[constant.into()]),
            _ => self.build(V_MOV_B32, &[constant.into()]),
        }
    }

    fn word(&mut self, is_scalar: bool) -> Operand {
        let banks: &[_] = if is_scalar { &[Sgpr] } else { &[Sgpr, Vgpr, Vgpr] };
        let value = self.earlier(32, banks).unwrap();
        match self.rng.u32(..10) {
            0..=2 => {
                let constant = self.constant();
                self.held(constant, is_scalar)
            }
            3..=6 if !is_scalar => self.moved_bits(value),
            7 if !is_scalar => self.define(COPY, &[(32, Vgpr)], &[value]),
            _ => value,
        }
    }

    /// Some bits of a value, which may or may not be a field.
    fn moved_bits(&mut self, value: Operand) -> Operand {
        let (amount, width) = (self.pick(&[0, 8, 8, 16, 16, 24, 4]), self.pick(&[8, 8, 16, 12]));
        let (mask, is_scalar) =
            (self.pick(&MASKS) as i32, self.subtarget.bank_of(&self.function, value) == Sgpr);
        let (opcodes, sources): (&[_], Vec<Operand>) = match self.rng.u32(..5) {
            0 if is_scalar => (&[S_BFE_U32, S_BFE_I32], vec![value, (amount | width << 16).into()]),
            1 if is_scalar => (&[S_LSHR_B32, S_ASHR_I32], vec![value, amount.into()]),
            0 => (&[V_BFE_U32, V_BFE_I32], vec![value, amount.into(), width.into()]),
            1 if self.subtarget.supports(V_LSHRREV_B16) => {
                (&[V_LSHRREV_B16, V_ASHRREV_I16, V_LSHLREV_B16], vec![8.into(), value])
            }
            2 => (&[V_AND_B32], vec![value, self.held(mask, false)]),
            _ => (
                &[V_LSHRREV_B32, V_ASHRREV_I32, V_LSHLREV_B32],
                vec![self.held(amount, false), value],
            ),
        };
        let opcode = self.pick(opcodes);
        let moved = self.build(opcode, &sources);
        if self.rng.u32(..5) == 0 { self.moved_bits(moved) } else { moved }
    }

    fn pair(&mut self, is_scalar: bool) -> Operand {
        let bank = if is_scalar { Sgpr } else { self.pick(&[Sgpr, Vgpr]) };
        if self.rng.bool() {
            let word = i64::from(self.constant());
            let constant = self.pick(&[
                word,
                word << 32,
                word & 0xffff_ffff,
                word << 32 | word & 0xffff_ffff,
                0x3ff << 52,
            ]);
            return self.build(
                if bank == Sgpr { S_MOV_B64_IMM_PSEUDO } else { V_MOV_B64_PSEUDO },
                &[constant.into()],
            );
        }
        let [low, high] = [(); 2].map(|()| self.earlier(32, &[Sgpr, bank]).unwrap());
        self.define(
            REG_SEQUENCE,
            &[(64, bank)],
            &[low, SubReg::new(0, 32).into(), high, SubReg::new(32, 32).into()],
        )
    }

    fn mask(&mut self) -> Operand {
        let earlier = self.earlier(1, &[Vcc]).filter(|_| self.rng.u32(..4) != 0);
        earlier.unwrap_or_else(|| {
            let (opcode, sources) =
                (self.pick(&[V_CMP_LT_U32, V_ADD_CO_U32]), [self.word(false), self.word(false)]);
            self.build(opcode, &sources);
            *self.values.last().unwrap()
        })
    }

    fn operation(&mut self, opcode: Opcode) {
        let def = self.subtarget.def(opcode);
        let sources = def.sources.iter().map(|source| {
            let is_scalar = def.format == Salu || source.ty.bank == Sgpr;
            match source.ty.bits {
                1 => self.mask(),
                64 => self.pair(is_scalar),
                _ => self.word(is_scalar),
            }
        });
        let sources: Vec<_> = sources.collect();
        let result = self.build(opcode, &sources);
        self.add_modifiers(result);
        if (self.function.ty(result).bits(), def.result_bank(0)) == (32, Vgpr) && self.rng.bool() {
            self.values.retain(|&value| value != result);
            self.merge(result);
        }
    }

    /// Tries some at random, and keeps those that the instruction has.
    fn add_modifiers(&mut self, result: Operand) {
        let id = self.function.def_of(result).unwrap().id;
        for _ in 0..self.pick(&[0, 0, 2, 8]) {
            let index = self.rng.usize(..self.function.inst(id).operands().len());
            let old = self.function.inst(id).operands()[index];
            let on_source =
                [NEG, ABS, NEG_HIGH, HIGH_HALF, HIGH_LANE_READS_LOW, WIDEN, WIDEN | HIGH_HALF];
            let added: Modifiers = if old.is_def() { CLAMP } else { self.pick(&on_source) };
            self.function.set_operand(id, index, old.with(added));
            let draft = Draft::of(self.subtarget, &self.function, self.function.inst(id)).unwrap();
            let refusal = draft.check(self.subtarget, E64).err();
            if matches!(refusal, Some(Refusal::ResultModifier | Refusal::SourceModifier(_)))
                || index != 0 && old.is_def()
            {
                self.function.set_operand(id, index, old);
            }
        }
    }

    /// Moves a result to a field, and may put it together with another value.
    fn merge(&mut self, result: Operand) {
        let count = self.values.len();
        let other = self.earlier(32, &[Vgpr, Sgpr]).unwrap();
        let (amount, mask) = (self.pick(&[8, 16, 16, 24]), self.pick(&MASKS) as i32);
        let merged = match self.rng.u32(..7) {
            0 | 1 => self.moved_bits(result),
            2 => self.build(V_BFI_B32, &[mask.into(), result, other]),
            3 => {
                let order = self.pick(&[
                    0x0504_0100,
                    0x0302_0504,
                    0x0c0c_0504,
                    0x0302_0400,
                    0x0706_0100,
                    0x0504_0908,
                ]);
                self.build(V_PERM_B32, &[result, other, order.into()])
            }
            4 if self.subtarget.supports(V_PACK_B32_F16) => {
                let low = self.build(V_ADD_F16, &[other, other]);
                self.build(V_PACK_B32_F16, &[low, result])
            }
            choice => {
                let kept = self.build(V_AND_B32, &[mask.into(), other]);
                if choice == 5 && self.subtarget.supports(V_LSHL_OR_B32) {
                    self.build(V_LSHL_OR_B32, &[result, amount.into(), kept])
                } else {
                    let placed = self.build(V_LSHLREV_B32, &[amount.into(), result]);
                    self.build(V_OR_B32, &[kept, placed])
                }
            }
        };
        self.values.truncate(count);
        self.values.push(merged);
    }

    /// Returns whatever nothing has read.
    fn finish(mut self) -> Function {
        let block = self.function.layout[0];
        let mut returned = Vec::new();
        for value in self.values.clone() {
            let parts = match self.function.ty(value).bits() {
                _ if self.function.regs[value.reg().unwrap()].uses() != 0 => vec![],
                1 if self.rng.bool() => vec![],
                1 => vec![self.build(V_CNDMASK_B32, &[0.into(), 1.into(), value])],
                64 => vec![value.low(), value.high()],
                _ => vec![value],
            };
            for part in parts {
                let register = Operand::from(vgprs(returned.len() as u16, 1));
                self.function.append(InstHeader::new(COPY, block), &[register], &[part]);
                returned.push(register.flagged(OperandFlags::IMPLICIT));
            }
        }
        self.function.append(InstHeader::new(SI_RETURN, block), &[], &returned);
        self.function
    }
}
