//! The opcodes that make one kind of access, by addressing mode.

use amdgpu_target::prelude::*;

use super::address::Mode;

/// An opcode for each [`Mode`] that the access has.
pub struct Opcodes {
    flat: Option<[Opcode; 3]>,
    scratch: Option<[Opcode; 3]>,
    buffer: [Opcode; 4],
    local: Option<Opcode>,
}

impl Opcodes {
    /// The opcode for `mode`, if this CPU has it.
    #[inline]
    pub fn get(&self, cx: &Context, mode: Mode) -> Option<Opcode> {
        let opcode = match mode {
            Mode::Flat => self.flat?[0],
            Mode::Global => self.flat?[1],
            Mode::GlobalScalar => self.flat?[2],
            Mode::Scratch => self.scratch?[0],
            Mode::ScratchScalar => self.scratch?[1],
            Mode::ScratchBoth => self.scratch?[2],
            Mode::Buffer => self.buffer[0],
            Mode::BufferOffset => self.buffer[1],
            Mode::BufferIndex => self.buffer[2],
            Mode::BufferBoth => self.buffer[3],
            Mode::Local => self.local?,
        };
        cx.subtarget().supports(opcode).then_some(opcode)
    }
}

/// An atomic with and without its result.
pub struct AtomicOpcodes {
    returning: Opcodes,
    silent: Opcodes,
}

impl AtomicOpcodes {
    /// The opcode for `mode`: one without a result, where the root's is not read.
    pub fn get(&self, cx: &Context, mode: Mode) -> Option<Opcode> {
        let silent = self.silent.get(cx, mode).filter(|_| cx.uses(cx.result()) == 0);
        silent.or_else(|| self.returning.get(cx, mode))
    }
}

families! {
    for (NAME, DS) in [
        (LOAD_UBYTE, READ_U8), (LOAD_SBYTE, READ_I8), (LOAD_USHORT, READ_U16), (LOAD_SSHORT, READ_I16),
        (LOAD_DWORD, READ_B32), (LOAD_DWORDX2, READ_B64), (LOAD_DWORDX3, READ_B96), (LOAD_DWORDX4, READ_B128),
        (LOAD_UBYTE_D16, READ_U8_D16), (LOAD_UBYTE_D16_HI, READ_U8_D16_HI),
        (LOAD_SBYTE_D16, READ_I8_D16), (LOAD_SBYTE_D16_HI, READ_I8_D16_HI),
        (LOAD_SHORT_D16, READ_U16_D16), (LOAD_SHORT_D16_HI, READ_U16_D16_HI),
        (STORE_BYTE, WRITE_B8), (STORE_BYTE_D16_HI, WRITE_B8_D16_HI),
        (STORE_SHORT, WRITE_B16), (STORE_SHORT_D16_HI, WRITE_B16_D16_HI),
        (STORE_DWORD, WRITE_B32), (STORE_DWORDX2, WRITE_B64), (STORE_DWORDX3, WRITE_B96), (STORE_DWORDX4, WRITE_B128),
    ] {
        pub static NAME: Opcodes = Opcodes {
            flat: Some([[<FLAT_ NAME>], [<GLOBAL_ NAME>], [<GLOBAL_ NAME _SADDR>]]),
            scratch: Some([[<SCRATCH_ NAME>], [<SCRATCH_ NAME _SADDR>], [<SCRATCH_ NAME _SVS>]]),
            buffer: [[<BUFFER_ NAME _OFFSET>], [<BUFFER_ NAME _OFFEN>], [<BUFFER_ NAME _IDXEN>], [<BUFFER_ NAME _BOTHEN>]],
            local: Some([<DS_ DS>]),
        };
    }

    for BUFFER in [BUFFER_, TBUFFER_] {
        for KIND in [LOAD_FORMAT, LOAD_FORMAT_D16, STORE_FORMAT, STORE_FORMAT_D16] {
            for PARTS in [_X, _XY, _XYZ, _XYZW] {
                const [<BUFFER KIND PARTS>]: Opcodes = Opcodes {
                    flat: None,
                    scratch: None,
                    buffer: [
                        [<BUFFER KIND PARTS _OFFSET>], [<BUFFER KIND PARTS _OFFEN>],
                        [<BUFFER KIND PARTS _IDXEN>], [<BUFFER KIND PARTS _BOTHEN>],
                    ],
                    local: None,
                };
            }
            /// By the number of components.
            pub static [<BUFFER KIND>]: [Opcodes; 4] =
                [[<BUFFER KIND _X>], [<BUFFER KIND _XY>], [<BUFFER KIND _XYZ>], [<BUFFER KIND _XYZW>]];
        }
    }

    for (NAME, DS_RETURNING, DS_SILENT) in [
        (SWAP, Some(DS_WRXCHG_RTN_B32), None),
        (SWAP_X2, Some(DS_WRXCHG_RTN_B64), None),
        (CMPSWAP, None, None),
        (CMPSWAP_X2, None, None),
        (ADD, Some(DS_ADD_RTN_U32), Some(DS_ADD_U32)),
        (ADD_X2, Some(DS_ADD_RTN_U64), Some(DS_ADD_U64)),
        (SUB, Some(DS_SUB_RTN_U32), Some(DS_SUB_U32)),
        (SUB_X2, Some(DS_SUB_RTN_U64), Some(DS_SUB_U64)),
        (AND, Some(DS_AND_RTN_B32), Some(DS_AND_B32)),
        (AND_X2, Some(DS_AND_RTN_B64), Some(DS_AND_B64)),
        (OR, Some(DS_OR_RTN_B32), Some(DS_OR_B32)),
        (OR_X2, Some(DS_OR_RTN_B64), Some(DS_OR_B64)),
        (XOR, Some(DS_XOR_RTN_B32), Some(DS_XOR_B32)),
        (XOR_X2, Some(DS_XOR_RTN_B64), Some(DS_XOR_B64)),
        (SMIN, Some(DS_MIN_RTN_I32), Some(DS_MIN_I32)),
        (SMIN_X2, Some(DS_MIN_RTN_I64), Some(DS_MIN_I64)),
        (SMAX, Some(DS_MAX_RTN_I32), Some(DS_MAX_I32)),
        (SMAX_X2, Some(DS_MAX_RTN_I64), Some(DS_MAX_I64)),
        (UMIN, Some(DS_MIN_RTN_U32), Some(DS_MIN_U32)),
        (UMIN_X2, Some(DS_MIN_RTN_U64), Some(DS_MIN_U64)),
        (UMAX, Some(DS_MAX_RTN_U32), Some(DS_MAX_U32)),
        (UMAX_X2, Some(DS_MAX_RTN_U64), Some(DS_MAX_U64)),
        (INC, Some(DS_INC_RTN_U32), Some(DS_INC_U32)),
        (INC_X2, Some(DS_INC_RTN_U64), Some(DS_INC_U64)),
        (DEC, Some(DS_DEC_RTN_U32), Some(DS_DEC_U32)),
        (DEC_X2, Some(DS_DEC_RTN_U64), Some(DS_DEC_U64)),
        (CSUB, Some(DS_SUB_CLAMP_RTN_U32), Some(DS_SUB_CLAMP_U32)),
        (COND_SUB_U32, Some(DS_COND_SUB_RTN_U32), Some(DS_COND_SUB_U32)),
        (ADD_F32, Some(DS_ADD_RTN_F32), Some(DS_ADD_F32)),
        (ADD_F64, Some(DS_ADD_RTN_F64), Some(DS_ADD_F64)),
        (PK_ADD_F16, Some(DS_PK_ADD_RTN_F16), Some(DS_PK_ADD_F16)),
        (FMIN, Some(DS_MIN_RTN_F32), Some(DS_MIN_F32)),
        (FMAX, Some(DS_MAX_RTN_F32), Some(DS_MAX_F32)),
        (MIN_F64, Some(DS_MIN_RTN_F64), Some(DS_MIN_F64)),
        (MAX_F64, Some(DS_MAX_RTN_F64), Some(DS_MAX_F64)),
    ] {
        for (FORM, RTN, DS) in [(RETURNING_, _RTN, DS_RETURNING), (SILENT_, "", DS_SILENT)] {
            const [<FORM NAME>]: Opcodes = Opcodes {
                flat: Some([[<FLAT_ATOMIC_ NAME RTN>], [<GLOBAL_ATOMIC_ NAME RTN>], [<GLOBAL_ATOMIC_ NAME _SADDR RTN>]]),
                scratch: None,
                buffer: [
                    [<BUFFER_ATOMIC_ NAME _OFFSET RTN>], [<BUFFER_ATOMIC_ NAME _OFFEN RTN>],
                    [<BUFFER_ATOMIC_ NAME _IDXEN RTN>], [<BUFFER_ATOMIC_ NAME _BOTHEN RTN>],
                ],
                local: DS,
            };
        }
        pub static [<ATOMIC_ NAME>]: AtomicOpcodes =
            AtomicOpcodes { returning: [<RETURNING_ NAME>], silent: [<SILENT_ NAME>] };
    }
}
