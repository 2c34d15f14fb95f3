//! Builds a function in memory, an instruction at a time.

use rustc_apfloat::ieee::{Double, Half};
use rustc_apfloat::{Float, FloatConvert};
use smallvec::SmallVec;

use super::types::s1;
use super::{
    AccessFlags, Bank, Block, FloatMode, Function, Inst, InstFlags, InstHeader, MemoryAccess,
    Operand, OperandFlags, OperandKind, PhysReg, Predicate, Progress, Reg, Type, VerifyError,
    sign_extend, verify,
};
use crate::analysis::{ControlFlow, uniformity};
use crate::generic::*;
use crate::isa::attributes::no_fallthrough;
use crate::isa::{Opcode, OperandType, Subtarget};
use crate::text::{inst_to_string, limits};

/// A typed value of the function that a [`Builder`] is building.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    reg: Reg,
    ty: Type,
}

impl Value {
    /// Its type.
    pub fn ty(self) -> Type {
        self.ty
    }

    /// Its virtual register, which keeps its id through selection.
    pub fn reg(self) -> Reg {
        self.reg
    }
}

impl From<Value> for Operand {
    fn from(value: Value) -> Self {
        value.reg.into()
    }
}

/// A phi, which takes its incoming values after its users may have been built.
#[derive(Clone, Copy, Debug)]
pub struct Phi(usize);

/// Builds a generic function, as LLVM's legalizer would leave it.
///
/// No call fails or panics by itself: [`finish`](Self::finish) reports the first mistake.
pub struct Builder<'a> {
    subtarget: &'a Subtarget,
    function: Function,
    block: Block,
    bank: Bank,
    flags: InstFlags,
    /// The copies at the start of the entry block, which come before anything can clobber them.
    arguments: Vec<(PhysReg, Value)>,
    phis: Vec<(Block, Value, Vec<Operand>)>,
    mistake: Option<String>,
}

impl<'a> Builder<'a> {
    /// Starts a function, in its entry block.
    pub fn new(name: &str, subtarget: &'a Subtarget) -> Self {
        let mut function = Function::new(name);
        let (block, bank, flags) = (function.add_block(), Bank::NONE, InstFlags::empty());
        let (arguments, phis, mistake) = Default::default();
        Self { subtarget, function, block, bank, flags, arguments, phis, mistake }
    }

    /// Sets the function's floating-point mode. By default denormals are kept.
    pub fn set_mode(&mut self, mode: FloatMode) {
        self.function.mode = mode;
    }

    /// Puts the values that are built from here on in this bank. The selector gives a bank to
    /// those that have [`Bank::NONE`], the default.
    pub fn set_bank(&mut self, bank: Bank) {
        self.bank = bank;
    }

    /// Gives these flags, such as `nnan`, to the instructions that are built from here on.
    pub fn set_flags(&mut self, flags: InstFlags) {
        self.flags = flags;
    }

    /// The function so far, for its stack objects, symbols and target facts.
    pub fn function_mut(&mut self) -> &mut Function {
        &mut self.function
    }

    /// The block that instructions are added to.
    pub fn block(&self) -> Block {
        self.block
    }

    /// Adds an empty block after the others.
    pub fn add_block(&mut self) -> Block {
        self.function.add_block()
    }

    /// Adds instructions to the end of `block` from here on.
    pub fn switch_to(&mut self, block: Block) {
        if self.owns(block.into()) {
            self.block = block;
        }
    }

    /// What a physical register holds when the function is entered.
    pub fn argument(&mut self, ty: Type, reg: PhysReg) -> Value {
        let value = self.value(ty);
        self.check_fit(reg, value);
        self.arguments.push((reg, value));
        value
    }

    /// An integer, cut to the size of `ty`.
    pub fn constant(&mut self, ty: Type, value: i64) -> Value {
        self.inst(G_CONSTANT, [ty], &[sign_extend(value, ty.bits()).into()])[0]
    }

    /// A float of 16, 32 or 64 bits, rounded to nearest.
    pub fn float(&mut self, ty: Type, value: f64) -> Value {
        let bits = match ty.bits() {
            16 => {
                let half: Half =
                    Double::from_bits(value.to_bits().into()).convert(&mut false).value;
                half.to_bits() as i64
            }
            32 => (value as f32).to_bits().into(),
            _ => value.to_bits() as i64,
        };
        self.inst(G_FCONSTANT, [ty], &[sign_extend(bits, ty.bits()).into()])[0]
    }

    /// An operation whose sources give its result's type, such as `G_ADD`, `G_FMA` or `G_SELECT`.
    pub fn op<const N: usize>(&mut self, opcode: Opcode, sources: [Value; N]) -> Value {
        let opcode = self.declared(opcode);
        let def = self.subtarget.def(opcode);
        let infer = |result: &OperandType| {
            let is_alike = |&(index, _): &(usize, &Value)| {
                def.source_type(index).is_some_and(|source| source.variable == result.variable)
            };
            match result.variable {
                Some(_) => sources.iter().enumerate().find(is_alike).map(|(_, source)| source.ty),
                None if result.bits == 0 => None,
                None => {
                    let element = Type::scalar((result.bits / u16::from(result.lanes)).into());
                    Some(Type::vector(result.lanes, element))
                }
            }
        };
        let ty = def.results.first().and_then(infer).unwrap_or_else(|| {
            self.refuse(format!("the sources of {} do not give its type; use `op_as`", def.name));
            s1
        });
        self.op_as(opcode, ty, sources)
    }

    /// An operation with a result of type `ty`, such as `G_FPEXT` or `G_BUILD_VECTOR`.
    pub fn op_as<const N: usize>(
        &mut self,
        opcode: Opcode,
        ty: Type,
        sources: [Value; N],
    ) -> Value {
        self.inst(opcode, [ty], &sources.map(Operand::from))[0]
    }

    /// A comparison of integers or floats, as an `s1`.
    pub fn compare(&mut self, predicate: Predicate, a: Value, b: Value) -> Value {
        let opcode = if predicate.is_float() { G_FCMP } else { G_ICMP };
        self.inst(opcode, [s1], &[predicate.into(), a.into(), b.into()])[0]
    }

    /// Loads a `ty` from an address that is a multiple of `align` bytes.
    pub fn load(&mut self, ty: Type, address: Value, align: u64) -> Value {
        let access = plain_access(AccessFlags::LOAD, ty, address, align);
        self.access(G_LOAD, [ty], &[address.into()], access)[0]
    }

    /// Stores a value at an address that is a multiple of `align` bytes.
    pub fn store(&mut self, value: Value, address: Value, align: u64) {
        let access = plain_access(AccessFlags::STORE, value.ty, address, align);
        self.access(G_STORE, [], &[value.into(), address.into()], access);
    }

    /// Any instruction, with the types of its results. Sources with defaults may be left out.
    pub fn inst<const N: usize>(
        &mut self,
        opcode: Opcode,
        results: [Type; N],
        sources: &[Operand],
    ) -> [Value; N] {
        let results = results.map(|ty| self.value(ty));
        self.append(opcode, &results.map(Operand::from), sources);
        results
    }

    /// Any instruction that reads or writes memory, such as an atomic or an extending load.
    pub fn access<const N: usize>(
        &mut self,
        opcode: Opcode,
        results: [Type; N],
        sources: &[Operand],
        access: MemoryAccess,
    ) -> [Value; N] {
        if !access.base_align.is_power_of_two() {
            self.refuse(format!("the alignment {} is no power of two", access.base_align));
        }
        let results = results.map(|ty| self.value(ty));
        if let Some(inst) = self.append(opcode, &results.map(Operand::from), sources) {
            self.function.header_mut(inst).access = self.function.accesses.push(access).into();
        }
        results
    }

    /// A phi at the start of the present block, and its value.
    pub fn phi(&mut self, ty: Type) -> (Phi, Value) {
        let value = self.value(ty);
        self.phis.push((self.block, value, Vec::new()));
        (Phi(self.phis.len() - 1), value)
    }

    /// Gives a phi its value for the edge from a block.
    pub fn add_incoming(&mut self, phi: Phi, value: Value, from: Block) {
        match self.phis.get_mut(phi.0) {
            Some((.., incoming)) => incoming.extend::<[Operand; 2]>([value.into(), from.into()]),
            None => self.refuse("a phi belongs to another function".into()),
        }
    }

    /// Ends the block with a jump.
    pub fn jump(&mut self, to: Block) {
        self.append(G_BR, &[], &[to.into()]);
    }

    /// Ends the block with a branch on a condition that all lanes share.
    pub fn branch(&mut self, condition: Value, if_true: Block, if_false: Block) {
        self.append(G_BRCOND, &[], &[condition.into(), if_true.into()]);
        self.jump(if_false);
    }

    /// Ends the block with the target's return, which leaves `values` in their registers.
    pub fn ret(&mut self, opcode: Opcode, values: &[(PhysReg, Value)]) {
        for &(reg, value) in values {
            self.check_fit(reg, value);
            self.append(COPY, &[reg.into()], &[value.into()]);
        }
        let read =
            |&(reg, _): &(PhysReg, Value)| Operand::from(reg).flagged(OperandFlags::IMPLICIT);
        self.append(opcode, &[], &values.iter().map(read).collect::<Vec<_>>());
    }

    /// Verifies the function, and gives it.
    pub fn finish(mut self) -> Result<Function, VerifyError> {
        self.place_phis_and_arguments();
        self.add_edges();
        let Self { mut function, subtarget, mistake, .. } = self;
        if let Some(message) = mistake {
            return Err(VerifyError { inst: None, message });
        }
        if function.regs.values().all(|info| info.bank != Bank::NONE) {
            function.progress = Progress::Banked;
        }
        let outcome = verify(&function, subtarget);
        match outcome.and_then(|()| refuse_divergent_branches(&mut function, subtarget)) {
            Ok(()) => Ok(function),
            Err(VerifyError { inst: Some(inst), message }) => {
                let text = inst_to_string(&function, subtarget, inst);
                Err(VerifyError { inst: Some(inst), message: format!("in `{text}`: {message}") })
            }
            Err(error) => Err(error),
        }
    }

    fn refuse(&mut self, message: String) {
        self.mistake.get_or_insert(message);
    }

    fn value(&mut self, ty: Type) -> Value {
        if !(1..=limits::TYPE_BITS).contains(&ty.bits()) {
            self.refuse(format!("a type must have 1 to {} bits", limits::TYPE_BITS));
        }
        if self.bank != Bank::NONE && self.subtarget.bank_def(self.bank).is_none() {
            self.refuse("a bank belongs to another target".into());
        }
        Value { reg: self.function.add_reg(ty, self.bank), ty }
    }

    fn check_fit(&mut self, reg: PhysReg, value: Value) {
        let registers = self.subtarget.registers;
        if value.ty.bits().div_ceil(registers.unit_bits()) != u32::from(reg.count) {
            let name = registers.phys_name(reg);
            self.refuse(format!("mismatched types: `${name}` is not the size of {}", value.ty));
        }
    }

    /// `opcode`, unless it is another target's.
    fn declared(&mut self, opcode: Opcode) -> Opcode {
        if opcode.index() >= self.subtarget.opcodes().len() {
            self.refuse("an opcode belongs to another target".into());
            return COPY;
        }
        if !self.subtarget.supports(opcode) {
            let (cpu, name) = (self.subtarget.cpu, self.subtarget.def(opcode).name);
            self.refuse(format!("{cpu} has no {name}"));
        }
        opcode
    }

    fn owns(&mut self, operand: Operand) -> bool {
        let owns = match operand.kind() {
            OperandKind::Reg(reg) => self.function.regs.is_valid(reg),
            OperandKind::Block(block) => self.function.blocks.is_valid(block),
            OperandKind::Frame(object) => self.function.frame.is_valid(object),
            OperandKind::Symbol(symbol) => self.function.symbols.is_valid(symbol),
            _ => true,
        };
        if !owns {
            self.refuse(format!("{operand:?} belongs to another function"));
        }
        owns
    }

    fn append(&mut self, opcode: Opcode, results: &[Operand], sources: &[Operand]) -> Option<Inst> {
        let opcode = self.declared(opcode);
        if results.len() + sources.len() > limits::OPERANDS {
            self.refuse(format!("an instruction may have at most {} operands", limits::OPERANDS));
        }
        if !sources.iter().all(|&source| self.owns(source)) || self.mistake.is_some() {
            return None;
        }
        let left_out = self.subtarget.def(opcode).sources.iter().skip(sources.len());
        let mut sources = SmallVec::<[Operand; 8]>::from_slice(sources);
        sources.extend(left_out.map_while(|source| source.default).map(Operand::from));
        let header = InstHeader { flags: self.flags, ..InstHeader::new(opcode, self.block) };
        Some(self.function.append(header, results, &sources))
    }

    /// Builds them last, then turns them to the front of their blocks.
    fn place_phis_and_arguments(&mut self) {
        let lengths: Vec<_> = self.function.blocks.values().map(|data| data.insts.len()).collect();
        self.flags = InstFlags::empty();
        for (block, value, incoming) in std::mem::take(&mut self.phis) {
            self.block = block;
            self.append(G_PHI, &[value.into()], &incoming);
        }
        self.block = self.function.layout[0];
        let mut live_ins = Vec::new();
        for (reg, value) in std::mem::take(&mut self.arguments) {
            self.append(COPY, &[value.into()], &[reg.into()]);
            live_ins.push(format!("${}", self.subtarget.registers.phys_name(reg)));
        }
        if !live_ins.is_empty() {
            self.function.blocks[self.block].live_ins =
                self.function.add_text(&live_ins.join(", ")).into();
        }
        for (data, length) in self.function.blocks.values_mut().zip(lengths) {
            data.insts.rotate_left(length);
        }
    }

    fn add_edges(&mut self) {
        for block in self.function.blocks.keys() {
            let last = self.function.block_insts(block).next_back().map(|inst| inst.opcode);
            if !last.is_some_and(|opcode| self.subtarget.is(opcode, no_fallthrough)) {
                let number = self.function.blocks[block].number;
                self.refuse(format!("`%bb.{number}` must end with a jump, a branch or a return"));
            }
            let branches = self.function.block_insts(block).filter(|inst| inst.opcode != G_PHI);
            let mut targets: SmallVec<[Block; 2]> =
                branches.flat_map(|inst| inst.sources()).filter_map(|to| to.block()).collect();
            targets.sort_unstable();
            targets.dedup();
            self.function.blocks[block].successors = targets.into_iter().map(Into::into).collect();
        }
    }
}

fn plain_access(flags: AccessFlags, ty: Type, address: Value, align: u64) -> MemoryAccess {
    let space = address.ty.address_space().unwrap_or_default();
    MemoryAccess { flags, ty, space, base_align: align, ..MemoryAccess::default() }
}

/// A plain branch takes the whole wave one way, and no stage turns it into anything else.
fn refuse_divergent_branches(
    function: &mut Function,
    subtarget: &Subtarget,
) -> Result<(), VerifyError> {
    if subtarget.lanes() == 1 || function.insts().all(|inst| inst.opcode != G_BRCOND) {
        return Ok(());
    }
    let flow = ControlFlow::new(function);
    uniformity::analyse(function, subtarget, &flow);
    let is_divergent = |value: Operand| value.reg().is_some_and(|reg| !function.regs[reg].uniform);
    match function.insts().find(|inst| inst.opcode == G_BRCOND && is_divergent(inst.source(0))) {
        Some(branch) => Err(VerifyError {
            inst: Some(branch.id),
            message: "the condition can differ between lanes; use `G_SELECT`, or the target's \
                      instructions for divergent control flow"
                .into(),
        }),
        None => Ok(()),
    }
}
