//! Atomics, in any address space.

use amdgpu_target::prelude::*;

use super::address::{LocalAddress, VectorAddress, access, base_register};
use super::opcodes::*;

/// What replaces an atomic's result: nothing, if the instruction that was built has none.
pub(super) fn old_value(value: Operand) -> Option<Operand> {
    value.reg().map(|_| value)
}

patterns! {
    pub ATOMICS for Amdgpu;

    for (SIZE, X2) in [(b32, ""), (b64, _X2)] {
        for (OP, NAME) in [
            (XCHG, SWAP), (ADD, ADD), (SUB, SUB), (AND, AND), (OR, OR), (XOR, XOR),
            (MIN, SMIN), (MAX, SMAX), (UMIN, UMIN), (UMAX, UMAX), (UINC_WRAP, INC), (UDEC_WRAP, DEC),
        ] {
            rule atomic {
                [<G_ATOMICRMW_ OP>]::<SIZE, Vgpr>(VectorAddress(address), value)
                    if let Some(opcode) = [<ATOMIC_ NAME X2>].get(cx, address.mode)
                    => old_value(access(emit, opcode, &[value], address))
            }
        }
    }

    for (NAME, OP, TYPE) in [
        (CSUB, USUB_SAT, s32), (COND_SUB_U32, USUB_COND, s32),
        (ADD_F32, FADD, s32), (ADD_F64, FADD, s64), (PK_ADD_F16, FADD, v2s16),
        (FMIN, FMIN, s32), (FMAX, FMAX, s32), (MIN_F64, FMIN, s64), (MAX_F64, FMAX, s64),
    ] {
        rule atomic {
            [<G_ATOMICRMW_ OP>]::<TYPE, Vgpr>(VectorAddress(address), value)
                if let Some(opcode) = [<ATOMIC_ NAME>].get(cx, address.mode)
                => old_value(access(emit, opcode, &[value], address))
        }
    }

    for (SPACE, POINTER) in [(GLOBAL, p1), (FLAT, p0)] {
        for NAME in [FMIN, FMAX] {
            rule number_atomic {
                [<AMDGCN_ SPACE _ATOMIC_ NAME _NUM>]::<s32, Vgpr>(address: POINTER, value)
                    if has_global_min_max_f32 => [<G_ATOMICRMW_ NAME>](address, value)
            }
        }
    }

    for NAME in [DS_APPEND, DS_CONSUME] {
        rule counter {
            [<AMDGCN_ NAME>](LocalAddress(address), _) => NAME(base_register(emit, address), address.offset)
        }
    }

    for (SIZE, BOTH, X2, BITS) in [(b32, b64, "", 32), (b64, b128, _X2, 64)] {
        rule compare_and_swap {
            G_AMDGPU_ATOMIC_CMPXCHG::<SIZE, Vgpr>(VectorAddress(address), values: BOTH)
                if let Some(opcode) = [<ATOMIC_CMPSWAP X2>].get(cx, address.mode)
                => old_value(access(emit, opcode, &[values], address))
        }
        for (NAME, HAS_IT, DATA) in [
            (CMPST, !has_ds_cmpstore, [expected, value]), (CMPSTORE, has_ds_cmpstore, [value, expected]),
        ] {
            rule local_compare_and_swap {
                G_ATOMIC_CMPXCHG::<SIZE, Vgpr>(LocalAddress(address), expected, value) if HAS_IT => {
                    let is_read = cx.uses(cx.result()) > 0;
                    let opcode = if is_read { [<DS_ NAME _RTN_B BITS>] } else { [<DS_ NAME _B BITS>] };
                    old_value(access(emit, opcode, &DATA, address))
                }
            }
        }
    }
}
