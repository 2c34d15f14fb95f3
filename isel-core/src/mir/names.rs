//! What the text calls registers and blocks. Ids are dense, and the numbers in a file are not.

use super::{Reg, Text};
use crate::text::limits;

/// What follows a virtual register's `%`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegName {
    /// `%7`
    Number(u32),
    /// `%sum`
    Word(Text),
}

/// The names that a function came with. What is added later is numbered after them.
#[derive(Clone, Debug, Default)]
pub struct Names {
    regs: Vec<RegName>,
    next_reg: u32,
    pub(super) next_block: u32,
}

impl Names {
    /// The name of a register.
    #[inline]
    pub fn of(&self, reg: Reg) -> RegName {
        let added = || RegName::Number(self.next_reg + (reg.as_u32() - self.regs.len() as u32));
        self.regs.get(reg.as_u32() as usize).copied().unwrap_or_else(added)
    }

    /// Names the next register.
    pub(crate) fn push(&mut self, name: RegName) {
        if let RegName::Number(number) = name {
            self.next_reg = self.next_reg.max(number + 1);
        }
        self.regs.push(name);
    }

    /// Keeps later registers from taking this name.
    pub(crate) fn reserve(&mut self, name: &str) {
        if let Ok(number @ ..=limits::NUMBER) = name.parse() {
            self.next_reg = self.next_reg.max(number + 1);
        }
    }

    /// Keeps later blocks from taking this number.
    pub(crate) fn reserve_block(&mut self, number: u32) {
        self.next_block = self.next_block.max(number + 1);
    }
}
