//! Vector loads and stores, in any address space.

use amdgpu_target::prelude::*;

use super::address::{PairedAddress, VectorAddress, access, base_register};
use super::opcodes::*;

patterns! {
    pub VECTOR_ACCESSES for Amdgpu;

    for (WIDTH, SIZE, MEMORY) in [
        (DWORD, b32, mem32), (DWORDX2, b64, mem64), (DWORDX3, b96, mem96), (DWORDX4, b128, mem128),
    ] {
        rule load {
            G_LOAD::<SIZE, Vgpr, MEMORY>(VectorAddress(address))
                if let Some(opcode) = [<LOAD_ WIDTH>].get(cx, address.mode)
                => access(emit, opcode, &[], address)
        }
        rule store {
            G_STORE::<MEMORY>(value: SIZE, VectorAddress(address))
                if let Some(opcode) = [<STORE_ WIDTH>].get(cx, address.mode)
                => { access(emit, opcode, &[value], address); }
        }
    }

    for (NAME, WIDTH, MEMORY, SIZE) in [(byte_b16, BYTE, mem8, b16), (byte_b32, BYTE, mem8, b32), (short_b32, SHORT, mem16, b32)] {
        for (OP, SIGN) in [(G_ZEXTLOAD, U), (G_SEXTLOAD, S)] {
            rule narrow_load {
                OP::<SIZE, Vgpr, MEMORY>(VectorAddress(address))
                    if let Some(opcode) = [<LOAD_ SIGN WIDTH>].get(cx, address.mode)
                    => access(emit, opcode, &[], address)
            }
        }
    }
    for (WIDTH, MEMORY) in [(BYTE, mem8), (SHORT, mem16)] {
        for SIZE in [b16, b32] {
            rule narrow_load {
                G_LOAD::<SIZE, Vgpr, MEMORY>(VectorAddress(address))
                    if let Some(opcode) = [<LOAD_ U WIDTH>].get(cx, address.mode)
                    => access(emit, opcode, &[], address)
            }
            rule narrow_store {
                G_STORE::<MEMORY>(value: SIZE, VectorAddress(address))
                    if let Some(opcode) = [<STORE_ WIDTH>].get(cx, address.mode)
                    => { access(emit, opcode, &[value], address); }
            }
        }
        rule store_high_half {
            G_STORE::<MEMORY>(shared(G_LSHR::<s32>(value, 16)), VectorAddress(address))
                if has_d16_memory && let Some(opcode) = [<STORE_ WIDTH _D16_HI>].get(cx, address.mode)
                => { access(emit, opcode, &[value], address); }
        }
    }

    for (HALF, SUFFIX) in [(LO, _D16), (HI, _D16_HI)] {
        for (KIND, WIDTH, MEMORY) in [("", SHORT, mem16), (_U8, UBYTE, mem8), (_I8, SBYTE, mem8)] {
            rule load_half {
                [<G_AMDGPU_LOAD_D16_ HALF KIND>]::<b32, Vgpr, MEMORY>(VectorAddress(address), old)
                    if has_d16_memory && let Some(opcode) = [<LOAD_ WIDTH SUFFIX>].get(cx, address.mode)
                    => access(emit, opcode, &[old], address)
            }
        }
    }

    for (HALF, BYTES, SIZE, MEMORY) in [(B32, 4, b64, mem64), (B64, 8, b128, mem128)] {
        rule paired_load {
            G_LOAD::<SIZE, Vgpr, MEMORY>(PairedAddress(BYTES, address): p3)
                => [<DS_READ2_ HALF>](base_register(emit, address), address.offset, address.offset + 1)
        }
        rule paired_store {
            G_STORE::<MEMORY>(value: SIZE, PairedAddress(BYTES, address): p3) => {
                let (low, high) = (value.part(0, BYTES * 8), value.part(BYTES * 8, BYTES * 8));
                [<DS_WRITE2_ HALF>](low, high, base_register(emit, address), address.offset, address.offset + 1);
            }
        }
    }
}
