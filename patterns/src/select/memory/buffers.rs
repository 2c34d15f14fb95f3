//! Raw and structured buffer accesses.

use amdgpu_target::prelude::*;
use amdgpu_target::registers::SGPR_NULL;
use isel_core::mir::SubReg;

use super::address::Mode;
use super::atomics::old_value;
use super::opcodes::*;

/// The bit of a cache policy that makes an atomic return the old value.
const RETURNS: i64 = 1;

/// The sources of a generic buffer access, from its descriptor on.
#[derive(Clone, Copy)]
struct Place {
    mode: Mode,
    resource: Operand,
    vindex: Operand,
    voffset: Operand,
    soffset: Operand,
    offset: Operand,
    /// For a typed access.
    format: Option<Operand>,
    policy: i64,
}

fn place(cx: &Context) -> Option<Place> {
    let declared = cx.subtarget().def(cx.root().opcode).sources;
    let data = declared.iter().position(|source| source.ty.bank == Sgpr)?;
    let &[resource, vindex, voffset, soffset, offset, ref format @ .., policy, indexed] =
        cx.root().sources().get(data..declared.len())?
    else {
        return None;
    };
    let mode = match (indexed.imm()?, cx.constant(voffset)) {
        (0, Some(0)) => Mode::Buffer,
        (0, _) => Mode::BufferOffset,
        (_, Some(0)) => Mode::BufferIndex,
        _ => Mode::BufferBoth,
    };
    let (format, policy) = (format.first().copied(), policy.imm()?);
    Some(Place { mode, resource, vindex, voffset, soffset, offset, format, policy })
}

/// The cache bits that the CPU has, and whether the buffer is swizzled.
fn split_policy(cx: &Context, policy: i64) -> (i64, bool) {
    let (cache_bits, swizzle_bit) =
        if cx.has(has_vbuffer) { (0x1f, 1 << 6) } else { (0x17, 1 << 3) };
    (policy & cache_bits, policy & swizzle_bit != 0)
}

fn scalar_offset(emit: &mut Emitter, soffset: Operand) -> Operand {
    match emit.constant(soffset) {
        Some(0) if emit.has(has_vbuffer) => SGPR_NULL.into(),
        Some(inline @ 0..=64) if !emit.has(has_vbuffer) => inline.into(),
        _ if emit.bank(soffset) == Sgpr => soffset,
        _ => emit.copy_to(Sgpr, soffset),
    }
}

/// Two values of `bits` each in consecutive vector registers.
#[emitter]
fn vector_pair(emit: &mut Emitter, low: Operand, high: Operand, bits: u32) -> Operand {
    let ty = Type::scalar(2 * bits);
    REG_SEQUENCE::<{ ty }, Vgpr>(low, SubReg::new(0, bits), high, SubReg::new(bits, bits))
}

fn access(emit: &mut Emitter, opcode: Opcode, data: &[Operand], place: Place) -> Operand {
    let vaddr = match place.mode {
        Mode::BufferOffset => Some(place.voffset),
        Mode::BufferIndex => Some(place.vindex),
        Mode::BufferBoth => Some(vector_pair(emit, place.vindex, place.voffset, 32)),
        _ => None,
    };
    let registers = [place.resource, scalar_offset(emit, place.soffset)].into_iter().chain(vaddr);
    let mut sources =
        isel_core::rules::spread(data, registers.chain([place.offset]).chain(place.format));
    let (cache, is_swizzled) = split_policy(emit, place.policy);
    match emit.subtarget().def(opcode).sources[sources.len()..] {
        [_, _] => sources.extend([cache, is_swizzled.into()].map(Operand::from)),
        // An atomic has no swizzle bit, and its default policy says whether it returns.
        [policy] => sources.push((cache & !RETURNS | policy.default.unwrap_or(0)).into()),
        _ => {}
    }
    emit.build(Emission::of(opcode), &sources)
}

/// The root's place, with the opcode for it.
fn select(cx: &Context, opcodes: &Opcodes) -> Option<(Opcode, Place)> {
    place(cx).and_then(|place| Some((opcodes.get(cx, place.mode)?, place)))
}

fn select_atomic(cx: &Context, opcodes: &AtomicOpcodes) -> Option<(Opcode, Place)> {
    place(cx).and_then(|place| Some((opcodes.get(cx, place.mode)?, place)))
}

/// The same for a formatted access, by the number of components of `bits` bits in memory.
fn select_format(cx: &Context, by_count: &[Opcodes; 4], bits: u32) -> Option<(Opcode, Place)> {
    let count = cx.memory()?.ty.bits() / bits;
    select(cx, by_count.get((count as usize).checked_sub(1)?)?)
}

patterns! {
    pub BUFFERS for Amdgpu;

    for (WIDTH, KIND, SIZE) in [
        (DWORD, "", b32), (DWORDX2, "", b64), (DWORDX3, "", b96), (DWORDX4, "", b128),
        (UBYTE, _UBYTE, b32), (SBYTE, _SBYTE, b32), (USHORT, _USHORT, b32), (SSHORT, _SSHORT, b32),
    ] {
        rule buffer_load {
            [<G_AMDGPU_BUFFER_LOAD KIND>]::<SIZE, Vgpr>(..)
                if let Some((opcode, place)) = select(cx, &[<LOAD_ WIDTH>]) => access(emit, opcode, &[], place)
        }
    }
    for (WIDTH, KIND, SIZE) in [
        (DWORD, "", b32), (DWORDX2, "", b64), (DWORDX3, "", b96), (DWORDX4, "", b128),
        (BYTE, _BYTE, b32), (SHORT, _SHORT, b32),
    ] {
        rule buffer_store {
            [<G_AMDGPU_BUFFER_STORE KIND>](value: SIZE, ..)
                if let Some((opcode, place)) = select(cx, &[<STORE_ WIDTH>])
                => { access(emit, opcode, &[value], place); }
        }
    }

    for BUFFER in [BUFFER, TBUFFER] {
        for (KIND, BITS) in [(FORMAT, 32), (FORMAT_D16, 16)] {
            rule converting_load {
                [<G_AMDGPU_ BUFFER _LOAD_ KIND>]::<Vgpr>(..)
                    if let Some((opcode, place)) = select_format(cx, &[<BUFFER _LOAD_ KIND>], BITS)
                    => access(emit, opcode, &[], place)
            }
            rule converting_store {
                [<G_AMDGPU_ BUFFER _STORE_ KIND>](value, ..)
                    if let Some((opcode, place)) = select_format(cx, &[<BUFFER _STORE_ KIND>], BITS)
                    => { access(emit, opcode, &[value], place); }
            }
        }
    }

    for (SIZE, X2, BITS) in [(b32, "", 32), (b64, _X2, 64)] {
        for NAME in [SWAP, ADD, SUB, AND, OR, XOR, SMIN, SMAX, UMIN, UMAX, INC, DEC] {
            rule buffer_atomic {
                [<G_AMDGPU_BUFFER_ATOMIC_ NAME>]::<SIZE, Vgpr>(value, ..)
                    if let Some((opcode, place)) = select_atomic(cx, &[<ATOMIC_ NAME X2>])
                    => old_value(access(emit, opcode, &[value], place))
            }
        }
        rule buffer_compare_and_swap {
            G_AMDGPU_BUFFER_ATOMIC_CMPSWAP::<SIZE, Vgpr>(value, expected, ..)
                if let Some((opcode, place)) = select_atomic(cx, &[<ATOMIC_CMPSWAP X2>]) => {
                let values = vector_pair(emit, value, expected, BITS);
                old_value(access(emit, opcode, &[values], place)).map(|both| both.part(0, BITS))
            }
        }
    }
    for (NAME, OP, TYPE) in [
        (CSUB, SUB_CLAMP_U32, s32), (COND_SUB_U32, COND_SUB_U32, s32),
        (ADD_F32, FADD, s32), (ADD_F64, FADD, s64), (PK_ADD_F16, FADD, v2s16),
        (FMIN, FMIN, s32), (FMAX, FMAX, s32), (MIN_F64, FMIN, s64), (MAX_F64, FMAX, s64),
    ] {
        rule buffer_atomic {
            [<G_AMDGPU_BUFFER_ATOMIC_ OP>]::<TYPE, Vgpr>(value, ..)
                if let Some((opcode, place)) = select_atomic(cx, &[<ATOMIC_ NAME>])
                => old_value(access(emit, opcode, &[value], place))
        }
    }
}
