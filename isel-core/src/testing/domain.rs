//! What a target says of the inputs that its rules can meet.

use std::any::Any;
use std::sync::Arc;

use crate::generic::{G_BRCOND, G_SELECT, G_UADDE, G_USUBE};
use crate::isa::{Opcode, Registers, Subtarget};
use crate::mir::{AddressSpace, Bank, Type};

/// The type and the bank of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ValueKind {
    /// Its type.
    pub ty: Type,
    /// Its bank.
    pub bank: Bank,
}

/// An instruction that a test would like to build.
#[derive(Clone, Copy, Debug)]
pub struct Signature<'a> {
    /// Its opcode.
    pub opcode: Opcode,
    /// Its results.
    pub results: &'a [ValueKind],
    /// Its sources. Those that are no registers have neither type nor bank.
    pub sources: &'a [ValueKind],
}

/// The inputs on which a target's rules are tested. The defaults suit a machine with one bank.
pub trait TestDomain: Sync {
    /// The kinds of value that reach selection. One that is listed twice is tried twice as often.
    fn value_kinds(&self, registers: &dyn Registers) -> Vec<ValueKind> {
        let space = AddressSpace(0);
        let pointer = Type::pointer(space, registers.pointer_bits(space));
        [Type::scalar(registers.unit_bits()), pointer]
            .map(|ty| ValueKind { ty, bank: Bank(0) })
            .into()
    }

    /// Whether legalization and bank assignment can leave this well-formed instruction. A rule is
    /// tested outside of these only if it matches none of them.
    fn can_occur(&self, _subtarget: &Subtarget, _signature: Signature) -> bool {
        true
    }

    /// Whether this source is always 0 or 1.
    fn is_boolean(&self, _subtarget: &Subtarget, opcode: Opcode, source: usize) -> bool {
        is_generic_boolean(opcode, source)
    }

    /// The values of `-mattr` to try on each CPU.
    fn attribute_lists(&self) -> &'static [&'static str] {
        &[""]
    }

    /// The kinds of function to try, as [`Function::info`](crate::mir::Function::info).
    fn function_infos(&self) -> Vec<Arc<dyn Any + Send + Sync>> {
        Vec::new()
    }
}

/// Whether this source of a generic instruction is a condition or a carry.
pub fn is_generic_boolean(opcode: Opcode, source: usize) -> bool {
    matches!((opcode, source), (G_SELECT | G_BRCOND, 0) | (G_UADDE | G_USUBE, 2))
}

/// The domain with every default.
pub(crate) struct PlainDomain;

impl TestDomain for PlainDomain {}
