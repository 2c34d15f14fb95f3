//! LLVM 22's MIR as text.
//!
//! A file is a [`Module`]: an optional [`IrModule`], then a YAML [`Document`] for each function.
//! Documents are independent, so they can be read and written in parallel. Instructions are read
//! and written as their [`Spelling`](crate::isa::Spelling) says.
//!
//! Tests seldom need a whole file: [`read_body`] and [`body_to_string`] work on blocks alone.

mod error;
mod header;
mod ir;
pub mod ir_data;
pub mod limits;
mod module;
mod read;
mod write;
pub mod yaml;

pub use error::{Position, ReadError};
pub use header::Header;
pub use ir::{IrFunction, IrModule};
pub use module::{Document, Module};
pub use read::read_body;
pub use write::{body_to_string, inst_to_string, operand_to_string};

use crate::mir::{InstFlags, OperandFlags};

/// The words before an opcode, in the order of their bits.
const INST_FLAGS: [&str; InstFlags::all().bits().count_ones() as usize] = [
    "frame-setup",
    "frame-destroy",
    "nnan",
    "ninf",
    "nsz",
    "arcp",
    "contract",
    "afn",
    "reassoc",
    "nuw",
    "nsw",
    "exact",
    "nofpexcept",
    "nomerge",
    "unpredictable",
    "noconvergent",
    "nneg",
    "disjoint",
    "nusw",
    "samesign",
    "inbounds",
];

/// The words before a register, other than those that say whether it is read or written.
const OPERAND_FLAGS: [(&str, OperandFlags); 5] = [
    ("internal", OperandFlags::INTERNAL),
    ("dead", OperandFlags::DEAD),
    ("undef", OperandFlags::UNDEF),
    ("early-clobber", OperandFlags::EARLY_CLOBBER),
    ("renamable", OperandFlags::RENAMABLE),
];
