//! What the interpreter needs to know of a machine, beyond the meanings of its instructions.

use super::{Callee, Halt, Launch, Seed, Start, Value};
use crate::isa::Subtarget;
use crate::mir::{AddressSpace, FloatMode, Function, InstRef, Operand, PhysReg};
use crate::text::ir_data::IrType;

/// Who shares a piece of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Sharing {
    /// Everyone.
    Device,
    /// The waves of one work-group.
    Group,
    /// Nobody: each lane has its own.
    Lane,
}

/// A unit of a physical register that is more than storage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Special {
    /// The bits of the active lanes, from this lane up.
    Exec(u32),
    /// The mode register.
    Mode,
    /// The stack pointer.
    StackPointer,
    /// A condition code: 1 after anything but 0 is written to it.
    Flag,
    /// Always this value.
    Constant(u32),
}

/// A target's part in running functions. The defaults are those of a plain machine with one
/// memory, no special registers and a fixed mode.
pub trait Environment: Sync {
    /// Which memory an address is in, and where.
    fn locate(&self, _space: AddressSpace, address: u64) -> (Sharing, u64) {
        (Sharing::Device, address)
    }

    /// Whether a program may access these bytes. Elsewhere a load gives undefined bits, and a store
    /// is undefined behaviour.
    fn is_valid(&self, _space: AddressSpace, _address: u64, _bytes: u64) -> bool {
        true
    }

    /// What a register of one unit stands for.
    fn special(&self, _unit: PhysReg) -> Option<Special> {
        None
    }

    /// How much the stack pointer grows for each byte of a lane's stack.
    fn stack_scale(&self, _subtarget: &Subtarget) -> u32 {
        1
    }

    /// The mode register for a mode.
    fn mode_register(&self, _mode: FloatMode) -> u32 {
        0
    }

    /// The mode after a write to that register, unless the interpreter cannot compute in it.
    fn float_mode(&self, _register: u32) -> Option<FloatMode> {
        None
    }

    /// The value of a symbol operand with these target flags. The word at `table_entry` holds the
    /// symbol's address.
    fn relocate(&self, _flags: &str, address: u64, _table_entry: u64) -> u64 {
        address
    }

    /// The lanes that an instruction switches on already at the start of its block.
    fn rejoining_lanes(&self, _inst: InstRef) -> Option<Operand> {
        None
    }

    /// Whether a function runs on a grid, with the same arguments for every work-item.
    fn is_kernel(&self, _function: &Function) -> bool {
        false
    }

    /// The work-group size most like `wanted` that a function allows.
    fn nearest_group(&self, _callee: &Callee, wanted: [u32; 3]) -> [u32; 3] {
        wanted
    }

    /// Where to put the buffer for the parameter at `position`, far from any other.
    fn buffer_address(&self, _space: AddressSpace, position: usize) -> u64 {
        (position as u64 + 1) << 24
    }

    /// The registers and memory with which a launch begins. Without a calling convention they all
    /// come from the seed.
    fn start(&self, _callee: &Callee, launch: &Launch, seed: Seed) -> Result<Start, Halt> {
        Ok(Start::new(seed, launch.lanes))
    }

    /// The scalars of a result, from one lane's values of the registers that return it.
    fn result(&self, _ty: &IrType, registers: &[Value]) -> Vec<Value> {
        registers.to_vec()
    }
}

/// The environment that has all the defaults.
pub struct PlainEnvironment;

impl Environment for PlainEnvironment {}
