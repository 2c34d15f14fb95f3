//! What running a function needs from the IR section: its signature, and the initial values of
//! globals. Selection reads neither.

mod globals;
mod parser;
mod signature;
mod types;

pub use signature::{Extension, Parameter, Signature};
pub use types::{IrType, Scalar};

use hashbrown::HashMap;

use super::IrModule;
use crate::isa::Registers;
use parser::Parser;

/// The types and globals of an IR section.
pub struct IrData<'a> {
    registers: &'a dyn Registers,
    /// What follows `= type`, by the name with its `%`.
    named_types: HashMap<&'a str, &'a str>,
    /// The lines that define globals.
    globals: Vec<&'a str>,
}

impl<'a> IrData<'a> {
    /// Finds them. `registers` gives the sizes of pointers.
    pub fn new(module: &'a IrModule, registers: &'a dyn Registers) -> Self {
        let lines = module.text().lines().map(str::trim_start);
        let named_types = lines.clone().filter(|line| line.starts_with('%'));
        Self {
            registers,
            named_types: named_types.filter_map(|line| line.split_once(" = type ")).collect(),
            globals: lines.filter(|line| line.starts_with('@')).collect(),
        }
    }

    fn parser(&self, text: &'a str) -> Parser<'_, 'a> {
        Parser::new(self, text)
    }
}
