//! The inputs that AMDGPU rules can meet, for their derived tests.

use std::any::Any;
use std::sync::Arc;

use isel_core::generic::*;
use isel_core::isa::attributes::{always_uniform, convergent, generic};
use isel_core::isa::{Number, Opcode, Registers, Subtarget};
use isel_core::mir::Type;
use isel_core::mir::types::*;
use isel_core::testing::{Signature, TestDomain, ValueKind, is_generic_boolean};

use crate::features::has_packed_math;
use crate::function_info::{CallingConvention, FunctionInfo};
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
                && has_legal_types(subtarget, signature)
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
        G_ICMP | G_FCMP | G_IS_FPCLASS => results.first(),
        G_UADDO | G_USUBO | G_UADDE | G_USUBE => results.get(1),
        _ => None,
    };
    let read = sources.iter().enumerate().filter(|&(index, _)| is_generic_boolean(opcode, index));
    read.map(|(_, source)| source).chain(made).all(|&kind| kind == boolean)
}

fn has_legal_types(
    subtarget: &Subtarget,
    Signature { opcode, results, sources }: Signature,
) -> bool {
    let def = subtarget.def(opcode);
    let ty =
        |kinds: &[ValueKind], index: usize| kinds.get(index).map_or(Type::NONE, |kind| kind.ty);
    let (result, first, second) = (ty(results, 0), ty(sources, 0), ty(sources, 1));
    let is_number =
        |ty: Type| matches!(ty, s16 | s32 | s64) || ty == v2s16 && subtarget.has(has_packed_math);
    let declared = def.results.iter().chain(def.sources.iter().map(|source| &source.ty));
    let mut floats =
        declared.zip(results.iter().chain(sources)).filter(|(ty, _)| ty.number == Number::Float);
    floats.all(|(_, kind)| matches!(kind.ty, s16 | s32 | s64 | v2s16 | v2s32))
        && match opcode {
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
            _ => true,
        }
}
