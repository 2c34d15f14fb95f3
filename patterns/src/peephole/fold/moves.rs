//! Constants that copies, merges and phis take to a vector register are made there instead.

use amdgpu_target::encoding::forms::{E32, E64};
use amdgpu_target::encoding::{Place, constant_bits, materialize};
use amdgpu_target::prelude::*;
use isel_core::isa::attributes::terminator;
use isel_core::isa::{Form, OperandType};
use isel_core::mir::{Inst, InstHeader};

use super::operands::{frame_address, origin};

/// The constant or address in a scalar register, and that register's size.
fn scalar_constant(cx: &Context, value: Operand) -> Option<(Operand, u32)> {
    if value.reg().is_none() || cx.bank(value) != Sgpr {
        return None;
    }
    let origin = origin(cx, value.plain());
    let constant =
        constant_bits(cx, origin).map(Operand::from).or_else(|| frame_address(cx, origin))?;
    Some((constant, cx.subtarget().register_bits(cx.function(), value)))
}

fn vector_move(bits: u32) -> (Opcode, Form) {
    if bits == 64 { (V_MOV_B64_PSEUDO, E64) } else { (V_MOV_B32, E32) }
}

/// For a root that is a copy or a `REG_SEQUENCE`. Says whether it has changed.
#[inline]
pub fn load_constants(emit: &mut Emitter) -> bool {
    let (root, result) = (emit.root().id, emit.result());
    if emit.bank(result) != Vgpr {
        return false;
    }
    let mut has_changed = false;
    for index in (0..emit.root().sources().len()).step_by(2) {
        let Some((constant, bits)) = scalar_constant(emit, emit.root().source(index)) else {
            continue;
        };
        let value = if emit.root().opcode == REG_SEQUENCE {
            materialize(emit, &OperandType::sized(bits as u16), constant, Place::Vector)
        } else if emit.root().sources().len() == 1
            && emit.subtarget().register_bits(emit.function(), result) == bits
        {
            let header = emit.function_mut().header_mut(root);
            (header.opcode, header.form) = vector_move(bits);
            constant
        } else {
            continue;
        };
        emit.replace_source(root, index, value);
        has_changed = true;
    }
    has_changed
}

/// The move goes at the end of the predecessor, where the phi's own copy would.
pub fn load_phi_constants(emit: &mut Emitter) {
    let phis_of = |&block| emit.function().block_insts(block).take_while(|it| it.opcode == PHI);
    let phis =
        emit.flow().order.iter().flat_map(phis_of).filter(|it| emit.bank(it.result(0)) == Vgpr);
    for phi in phis.map(|phi| phi.id).collect::<Vec<_>>() {
        for index in (0..emit.function().inst(phi).sources().len()).step_by(2) {
            load_in_predecessor(emit, phi, index);
        }
    }
}

fn load_in_predecessor(emit: &mut Emitter, phi: Inst, index: usize) -> Option<()> {
    let (subtarget, at) = (emit.subtarget(), emit.function().inst(phi));
    let (constant, bits) = scalar_constant(emit, at.source(index))?;
    let (block, (opcode, form)) = (at.source(index + 1).block()?, vector_move(bits));
    let header = InstHeader { form, origin: at.origin, ..InstHeader::new(opcode, block) };
    let function = emit.function_mut();
    let register = function.add_reg(Type::scalar(bits), Vgpr).into();
    let load = function.create(header, &[register], &[constant]);
    let insts = &function.blocks[block].insts;
    let is_branch = |&&inst: &&Inst| subtarget.is(function.inst(inst).opcode, terminator);
    let end = insts.len() - insts.iter().rev().take_while(is_branch).count();
    function.blocks[block].insts.insert(end, load);
    emit.replace_source(phi, index, register);
    Some(())
}
