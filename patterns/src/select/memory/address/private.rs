//! Addresses in private memory, which is reached through a buffer or with `scratch_*` instructions.

use amdgpu_target::FunctionInfo;
use amdgpu_target::prelude::*;
use amdgpu_target::registers::{PRIVATE_RSRC_REG, SP_REG};

use super::global::flat_offsets;
use super::parts::{Sum, split, stack_object};
use super::{Address, Mode};

const MAX_BUFFER_OFFSET: i64 = 0xfff;

/// Whether a 32-bit value is known not to be negative.
fn is_non_negative(cx: &Context, value: Operand) -> bool {
    cx.function().def_of(value).is_some_and(|def| match def.opcode {
        G_FRAME_INDEX | G_AMDGPU_WAVE_ADDRESS => true,
        _ => cx.constant(value).is_some_and(|constant| constant >= 0),
    })
}

/// A valid address is not negative. Nor is its base then, unless the addition wraps.
fn has_non_negative_base(cx: &Context, sum: Sum) -> bool {
    sum.flags.contains(InstFlags::NUW) || is_non_negative(cx, sum.base)
}

/// The stack object itself, where `base` is its address: its offset folds later.
fn object_or_register(cx: &Context, base: Operand) -> Operand {
    stack_object(cx, base).unwrap_or(base)
}

pub(super) fn buffer(cx: &Context, pointer: Operand) -> Address {
    let sum = Sum::of(cx, pointer);
    if let Some(constant) = cx.constant(sum.base) {
        return match split(constant.wrapping_add(sum.offset), 0..=MAX_BUFFER_OFFSET) {
            (0, offset) => Address::new(Mode::Buffer, 0.into(), offset),
            (excess, offset) => Address::new(Mode::BufferOffset, excess.into(), offset),
        };
    }
    if !(0..=MAX_BUFFER_OFFSET).contains(&sum.offset)
        || cx.has(checks_private_range) && !has_non_negative_base(cx, sum)
    {
        return Address::new(Mode::BufferOffset, pointer, 0);
    }
    match cx.sources_of(sum.base, G_AMDGPU_WAVE_ADDRESS) {
        // The scalar offset counts the bytes of all lanes, as the stack pointer does.
        Some([stack_pointer]) if is_unchanged(cx, sum.base) => {
            Address::new(Mode::Buffer, stack_pointer, sum.offset)
        }
        _ => Address::new(Mode::BufferOffset, object_or_register(cx, sum.base), sum.offset),
    }
}

/// Whether the stack pointer is still what it was when `address` was made from it.
fn is_unchanged(cx: &Context, address: Operand) -> bool {
    /// The stores of a call's arguments are close together.
    const REACH: usize = 256;
    let Some(def) = cx.function().def_of(address) else { return false };
    let moves_it = |inst: &InstRef| {
        matches!(inst.opcode, G_STACKRESTORE | G_DYN_STACKALLOC)
            || inst
                .results()
                .iter()
                .any(|result| result.phys() == def.source(0).phys() && result.reg().is_none())
    };
    let mut stops = cx.preceding().take(REACH).filter(|inst| inst.id == def.id || moves_it(inst));
    stops.next().is_some_and(|inst| inst.id == def.id)
}

/// The descriptor of the wave's private memory. Until llc gives a kernel's its registers, only a
/// copy may name it.
#[emitter]
pub(super) fn scratch_descriptor(emit: &mut Emitter) -> Operand {
    match FunctionInfo::of(emit.function()).scratch_resource {
        PRIVATE_RSRC_REG => COPY::<v4s32, Sgpr>(PRIVATE_RSRC_REG),
        assigned => assigned.into(),
    }
}

/// The scalar offset of a buffer access, which a kernel's stack pointer can likewise not be.
#[emitter]
pub(super) fn stack_offset(emit: &mut Emitter, offset: Operand) -> Operand {
    if offset.phys() == Some(SP_REG) { COPY::<s32, Sgpr>(offset) } else { offset }
}

pub(super) fn scratch(cx: &Context, pointer: Operand) -> Address {
    let is_signed = cx.has(has_wide_offsets);
    let sum = Some(Sum::of(cx, pointer))
        .filter(|sum| flat_offsets(cx).contains(&sum.offset))
        .filter(|&sum| is_signed || has_non_negative_base(cx, sum));
    let Sum { base, offset, .. } = sum.unwrap_or(Sum::whole(pointer));
    if cx.bank(base) == Sgpr || stack_object(cx, base).is_some() {
        return Address::new(Mode::ScratchScalar, object_or_register(cx, base), offset);
    }
    match scalar_plus_vector(cx, base, offset) {
        Some((scalar, index)) => Address {
            index,
            ..Address::new(Mode::ScratchBoth, object_or_register(cx, scalar), offset)
        },
        None => Address::new(Mode::Scratch, base, offset),
    }
}

fn scalar_plus_vector(cx: &Context, base: Operand, offset: i64) -> Option<(Operand, Operand)> {
    let def = cx.def(base).filter(|def| def.opcode == G_PTR_ADD)?;
    let (scalar, vector) = (def.source(0), def.source(1));
    if !cx.has(has_scratch_with_both_addresses) || cx.bank(scalar) != Sgpr {
        return None;
    }
    let is_in_range = cx.has(has_wide_offsets)
        || def.flags.contains(InstFlags::NUW)
        || is_non_negative(cx, scalar) && is_non_negative(cx, vector);
    let is_word_aligned = |object: Operand| match object.kind() {
        isel_core::mir::OperandKind::Frame(index) => cx.function().frame[index].align >= 4,
        _ => false,
    };
    let cannot_carry = offset % 4 == 0 && stack_object(cx, scalar).is_some_and(is_word_aligned);
    (is_in_range && (cannot_carry || !cx.has(has_scratch_carry_bug))).then_some((scalar, vector))
}
