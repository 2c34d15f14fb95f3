//! What ComplexPatterns and guards can see: the function from the root's place, read-only.

use crate::analysis::{ControlFlow, KnownBits, KnownBitsCache, ModeSwitches};
use crate::generic::ERASED;
use crate::isa::attributes::{
    calls, convergent, debug_info, effects, generic, loads, moves_immediate, reads_mode, strict,
    writes_mode,
};
use crate::isa::{Feature, Opcode, Properties, Subtarget};
use crate::mir::{
    AccessFlags, Bank, Block, Denormal, Denormals, FloatMode, Function, Inst, InstFlags,
    InstHeader, InstRef, MemoryAccess, Modifiers, Operand, Type, sign_extend, zero_extend,
};

/// How many instructions a read is moved past, at most.
const REACH: usize = 32;
/// The properties that tie an instruction to its place.
const ANCHORS: Properties = effects.and(loads).and(convergent);

/// The instruction being matched, called the root, and all that surrounds it.
pub struct Context<'a> {
    pub(super) function: &'a mut Function,
    pub(super) subtarget: &'a Subtarget,
    pub(super) flow: &'a ControlFlow,
    pub(super) root: Inst,
    pub(super) block: Block,
    /// The instructions of the block before the root.
    pub(super) before: Vec<Inst>,
    /// Those behind the root, the nearest last.
    pub(super) after: Vec<Inst>,
    /// What keeps an instruction from simply moving: also the mode, where that is switched.
    anchors: Properties,
    mode: FloatMode,
    pub(super) mode_switches: ModeSwitches,
    known_bits: KnownBitsCache,
}

impl<'a> Context<'a> {
    pub(super) fn new(
        function: &'a mut Function,
        subtarget: &'a Subtarget,
        flow: &'a ControlFlow,
    ) -> Self {
        let mode = subtarget.target.effective_mode(subtarget.features, function.mode);
        let mode_switches = ModeSwitches::new(function, subtarget);
        let (root, block) = (Inst::from_u32(0), Block::from_u32(0));
        Self {
            function,
            subtarget,
            flow,
            root,
            block,
            before: Vec::new(),
            after: Vec::new(),
            anchors: if mode_switches.any() { ANCHORS.and(reads_mode) } else { ANCHORS },
            mode,
            mode_switches,
            known_bits: Default::default(),
        }
    }

    /// The function. The root's block is being rebuilt, and its list is empty meanwhile.
    #[inline]
    pub fn function(&self) -> &Function {
        self.function
    }

    /// The CPU.
    #[inline]
    pub fn subtarget(&self) -> &'a Subtarget {
        self.subtarget
    }

    /// The function's blocks and cycles.
    pub fn flow(&self) -> &'a ControlFlow {
        self.flow
    }

    /// Whether the CPU has `feature`.
    #[inline]
    pub fn has(&self, feature: Feature) -> bool {
        self.subtarget.has(feature)
    }

    /// The floating-point mode at the root. Where the function has switched it, denormals are dynamic.
    #[inline]
    pub fn mode(&self) -> FloatMode {
        if self.is_in_entry_mode(self.root) {
            return self.mode;
        }
        let unknown = Denormals::both(Denormal::Dynamic);
        FloatMode { single: unknown, other: unknown, ..self.mode }
    }

    /// Whether an instruction certainly runs in the mode that the function was entered in.
    #[inline]
    pub fn is_in_entry_mode(&self, inst: Inst) -> bool {
        !self.mode_switches.covers(inst)
    }

    /// The instruction being matched.
    #[inline]
    pub fn root(&self) -> InstRef<'_> {
        self.function.inst(self.root)
    }

    /// The root's first result.
    #[inline]
    pub fn result(&self) -> Operand {
        self.root().result(0)
    }

    /// Whether the root has all of `flags`.
    #[inline]
    pub fn has_flags(&self, flags: InstFlags) -> bool {
        self.root().flags.contains(flags)
    }

    /// Whether an instruction's floating-point exceptions count, and so those of its replacement.
    #[inline]
    pub fn raises_exceptions(&self, inst: &InstHeader) -> bool {
        let is = |properties| self.subtarget.is(inst.opcode, properties);
        is(reads_mode)
            && !inst.flags.contains(InstFlags::NOFPEXCEPT)
            && (is(strict) || !is(generic))
    }

    /// The memory that the root reads or writes.
    #[inline]
    pub fn memory(&self) -> Option<&MemoryAccess> {
        self.root().memory()
    }

    /// The instructions of the root's block that come before it, the nearest first. Debug
    /// instructions are left out, so that they cannot change what a bounded search finds.
    pub fn preceding(&self) -> impl Iterator<Item = InstRef<'_>> {
        let insts = self.before.iter().rev().map(|&inst| self.function.inst(inst));
        insts.filter(|inst| inst.opcode != ERASED && !self.subtarget.is(inst.opcode, debug_info))
    }

    /// The type of a value.
    #[inline]
    pub fn ty(&self, value: Operand) -> Type {
        self.function.ty(value)
    }

    /// The size of a value's type or, for a register without one, of the register.
    #[inline]
    pub fn bits(&self, value: Operand) -> u32 {
        match self.ty(value).bits() {
            0 => self.untyped_bits(value),
            bits => bits,
        }
    }

    fn untyped_bits(&self, value: Operand) -> u32 {
        self.subtarget.register_bits(self.function, value)
    }

    /// The bank of a register.
    #[inline]
    pub fn bank(&self, value: Operand) -> Bank {
        self.subtarget.bank_of(self.function, value)
    }

    /// Whether a value is the same in all active lanes, whatever bank it is in.
    #[inline]
    pub fn is_uniform(&self, value: Operand) -> bool {
        match (value.reg(), value.phys()) {
            (Some(reg), _) => self.function.regs[reg].uniform,
            (_, Some(_)) => self.subtarget.storage(self.bank(value)) == crate::isa::Storage::Shared,
            _ => true,
        }
    }

    /// How many operands read the register that `value` is, or is a part of.
    #[inline]
    pub fn uses(&self, value: Operand) -> u32 {
        value.reg().map_or(u32::MAX, |reg| self.function.regs[reg].uses())
    }

    /// Whether folding the definition of `value` into its user lets it die.
    #[inline]
    pub fn has_one_use(&self, value: Operand) -> bool {
        self.uses(value) == 1
    }

    /// Whether two operands are the same value with the same modifiers.
    pub fn is_same(&self, first: Operand, second: Operand) -> bool {
        first.modifiers == second.modifiers
            && (first.plain() == second.plain()
                || self.constant(first).is_some_and(|value| {
                    self.constant(second) == Some(value) && self.ty(first) == self.ty(second)
                }))
    }

    /// The value of an immediate or a constant register, sign-extended from its type.
    #[inline]
    pub fn constant(&self, value: Operand) -> Option<i64> {
        if value.modifiers != Modifiers::NONE {
            return None;
        }
        match self.function.def_of(value) {
            Some(def) if self.subtarget.is(def.opcode, moves_immediate) => {
                self.moved_constant(def.id, value)
            }
            Some(_) => None,
            None => value.imm(),
        }
    }

    fn moved_constant(&self, def: Inst, value: Operand) -> Option<i64> {
        let def = self.function.inst(def);
        let whole = def.source(0).imm().filter(|_| super::probe::is_plain(def))?;
        Some(sign_extend(whole >> value.sub.offset().min(63), self.bits(value)))
    }

    /// The same, zero-extended.
    #[inline]
    pub fn unsigned_constant(&self, value: Operand) -> Option<u64> {
        let bits = if value.imm().is_some() { 64 } else { self.bits(value) };
        self.constant(value).map(|constant| zero_extend(constant, bits))
    }

    /// The bits that a value has on every run.
    #[inline]
    pub fn known(&self, value: Operand) -> KnownBits {
        self.known_bits.query(self.function, self.subtarget).of(value)
    }

    /// The instruction that computes exactly `value`, if it would give the same result in the
    /// root's place. Use this to fold an instruction, and [`Function::def_of`] only to learn
    /// facts about a value.
    #[inline]
    pub fn def(&self, value: Operand) -> Option<InstRef<'_>> {
        let def = self.function.inst(self.function.regs[value.unmodified_reg()?].def()?);
        let is_near = def.block == self.block && !self.subtarget.is(def.opcode, self.anchors);
        (is_near || self.can_move_to_root(def.id)).then_some(def)
    }

    /// The sources of [`Self::def`], if that is an `opcode` with `N` of them.
    #[inline]
    pub fn sources_of<const N: usize>(
        &self,
        value: Operand,
        opcode: Opcode,
    ) -> Option<[Operand; N]> {
        self.function.def_of(value).filter(|def| def.opcode == opcode)?;
        self.def(value)?.sources().try_into().ok()
    }

    /// Lanes leave a cycle in different rounds, while a shared register keeps only the last
    /// round's value. So nothing that a cycle reads can be read after it instead.
    fn can_move_to_root(&self, def: Inst) -> bool {
        let def = self.function.inst(def);
        let is_same_mode = self.is_in_entry_mode(def.id) && self.is_in_entry_mode(self.root);
        if self
            .subtarget
            .is(def.opcode, if is_same_mode { ANCHORS } else { ANCHORS.and(reads_mode) })
        {
            return self.can_move_read(def);
        }
        !self.flow.cycles.is_left(def.block, self.block)
            || self.subtarget.is(def.opcode, moves_immediate) && def.source(0).imm().is_some()
    }

    /// Whether nothing between `def` and the root writes the memory, lanes or mode that it reads.
    fn can_move_read(&self, def: InstRef) -> bool {
        let is = |opcode, properties| self.subtarget.is(opcode, properties);
        let is_ordered = |inst: InstRef| inst.memory().is_some_and(|memory| !memory.is_simple());
        if def.block != self.block || is(def.opcode, effects) || is_ordered(def) {
            return false;
        }
        let is_invariant =
            def.memory().is_some_and(|memory| memory.flags.contains(AccessFlags::INVARIANT));
        let sees_writes = is(def.opcode, convergent) || is(def.opcode, loads) && !is_invariant;
        let barriers = if sees_writes { effects } else { writes_mode.and(calls) };

        let stop = |inst: &InstRef| {
            inst.id == def.id || is(inst.opcode, barriers) || sees_writes && is_ordered(*inst)
        };
        self.preceding().take(REACH).find(stop).is_some_and(|inst| inst.id == def.id)
    }
}
