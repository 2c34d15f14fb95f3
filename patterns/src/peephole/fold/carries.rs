//! Which lane masks are in `vcc`, where the short encodings need them.
//!
//! The engine places such values correctly whatever is decided here, but with copies where two
//! overlap. So a mask gets `vcc` only if that is free from its definition to its last use.

use amdgpu_target::encoding::VccUse;
use amdgpu_target::encoding::forms::{E32, needs_vcc};
use amdgpu_target::prelude::*;
use isel_core::isa::attributes::{calls, debug_info, opaque};
use isel_core::mir::{Block, Reg};

use std::ops::Range;

/// A mask that lives for more instructions would keep too many others out.
const MAX_LIFE: u32 = 64;
/// The last use of a mask that leaves its block, or that is not made by an instruction of it.
const NOT_LOCAL: u32 = u32::MAX;

/// What `vcc` holds after an instruction.
#[derive(Clone, Copy, PartialEq)]
enum Content {
    Free,
    Mask(Reg),
    Reserved,
}

/// A number for each instruction in the order of the walk, and what is known at each.
pub struct Carries {
    positions: Vec<u32>,
    /// From each register's definition to its last use.
    lives: Vec<Range<u32>>,
    contents: Vec<Content>,
    /// The root's position. An instruction that replaces another takes over its position.
    now: u32,
}

impl Carries {
    /// Finds where each value lives, and what is in `vcc` already.
    pub fn survey(cx: &Context) -> Self {
        let function = cx.function();
        let mut carries = Self {
            positions: vec![0; function.inst_ids()],
            lives: vec![0..NOT_LOCAL; function.regs.len()],
            contents: Vec::with_capacity(function.inst_ids()),
            now: 0,
        };
        let mut users = Vec::new();
        for &block in &cx.flow().order {
            carries.survey_block(cx, block, &mut users);
        }
        for inst in users {
            carries.advance(inst);
            carries.claim(cx, inst, |_| {});
        }
        carries
    }

    fn survey_block<'a>(&mut self, cx: &'a Context, block: Block, users: &mut Vec<InstRef<'a>>) {
        let (function, start) = (cx.function(), self.contents.len() as u32);
        let live_ins = function.blocks[block].live_ins.expand();
        let mut names_vcc = live_ins.is_some_and(|text| function.text(text).contains("vcc"));
        for inst in function.block_insts(block) {
            if cx.subtarget().is(inst.opcode, debug_info) {
                continue;
            }
            let position = self.contents.len() as u32;
            self.positions[inst.id.as_u32() as usize] = position;
            let mut has_scalar = false;
            for operand in inst.operands() {
                match operand.reg() {
                    Some(reg) if function.regs[reg].bank == Vgpr => {}
                    Some(reg) => {
                        self.extend_life(reg, operand.is_def(), inst.opcode, start..position);
                        has_scalar = true;
                    }
                    None => names_vcc |= operand.phys().is_some_and(|reg| reg.overlaps(VCC)),
                }
            }
            let may_clobber = cx.subtarget().is(inst.opcode, calls.and(opaque));
            self.contents.push(if may_clobber { Content::Reserved } else { Content::Free });
            if has_scalar && is_in_vcc(cx, inst) {
                users.push(inst);
            }
        }
        // The input has its own plans for `vcc`, which the engine does not follow.
        if names_vcc {
            self.contents[start as usize..].fill(Content::Reserved);
        }
    }

    /// `passed` reaches from the start of the block to the instruction that mentions `reg`.
    #[inline]
    fn extend_life(&mut self, reg: Reg, is_def: bool, opcode: Opcode, passed: Range<u32>) {
        let (life, position) = (&mut self.lives[reg.as_u32() as usize], passed.end);
        if is_def {
            // A phi of an earlier block has marked its source by an empty life.
            let is_local = !matches!(opcode, COPY | PHI) && life.start != NOT_LOCAL;
            *life = position..if is_local { position + 1 } else { NOT_LOCAL };
        } else if opcode == PHI || life.start < passed.start {
            *life = NOT_LOCAL..NOT_LOCAL;
        } else {
            life.end = life.end.max(position);
        }
    }

    /// Takes note of a new root.
    #[inline]
    pub fn advance(&mut self, root: InstRef) {
        self.now = self.positions.get(root.id.as_u32() as usize).map_or(self.now, |&known| known);
    }

    /// Whether `inst`, in the root's place, can have its masks in `vcc`.
    #[inline]
    pub fn offer(&self, cx: &Context, inst: InstRef) -> VccUse {
        if needs_vcc(cx.subtarget(), inst.opcode, E32) {
            self.offer_for_masks(cx, inst)
        } else {
            VccUse::Freely
        }
    }

    fn offer_for_masks(&self, cx: &Context, inst: InstRef) -> VccUse {
        if inst.id == cx.root().id && is_in_vcc(cx, inst) {
            return VccUse::Freely;
        }
        let mut has_partner = false;
        for (mask, is_result) in masks(cx, inst) {
            let Some((reg, life)) = self.life(mask, is_result) else { return VccUse::Never };
            for &content in &self.contents[life] {
                has_partner |= content == Content::Mask(reg);
                if content != Content::Free && content != Content::Mask(reg) {
                    return VccUse::Never;
                }
            }
        }
        if has_partner { VccUse::Freely } else { VccUse::IfNeeded }
    }

    /// Notes the masks that `inst`, in the root's place, has in `vcc`, and reports each.
    pub fn claim(&mut self, cx: &Context, inst: InstRef, mut claimed: impl FnMut(Operand)) {
        if !is_in_vcc(cx, inst) {
            return;
        }
        for (mask, is_result) in masks(cx, inst) {
            claimed(mask);
            // The engine copies any other mask in just before, or out just after.
            let gap = self.now.saturating_sub((!is_result).into()) as usize;
            match self.life(mask, is_result) {
                Some((reg, life)) => self.contents[life].fill(Content::Mask(reg)),
                None => self.contents[gap] = Content::Reserved,
            }
        }
    }

    fn life(&self, mask: Operand, is_result: bool) -> Option<(Reg, Range<usize>)> {
        let reg = mask.reg().filter(|_| mask.sub.is_whole())?;
        let life = self.lives.get(reg.as_u32() as usize).filter(|life| life.end != NOT_LOCAL)?;
        let start = if is_result { self.now } else { life.start };
        let end = life.end.max(self.now + u32::from(is_result));
        (end.checked_sub(start)? <= MAX_LIFE).then_some((reg, start as usize..end as usize))
    }
}

#[inline]
fn is_in_vcc(cx: &Context, inst: InstRef) -> bool {
    let def = cx.subtarget().def(inst.opcode);
    needs_vcc(cx.subtarget(), inst.opcode, inst.form)
        || def.sources.last().is_some_and(|last| last.ty.fixed == Some(VCC))
        || def.results.last().is_some_and(|last| last.fixed == Some(VCC))
}

/// The mask that an instruction reads and the one that it writes. Each is the last of its kind.
#[inline]
fn masks(cx: &Context, inst: InstRef) -> impl Iterator<Item = (Operand, bool)> + use<> {
    let def = cx.subtarget().def(inst.opcode);
    let read = def
        .sources
        .last()
        .filter(|last| last.ty.bank == Vcc)
        .map(|_| (inst.source(def.sources.len() - 1), false));
    let written = def
        .results
        .last()
        .filter(|last| last.bank == Vcc)
        .map(|_| (inst.result(def.results.len() - 1), true));
    [read, written].into_iter().flatten()
}
