//! Making the sources of a selected instruction legal.

use isel_core::isa::{Execution, OperandClass};
use isel_core::mir::{Bank, Inst, Operand, RegClass, Type};
use isel_core::rules::Emitter;
use smallvec::SmallVec;

use crate::features::has_wide_constant_bus;
use crate::formats::*;
use crate::registers::{Sgpr, Vcc, Vgpr};

pub fn repair(emit: &mut Emitter, inst: Inst) {
    let def = emit.subtarget().def(emit.function().inst(inst).opcode);
    let root = emit.function().inst(inst);
    let is_constant = root.source(0).imm().is_some()
        && emit.subtarget().is(root.opcode, isel_core::isa::attributes::moves_immediate);
    if def.format.execution == Execution::ByBank || is_constant {
        return;
    }
    let is_valu = matches!(def.format, Vop1 | Vop2 | Vopc | Vop3 | Vop3p | Mix);
    let masks = def.sources.iter().filter(|source| source.ty.bank == Vcc).count();
    let free_slots = (1 + usize::from(emit.has(has_wide_constant_bus))).saturating_sub(masks);
    let mut on_bus = SmallVec::<[Operand; 3]>::new();
    for (index, source) in def.sources.iter().enumerate() {
        let (ty, value) = (source.ty, emit.function().inst(inst).source(index));
        if ty.class != OperandClass::Value || ty.bank == Vcc || value.phys().is_some() {
            continue;
        }
        let is_small = value.imm().is_some_and(|constant| (-16..=64).contains(&constant));
        if is_small && ty.bank == Bank::NONE && !ty.tied && (is_valu || def.format == Salu) {
            continue;
        }
        let is_scalar = emit.bank(value) != Vgpr;
        let bank = match ty.bank {
            Bank::NONE if def.format.execution == Execution::PerWave => Sgpr,
            Bank::NONE
                if is_valu
                    && is_scalar
                    && !ty.tied
                    && (on_bus.contains(&value.plain()) || on_bus.len() < free_slots) =>
            {
                on_bus.push(value.plain());
                Sgpr
            }
            Bank::NONE => Vgpr,
            bank => bank,
        };
        let legal = match value.imm() {
            Some(constant) => value.reading(emit.constant_in(
                Type::scalar(u32::from(ty.bits).max(32)),
                bank,
                constant,
            )),
            None if value.reg().is_none()
                || emit.bank(value) == bank
                || (emit.bank(value), bank) == (Vcc, Sgpr) =>
            {
                value
            }
            None => emit.copy_to(bank, value),
        };
        if ty.reg_class != RegClass::NONE {
            emit.constrain(legal, ty.reg_class);
        }
        emit.replace_source(inst, index, legal);
    }
}
