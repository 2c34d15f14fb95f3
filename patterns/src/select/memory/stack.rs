//! The addresses of stack objects and variables.
//!
//! Where private memory is a buffer, the stack pointer counts the bytes of all lanes together.

use amdgpu_target::FunctionInfo;
use amdgpu_target::prelude::*;

/// How far to shift a private address to the left, to make it a stack pointer.
fn wave_shift(cx: &Context) -> u32 {
    if cx.has(has_flat_scratch) { 0 } else { cx.subtarget().lanes().ilog2() }
}

#[emitter]
fn to_private(emit: &mut Emitter, stack_pointer: Operand) -> Operand {
    let scaled = COPY::<s32, Sgpr>(stack_pointer);
    match wave_shift(emit) {
        0 => scaled,
        shift => G_LSHR::<s32, Sgpr>(scaled, shift),
    }
}

/// The most that any lane asks for.
#[emitter]
fn greatest(emit: &mut Emitter, value: Operand) -> Operand {
    let word = COPY::<s32, { emit.bank(value) }>(value);
    if emit.bank(value) == Sgpr { word } else { AMDGCN_WAVE_REDUCE_UMAX::<s32, Sgpr>(word, 0) }
}

#[emitter]
fn move_stack_pointer(emit: &mut Emitter, address: Operand) {
    let scaled = match wave_shift(emit) {
        0 => address,
        shift => G_SHL::<s32, Sgpr>(address, shift),
    };
    let stack_pointer = FunctionInfo::of(emit.function()).stack_pointer;
    emit.insert(emit.header_for(&Emission::of(COPY)), &[stack_pointer.into()], &[scaled]);
}

#[emitter]
fn allocate(emit: &mut Emitter, bytes: Operand, align: i64) -> Operand {
    let mut base = to_private(emit, FunctionInfo::of(emit.function()).stack_pointer.into());
    if align > 1 {
        base = G_AND::<s32, Sgpr>(G_ADD::<s32, Sgpr>(base, align - 1), -align);
    }
    move_stack_pointer(emit, G_ADD::<s32, Sgpr>(base, greatest(emit, bytes)));
    base
}

patterns! {
    pub STACK for Amdgpu;

    for (BANK, MOVE) in [(Sgpr, S_MOV_B32), (Vgpr, V_MOV_B32)] {
        rule frame_index { G_FRAME_INDEX::<p5, BANK>(object) => MOVE(object) }
        /// Other globals have become constants or pc-relative addresses by now.
        rule local_variable { G_GLOBAL_VALUE::<p3, BANK>(global) => MOVE(global) }
    }
    rule wave_address { G_AMDGPU_WAVE_ADDRESS::<p5>(stack_pointer) => to_private(emit, stack_pointer) }
    rule allocate { G_DYN_STACKALLOC::<p5>(bytes: s32, constant(align)) => allocate(emit, bytes, align) }
    rule restore_stack { G_STACKRESTORE(address: p5) => move_stack_pointer(emit, greatest(emit, address)) }
}
