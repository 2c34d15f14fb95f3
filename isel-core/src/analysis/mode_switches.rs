//! Which instructions may run under another floating-point mode than their function's.
//!
//! An exact division keeps denormals for a few instructions and then restores the mode, all within
//! one block. Where any block ends in another mode, nothing is assumed of the whole function.

use cranelift_entity::EntitySet;

use crate::isa::Subtarget;
use crate::isa::attributes::writes_mode;
use crate::mir::{Function, Inst};

/// The instructions of a function for which its mode may not hold.
#[derive(Default)]
pub struct ModeSwitches {
    any: bool,
    everywhere: bool,
    switched: EntitySet<Inst>,
}

impl ModeSwitches {
    /// Follows the writes of the mode through each block.
    pub fn new(function: &mut Function, subtarget: &Subtarget) -> Self {
        let mut found = Self::default();
        if !function.opcodes_from(function.keeping_mode).any(|it| subtarget.is(it, writes_mode)) {
            function.keeping_mode = function.inst_ids();
            return found;
        }
        for &block in &function.layout {
            let mut changed = 0;
            for inst in function.block_insts(block) {
                if subtarget.is(inst.opcode, writes_mode) {
                    changed = subtarget.target.changed_mode_bits(inst, function.mode, changed);
                    found.any = true;
                }
                if changed != 0 {
                    found.switched.insert(inst.id);
                }
            }
            found.everywhere |= changed != 0;
        }
        found
    }

    /// Whether any instruction may run under another mode.
    #[inline]
    pub fn any(&self) -> bool {
        self.any
    }

    /// Whether `inst` may run under another mode.
    #[inline]
    pub fn covers(&self, inst: Inst) -> bool {
        self.any && (self.everywhere || self.switched.contains(inst))
    }

    /// Records that `inst` was built where `root` is.
    #[inline]
    pub fn inherit(&mut self, inst: Inst, root: Inst) {
        if self.covers(root) {
            self.switched.insert(inst);
        }
    }
}
