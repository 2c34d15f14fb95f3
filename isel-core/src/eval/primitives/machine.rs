//! Memory, lanes and control.
//!
//! The lanes of an instruction run one after another, so a load and then a store make an atomic.
//! Private memory is each lane's own, and a stack object as an operand is its address there. A
//! global as an operand is its address, or the part of it that its relocation names, with the
//! program counter taken to be 0.

use cranelift_entity::EntityRef;
use isel_macros::meanings;

use super::{add, bit_at, compare, is_zero, or, select, sub};
use crate::eval::{Control, Halt, Lane, Primitive, Value};
use crate::mir::predicates::{UGE, UGT};
use crate::mir::{AddressSpace, Block};

fn request(lane: &mut Lane, control: Control) -> Value {
    lane.relies_on(&Value::default());
    lane.machine.control(control);
    Value::default()
}

/// `in_lane(expression, index)`: what the expression is in another lane, active or not. The index
/// is taken modulo the size of the wave. A generic value is undefined in an inactive lane.
pub const in_lane: Primitive = Primitive::form("in_lane", 2, |lane, frame, arguments| {
    let index = lane.evaluate(frame, &arguments[1]);
    let there = frame.stale();
    let value = lane.as_lane(index.u32(), |lane| lane.evaluate(&there, &arguments[0]));
    let (lanes, exec) = (lane.subtarget.lanes(), lane.machine.exec());
    let is_idle = lane.is_generic() && exec != 0 && exec >> (index.u32() % lanes) & 1 == 0;
    value.poisoned_if(is_idle || index.undefined_bits() % u128::from(lanes) != 0)
});

/// `ballot(condition)`: the mask of the active lanes in which it holds.
pub const ballot: Primitive = Primitive::form("ballot", 1, |lane, frame, arguments| {
    let there = frame.stale();
    lane.votes(|lane| lane.evaluate(&there, &arguments[0]))
});

crate::primitives! {
    tracking:

    /// Reads `bits` bits, lowest byte first. An address space is written like `LOCAL.0`.
    pub fn load(lane, space, address, bits) {
        let (space, bits) = (AddressSpace(space.u32() as u8), bits.u32());
        let value = lane.machine.load(space, address.u64(), bits.next_multiple_of(8), lane.index);
        value.resized(bits).poisoned_if(!address.is_defined())
    }
    /// Writes all of `value`, zero-extended to whole bytes.
    pub fn store(lane, space, address, value) {
        let (space, address) = (AddressSpace(space.u32() as u8), lane.relies_on(address));
        let value = value.resized(value.width().next_multiple_of(8));
        lane.machine.store(space, address, &value, lane.index);
        Value::default()
    }
    /// The private address at which the free stack starts.
    pub fn read_stack_pointer(lane) { lane.machine.stack_pointer().into() }
    /// Changes it, from the next instruction on, to the greatest that any lane asks for.
    pub fn write_stack_pointer(lane, address) {
        let address = lane.relies_on(address) as u32;
        lane.machine.set_stack_pointer(address);
        Value::default()
    }

    /// This lane's number, in 32 bits.
    pub fn lane_id(lane) { lane.index.into() }
    /// The number of the first active lane, or 0 where there is none.
    pub fn first_active_lane(lane) { lane.active_lanes().next().unwrap_or(0).into() }
    /// How many lanes a wave has, as a literal.
    pub fn wave_size(lane) { Value::literal(lane.subtarget.lanes().into()) }
    /// The active lanes, with as many bits as a wave has lanes.
    pub fn read_exec(lane) { Value::new(lane.subtarget.lanes(), lane.machine.exec().into()) }
    /// Changes the active lanes. Later steps of the same meaning see the change.
    pub fn write_exec(lane, lanes) {
        let lanes = lane.relies_on(&lanes.resized(lane.subtarget.lanes()));
        lane.machine.set_exec(lanes);
        Value::default()
    }
    /// The mode register, in 32 bits as the target lays it out.
    pub fn read_mode(lane) { lane.machine.mode_register().into() }
    /// Changes it, from the next instruction on.
    pub fn write_mode(lane, bits) {
        let bits = lane.relies_on(bits) as u32;
        lane.machine.set_mode_register(bits);
        Value::default()
    }

    /// Goes to the block that a source names.
    pub fn jump(lane, to) { request(lane, Control::Jump(Block::new(to.u32() as usize))) }
    /// Returns. The registers among the instruction's further operands are the results.
    pub fn return_to_caller(lane) { request(lane, Control::Return) }
    /// Ends the wave.
    pub fn end_program(lane) { request(lane, Control::End) }
    /// Calls. The registers among the further operands are the arguments and the results.
    pub fn call_function(lane, address) {
        let address = lane.relies_on(address);
        request(lane, Control::Call(address))
    }
    /// Calls, and returns what the callee returns.
    pub fn tail_call(lane, address) {
        let address = lane.relies_on(address);
        request(lane, Control::TailCall(address))
    }
    /// Waits for the other waves of the work-group.
    pub fn barrier(lane) { request(lane, Control::Barrier) }
    /// Aborts.
    pub fn trap(lane) { request(lane, Control::Trap) }
    /// Gives up on the run, for a case that the meaning does not cover.
    pub fn unmodelled(lane) {
        lane.halt(Halt::Unmodelled("this use of the instruction"));
        Value::default()
    }
    /// Does what the world outside can see, such as sending a message. Both sides of a check must
    /// have the same events, with the same number for `kind`, in the same order.
    pub fn event(lane, kind, value) {
        lane.machine.event(kind.u32(), value);
        Value::default()
    }
    /// 64 seeded bits for a number `key`, the same on both sides of a check: a hardware id, a clock.
    pub fn unknown(lane, key) { lane.machine.unknown(key.u64()).into() }
    /// Does nothing.
    pub fn nothing(_) { Value::default() }
}

meanings! {
    /// This lane's bit of a mask.
    pub fn own_bit(lanes) = bit_at(lanes, lane_id());

    /// What an atomic exchange stores.
    pub fn exchanged(old, value) = value;
    /// What an atomic increment stores: 0 after `limit`.
    pub fn increment_wrapping(old, limit) = select(compare(UGE, old, limit), 0, add(old, 1));
    /// What an atomic decrement stores: `limit` after 0, or from above it.
    pub fn decrement_wrapping(old, limit) =
        select(or(is_zero(old), compare(UGT, old, limit)), limit, sub(old, 1));
    /// What a conditional atomic subtraction stores.
    pub fn subtract_if_possible(old, value) = select(compare(UGE, old, value), sub(old, value), old);
}
