//! One lane's view of the instruction that it runs.

use super::meaning::Values;
use super::promises::{FLOAT_PROMISES, under_flags};
use super::{Meaning, Value};
use crate::generic::G_SELECT;
use crate::isa::operand_types::anything;
use crate::isa::{Number, OperandType, Storage, Subtarget, attributes};
use crate::mir::{AddressSpace, Block, FloatMode, Function, InstFlags, InstRef, Operand, Type};

/// Why a run says nothing about a function.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Halt {
    /// It met an instruction that has no meaning.
    #[error("`{0}` has no meaning")]
    NoMeaning(String),
    /// It met something that the interpreter does not model.
    #[error("the interpreter does not model {0}")]
    Unmodelled(&'static str),
    /// What it would do next is undefined.
    #[error("its behaviour is undefined: {0}")]
    Undefined(&'static str),
    /// It took too long.
    #[error("it ran out of steps")]
    OutOfSteps,
}

/// What an instruction asks its wave to do next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Control {
    /// Go to a block.
    Jump(Block),
    /// Return to the caller.
    Return,
    /// End the wave.
    End,
    /// Call the function at this address.
    Call(u64),
    /// Call it, and return what it returns.
    TailCall(u64),
    /// Wait for the other waves of the work-group.
    Barrier,
    /// Abort.
    Trap,
    /// Give up.
    Halt(Halt),
}

/// The state that meanings read and write.
pub trait Machine {
    /// All of an operand as a lane sees it: the register, or a literal.
    fn read(&mut self, operand: Operand, lane: u32) -> Value;
    /// The active lanes.
    fn exec(&self) -> u64;
    /// Changes the active lanes, from the next instruction on.
    fn set_exec(&mut self, lanes: u64);
    /// The mode register, as the target lays it out.
    fn mode_register(&self) -> u32;
    /// Changes it, from the next instruction on.
    fn set_mode_register(&mut self, bits: u32);
    /// Reads whole bytes.
    fn load(&mut self, space: AddressSpace, address: u64, bits: u32, lane: u32) -> Value;
    /// Writes whole bytes.
    fn store(&mut self, space: AddressSpace, address: u64, value: &Value, lane: u32);
    /// The private address at which the free stack starts.
    fn stack_pointer(&mut self) -> u32;
    /// Changes it, from the next instruction on, to the greatest that any lane asks for.
    fn set_stack_pointer(&mut self, address: u32);
    /// Records something that the world outside can see.
    fn event(&mut self, kind: u32, value: &Value);
    /// A seeded value that depends on `key` alone, and so is the same in every run of a check.
    fn unknown(&self, key: u64) -> u64;
    /// Some bits that nothing may rely on.
    fn garbage(&mut self, bits: u32) -> Value;
    /// Says what comes after this instruction.
    fn control(&mut self, control: Control);
}

/// An instruction, being run by one lane. A scalar instruction is run by the first active one.
pub struct Lane<'a> {
    /// The CPU.
    pub subtarget: &'a Subtarget,
    /// The function.
    pub function: &'a Function,
    /// The instruction.
    pub inst: InstRef<'a>,
    /// The lane's number in its wave.
    pub index: u32,
    /// The floating-point mode. No part of it is dynamic.
    pub mode: FloatMode,
    /// The wave.
    pub machine: &'a mut dyn Machine,
    /// Into how many elements `each` has cut the values at hand.
    pub(super) elements: u32,
    /// Whether an undefined condition has chosen the branch at hand.
    pub(super) guessing: bool,
}

impl<'a> Lane<'a> {
    /// Lane 0, about to run `inst`.
    pub(super) fn new(
        subtarget: &'a Subtarget,
        function: &'a Function,
        inst: InstRef<'a>,
        mode: FloatMode,
        machine: &'a mut dyn Machine,
    ) -> Self {
        let mode = subtarget.target.effective_mode(subtarget.features, mode);
        Self { subtarget, function, inst, index: 0, mode, machine, elements: 1, guessing: false }
    }

    /// All of a register, whatever its type.
    pub fn register(&mut self, operand: Operand) -> Value {
        self.machine.read(operand, self.index)
    }

    /// The declared type of a source.
    #[inline]
    pub fn source_type(&self, index: usize) -> &'static OperandType {
        let declared = self.subtarget.def(self.inst.opcode).source_type(index);
        declared.unwrap_or(&anything)
    }

    /// The declared type of a result.
    #[inline]
    pub fn result_type(&self, index: usize) -> &'static OperandType {
        let declared = self.subtarget.def(self.inst.opcode).result_type(index);
        declared.unwrap_or(&anything)
    }

    /// A source as the meaning sees it: through its modifiers, and at its declared size.
    #[inline]
    pub fn source(&mut self, index: usize) -> Value {
        let (operand, declared) = (self.inst.source(index), self.source_type(index));
        let mut value = self.machine.read(operand, self.index);
        let storage = self.subtarget.storage(self.subtarget.bank_of(self.function, operand));
        let is_boolean = self.function.ty(operand).bits() == 1;
        if self.is_generic() {
            if is_boolean && storage == Storage::LaneMask {
                value = value.extract(self.index, 1);
            }
        } else {
            if declared.bits == 1 && (storage != Storage::PerLane || value.width() == 0) {
                value = value.extract(self.index, 1);
            } else if is_boolean
                && storage == Storage::PerLane
                && self.subtarget.storage(declared.bank) == Storage::LaneMask
            {
                value = self.votes(|lane| lane.register(operand));
            }
            value = self.subtarget.target.read_source(self, index, value);
        }
        match self.type_of(operand, declared) {
            Type::NONE => value,
            ty => value.typed(ty),
        }
    }

    /// Runs the instruction, and adds what it writes for each result to `results`.
    pub(super) fn execute(&mut self, meaning: &Meaning, results: &mut Vec<Value>) {
        let (first, count) = (results.len(), self.inst.results().len());
        let declared = self.subtarget.def(self.inst.opcode).sources.len();
        let is_generic = self.is_generic();
        let flags = if is_generic { self.inst.flags & FLOAT_PROMISES } else { InstFlags::empty() };
        let mut sources = Values::new();
        let mut is_poison = false;
        for index in 0..declared.min(self.inst.sources().len()) {
            let mut source = self.source(index);
            if !flags.is_empty() && self.source_type(index).number == Number::Float {
                source = under_flags(&source, flags);
                is_poison |= source.is_poison();
            }
            sources.push(source);
        }
        self.run(meaning, &sources, |value| results.push(value));
        if results.len() == first + 1 && count > 1 && self.result_type(0).repeated {
            let (whole, bits) = (results.remove(first), self.type_of_result(0).bits());
            results.extend((0..count as u32).map(|index| whole.extract(index * bits, bits)));
        }
        results.resize(first + count, Value::default().poisoned_if(true));
        for (index, result) in results[first..].iter_mut().enumerate() {
            *result = result.typed(self.type_of_result(index));
            if !is_generic {
                *result = self.subtarget.target.write_result(self, index, std::mem::take(result));
            } else if !flags.is_empty() {
                if self.result_type(index).number == Number::Float || self.inst.opcode == G_SELECT {
                    *result = under_flags(result, flags);
                }
                if is_poison || result.is_poison() {
                    *result = self.machine.garbage(result.width());
                }
            }
        }
    }

    /// The mask of the active lanes in which a condition holds.
    pub fn votes(&mut self, mut condition: impl FnMut(&mut Self) -> Value) -> Value {
        self.active_lanes().fold(Value::new(self.subtarget.lanes(), 0), |all, index| {
            all.insert(&self.as_lane(index, &mut condition).resized(1), index)
        })
    }

    /// The type that the meaning gives a result.
    #[inline]
    pub fn type_of_result(&self, index: usize) -> Type {
        let result = self.inst.result(index);
        match self.type_of(result, self.result_type(index)) {
            Type::NONE => Type::scalar(self.subtarget.register_bits(self.function, result)),
            ty => ty,
        }
    }

    #[inline]
    fn type_of(&self, operand: Operand, declared: &OperandType) -> Type {
        match u32::from(declared.bits) {
            0 if self.is_generic() => self.function.ty(operand),
            0 => Type::NONE,
            bits => Type::vector(declared.lanes, Type::scalar(bits / u32::from(declared.lanes))),
        }
    }

    /// Whether the instruction is a generic one, whose operands are as their types say.
    #[inline]
    pub fn is_generic(&self) -> bool {
        self.subtarget.is(self.inst.opcode, attributes::generic)
            && self.subtarget.def(self.inst.opcode).format.execution
                == crate::isa::Execution::ByBank
    }

    /// Runs `body` as another lane, active or not.
    pub fn as_lane<T>(&mut self, index: u32, body: impl FnOnce(&mut Self) -> T) -> T {
        let own = std::mem::replace(&mut self.index, index % self.subtarget.lanes());
        let result = body(self);
        self.index = own;
        result
    }

    /// The numbers of the active lanes, from the lowest.
    pub fn active_lanes(&self) -> impl Iterator<Item = u32> + use<> {
        set_bits(self.machine.exec())
    }

    /// The bits of a value that decides what the machine does, and so must be defined.
    pub fn relies_on(&mut self, value: &Value) -> u64 {
        if self.guessing || !value.is_defined() {
            self.halt(Halt::Undefined("a branch or an address depends on undefined bits"));
        }
        value.u64()
    }

    /// Gives up on the run.
    pub fn halt(&mut self, why: Halt) {
        self.machine.control(Control::Halt(why));
    }
}

/// The places of the set bits, from the lowest.
pub(super) fn set_bits(mut mask: u64) -> impl Iterator<Item = u32> + Clone {
    std::iter::from_fn(move || {
        let place = (mask != 0).then(|| mask.trailing_zeros());
        mask &= mask.wrapping_sub(1);
        place
    })
}
