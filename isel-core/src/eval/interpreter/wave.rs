//! A wave's state, and its way from block to block.

use cranelift_entity::EntityRef;
use hashbrown::HashMap;

use super::calls::Activation;
use super::program::{Code, Program};
use super::registers::Contents;
use super::{Ending, Event, Outcome, Place, STACK_START, Subject, WaveStart};
use crate::eval::{Control, Halt, Machine, Seed, Sharing, Value};
use crate::isa::Storage;
use crate::mir::{AddressSpace, Block, Denormal, FloatMode, InstRef, Operand};

/// What the waves of a run share.
pub(super) struct World {
    pub outcome: Outcome,
    pub garbage: fastrand::Rng,
    pub is_reference: bool,
    pub is_traced: bool,
    pub step_limit: u64,
}

pub(super) struct Wave<'a> {
    pub program: &'a Program<'a>,
    pub number: u32,
    pub group: u32,
    pub exec: u64,
    pub first_exec: u64,
    pub mode: FloatMode,
    pub mode_register: u32,
    pub stack_pointer: u32,
    pub physical: HashMap<u16, Contents>,
    pub current: Activation<'a>,
    pub callers: Vec<Activation<'a>>,
}

impl<'a> Wave<'a> {
    pub fn new(
        program: &'a Program<'a>,
        entry: usize,
        start: &WaveStart,
        number: u32,
        world: &mut World,
    ) -> Self {
        let code = &program.functions[entry];
        let mode = settled(code.function.mode, world.outcome.memory.seed);
        let mut stack_pointer = STACK_START * code.environment.stack_scale(code.subtarget);
        let current = Activation::new(code, &mut stack_pointer);
        let mut wave = Self {
            program,
            number,
            group: start.group,
            exec: start.exec,
            first_exec: start.exec,
            mode,
            mode_register: code.environment.mode_register(mode),
            stack_pointer,
            physical: HashMap::new(),
            current,
            callers: Vec::new(),
        };
        let mut running = wave.running(world);
        for (register, values) in &start.registers {
            running.give(*register, values);
        }
        running.note_arrival();
        wave
    }

    pub fn running<'r>(&'r mut self, world: &'r mut World) -> Running<'a, 'r> {
        Running { wave: self, world, next: None, next_stack_pointer: None, results: Vec::new() }
    }
}

/// The mode with a choice made for whatever is dynamic.
fn settled(mut mode: FloatMode, seed: Seed) -> FloatMode {
    for (key, denormals) in (0..).zip([&mut mode.single, &mut mode.other]) {
        for treatment in [&mut denormals.input, &mut denormals.output] {
            if *treatment == Denormal::Dynamic {
                *treatment = [Denormal::Kept, Denormal::Flushed][seed.bits(key) as usize % 2];
            }
        }
    }
    mode
}

/// A wave whose turn it is.
pub(super) struct Running<'a, 'r> {
    pub wave: &'r mut Wave<'a>,
    pub world: &'r mut World,
    /// What the instruction at hand has asked for.
    next: Option<Control>,
    next_stack_pointer: Option<u32>,
    /// Room for the results of one instruction in all lanes.
    pub results: Vec<Value>,
}

impl<'a> Running<'a, '_> {
    #[inline]
    pub fn code(&self) -> &'a Code<'a> {
        self.wave.current.code
    }

    /// Runs to the end, or to a barrier.
    pub fn resume(&mut self, watched: &[Operand]) -> Result<Option<Ending>, Halt> {
        let ending = loop {
            self.world.outcome.steps += 1;
            if self.world.outcome.steps > self.world.step_limit {
                return Err(Halt::OutOfSteps);
            }
            let (code, at) = (self.code(), &mut self.wave.current);
            let block = &code.blocks[at.block];
            if at.position == block.body {
                at.exec_before_branches = self.wave.exec;
            }
            let Some(&inst) = block.insts.get(at.position) else {
                match block.falls_to {
                    Some(next) => self.go_to(next),
                    None => break Ending::Left(at.block),
                }
                continue;
            };
            at.position += 1;
            let inst = code.function.inst(inst);
            self.step(inst);
            if let Some(address) = self.next_stack_pointer.take() {
                self.wave.stack_pointer = address.wrapping_mul(self.stack_scale());
            }
            match self.next.take() {
                None => {}
                Some(Control::Barrier) => return Ok(None),
                Some(control) => {
                    if let Some(ending) = self.follow(control, inst)? {
                        break ending;
                    }
                }
            }
        };
        self.observe_end(watched);
        Ok(Some(ending))
    }

    fn follow(&mut self, control: Control, inst: InstRef) -> Result<Option<Ending>, Halt> {
        match control {
            Control::Jump(block) => self.go_to(block),
            Control::Call(address) => self.call(address, inst)?,
            Control::TailCall(address) => return Ok(self.tail_call(address, inst)),
            Control::Return => return Ok(self.leave(inst.sources())),
            Control::End => return Ok(Some(Ending::Finished)),
            Control::Trap => return Ok(Some(Ending::Trapped)),
            Control::Halt(why) => return Err(why),
            Control::Barrier => {}
        }
        Ok(None)
    }

    /// Lanes that the branches switch off take their phis' values with them, so every successor
    /// gets its values, and under the lanes that were active before the branches.
    fn go_to(&mut self, to: Block) {
        let (code, at) = (self.code(), &self.wave.current);
        let (from, lanes) = (&code.blocks[at.block], at.exec_before_branches);
        for &(phi, value) in &from.gives {
            self.send_to_phi(phi, value, lanes);
        }
        // Lanes that have left a loop keep the values of their last round.
        let block = &code.blocks[to];
        let lanes = if block.rank <= from.rank { self.wave.exec } else { u64::MAX };
        for &phi in &block.phis {
            self.receive_phi(phi, lanes);
        }
        for &mask in &block.rejoining {
            let mask = self.read_latest(mask).resized(code.subtarget.lanes());
            if !mask.is_defined() {
                self.control(Control::Halt(Halt::Undefined("undefined lanes are switched on")));
            }
            self.wave.exec |= mask.u64();
        }
        (self.wave.current.block, self.wave.current.position) = (to, 0);
        self.note_arrival();
    }

    /// Whether it is in the function that the run began with.
    pub fn is_in_entry(&self) -> bool {
        self.wave.callers.is_empty() && !self.wave.current.is_tail_called
    }

    fn note_arrival(&mut self) {
        let is_entry = self.is_in_entry();
        if let Some(reached) = self.world.outcome.reached.get_mut(self.wave.current.block.index()) {
            *reached |= is_entry;
        }
    }

    fn observe_end(&mut self, watched: &[Operand]) {
        for (index, &register) in watched.iter().enumerate() {
            self.observe(Subject::Watched(index), register, self.wave.first_exec);
        }
        let wave = &self.wave;
        for (subject, value) in [
            (Subject::ActiveLanes, wave.exec.into()),
            (Subject::Mode, wave.mode_register.into()),
            (Subject::StackPointer, wave.stack_pointer.into()),
        ] {
            self.world.outcome.observe(subject, 0, value);
        }
    }

    /// Records a register as each of `lanes` sees it, at the size of its type.
    pub fn observe(&mut self, subject: Subject, register: Operand, lanes: u64) {
        let bits = self.code().function.ty(register).bits();
        let is_mask = bits == 1 && self.storage(register) == Storage::LaneMask;
        for lane in crate::eval::lane::set_bits(lanes) {
            let whole = self.read_lane(register, Some(lane));
            let value = if is_mask { whole.extract(lane, 1) } else { whole.resized(bits) };
            self.world.outcome.observe(subject.clone(), lane, value);
        }
    }

    pub fn stack_scale(&self) -> u32 {
        self.code().environment.stack_scale(self.code().subtarget)
    }

    fn place(&self, space: AddressSpace, address: u64, lane: u32) -> Place {
        let (sharing, address) = self.code().environment.locate(space, address);
        let owner = match sharing {
            Sharing::Device => 0,
            Sharing::Group => self.wave.group,
            Sharing::Lane => self.wave.number * self.code().subtarget.lanes() + lane,
        };
        Place { sharing, owner, address }
    }
}

impl Machine for Running<'_, '_> {
    #[inline]
    fn read(&mut self, operand: Operand, lane: u32) -> Value {
        self.read_lane(operand, (self.wave.exec != 0).then_some(lane))
    }

    fn exec(&self) -> u64 {
        self.wave.exec
    }

    fn set_exec(&mut self, lanes: u64) {
        self.wave.exec = lanes & u64::MAX >> (64 - self.code().subtarget.lanes());
    }

    fn mode_register(&self) -> u32 {
        self.wave.mode_register
    }

    fn set_mode_register(&mut self, bits: u32) {
        self.wave.mode_register = bits;
        match self.code().environment.float_mode(bits) {
            Some(mode) => self.wave.mode = mode,
            None => self.control(Control::Halt(Halt::Unmodelled("this floating-point mode"))),
        }
    }

    fn load(&mut self, space: AddressSpace, address: u64, bits: u32, lane: u32) -> Value {
        // Only the bytes past the end of a memory are undefined.
        let environment = self.code().environment;
        let valid =
            (1..=bits / 8).rfind(|&bytes| environment.is_valid(space, address, bytes.into()));
        let Some(bytes) = valid else { return self.garbage(bits) };
        let value = self.world.outcome.memory.read(self.place(space, address, lane), 8 * bytes);
        if 8 * bytes == bits { value } else { value.concat(&self.garbage(bits - 8 * bytes)) }
    }

    fn store(&mut self, space: AddressSpace, address: u64, value: &Value, lane: u32) {
        if !self.code().environment.is_valid(space, address, (value.width() / 8).into()) {
            self.control(Control::Halt(Halt::Undefined("it stores outside its address space")));
        }
        let place = self.place(space, address, lane);
        self.world.outcome.memory.written.write(place, value);
    }

    fn stack_pointer(&mut self) -> u32 {
        self.wave.stack_pointer / self.stack_scale()
    }

    fn set_stack_pointer(&mut self, address: u32) {
        self.next_stack_pointer = self.next_stack_pointer.max(Some(address));
    }

    fn event(&mut self, kind: u32, value: &Value) {
        self.world.outcome.events.push(Event::Signal(kind));
        let subject =
            Subject::Argument { event: self.world.outcome.events.len() - 1, register: None };
        self.world.outcome.observe(subject, 0, value.clone());
    }

    fn unknown(&self, key: u64) -> u64 {
        self.world.outcome.memory.seed.fork(u64::MAX).bits(key)
    }

    fn garbage(&mut self, bits: u32) -> Value {
        let piece = |_, bits| Value::new(bits, self.world.garbage.u128(..)).poisoned_if(true);
        Value::from_pieces(bits, u128::BITS, piece)
    }

    fn control(&mut self, control: Control) {
        let is_ignored =
            matches!(control, Control::Halt(Halt::Undefined(_))) && !self.world.is_reference;
        if !is_ignored && !matches!(self.next, Some(Control::Halt(_))) {
            self.next = Some(control);
        }
    }
}
