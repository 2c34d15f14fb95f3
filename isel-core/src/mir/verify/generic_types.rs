//! How the types of a generic instruction relate, beyond what its type variables say.

use super::{Check, Verifier, require};
use crate::generic::*;
use crate::isa::attributes::{loads, stores};
use crate::mir::{Function, InstRef, Type};

impl Verifier<'_> {
    pub(super) fn check_generic_types(&self, inst: InstRef) -> Check {
        if inst.opcode == G_PHI {
            return inst
                .sources()
                .iter()
                .step_by(2)
                .try_for_each(|&value| self.check_same_type(inst.result(0), value));
        }
        let Some(broken) = broken_type_rule(self.function, inst) else {
            return self.check_memory(inst);
        };
        let types = |operands: &[_]| {
            let types = operands
                .iter()
                .map(|&operand| self.function.ty(operand))
                .filter(|&ty| ty != Type::NONE);
            types.take(8).map(|ty| ty.to_string()).collect::<Vec<_>>().join(", ")
        };
        let name = self.subtarget.def(inst.opcode).name;
        Err(format!(
            "mismatched types: {name} from ({}) to ({}) needs {broken}",
            types(inst.sources()),
            types(inst.results())
        ))
    }

    fn check_memory(&self, inst: InstRef) -> Check {
        if inst.opcode.index() >= GENERIC.end().into()
            || !self.subtarget.is(inst.opcode, loads.and(stores))
        {
            return Ok(());
        }
        let (value, address) = match inst.opcode {
            G_STORE => (inst.source(0), inst.source(1)),
            _ => (inst.result(0), inst.source(0)),
        };
        let (ty, pointer) = (self.function.ty(value), self.function.ty(address));
        require!(
            pointer.address_space().is_some() && !pointer.is_vector(),
            "mismatched types: the address {} is {pointer}, and no pointer",
            self.name(address)
        );
        let Some(memory) = inst.memory() else {
            return Err(format!(
                "the instruction needs a memory operand, such as `:: (load ({ty}))`"
            ));
        };
        let fits = match inst.opcode {
            G_ZEXTLOAD | G_SEXTLOAD => memory.ty.bits() < ty.bits(),
            _ => memory.ty.bits() <= ty.bits().next_multiple_of(8),
        };
        require!(
            fits && memory.ty != Type::NONE,
            "mismatched types: {} is {ty}, but the memory has {}",
            self.name(value),
            memory.ty
        );
        Ok(())
    }
}

/// What the types of a generic instruction need and lack.
pub(crate) fn broken_type_rule(function: &Function, inst: InstRef) -> Option<&'static str> {
    let source = |index| function.ty(inst.source(index));
    let (result, first) = (function.ty(inst.result(0)), source(0));
    let count = inst.sources().len() as u64;
    let is_pointer = |ty: Type| ty.address_space().is_some();
    let resizes = |narrow: Type, wide: Type| {
        narrow.lanes() == wide.lanes()
            && narrow.bits() < wide.bits()
            && !is_pointer(narrow)
            && !is_pointer(wide)
    };
    let fills = || count > 1 && u64::from(first.bits()) * count == result.bits().into();
    let number = |index| inst.source(index).imm().and_then(|number| u32::try_from(number).ok());
    let lies_within = |part: Type, offset: Option<u32>| {
        offset.is_some_and(|offset| offset.saturating_add(part.bits()) <= first.bits())
    };
    let (holds, need) = match inst.opcode {
        G_ZEXT | G_SEXT | G_ANYEXT | G_FPEXT => {
            (resizes(first, result), "a wider result, and no pointer")
        }
        G_TRUNC | G_FPTRUNC => (resizes(result, first), "a narrower result, and no pointer"),
        G_BITCAST => (first.bits() == result.bits(), "equal sizes"),
        G_INTTOPTR => (
            is_pointer(result) && !is_pointer(first) && first.lanes() == result.lanes(),
            "an integer, and a pointer as its result",
        ),
        G_PTRTOINT => (
            is_pointer(first) && !is_pointer(result) && first.lanes() == result.lanes(),
            "a pointer, and an integer as its result",
        ),
        G_PTR_ADD | G_PTRMASK => (
            is_pointer(result) && !is_pointer(source(1)) && source(1).lanes() == result.lanes(),
            "a pointer and an integer",
        ),
        G_FRAME_INDEX | G_GLOBAL_VALUE => {
            (is_pointer(result) && !result.is_vector(), "a pointer as its result")
        }
        G_MERGE_VALUES => {
            (fills() && !first.is_vector() && !result.is_vector(), "scalars that fill a scalar")
        }
        G_BUILD_VECTOR => (
            fills() && result.is_vector() && first.bits() == result.element().bits(),
            "a source for each lane",
        ),
        G_BUILD_VECTOR_TRUNC => (
            result.is_vector()
                && count == result.lanes().into()
                && resizes(result.element(), first),
            "a wider source for each lane",
        ),
        G_CONCAT_VECTORS => (
            fills()
                && result.is_vector()
                && (first.is_vector() && first.element() == result.element()
                    || !inst.source(0).sub.is_whole()),
            "vectors that fill a vector",
        ),
        G_UNMERGE_VALUES => (
            inst.results().len() > 1
                && u64::from(result.bits()) * inst.results().len() as u64 == first.bits().into(),
            "results that fill the source",
        ),
        G_EXTRACT => (lies_within(result, number(1)), "a part within the source"),
        G_INSERT => (lies_within(source(1), number(2)), "a part within the source"),
        G_EXTRACT_VECTOR_ELT => (
            first.is_vector() && first.element() == result && source(1).is_scalar(),
            "a vector, an index, and an element as its result",
        ),
        G_INSERT_VECTOR_ELT => (
            first.is_vector()
                && first.element().bits() == source(1).bits()
                && source(2).is_scalar(),
            "a vector, an element and an index",
        ),
        G_SEXT_INREG | G_ASSERT_ZEXT | G_ASSERT_SEXT => (
            number(1).is_some_and(|bits| (1..result.element().bits()).contains(&bits)),
            "a width below that of its type",
        ),
        G_SELECT => (
            first.is_scalar() || first.is_vector() && first.lanes() == result.lanes(),
            "a scalar condition, or one for each lane",
        ),
        G_BRCOND => (first.is_scalar(), "a scalar condition"),
        G_ICMP | G_FCMP => {
            (source(1).lanes() == result.lanes() && !is_pointer(result), "a boolean for each lane")
        }
        G_UADDO | G_USUBO | G_UADDE | G_USUBE => {
            (function.ty(inst.result(1)).lanes() == result.lanes(), "a carry for each lane")
        }
        G_SHL | G_LSHR | G_ASHR | G_ROTL | G_ROTR | G_UBFX | G_SBFX | G_FLDEXP
        | G_STRICT_FLDEXP | G_FSHL | G_FSHR => {
            let amount = source(inst.sources().len() - 1);
            (
                amount.lanes() == result.lanes() && !is_pointer(amount)
                    || !inst.source(1).sub.is_whole(),
                "an amount for each lane",
            )
        }
        G_CTPOP | G_CTLZ | G_CTTZ | G_CTLZ_ZERO_UNDEF | G_CTTZ_ZERO_UNDEF | G_FPTOSI | G_FPTOUI
        | G_SITOFP | G_UITOFP | G_IS_FPCLASS => (
            first.lanes() == result.lanes() && !is_pointer(first) && !is_pointer(result),
            "as many lanes on both sides, and no pointer",
        ),
        _ => return None,
    };
    (!holds).then_some(need)
}
