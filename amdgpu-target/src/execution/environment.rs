//! Address spaces, special registers, the mode register and relocations.

use isel_core::eval::{Callee, Environment, Halt, Launch, Seed, Sharing, Special, Start, Value};
use isel_core::isa::Subtarget;
use isel_core::mir::{
    AddressSpace, Denormal, Denormals, FloatMode, Function, InstRef, Operand, PhysReg,
};
use isel_core::text::ir_data::IrType;

use super::{calling, dispatch};
use crate::features::has_flat_scratch;
use crate::instructions::{AMDGCN_END_CF, SI_ELSE, SI_END_CF};
use crate::registers::*;
use crate::spaces::{CONSTANT_32BIT, FLAT, LOCAL, PRIVATE, REGION};
use crate::{CallingConvention, FunctionInfo};

/// The high half of a flat address in local memory.
pub const SHARED_APERTURE: u32 = 0x0100_0000;
/// The high half of a flat address in private memory.
pub const PRIVATE_APERTURE: u32 = 0x0200_0000;
/// No lane has more private memory than this, so a private address is never negative.
const PRIVATE_BYTES: u64 = 1 << 30;
/// Where the global data share lies among the device's addresses.
const REGION_BASE: u64 = 0x0300_0000 << 32;

/// The stack pointer of the calling convention.
const STACK_POINTER: PhysReg = sgprs(32, 1);

/// The fields of the mode register. In a denormal field, bit 0 keeps sources and bit 1 results.
const ROUNDING: u32 = 0xf;
const SINGLE_DENORMALS: u32 = 4;
const OTHER_DENORMALS: u32 = 6;
const DX10_CLAMP: u32 = 8;
const IEEE: u32 = 9;

pub(crate) struct AmdgpuEnvironment;

impl Environment for AmdgpuEnvironment {
    fn locate(&self, space: AddressSpace, address: u64) -> (Sharing, u64) {
        let (high, low) = ((address >> 32) as u32, address & u64::from(u32::MAX));
        match (space, high) {
            (LOCAL, _) | (FLAT, SHARED_APERTURE) => (Sharing::Group, low),
            (PRIVATE, _) | (FLAT, PRIVATE_APERTURE) => (Sharing::Lane, low),
            (REGION, _) => (Sharing::Device, REGION_BASE | low),
            (CONSTANT_32BIT, _) => (Sharing::Device, low),
            _ => (Sharing::Device, address),
        }
    }

    /// An access stays within one memory, and only a flat address reaches the apertures.
    fn is_valid(&self, space: AddressSpace, address: u64, bytes: u64) -> bool {
        let (sharing, first) = self.locate(space, address);
        let Some(end) = first.checked_add(bytes) else { return false };
        let is_plain = |address| self.locate(FLAT, address).0 == Sharing::Device;
        match sharing {
            Sharing::Lane => end <= PRIVATE_BYTES,
            _ if space == CONSTANT_32BIT => end <= 1 << 32,
            Sharing::Group => end <= 1 << 32,
            Sharing::Device => is_plain(first) && is_plain(end.wrapping_sub(1)),
        }
    }

    fn special(&self, unit: PhysReg) -> Option<Special> {
        let pair = |reg: PhysReg, low, high| {
            let word = if unit.first == reg.first { low } else { high };
            reg.overlaps(unit).then_some(Special::Constant(word))
        };
        match unit {
            EXEC_LO => Some(Special::Exec(0)),
            EXEC_HI => Some(Special::Exec(32)),
            MODE => Some(Special::Mode),
            SCC => Some(Special::Flag),
            SP_REG | STACK_POINTER => Some(Special::StackPointer),
            _ => pair(SGPR_NULL64, 0, 0)
                .or_else(|| pair(SRC_SHARED_BASE, 0, SHARED_APERTURE))
                .or_else(|| pair(SRC_SHARED_LIMIT, u32::MAX, SHARED_APERTURE))
                .or_else(|| pair(SRC_PRIVATE_BASE, 0, PRIVATE_APERTURE))
                .or_else(|| pair(SRC_PRIVATE_LIMIT, u32::MAX, PRIVATE_APERTURE)),
        }
    }

    /// Through a buffer, the stacks of a wave's lanes are interleaved.
    fn stack_scale(&self, subtarget: &Subtarget) -> u32 {
        if subtarget.has(has_flat_scratch) { 1 } else { subtarget.lanes() }
    }

    fn mode_register(&self, mode: FloatMode) -> u32 {
        let kept = |treatment| u32::from(treatment != Denormal::Flushed);
        let field = |denormals: Denormals| kept(denormals.input) | kept(denormals.output) << 1;
        field(mode.single) << SINGLE_DENORMALS
            | field(mode.other) << OTHER_DENORMALS
            | u32::from(mode.clamps_nan) << DX10_CLAMP
            | u32::from(mode.ieee) << IEEE
    }

    fn float_mode(&self, register: u32) -> Option<FloatMode> {
        let is_set = |bit: u32| register >> bit & 1 == 1;
        let treatment = |bit| if is_set(bit) { Denormal::Kept } else { Denormal::Flushed };
        let field = |bit| Denormals { input: treatment(bit), output: treatment(bit + 1) };
        (register & ROUNDING == 0).then(|| FloatMode {
            single: field(SINGLE_DENORMALS),
            other: field(OTHER_DENORMALS),
            ieee: is_set(IEEE),
            clamps_nan: is_set(DX10_CLAMP),
        })
    }

    fn relocate(&self, flags: &str, address: u64, table_entry: u64) -> u64 {
        let whole = if flags.contains("gotprel") { table_entry } else { address };
        match flags {
            _ if flags.contains("32-hi") => whole >> 32,
            _ if flags.contains("32-lo") => whole & u64::from(u32::MAX),
            _ => whole,
        }
    }

    /// LLVM lowers these two to an `s_or` of `exec` at the top of their block.
    fn rejoining_lanes(&self, inst: InstRef) -> Option<Operand> {
        matches!(inst.opcode, SI_ELSE | SI_END_CF | AMDGCN_END_CF).then(|| inst.source(0))
    }

    fn is_kernel(&self, function: &Function) -> bool {
        FunctionInfo::of(function).calling_convention == CallingConvention::Kernel
    }

    /// Where the size is fixed, LLVM may take the ids along an axis to be 0, or the same in a wave.
    fn nearest_group(&self, callee: &Callee, wanted: [u32; 3]) -> [u32; 3] {
        let most =
            FunctionInfo::of(callee.function).max_work_group_size.unwrap_or(dispatch::MAX_GROUP);
        match callee.ir.function(&callee.function.name) {
            Some(ir) if ir.signature.contains("!reqd_work_group_size") => [1; 3],
            _ if wanted.iter().product::<u32>() > most => [most.max(1), 1, 1],
            _ => wanted,
        }
    }

    /// Local buffers lie above the 64 KiB that a function's own variables can take.
    fn buffer_address(&self, space: AddressSpace, position: usize) -> u64 {
        let number = position as u64 + 1;
        match space {
            LOCAL | PRIVATE | REGION => number << 16,
            CONSTANT_32BIT => number << 24,
            _ => (0x100 + number) << 32,
        }
    }

    fn start(&self, callee: &Callee, launch: &Launch, seed: Seed) -> Result<Start, Halt> {
        dispatch::start(callee, launch, seed)
    }

    fn result(&self, ty: &IrType, registers: &[Value]) -> Vec<Value> {
        calling::result(ty, registers)
    }
}
