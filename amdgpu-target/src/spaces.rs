//! The address spaces, and the types of pointers into them.

use isel_core::mir::{AddressSpace, Type};

/// Global, local or private memory, told apart by the address.
pub const FLAT: AddressSpace = AddressSpace(0);
/// The device's memory.
pub const GLOBAL: AddressSpace = AddressSpace(1);
/// The global data share.
pub const REGION: AddressSpace = AddressSpace(2);
/// The memory that a work-group shares.
pub const LOCAL: AddressSpace = AddressSpace(3);
/// Global memory that does not change while a kernel runs.
pub const CONSTANT: AddressSpace = AddressSpace(4);
/// Each lane's stack.
pub const PRIVATE: AddressSpace = AddressSpace(5);
/// Constant memory, through the low half of an address.
pub const CONSTANT_32BIT: AddressSpace = AddressSpace(6);
/// A buffer descriptor.
pub const BUFFER_RESOURCE: AddressSpace = AddressSpace(8);

/// The size of a pointer, as in LLVM's data layout for `amdgcn`.
pub const fn pointer_bits(space: AddressSpace) -> u32 {
    match space {
        REGION | LOCAL | PRIVATE | CONSTANT_32BIT => 32,
        AddressSpace(7) => 160,
        BUFFER_RESOURCE => 128,
        AddressSpace(9) => 192,
        _ => 64,
    }
}

const fn pointer(space: AddressSpace) -> Type {
    Type::pointer(space, pointer_bits(space))
}

/// A flat pointer.
pub const p0: Type = pointer(FLAT);
/// A global pointer.
pub const p1: Type = pointer(GLOBAL);
/// A local pointer.
pub const p3: Type = pointer(LOCAL);
/// A constant pointer.
pub const p4: Type = pointer(CONSTANT);
/// A private pointer.
pub const p5: Type = pointer(PRIVATE);
/// A 32-bit constant pointer.
pub const p6: Type = pointer(CONSTANT_32BIT);
