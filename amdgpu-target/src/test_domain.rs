//! The inputs that AMDGPU rules can meet, for their derived tests.

use std::any::Any;
use std::sync::Arc;

use isel_core::generic::*;
use isel_core::isa::attributes::{always_uniform, convergent, generic, loads, stores};
use isel_core::isa::{Number, Opcode, OperandType, Registers, Subtarget};
use isel_core::mir::Type;
use isel_core::mir::types::*;
use isel_core::testing::{Signature, TestDomain, ValueKind, is_generic_boolean};

use crate::features::has_packed_math;
use crate::function_info::{CallingConvention, FunctionInfo};
use crate::instructions::*;
use crate::registers::{SCC, Sgpr, Vcc, Vgpr, sgprs};
use crate::spaces::*;

pub struct AmdgpuDomain;

const LANE_MASK: ValueKind = ValueKind { ty: s1, bank: Vcc };
const SCALAR_BOOLEAN: ValueKind = ValueKind { ty: s32, bank: Sgpr };

impl TestDomain for AmdgpuDomain {
    fn value_kinds(&self, _: &dyn Registers) -> Vec<ValueKind> {
        let (v8s32, v16s32) = (Type::vector(8, s32), Type::vector(16, s32));
        let common = [s32, s32, s32, s32, s64, s64, s16, s16, v2s16, v2s16, v2s32];
        let rare = [s1, v4s16, v3s32, v4s32, v2s64, s128, v8s32, v16s32, p0, p1, p3, p4, p5, p6];
        let in_both = |ty| [Sgpr, Vgpr].map(|bank| ValueKind { ty, bank });
        common.into_iter().chain(rare).flat_map(in_both).chain([LANE_MASK; 4]).collect()
    }

    fn can_occur(&self, subtarget: &Subtarget, signature: Signature) -> bool {
        !subtarget.is(signature.opcode, generic)
            || has_consistent_banks(subtarget, signature)
                && has_proper_booleans(signature)
                && has_declared_types(subtarget, signature)
                && has_legal_types(subtarget, signature)
                && has_legal_wave_operands(subtarget, signature)
    }

    fn is_boolean(&self, subtarget: &Subtarget, opcode: Opcode, source: usize) -> bool {
        is_generic_boolean(opcode, source)
            || subtarget.def(opcode).source_type(source).is_some_and(|ty| ty.fixed == Some(SCC))
    }

    fn attribute_lists(&self) -> &'static [&'static str] {
        &["", "+wavefrontsize64"]
    }

    fn function_infos(&self) -> Vec<Arc<dyn Any + Send + Sync>> {
        let kernel = FunctionInfo {
            calling_convention: CallingConvention::Kernel,
            is_entry: true,
            ..FunctionInfo::default()
        };
        let callable = FunctionInfo {
            scratch_resource: sgprs(0, 4),
            stack_pointer: sgprs(32, 1),
            frame_pointer: sgprs(33, 1),
            ..FunctionInfo::default()
        };
        vec![Arc::new(kernel), Arc::new(callable)]
    }
}

/// Scalar instructions read only scalar registers, and lane masks mix with nothing else.
fn has_consistent_banks(
    subtarget: &Subtarget,
    Signature { opcode, results, sources }: Signature,
) -> bool {
    let mut values = sources.iter().filter(|source| source.ty != Type::NONE);
    match results.first().map(|first| first.bank) {
        _ if subtarget.is(opcode, convergent.and(always_uniform))
            || subtarget.intrinsic(opcode).is_some() && sources.contains(&LANE_MASK) =>
        {
            true
        }
        Some(Sgpr) => values.chain(results).all(|value| value.bank == Sgpr),
        Some(Vcc) if !matches!(opcode, G_TRUNC) => {
            values.all(|value| value.ty != s1 || value.bank == Vcc)
        }
        Some(Vgpr) => {
            results.iter().all(|result| result.bank != Sgpr)
                && (results[0].ty != s1 || values.all(|value| value.bank != Vcc))
        }
        _ => true,
    }
}

/// A condition is a lane mask for the vector unit, and a whole word for the scalar one.
fn has_proper_booleans(Signature { opcode, results, sources }: Signature) -> bool {
    let is_scalar = results.first().or(sources.first()).is_some_and(|first| first.bank == Sgpr);
    let boolean = if is_scalar { SCALAR_BOOLEAN } else { LANE_MASK };
    let made = match opcode {
        G_ICMP | G_FCMP | G_IS_FPCLASS | AMDGCN_CLASS => results.first(),
        G_AMDGPU_MAD_U64_U32 | G_AMDGPU_MAD_I64_I32 | AMDGCN_DIV_SCALE => results.get(1),
        G_UADDO | G_USUBO | G_UADDE | G_USUBE => results.get(1),
        _ => None,
    };
    let read = sources.iter().enumerate().filter(|&(index, _)| is_generic_boolean(opcode, index));
    read.map(|(_, source)| source).chain(made).all(|&kind| kind == boolean)
}

/// A float is of a float's size, and a declared size means a number or a pair, not a pointer.
fn has_declared_types(subtarget: &Subtarget, signature: Signature) -> bool {
    let def = subtarget.def(signature.opcode);
    let declared = def.results.iter().chain(def.sources.iter().map(|source| &source.ty));
    let suits = |(declared, kind): (&OperandType, &ValueKind)| match declared.bits {
        0 if declared.number == Number::Float => matches!(kind.ty, s16 | s32 | s64 | v2s16 | v2s32),
        1..=64 if declared.lanes == 1 => kind.ty.is_scalar(),
        1..=64 => kind.ty.lanes() == declared.lanes.into(),
        _ => true,
    };
    declared.zip(signature.results.iter().chain(signature.sources)).all(suits)
}

/// Sets of lanes are scalar integers of the wave's size, and lanes exchange no booleans.
fn has_legal_wave_operands(
    subtarget: &Subtarget,
    Signature { opcode, results, sources }: Signature,
) -> bool {
    let lanes = ValueKind { ty: Type::scalar(subtarget.lanes()), bank: Sgpr };
    match opcode {
        AMDGCN_END_CF => sources == [lanes],
        AMDGCN_IF_BREAK => sources == [LANE_MASK, lanes] && results == [lanes],
        AMDGCN_ICMP | AMDGCN_FCMP => results == [lanes] && matches!(sources[0].ty, s16 | s32 | s64),
        AMDGCN_READFIRSTLANE | AMDGCN_READLANE => results[0].ty != s1,
        _ => true,
    }
}

fn has_legal_types(
    subtarget: &Subtarget,
    Signature { opcode, results, sources }: Signature,
) -> bool {
    let ty =
        |kinds: &[ValueKind], index: usize| kinds.get(index).map_or(Type::NONE, |kind| kind.ty);
    let (result, first, second) = (ty(results, 0), ty(sources, 0), ty(sources, 1));
    let is_number =
        |ty: Type| matches!(ty, s16 | s32 | s64) || ty == v2s16 && subtarget.has(has_packed_math);
    let is_access = subtarget.is(opcode, loads.and(stores));
    let pointers = || sources.iter().filter(|source| source.ty.address_space().is_some()).count();
    match opcode {
        G_SHL | G_LSHR | G_ASHR => {
            is_number(result) && second == if result.element() == s16 { result } else { s32 }
        }
        G_ADD | G_SUB | G_MUL | G_SMIN | G_SMAX | G_UMIN | G_UMAX | G_ABS | G_SEXT_INREG => {
            is_number(result)
        }
        G_UADDSAT | G_SADDSAT | G_USUBSAT | G_SSUBSAT | G_BSWAP => is_number(result),
        G_UADDO | G_USUBO | G_UADDE | G_USUBE | G_UMULH | G_SMULH => result == s32,
        G_AND | G_OR | G_XOR => result.bits() <= 64 && result.address_space().is_none(),
        G_SELECT => result.bits() <= 64,
        G_FSHL | G_FSHR | G_ROTL | G_ROTR => sources.iter().all(|source| source.ty == s32),
        G_UBFX | G_SBFX => matches!(result, s32 | s64) && second == s32,
        G_CTPOP | G_CTLZ | G_CTTZ | G_CTLZ_ZERO_UNDEF | G_CTTZ_ZERO_UNDEF => {
            result == s32 && matches!(first, s32 | s64)
        }
        G_ICMP | G_FCMP => !second.is_vector() && matches!(second.bits(), 16 | 32 | 64),
        G_PTR_ADD | G_PTRMASK => second == Type::scalar(result.bits()),
        G_INTTOPTR | G_PTRTOINT => result.bits() == first.bits(),
        G_ZEXT | G_SEXT | G_ANYEXT => matches!(result, s16 | s32 | s64),
        G_FLDEXP | G_STRICT_FLDEXP => second == if result == s16 { s16 } else { s32 },
        G_FPEXT | G_FPTRUNC => {
            !result.is_vector()
                && (result.bits() == 2 * first.bits() || first.bits() == 2 * result.bits())
                || result == v2s16
        }
        G_SITOFP | G_UITOFP => first == s32 || first == s16 && result == s16,
        G_FPTOSI | G_FPTOUI => result == s32 || first == s16 && result == s16,
        G_EXTRACT_VECTOR_ELT | G_INSERT_VECTOR_ELT => {
            sources.last().is_some_and(|index| index.ty == s32)
        }
        G_CONSTANT | G_FCONSTANT => result.bits() <= 64,
        G_EXTRACT => result != s1,
        G_SI_CALL => result.bits() == 64 && first.bits() == 64,
        G_LOAD | G_STORE | G_ATOMICRMW_XCHG => true,
        G_ATOMICRMW_ADD
        | G_ATOMICRMW_SUB
        | G_ATOMICRMW_MIN
        | G_ATOMICRMW_MAX
        | G_ATOMICRMW_UMIN
        | G_ATOMICRMW_UMAX
        | G_ATOMICRMW_UINC_WRAP
        | G_ATOMICRMW_UDEC_WRAP => result.is_scalar(),
        G_AMDGPU_S_BUFFER_LOAD_UBYTE
        | G_AMDGPU_S_BUFFER_LOAD_SBYTE
        | G_AMDGPU_S_BUFFER_LOAD_USHORT
        | G_AMDGPU_S_BUFFER_LOAD_SSHORT => result == s32,
        // Only an address is a pointer, and a buffer has a descriptor in its place.
        _ if is_access => pointers() == usize::from(!is_buffer_access(subtarget, opcode)),
        _ => true,
    }
}

fn is_buffer_access(subtarget: &Subtarget, opcode: Opcode) -> bool {
    subtarget.def(opcode).sources.iter().any(|source| source.ty.bits == 128)
}
