//! What the macros ask of a declaration at compile time. A panic here is an error in a rule.

use super::{OpcodeDef, OperandType};
use crate::rules::Constraint;

#[doc(hidden)]
impl OpcodeDef {
    /// The index of a source that is given by name, after `positional` others.
    #[track_caller]
    pub const fn source_index(&self, name: &str, positional: usize) -> usize {
        let mut index = 0;
        while index < self.sources.len() {
            if self.sources[index].name.eq_ignore_ascii_case(name) {
                assert!(index >= positional, "this operand is given by its position too");
                return index;
            }
            index += 1;
        }
        panic!("the instruction has no operand of this name")
    }

    /// Where `open`, further sources follow the `positional` ones.
    #[track_caller]
    pub const fn check_sources(&self, positional: usize, named: &[usize], open: bool) {
        assert!(
            positional <= self.sources.len() || self.is_variadic(),
            "too many operands for this instruction"
        );
        let mut index = positional;
        while !open && index < self.sources.len() {
            let source = &self.sources[index];
            assert!(
                source.default.is_some() || source.ty.repeated || contains(named, index),
                "too few operands for this instruction"
            );
            index += 1;
        }
    }

    #[track_caller]
    pub const fn check_has_result(&self, index: usize) {
        assert!(self.result_type(index).is_some(), "the instruction has no such result");
    }

    #[track_caller]
    pub const fn check_result(&self, index: usize, constraint: Constraint) {
        if !matches!(constraint, Constraint::MemoryBits(_)) {
            self.check_has_result(index);
        }
        if let Some(declared) = self.result_type(index) {
            assert!(fits(declared, constraint), "the instruction's result has another type");
        }
    }

    #[track_caller]
    pub const fn check_source(&self, index: usize, constraint: Constraint) {
        assert!(
            index >= self.sources.len() || fits(&self.sources[index].ty, constraint),
            "the instruction's operand has another type"
        );
    }
}

/// A value may be narrower than its operand, and an operand may be a part of a 32-bit register.
const fn fits(declared: &OperandType, constraint: Constraint) -> bool {
    let asked = match constraint {
        Constraint::Type(ty) => ty.bits(),
        Constraint::Bits(bits) => bits,
        _ => 0,
    };
    declared.bits == 0 || asked <= (declared.bits as u32).next_multiple_of(32)
}

const fn contains(list: &[usize], wanted: usize) -> bool {
    match list {
        [first, rest @ ..] => *first == wanted || contains(rest, wanted),
        [] => false,
    }
}
