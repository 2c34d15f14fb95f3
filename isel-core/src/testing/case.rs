//! A function built around one match of a pattern.

use fastrand::Rng;
use smallvec::SmallVec;

use super::ValueKind;
use super::machine::Machine;
use super::numbers::Numbers;
use super::sketch::{Content, ForcedShape, NodeId, Sketch};
use super::typing::Typing;
use crate::generic::*;
use crate::isa::attributes::{
    always_uniform, generic, loads, no_fallthrough, side_effects, source_of_divergence, stores,
    terminator,
};
use crate::isa::{Number, Opcode, OperandClass, OperandType, Storage};
use crate::mir::{
    Access, AccessFlags, Block, FloatMode, FrameObject, Function, Inst, InstFlags, InstHeader,
    MemoryAccess, Operand, Predicate, Progress, Reg, SymbolData, Type, VerifyError,
    broken_type_rule, verify,
};
use crate::rules::Rule;

/// Everything that decides a case but the machine and the mode.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    /// Seeds the instructions and their types.
    pub structure: u64,
    /// Seeds the constants, flags and memory operands.
    pub details: u64,
    pub forced: Option<ForcedShape>,
    /// Whether to keep to what the target says can occur.
    pub is_strict: bool,
}

/// A register without a definition, which the test gives values.
#[derive(Clone, Copy, Debug)]
pub struct Input {
    pub reg: Reg,
    pub is_float: bool,
    pub is_boolean: bool,
}

#[derive(Clone)]
pub struct Case {
    pub function: Function,
    pub root: Inst,
    pub inputs: Vec<Input>,
    /// The root's results that something reads.
    pub outputs: Vec<Operand>,
    /// Values that must be 0 or 1 for a run to count.
    pub booleans: Vec<Operand>,
    /// The constants of the rules and the function, around which inputs are drawn.
    pub constants: Vec<i64>,
}

impl Case {
    /// A function whose root has the shape of all `rules`. Their guards may still refuse it.
    pub fn build(
        rules: &[&'static Rule],
        recipe: Recipe,
        machine: &Machine,
        mode: FloatMode,
    ) -> Option<Self> {
        let mut rng = Rng::with_seed(recipe.structure);
        let mut sketch = Sketch::new(&machine.subtarget, rng.fork(), recipe.forced);
        rules.iter().try_for_each(|rule| sketch.impose(rule.pattern))?;
        sketch.decorate([0.0, 0.0, 0.3, 0.6, 1.0][rng.usize(..5)]);
        let typing = Typing::solve(&sketch, machine, &mut rng, recipe.is_strict)?;

        let texts = rules.iter().flat_map(|rule| rule.conditions);
        let constants: Vec<_> = texts.flat_map(|text| super::numbers::mentioned_in(text)).collect();
        let mut rng = Rng::with_seed(recipe.details);
        let mut function = Function::new("test");
        (function.mode, function.progress) = (mode, Progress::Banked);
        function.info = rng.choice(&machine.infos).cloned();
        let block = function.add_block();
        let (inputs, outputs, booleans) = Default::default();
        let builder = Builder {
            numbers: Numbers::new(rng.fork(), &constants),
            case: Self { function, root: Inst::from_u32(0), inputs, outputs, booleans, constants },
            values: vec![None; sketch.nodes.len()],
            has_flags: rng.u8(..3) == 0,
            sketch: &sketch,
            typing,
            machine,
            rng,
            block,
        };
        builder.finish()
    }

    /// Checks that the function is well-formed, but for its inputs having no definitions.
    pub fn verify(&self, machine: &Machine) -> Result<(), VerifyError> {
        verify(&self.with_inputs_defined(), &machine.subtarget)
    }

    pub fn with_inputs_defined(&self) -> Function {
        let mut function = self.function.clone();
        let entry = function.layout[0];
        for input in &self.inputs {
            function.append(InstHeader::new(IMPLICIT_DEF, entry), &[input.reg.into()], &[]);
        }
        function.blocks[entry].insts.rotate_right(self.inputs.len());
        function
    }
}

/// What the reader of a value expects of it.
#[derive(Clone, Copy, Default)]
struct Expectation {
    is_float: bool,
    is_boolean: bool,
    is_uniform: bool,
}

struct Builder<'a> {
    case: Case,
    sketch: &'a Sketch<'a>,
    typing: Typing,
    machine: &'a Machine,
    rng: Rng,
    numbers: Numbers,
    values: Vec<Option<Operand>>,
    has_flags: bool,
    block: Block,
}

impl Builder<'_> {
    fn finish(mut self) -> Option<Case> {
        self.value(Sketch::ROOT, Expectation::default())?;
        let root = self.case.function.inst(self.case.root);
        let (opcode, results) = (root.opcode, SmallVec::<[Operand; 2]>::from_slice(root.results()));
        // Rules differ by which results are read, so some are not.
        let has_effect =
            self.machine.subtarget.is(opcode, stores.and(side_effects).and(terminator));
        let certain = if has_effect { usize::MAX } else { self.rng.usize(..results.len().max(1)) };
        let read = results
            .iter()
            .enumerate()
            .filter(|&(index, _)| index == certain || self.rng.u8(..3) != 0);
        self.case.outputs = read.map(|(_, result)| result.plain()).collect();
        if self.machine.subtarget.is(opcode, terminator) {
            let next = self.case.function.add_block();
            self.case.function.layout.pop();
            let position =
                self.case.function.layout.iter().position(|&block| block == self.block)?;
            self.case.function.layout.insert(position + 1, next);
            if !self.machine.subtarget.is(opcode, no_fallthrough) {
                self.case.function.blocks[self.block].successors.push(next.into());
            }
            self.block = next;
        }
        for output in self.case.outputs.clone() {
            self.keep_alive(output);
        }
        Some(self.case)
    }

    fn keep_alive(&mut self, value: Operand) {
        self.case.function.append(InstHeader::new(FAKE_USE, self.block), &[], &[value]);
    }

    fn new_reg(&mut self, ValueKind { ty, bank }: ValueKind, is_uniform: bool) -> Reg {
        let reg = self.case.function.add_reg(ty, bank);
        self.case.function.regs[reg].uniform =
            is_uniform || self.machine.subtarget.storage(bank) == Storage::Shared;
        reg
    }

    fn value(&mut self, id: NodeId, mut expected: Expectation) -> Option<Operand> {
        let id = self.sketch.resolve(id);
        if let Some(value) = self.values[id] {
            return Some(value);
        }
        let (node, kind) = (&self.sketch.nodes[id], self.typing.kinds[id]);
        expected.is_uniform |= node.uniform == Some(true);
        let value = match node.content {
            Content::Open | Content::Alias(_) => self.input(kind, expected, node.uniform),
            Content::Constant(known) => self.constant(kind, known, expected),
            Content::Instruction { opcode, result, ref sources } => {
                let value = self
                    .instruction(id, opcode, sources, expected)?
                    .get(result)
                    .copied()
                    .unwrap_or_default();
                if id != Sketch::ROOT && !node.needs_one_use && self.rng.u8(..6) == 0 {
                    self.keep_alive(value);
                }
                value
            }
        };
        self.values[id] = Some(value);
        Some(value)
    }

    fn input(&mut self, kind: ValueKind, expected: Expectation, uniform: Option<bool>) -> Operand {
        let is_uniform = expected.is_uniform || uniform.is_none() && self.rng.u8(..5) == 0;
        // Results of an unmerge reach rules as subregisters.
        let part = crate::mir::SubReg::new(kind.ty.bits(), kind.ty.bits());
        let is_part = kind.ty.is_scalar()
            && kind.ty.bits() == part.bits()
            && self.machine.subtarget.registers.has_sub(part)
            && !expected.is_boolean
            && self.rng.u8(..10) == 0;
        let ty = if is_part { Type::vector(2, kind.ty) } else { kind.ty };
        let reg = self.new_reg(ValueKind { ty, ..kind }, is_uniform);
        self.case.inputs.push(Input {
            reg,
            is_float: expected.is_float,
            is_boolean: expected.is_boolean,
        });
        if is_part { Operand::from(reg).with_sub(part) } else { reg.into() }
    }

    fn constant(&mut self, kind: ValueKind, known: Option<i64>, expected: Expectation) -> Operand {
        let value = match known {
            Some(value) => crate::mir::sign_extend(value, kind.ty.bits()),
            None if expected.is_boolean && kind.ty.bits() > 1 => self.rng.i64(0..2),
            None => self.numbers.constant(kind.ty, expected.is_float),
        };
        self.case.constants.push(value);
        let is_float =
            expected.is_float && kind.ty.is_scalar() && matches!(kind.ty.bits(), 16 | 32 | 64);
        let reg = self.new_reg(kind, true).into();
        let header = InstHeader::new(if is_float { G_FCONSTANT } else { G_CONSTANT }, self.block);
        self.case.function.append(header, &[reg], &[value.into()]);
        reg
    }

    fn instruction(
        &mut self,
        id: NodeId,
        opcode: Opcode,
        sources: &[NodeId],
        expected: Expectation,
    ) -> Option<SmallVec<[Operand; 2]>> {
        let (subtarget, kinds) = (&self.machine.subtarget, self.typing.results[id].clone());
        let def = subtarget.def(opcode);
        let mut operands = SmallVec::<[Operand; 4]>::new();
        for (index, &source) in sources.iter().enumerate() {
            let declared = def.source_type(index)?;
            if !self.sketch.nodes[source].is_value {
                operands.push(self.other_operand(
                    source,
                    opcode,
                    declared,
                    self.typing.kinds[id].ty,
                )?);
                continue;
            }
            let is_condition = self.machine.domain.is_boolean(subtarget, opcode, index);
            let passes_on = !def.results.is_empty() && declared.variable == def.results[0].variable;
            let of_source = Expectation {
                is_float: declared.number == Number::Float
                    || expected.is_float && def.results.iter().all(|ty| ty.number != Number::Float),
                is_boolean: is_condition
                    || expected.is_boolean && passes_on && self.rng.u8(..4) != 0,
                is_uniform: expected.is_uniform || matches!(opcode, G_BRCOND | G_STACKRESTORE),
            };
            let value = self.value(source, of_source)?;
            self.case.booleans.extend(is_condition.then_some(value));
            operands.push(value);
        }
        if matches!(opcode, G_PHI | PHI) && operands.is_empty() {
            operands = self.join(*kinds.first()?);
        }

        let regs = &self.case.function.regs;
        let is_uniform = subtarget.is(opcode, always_uniform)
            || !subtarget.is(opcode, source_of_divergence.and(loads))
                && operands.iter().filter_map(|operand| operand.reg()).all(|reg| regs[reg].uniform);
        let results: SmallVec<[Operand; 2]> =
            kinds.iter().map(|&kind| self.new_reg(kind, is_uniform).into()).collect();
        let mut header = InstHeader::new(opcode, self.block);
        if self.has_flags && subtarget.is(opcode, generic) {
            header.flags = self.flags(opcode);
        }
        if subtarget.is(opcode, loads.and(stores)) {
            header.access = self.access(id, opcode, &results, &operands).into();
        }
        let function = &mut self.case.function;
        self.case.root = function.append(header, &results, &operands);
        // Rules may count on what the verifier has seen to, such as a width being in range.
        broken_type_rule(function, function.inst(self.case.root)).is_none().then_some(results)
    }

    fn flags(&mut self, opcode: Opcode) -> InstFlags {
        let def = self.machine.subtarget.def(opcode);
        let possible = match opcode {
            G_ADD | G_SUB | G_MUL | G_SHL | G_TRUNC => InstFlags::NUW | InstFlags::NSW,
            G_PTR_ADD => InstFlags::NUW | InstFlags::NUSW | InstFlags::INBOUNDS,
            G_LSHR | G_ASHR => InstFlags::EXACT,
            G_OR => InstFlags::DISJOINT,
            G_ZEXT => InstFlags::NNEG,
            G_SELECT => InstFlags::FAST_MATH,
            _ if def.sources.iter().any(|source| source.ty.number == Number::Float) => {
                InstFlags::FAST_MATH
            }
            _ => InstFlags::empty(),
        };
        possible & InstFlags::from_bits_truncate(self.rng.u32(..) | self.rng.u32(..))
    }

    /// An operand that is no register. `result` is the type of its instruction's result.
    fn other_operand(
        &mut self,
        id: NodeId,
        opcode: Opcode,
        declared: &OperandType,
        result: Type,
    ) -> Option<Operand> {
        if let Content::Constant(Some(value)) = self.sketch.nodes[self.sketch.resolve(id)].content {
            return Some(value.into());
        }
        let function = &mut self.case.function;
        let predicates = |is_float| {
            Predicate::ALL.iter().filter(move |predicate| predicate.is_float() == is_float)
        };
        Some(match declared.class {
            OperandClass::IntegerLiteral => self.numbers.constant(result, false).into(),
            OperandClass::FloatLiteral => self.numbers.constant(result, true).into(),
            OperandClass::IntegerPredicate | OperandClass::FloatPredicate => {
                let choices: Vec<_> =
                    predicates(declared.class == OperandClass::FloatPredicate).collect();
                (*self.rng.choice(choices)?).into()
            }
            OperandClass::Block => {
                let to = function.add_block();
                function.blocks[self.block].successors.push(to.into());
                to.into()
            }
            OperandClass::Any if opcode == G_FRAME_INDEX => {
                let name = function.add_text(&format!("%stack.{}", function.frame.len()));
                function
                    .frame
                    .push(FrameObject { name, size: 1 << 12, align: 16, fixed_offset: None })
                    .into()
            }
            OperandClass::Any => {
                let name = function.add_text("@global");
                function.symbols.push(SymbolData { name, offset: 0, flags: None.into() }).into()
            }
            OperandClass::Immediate | OperandClass::Value => self.numbers.immediate().into(),
        })
    }

    /// Ends the block with a branch around another, and returns the operands of a phi at the join.
    fn join(&mut self, kind: ValueKind) -> SmallVec<[Operand; 4]> {
        let [first, second] = [(); 2].map(|()| self.input(kind, Expectation::default(), None));
        let scalar = ValueKind {
            ty: Type::scalar(self.machine.subtarget.registers.unit_bits()),
            bank: crate::mir::Bank(0),
        };
        let condition = self.input(
            scalar,
            Expectation { is_boolean: true, is_uniform: true, is_float: false },
            None,
        );
        let (from, function) = (self.block, &mut self.case.function);
        let (between, join) = (function.add_block(), function.add_block());
        function.append(InstHeader::new(G_BRCOND, from), &[], &[condition, join.into()]);
        function.blocks[from].successors.extend([join.into(), between.into()]);
        function.blocks[between].successors.push(join.into());
        self.block = join;
        [first, from.into(), second, between.into()].into()
    }

    fn access(
        &mut self,
        id: NodeId,
        opcode: Opcode,
        results: &[Operand],
        sources: &[Operand],
    ) -> Access {
        let (subtarget, function) = (&self.machine.subtarget, &mut self.case.function);
        let value = results
            .first()
            .or(sources.first())
            .map_or(Type::scalar(32), |&value| function.ty(value));
        let is_narrow = matches!(opcode, G_ZEXTLOAD | G_SEXTLOAD)
            || matches!(opcode, G_LOAD | G_STORE) && value == Type::scalar(32) && self.rng.bool();
        let ty = match self.sketch.nodes[id].memory_bits {
            Some(bits) if bits != value.bits() => Type::scalar(bits),
            None if is_narrow => Type::scalar(8 << self.rng.u8(..2)),
            _ => value,
        };
        let (reads, writes) = (subtarget.is(opcode, loads), subtarget.is(opcode, stores));
        let mut flags = AccessFlags::empty();
        flags.set(AccessFlags::LOAD, reads);
        flags.set(AccessFlags::STORE, writes);
        flags.set(AccessFlags::ATOMIC, reads && writes);
        flags.set(AccessFlags::VOLATILE, self.rng.u8(..10) == 0);
        for fact in [AccessFlags::INVARIANT, AccessFlags::UNCLOBBERED, AccessFlags::DEREFERENCEABLE]
        {
            flags.set(fact, !writes && self.rng.bool());
        }
        let natural = u64::from(ty.bits().div_ceil(8).next_power_of_two());
        let base_align = match self.rng.u8(..4) {
            0 if !(reads && writes) => natural.min(4 << self.rng.u8(..3)),
            1 => natural.max(4),
            _ => natural,
        };
        let mut addresses = sources.iter().skip((opcode == G_STORE).into());
        let space = addresses.find_map(|&it| function.ty(it).address_space()).unwrap_or_default();
        function.accesses.push(MemoryAccess {
            flags,
            ty,
            space,
            base_align,
            ..MemoryAccess::default()
        })
    }
}
