//! Moving uniform work to the vector unit where its result is needed there anyway.
//!
//! A scalar result that must be in a vector register costs a move, and a scalar condition that
//! must be a lane mask costs a select. The vector form of the instruction saves that one, as long
//! as no scalar instruction reads the result. Users come first, so the need passes up a chain.

use amdgpu_target::prelude::*;
use cranelift_entity::EntityRef;
use isel_core::analysis::ControlFlow;
use isel_core::isa::Subtarget;
use isel_core::isa::attributes::{calls, debug_info, generic, loads, stores};
use isel_core::mir::{Function, RegClass};

/// What one reader would like of a scalar value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Wish {
    Either,
    Vector,
    Scalar,
}

/// The strongest wish among the readers that were seen, and how many those are.
#[derive(Clone, Copy)]
struct Demand {
    wish: Wish,
    readers: u32,
}

struct Machine<'a> {
    function: &'a Function,
    subtarget: &'a Subtarget,
}

/// Changes the banks of the results that are better computed by the vector unit.
pub fn follow(function: &mut Function, subtarget: &Subtarget, flow: &ControlFlow) {
    let mut demands = vec![Demand { wish: Wish::Either, readers: 0 }; function.regs.len()];
    for &block in flow.order.iter().rev() {
        for position in (0..function.blocks[block].insts.len()).rev() {
            let id = function.blocks[block].insts[position];
            let inst = function.inst(id);
            if let [result] = inst.results()
                && let Some(reg) = result.reg()
                && let (Demand { wish: Wish::Vector, readers }, info) =
                    (demands[reg.index()], function.regs[reg])
                && readers == info.uses()
                && info.class == RegClass::NONE
                && (Machine { function, subtarget }).moves_freely(inst)
            {
                function.regs[reg].bank = if info.ty == s1 { Vcc } else { Vgpr };
            }
            let (inst, machine) = (function.inst(id), Machine { function, subtarget });
            if subtarget.is(inst.opcode, debug_info) {
                continue;
            }
            for (index, source) in inst.sources().iter().enumerate() {
                if let Some(reg) = source.used_reg().filter(|&reg| function.regs[reg].bank == Sgpr)
                {
                    let demand = &mut demands[reg.index()];
                    demand.readers += 1;
                    if demand.wish != Wish::Scalar {
                        demand.wish = demand.wish.max(machine.wish(inst, index));
                    }
                }
            }
        }
    }
}

/// Whether an opcode only renames or regroups registers.
fn is_regrouping(opcode: Opcode) -> bool {
    matches!(
        opcode,
        COPY | G_FREEZE
            | G_BITCAST
            | G_INTTOPTR
            | G_PTRTOINT
            | G_MERGE_VALUES
            | G_BUILD_VECTOR
            | G_CONCAT_VECTORS
            | G_TRUNC
            | G_ANYEXT
    )
}

impl Machine<'_> {
    fn wish(&self, reader: InstRef, index: usize) -> Wish {
        let is = |properties| self.subtarget.is(reader.opcode, properties);
        let bank = self.subtarget.bank_of(self.function, reader.result(0));
        let ty = self.function.ty(reader.source(index));
        match reader.opcode {
            G_BRCOND => Wish::Scalar,
            _ if bank == Sgpr || is(calls) => Wish::Scalar,
            _ if ty == s1 => Wish::Vector,
            _ if is(loads.and(stores)) => self.wish_of_access(reader, index),
            G_PHI => Wish::Vector,
            opcode if is_regrouping(opcode) => Wish::Vector,
            G_EXTRACT_VECTOR_ELT | G_INSERT_VECTOR_ELT => Wish::Scalar,
            G_PTR_ADD if ty.bits() == 64 => Wish::Scalar,
            G_PTR_ADD if self.constant(reader.source(1)).is_some() => Wish::Vector,
            // The mask takes the one place on the constant bus.
            G_SELECT if !self.subtarget.has(has_wide_constant_bus) => Wish::Vector,
            _ if is(generic) => Wish::Either,
            _ => Wish::Scalar,
        }
    }

    /// Data and local addresses are in vector registers. Other addresses can have a scalar part.
    fn wish_of_access(&self, access: InstRef, index: usize) -> Wish {
        let is_address = index == usize::from(access.opcode == G_STORE);
        let is_buffer = access.sources().len() > 3;
        let is_local = self.function.ty(access.source(index)) == p3;
        if is_buffer || is_address && !is_local { Wish::Scalar } else { Wish::Vector }
    }

    /// Whether the vector form is no longer than the scalar one and the move after it.
    fn moves_freely(&self, inst: InstRef) -> bool {
        let result = self.function.ty(inst.result(0));
        match inst.opcode {
            G_ICMP | G_FCMP | G_CONSTANT => result == s1,
            G_AND | G_OR | G_XOR | G_FREEZE if result == s1 => true,
            G_ZEXT | G_SEXT | G_ANYEXT if self.function.ty(inst.source(0)) == s1 => true,
            G_BUILD_VECTOR | G_MERGE_VALUES => self.function.ty(inst.source(0)).bits() >= 32,
            opcode if is_regrouping(opcode) => {
                inst.source(0).reg().is_some() && result != s1 && result != v2s16
            }
            G_PTR_ADD if result == p3 && self.constant(inst.source(1)).is_some() => true,
            G_SELECT => result.bits() <= 32 && result != s1 && self.fits_bus(inst),
            G_ADD
            | G_SUB
            | G_PTR_ADD
            | G_AND
            | G_OR
            | G_XOR
            | G_SHL
            | G_LSHR
            | G_ASHR
            | G_SMIN
            | G_SMAX
            | G_UMIN
            | G_UMAX
            | G_SEXT_INREG
            | G_UBFX
            | G_SBFX
            | G_ZEXT
            | G_SEXT
            | G_BITREVERSE
            | G_FNEG
            | G_FABS
            | G_FADD
            | G_FSUB
            | G_FMUL
            | G_FMA
            | G_FMINNUM_IEEE
            | G_FMAXNUM_IEEE
            | G_FFLOOR
            | G_FCEIL
            | G_INTRINSIC_TRUNC
            | G_INTRINSIC_ROUNDEVEN
            | G_FPEXT
            | G_FPTRUNC
            | G_SITOFP
            | G_UITOFP
            | G_FPTOSI
            | G_FPTOUI => result.bits() <= 32 && self.fits_bus(inst),
            _ => false,
        }
    }

    fn constant(&self, value: Operand) -> Option<i64> {
        let def = self.function.def_of(value)?;
        def.source(0).imm().filter(|_| matches!(def.opcode, G_CONSTANT | G_FCONSTANT))
    }

    /// Whether one vector instruction can read all the scalar sources.
    fn fits_bus(&self, inst: InstRef) -> bool {
        let is_free = |value: Operand| {
            value.reg().is_none() || self.constant(value).is_some_and(|it| (-16..=64).contains(&it))
        };
        let on_bus = inst.sources().iter().filter(|&&value| !is_free(value)).count();
        on_bus <= 1 + usize::from(self.subtarget.has(has_wide_constant_bus))
    }
}
