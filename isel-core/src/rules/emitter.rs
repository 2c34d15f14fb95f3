//! Building the instructions that replace a root.

use std::ops::Deref;

use cranelift_entity::EntityRef;
use cranelift_entity::packed_option::PackedOption;
use smallvec::SmallVec;

use super::{Context, Emission, Replacement};
use crate::analysis::ControlFlow;
use crate::generic::{COPY, G_CONSTANT, G_UNMERGE_VALUES, INSERT_SUBREG, REG_SEQUENCE};
use crate::isa::attributes::{
    always_uniform, calls, generic, loads, reads_mode, source_of_divergence, stores,
};
use crate::isa::{Execution, OpcodeDef, OperandClass, OperandType, Storage, Subtarget};
use crate::mir::{
    Access, Bank, Function, Inst, InstFlags, InstHeader, MemoryAccess, Operand, OperandFlags,
    OperandKind, PhysReg, RegClass, RuleId, Type, sign_extend,
};

/// The bank that constants are made in.
const CONSTANT_BANK: Bank = Bank(0);

/// Builds instructions just before the root. It dereferences to the [`Context`].
pub struct Emitter<'a> {
    pub(super) cx: Context<'a>,
    /// What was built for the present root, in order.
    pub(super) built: Vec<Inst>,
    /// What built instructions take from the root.
    pub(super) template: InstHeader,
    /// The registers from here on were made for the present root.
    pub(super) first_temporary: usize,
    pub(super) doomed: Vec<Inst>,
    /// Whether the block that is being walked started with a phi.
    pub(super) has_phis: bool,
}

impl<'a> Deref for Emitter<'a> {
    type Target = Context<'a>;

    #[inline]
    fn deref(&self) -> &Context<'a> {
        &self.cx
    }
}

impl<'a> Emitter<'a> {
    /// An emitter that is ready to [walk](Self::walk) a function.
    pub fn new(
        function: &'a mut Function,
        subtarget: &'a Subtarget,
        flow: &'a ControlFlow,
    ) -> Self {
        let cx = Context::new(function, subtarget, flow);
        let template = InstHeader::new(COPY, cx.block);
        Self {
            cx,
            built: Vec::new(),
            template,
            first_temporary: 0,
            doomed: Vec::new(),
            has_phis: false,
        }
    }

    /// The read-only view.
    #[inline]
    pub fn context(&self) -> &Context<'a> {
        &self.cx
    }

    /// What has been built for the present root.
    pub fn built(&self) -> &[Inst] {
        &self.built
    }

    /// The function, for a pass or a repair to change in place.
    #[inline]
    pub fn function_mut(&mut self) -> &mut Function {
        self.cx.function
    }

    #[inline]
    pub(super) fn set_root(&mut self, root: Inst) {
        self.cx.root = root;
        self.template = *self.cx.root();
        self.first_temporary = self.cx.function.regs.len();
    }

    #[inline]
    pub(super) fn begin_rule(&mut self, rule: RuleId, folded_load: Option<Operand>) {
        self.template.rule = rule.into();
        if let (None, Some(load)) = (self.template.access.expand(), folded_load) {
            self.template.access =
                self.function().def_of(load).map_or(None.into(), |def| def.access);
        }
    }

    /// Adds a memory operand, for [`Emission::access`].
    pub fn add_access(&mut self, access: MemoryAccess) -> Access {
        self.cx.function.accesses.push(access)
    }

    /// Builds an instruction and returns its first result. Sources with defaults may be left out,
    /// and an immediate will do for any value.
    #[inline]
    pub fn build(&mut self, emission: Emission, sources: &[Operand]) -> Operand {
        self.build_named(emission, sources, &[])
    }

    #[doc(hidden)]
    #[inline(never)]
    pub fn build_named(
        &mut self,
        emission: Emission,
        given: &[Operand],
        named: &[(usize, Operand)],
    ) -> Operand {
        let def = self.subtarget().def(emission.opcode);
        let is_complete = given.len() >= def.sources.len() && named.is_empty();
        if is_complete && given.iter().all(is_whole_register) {
            return self.build_from(&emission, def, given);
        }
        let mut sources = SmallVec::<[Operand; 8]>::from_slice(given);
        for source in def.sources.iter().skip(given.len()).filter(|source| !source.ty.repeated) {
            sources.push(source.default.map_or(Operand::NONE, Operand::from));
        }
        let sources = &mut sources[..];
        for &(index, value) in named {
            sources[index] = value;
        }
        for index in 0..sources.len() {
            if !is_whole_register(&sources[index]) {
                sources[index] = self.prepare_source(&emission, def, sources, index);
            }
        }
        self.build_from(&emission, def, sources)
    }

    fn build_from(&mut self, emission: &Emission, def: &OpcodeDef, sources: &[Operand]) -> Operand {
        let is = |properties| self.subtarget().is(emission.opcode, properties);
        let uniform = is(always_uniform)
            || !is(source_of_divergence) && sources.iter().all(|&it| self.is_uniform(it));
        let (header, count) =
            (self.header_for(emission), self.result_count(emission, def, sources));
        if count == 1 {
            let result = self.new_result(emission, def, sources, 0, uniform);
            self.insert(header, &[result], sources);
            return result.plain();
        }
        let results: SmallVec<[_; 4]> = (0..count)
            .map(|index| self.new_result(emission, def, sources, index, uniform))
            .collect();
        self.insert(header, &results, sources);
        results.first().map_or(Operand::NONE, |first| first.plain())
    }

    #[inline(always)]
    fn new_result(
        &mut self,
        emission: &Emission,
        def: &OpcodeDef,
        sources: &[Operand],
        index: usize,
        uniform: bool,
    ) -> Operand {
        let (ty, bank) = self.result_shape(emission, def, sources, index);
        let uniform = uniform || self.subtarget().storage(bank) == Storage::Shared;
        let reg = self.cx.function.add_reg(ty, bank);
        self.cx.function.regs[reg].uniform = uniform;
        let mut result = Operand::from(reg).with(emission.modifiers.when(index == 0));
        result.flags.set(
            OperandFlags::EARLY_CLOBBER,
            def.result_type(index).is_some_and(|ty| ty.early_clobber),
        );
        result
    }

    /// Builds an instruction exactly as given.
    #[inline]
    pub fn insert(&mut self, header: InstHeader, results: &[Operand], sources: &[Operand]) -> Inst {
        let inst = self.cx.function.create(header, results, sources);
        self.cx.mode_switches.inherit(inst, self.cx.root);
        self.built.push(inst);
        inst
    }

    /// The header of a new instruction: the root's place and origin, and those of its flags that
    /// hold for anything.
    #[inline]
    pub fn header_for(&self, emission: &Emission) -> InstHeader {
        let is = |properties| self.subtarget().is(emission.opcode, properties);
        let mut flags = emission.flags | self.template.flags & InstFlags::PLACEMENT;
        if is(reads_mode) && !is(generic) && !self.raises_exceptions(&self.template) {
            flags |= InstFlags::NOFPEXCEPT;
        }
        let access = match emission.access {
            Some(access) => access.into(),
            None if is(loads.and(stores)) => self.template.access,
            None => PackedOption::default(),
        };
        InstHeader {
            opcode: emission.opcode,
            form: Default::default(),
            flags,
            access,
            ..self.template
        }
    }

    /// Resolves a part of a register, and puts an immediate in a register where no encoding
    /// exists that could hold it.
    fn prepare_source(
        &mut self,
        emission: &Emission,
        def: &OpcodeDef,
        sources: &[Operand],
        index: usize,
    ) -> Operand {
        let (mut source, opcode) = (sources[index], emission.opcode);
        let is_move = matches!(opcode, COPY | REG_SEQUENCE | INSERT_SUBREG);
        let declared =
            def.source_type(index).filter(|ty| is_move || ty.class == OperandClass::Value);
        let Some(declared) = declared else { return source };
        let part_bits = source.sub.bits();
        if source.reg().is_some()
            && let Some(reader) = self.reader(opcode)
        {
            source = self.resolve(source, reader);
            source = self.constant(source).map_or(source, Operand::from);
        }
        let Some(value) = source.imm() else { return source };
        if def.format.execution != Execution::ByBank {
            return source.reading(sign_extend(value, declared.bits.into()).into());
        }
        let ty = match sources.get(index + 1).map(|next| next.kind()) {
            _ if part_bits != 0 => Type::scalar(part_bits),
            Some(OperandKind::SubReg(place)) => Type::scalar(place.bits()),
            _ => self.constant_type(emission, def, sources, declared),
        };
        let is_local = is_move || ty.bits() == 1;
        let bank =
            if is_local { self.first_shape(emission, def, sources).1 } else { CONSTANT_BANK };
        self.constant_in(ty, bank, value)
    }

    fn constant_type(
        &self,
        emission: &Emission,
        def: &OpcodeDef,
        sources: &[Operand],
        declared: &OperandType,
    ) -> Type {
        let like_result =
            def.results.first().is_some_and(|result| result.variable == declared.variable);
        match self.type_of_variable(def, sources, declared) {
            Some(ty) => ty,
            None if declared.bits != 0 => Type::scalar(declared.bits.into()),
            None if like_result => self.first_shape(emission, def, sources).0,
            None => Type::scalar(32),
        }
    }

    /// The type of a register among `sources` that is declared with the same variable as `like`.
    fn type_of_variable(
        &self,
        def: &OpcodeDef,
        sources: &[Operand],
        like: &OperandType,
    ) -> Option<Type> {
        let variable = like.variable?;
        let is_alike =
            |index| def.source_type(index).is_some_and(|ty| ty.variable == Some(variable));
        let mut alike = sources.iter().enumerate().filter(|&(index, _)| is_alike(index));
        alike.find_map(|(_, &source)| source.reg().map(|_| self.ty(source)))
    }

    #[inline]
    fn result_count(&self, emission: &Emission, def: &OpcodeDef, sources: &[Operand]) -> usize {
        match sources {
            &[whole] if emission.opcode == G_UNMERGE_VALUES => {
                (self.bits(whole) / self.first_shape(emission, def, sources).0.bits().max(1))
                    as usize
            }
            _ => def.results.len(),
        }
    }

    fn first_shape(
        &self,
        emission: &Emission,
        def: &OpcodeDef,
        sources: &[Operand],
    ) -> (Type, Bank) {
        self.result_shape(emission, def, sources, 0)
    }

    /// What the rule says, or else the declaration, or else the root.
    #[inline(always)]
    fn result_shape(
        &self,
        emission: &Emission,
        def: &OpcodeDef,
        sources: &[Operand],
        index: usize,
    ) -> (Type, Bank) {
        let Some(declared) = def.result_type(index) else { return (Type::NONE, CONSTANT_BANK) };
        let at = if declared.repeated { 0 } else { index.min(1) };
        let ty = match emission.types[at] {
            Type::NONE if declared.bits != 0 => Type::scalar(declared.bits.into()),
            Type::NONE => self.inferred_type(def, sources, declared, at),
            ty => ty,
        };
        let bank = match (emission.banks[at], def.result_bank(index)) {
            (Bank::NONE, Bank::NONE) => self.bank(self.root().result(at)),
            (Bank::NONE, bank) | (bank, _) => bank,
        };
        (ty, bank)
    }

    /// The type of a source with the same variable, or else of the root's result at `index`.
    fn inferred_type(
        &self,
        def: &OpcodeDef,
        sources: &[Operand],
        declared: &OperandType,
        index: usize,
    ) -> Type {
        self.type_of_variable(def, sources, declared)
            .unwrap_or_else(|| self.sized_type(self.root().result(index)))
    }

    /// The type of a value or, if it has none, a scalar of its size.
    fn sized_type(&self, value: Operand) -> Type {
        match self.ty(value) {
            Type::NONE => Type::scalar(self.bits(value)),
            ty => ty,
        }
    }

    /// A register that holds a constant.
    pub fn constant_in(&mut self, ty: Type, bank: Bank, value: i64) -> Operand {
        let emission = Emission::of(G_CONSTANT).result(ty).result(bank);
        self.build(emission, &[sign_extend(value, ty.bits()).into()])
    }

    /// `value` in another bank, with its modifiers.
    pub fn copy_to(&mut self, bank: Bank, value: Operand) -> Operand {
        let emission = Emission::of(COPY).result(self.sized_type(value));
        value.reading(self.build(emission.result(bank), &[value.plain()]))
    }

    /// What a physical register held when the function was entered.
    pub fn value_on_entry(&mut self, reg: PhysReg) -> Operand {
        let (registers, entry) = (self.subtarget().registers, self.function().layout[0]);
        let ty = Type::scalar(self.bits(reg.into()));
        let header = InstHeader { block: entry, ..self.header_for(&Emission::of(COPY)) };
        let function = &mut *self.cx.function;
        let value = function.add_reg(ty, registers.phys_bank(reg)).into();
        let copy = function.create(header, &[value], &[reg.into()]);
        if entry == self.cx.block {
            &mut self.cx.before
        } else {
            &mut function.blocks[entry].insts
        }
        .insert(0, copy);

        let name = format!("${}", registers.phys_name(reg));
        let present = function.blocks[entry].live_ins.expand().map(|text| function.text(text));
        let others = present.into_iter().flat_map(|list| list.split(',')).map(str::trim);
        let all: Vec<_> =
            others.filter(|&it| !it.is_empty() && it != name).chain([&*name]).collect();
        let all = all.join(", ");
        function.blocks[entry].live_ins = function.add_text(&all).into();
        value
    }

    /// Narrows the class of a whole virtual register to fit `class`, if that can be done.
    #[inline]
    pub fn constrain(&mut self, value: Operand, class: RegClass) -> bool {
        let Some(reg) = value.reg().filter(|_| value.sub.is_whole()) else { return false };
        let info = &mut self.cx.function.regs[reg];
        let common = match info.class {
            RegClass::NONE => Some(class),
            present => self.cx.subtarget.registers.common_class(present, class),
        };
        info.class = common.unwrap_or(info.class);
        common.is_some()
    }

    /// The results of the instruction that defines `first`.
    pub fn results_beside<const N: usize>(&self, first: Operand) -> [Operand; N] {
        let def = self.function().def_of(first);
        std::array::from_fn(|index| def.map_or(Operand::NONE, |def| def.result(index)))
    }

    /// Makes `values` the root's results, and erases the root with all that only it used.
    #[inline]
    pub fn replace_root(&mut self, values: impl Replacement) {
        values.with_values(|values| self.replace_root_with(values));
    }

    #[inline(never)]
    fn replace_root_with(&mut self, values: &[Operand]) {
        match (self.root().results(), values) {
            (&[result], &[value]) => self.define(result, value),
            (&[], _) => {}
            _ => self.define_all(values),
        }
        self.erase(self.cx.root);
    }

    fn define_all(&mut self, values: &[Operand]) {
        let results = SmallVec::<[Operand; 4]>::from_slice(self.root().results());
        let values = SmallVec::<[Operand; 4]>::from_slice(match values {
            &[first] => self.function().def_of(first).map_or(values, |def| def.results()),
            _ => values,
        });
        for (&result, value) in results.iter().zip(values) {
            self.define(result, value.plain());
        }
    }

    /// Lets the instruction that computes `value` write `result` where it can, and copies otherwise.
    #[inline]
    fn define(&mut self, result: Operand, value: Operand) {
        let value = match value.imm() {
            Some(constant) => self.constant_in(self.ty(result), self.bank(result), constant),
            None => value,
        };
        let Some((def, index)) = self.redirectable(result, value) else {
            self.insert(self.header_for(&Emission::of(COPY)), &[result], &[value]);
            return;
        };
        if !self.has_narrow_class(result) {
            self.narrow_class(result);
        }
        let function = &mut *self.cx.function;
        let redirected = function.inst(def).results()[index].reading(result);
        function.set_operand(def, index, redirected);
        // Fast-math flags speak of an operation's operands too, so they fit no other generic one.
        let header = function.header_mut(def);
        if header.opcode == self.template.opcode
            || self.cx.subtarget.is(header.opcode, reads_mode)
                && !self.cx.subtarget.is(header.opcode, generic)
        {
            header.flags |= self.template.flags & InstFlags::FAST_MATH;
        }
    }

    /// A register can come with a class that is too wide for the instruction that now writes it.
    #[cold]
    fn narrow_class(&mut self, result: Operand) {
        if let Some(class) = self.default_class(result) {
            self.constrain(result, class);
        }
    }

    #[inline]
    fn redirectable(&self, result: Operand, value: Operand) -> Option<(Inst, usize)> {
        let is_fresh = value.reg()?.index() >= self.first_temporary && value.sub.is_whole();
        let def = self.function().def_of(value).filter(|_| is_fresh && self.uses(value) == 0)?;
        let (subtarget, function) = (self.subtarget(), self.function());
        let fits = if result.reg().is_none() {
            subtarget.is(def.opcode, calls)
        } else if subtarget.is(def.opcode, generic) {
            self.ty(result) == self.ty(value)
        } else {
            subtarget.register_bits(function, result) == subtarget.register_bits(function, value)
        };
        (fits && self.bank(result) == self.bank(value))
            .then_some((def.id, def.result_index(value)?))
    }
}

#[inline]
fn is_whole_register(source: &Operand) -> bool {
    source.reg().is_some() && source.sub.is_whole()
}
