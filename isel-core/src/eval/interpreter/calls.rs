//! Stack frames, calls and returns.

use cranelift_entity::{EntityRef, SecondaryMap};

use super::program::Code;
use super::registers::Contents;
use super::wave::Running;
use super::{Ending, Event, Subject};
use crate::eval::lane::set_bits;
use crate::eval::{Halt, Value};
use crate::mir::{Block, FrameIndex, InstRef, Operand, OperandFlags};

const MAX_DEPTH: usize = 256;
const STACK_ALIGN: u64 = 16;

/// One call of a function.
pub(super) struct Activation<'a> {
    pub code: &'a Code<'a>,
    pub block: Block,
    pub position: usize,
    pub exec_before_branches: u64,
    pub registers: Vec<Contents>,
    /// The private address of each stack object.
    pub objects: SecondaryMap<FrameIndex, u32>,
    pub is_tail_called: bool,
    entry_stack_pointer: u32,
}

impl<'a> Activation<'a> {
    /// Puts the function's stack objects on the stack.
    pub fn new(code: &'a Code<'a>, stack_pointer: &mut u32) -> Self {
        let (entry_stack_pointer, scale) =
            (*stack_pointer, code.environment.stack_scale(code.subtarget));
        let base = u64::from(entry_stack_pointer / scale);
        let (mut objects, mut top) = (SecondaryMap::new(), base);
        for (index, object) in &code.function.frame {
            let address = match object.fixed_offset {
                Some(offset) => base.wrapping_add_signed(offset),
                None => {
                    let address = top.next_multiple_of(object.align.clamp(1, 1 << 31));
                    top = address + u64::from(object.size as u32);
                    address
                }
            };
            objects[index] = address as u32;
        }
        *stack_pointer = (top.next_multiple_of(STACK_ALIGN) as u32).wrapping_mul(scale);
        Self {
            code,
            block: code.function.layout.first().copied().unwrap_or(Block::new(0)),
            position: 0,
            exec_before_branches: 0,
            registers: vec![Contents::default(); code.registers],
            objects,
            is_tail_called: false,
            entry_stack_pointer,
        }
    }
}

impl<'a> Running<'a, '_> {
    fn callee(&self, address: u64) -> Option<&'a Code<'a>> {
        let program = self.wave.program;
        program.by_address.get(&address).map(|&index| &program.functions[index])
    }

    pub(super) fn call(&mut self, address: u64, inst: InstRef) -> Result<(), Halt> {
        let Some(code) = self.callee(address) else {
            self.call_unknown(address, inst);
            return Ok(());
        };
        if self.wave.callers.len() == MAX_DEPTH {
            return Err(Halt::OutOfSteps);
        }
        let callee = Activation::new(code, &mut self.wave.stack_pointer);
        self.wave.callers.push(std::mem::replace(&mut self.wave.current, callee));
        Ok(())
    }

    pub(super) fn tail_call(&mut self, address: u64, inst: InstRef) -> Option<Ending> {
        let Some(code) = self.callee(address) else {
            self.call_unknown(address, inst);
            return self.leave(&[]);
        };
        self.wave.stack_pointer = self.wave.current.entry_stack_pointer;
        let callee = Activation::new(code, &mut self.wave.stack_pointer);
        self.wave.current = Activation { is_tail_called: true, ..callee };
        None
    }

    /// The arguments become part of an event, and the results come from the seed.
    fn call_unknown(&mut self, address: u64, inst: InstRef) {
        let event = self.world.outcome.events.len();
        self.world.outcome.events.push(Event::Call { address, lanes: self.wave.exec });
        let implicit =
            inst.sources().iter().filter(|operand| operand.flags.contains(OperandFlags::IMPLICIT));
        for &argument in implicit.clone().filter(|operand| !operand.is_def()) {
            self.observe(
                Subject::Argument { event, register: argument.phys() },
                argument,
                self.wave.exec,
            );
        }
        for (result, reg) in
            implicit.filter(|operand| operand.is_def()).filter_map(|&it| Some((it, it.phys()?)))
        {
            let seed = self.world.outcome.memory.seed.fork(!(event as u64)).fork(reg.first.into());
            let values: Vec<Value> =
                set_bits(self.wave.exec).map(|lane| seed.word(lane.into()).into()).collect();
            self.give(result, &values);
        }
    }

    /// Returns. Without a caller the run is over, and the registers in `results` are observed.
    pub(super) fn leave(&mut self, results: &[Operand]) -> Option<Ending> {
        self.wave.stack_pointer = self.wave.current.entry_stack_pointer;
        if let Some(caller) = self.wave.callers.pop() {
            self.wave.current = caller;
            return None;
        }
        for &result in results {
            if let Some(reg) = result.phys() {
                self.observe(Subject::Returned(reg), result, self.wave.first_exec);
            }
        }
        Some(Ending::Finished)
    }
}
