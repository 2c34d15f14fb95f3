//! Finding a register by its number in the text.

use cranelift_entity::packed_option::PackedOption;
use hashbrown::HashMap;

use crate::mir::Reg;

/// LLVM's numbers are dense, and index an array. Those far beyond what a body has room for are
/// hashed, so that a large number takes no more memory than a small one.
pub(super) struct NumberedRegs {
    dense: Vec<PackedOption<Reg>>,
    sparse: HashMap<u32, PackedOption<Reg>>,
}

impl NumberedRegs {
    /// For a body of about this many instructions.
    pub fn new(insts: usize) -> Self {
        Self { dense: vec![None.into(); 4 * insts], sparse: HashMap::new() }
    }

    #[inline]
    pub fn slot(&mut self, number: u32) -> &mut PackedOption<Reg> {
        self.dense
            .get_mut(number as usize)
            .unwrap_or_else(|| self.sparse.entry(number).or_default())
    }
}
