//! The addressing modes of vector memory instructions.

mod global;
mod local;
mod parts;
mod private;

use amdgpu_target::prelude::*;
use isel_core::mir::Bank;

pub use local::*;
pub use parts::{Sum, scalar_plus_word};

/// Which instructions an address is for, and which registers they add.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// `flat_*`.
    Flat,
    /// `global_*`, with a 64-bit vector address.
    Global,
    /// `global_*`, with a scalar base and a 32-bit vector offset.
    GlobalScalar,
    /// `scratch_*`, with a vector address.
    Scratch,
    /// `scratch_*`, with a scalar address.
    ScratchScalar,
    /// `scratch_*`, with both.
    ScratchBoth,
    /// `buffer_*`, without a vector register.
    Buffer,
    /// `buffer_*`, with a vector offset.
    BufferOffset,
    /// `buffer_*`, with an index.
    BufferIndex,
    /// `buffer_*`, with both.
    BufferBoth,
    /// `ds_*`.
    Local,
}

/// An address as an instruction takes it: `base + excess`, `index` and `offset`.
#[derive(Clone, Copy, Debug)]
pub struct Address {
    /// The addressing mode.
    pub mode: Mode,
    /// A register, a stack object or a constant.
    pub base: Operand,
    /// The part of a constant that no field holds, which must be added to the base.
    pub excess: i64,
    /// The vector offset, in the modes that have one beside a scalar base.
    pub index: Operand,
    /// The immediate offset.
    pub offset: i64,
}

impl Address {
    fn new(mode: Mode, base: Operand, offset: i64) -> Self {
        Self { mode, base, excess: 0, index: Operand::NONE, offset }
    }
}

/// Any pointer, in the best mode of its address space.
#[complex_pattern(VectorAddress, accepts = [
    _: p0, _: p1, _: p3, _: p4, _: p5,
    G_PTR_ADD::<p0>(_, constant(_)),
    G_PTR_ADD::<p1>(_, constant(_)),
    G_PTR_ADD::<p3>(_, constant(_)),
    G_PTR_ADD::<p5>(_, constant(_)),
    G_PTR_ADD::<p1>(_: Sgpr, G_ZEXT::<s64>(_: s32)),
    G_PTR_ADD::<p1>(G_PTR_ADD::<p1>(_: Sgpr, G_MERGE_VALUES::<s64>(_: s32, 0)), constant(_)),
])]
pub fn vector_address(cx: &Context, pointer: Operand) -> Option<Address> {
    Some(match cx.ty(pointer).address_space()? {
        GLOBAL | CONSTANT if cx.has(has_global_instructions) => global::global(cx, pointer),
        FLAT | GLOBAL | CONSTANT => global::flat(cx, pointer),
        LOCAL => local(cx, pointer),
        PRIVATE if cx.has(has_flat_scratch) => private::scratch(cx, pointer),
        PRIVATE => private::buffer(cx, pointer),
        _ => return None,
    })
}

/// Builds an access, with any data before the address.
pub fn access(emit: &mut Emitter, opcode: Opcode, data: &[Operand], address: Address) -> Operand {
    let Address { mode, index, offset, .. } = address;
    let (base, offset) = (base_register(emit, address), offset.into());
    let place: &[Operand] = match mode {
        Mode::GlobalScalar | Mode::ScratchBoth => &[base, index, offset],
        Mode::Buffer => {
            &[private::scratch_descriptor(emit), private::stack_offset(emit, base), offset]
        }
        Mode::BufferOffset => &[private::scratch_descriptor(emit), 0.into(), base, offset],
        _ => &[base, offset],
    };
    let sources = isel_core::rules::spread(data, place.iter().copied());
    emit.build(Emission::of(opcode), &sources)
}

/// The base with its excess, added in the scalar unit where that can be.
#[emitter]
pub fn base_register(emit: &mut Emitter, address: Address) -> Operand {
    let Address { base, excess, .. } = address;
    if excess == 0 {
        return base;
    }
    let (bank, ty): (Bank, _) = (emit.bank(base), emit.ty(base));
    let excess = emit.constant_in(Type::scalar(ty.bits()), Sgpr, excess);
    match ty.address_space() {
        Some(_) => G_PTR_ADD::<{ bank }>(base, excess),
        None => G_ADD::<{ bank }>(base, excess),
    }
}
