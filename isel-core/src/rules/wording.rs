//! Tests and their answers in words, for explanations and drawings.

use super::Context;
use super::probe::{Key, Path};
use super::reference::Failure;
use super::variant::{Test, Variant};
use crate::isa::{Opcode, OperandClass, Subtarget};
use crate::mir::{Bank, Operand, Predicate, Type};
use crate::text::operand_to_string;

impl Failure {
    pub(super) fn describe(&self, variant: &Variant, cx: &Context) -> String {
        let cpu = cx.subtarget().cpu;
        match *self {
            Self::Encoded => "the instruction already has modifiers or a shorter encoding".into(),
            Self::Feature(needed) if needed.present => {
                format!("needs {}, which {cpu} lacks", needed.feature.name)
            }
            Self::Feature(needed) => {
                format!("is for CPUs without {}, which {cpu} has", needed.feature.name)
            }
            Self::Test(test) => describe_failed_test(test, cx),
            Self::Condition(miss) => {
                let index = usize::from(miss.0);
                let text =
                    variant.rule.conditions[index].split_whitespace().collect::<Vec<_>>().join(" ");
                match variant.matcher_at(index) {
                    Some((path, matcher)) => {
                        format!(
                            "{} does not accept {}",
                            matcher.name,
                            name_of(cx.operand_at(path), cx)
                        )
                    }
                    None => format!("the guard `{text}` does not hold"),
                }
            }
        }
    }
}

fn describe_failed_test(Test { path, key, expected }: Test, cx: &Context) -> String {
    let (value, subtarget) = (cx.operand_at(path), cx.subtarget());
    let (name, found) = (name_of(value, cx), cx.probe(path, key));
    let (wanted, found_text) = (key.answer(expected, subtarget), key.answer(found, subtarget));
    match key {
        Key::Bank => format!("{name} is in {found_text}, not in {wanted}"),
        Key::Bits => format!("{name} has {found_text}, not {wanted}"),
        Key::Type => format!("{name} is {found_text}, not {wanted}"),
        Key::MemoryBits => format!("the access is of {found_text}, not {wanted}"),
        Key::SourceCount => {
            format!("the instruction for {name} has {found} sources, not {expected}")
        }
        Key::SingleUse => {
            format!("{name} has {} users, so folding it would repeat it", cx.uses(value))
        }
        Key::Uniform => format!("{name} is {}", if found == 1 { "uniform" } else { "divergent" }),
        Key::IsConstant => format!("{name} is not a constant"),
        Key::Equals(wanted) => match cx.constant(value) {
            Some(constant) => format!("{name} is {constant}, not {wanted}"),
            None => format!("{name} is not the constant {wanted}"),
        },
        Key::SameAs(other) => {
            format!("{name} is not the same as {}", name_of(cx.operand_at(other), cx))
        }
        Key::Immediate => {
            match (is_predicate(path, cx), value.predicate(), Predicate::from_number(expected)) {
                (true, Some(found), Some(wanted)) => {
                    format!("the predicate is {}, not {}", found.name(), wanted.name())
                }
                _ => format!("the operand {name} is not {expected}"),
            }
        }
        Key::Producer => match cx.function().def_of(value) {
            Some(_) => format!("{name} comes from {found_text}, not from {wanted}"),
            None => format!("{name} is not the result of a {wanted}"),
        },
        Key::FoldableResult => {
            let producer = Key::Producer.answer(cx.probe(path, Key::Producer), subtarget);
            match cx.def(value) {
                _ if !value.sub.is_whole() => format!("{name} is only a part of a {producer}"),
                None if value.unmodified_reg().is_some() => format!(
                    "the {producer} for {name} cannot move here, out of a loop or past a write"
                ),
                _ => format!("{name} is not the plain result {expected} of its {producer}"),
            }
        }
    }
}

fn is_predicate(path: Path, cx: &Context) -> bool {
    let Some((parent, index)) = path.split_last() else { return false };
    let declared =
        cx.inst_at(parent).and_then(|inst| cx.subtarget().def(inst.opcode).source_type(index));
    declared.is_some_and(|ty| {
        matches!(ty.class, OperandClass::IntegerPredicate | OperandClass::FloatPredicate)
    })
}

fn name_of(value: Operand, cx: &Context) -> String {
    operand_to_string(cx.function(), cx.subtarget(), value)
}

impl Key {
    /// The question about the operand at `path`.
    pub(super) fn question(self, path: Path) -> String {
        match self {
            Self::Bank => format!("bank of {path}"),
            Self::Bits => format!("size of {path}"),
            Self::Type => format!("type of {path}"),
            Self::MemoryBits => format!("access of {path}"),
            Self::Immediate => format!("value of {path}"),
            Self::Producer => format!("opcode of {path}"),
            Self::FoldableResult => format!("foldable result that {path} is"),
            Self::SourceCount => format!("sources of {path}"),
            Self::SingleUse => format!("{path} has one use?"),
            Self::Uniform => format!("{path} is uniform?"),
            Self::IsConstant => format!("{path} is constant?"),
            Self::Equals(value) => format!("{path} is {value}?"),
            Self::SameAs(other) => format!("{path} is {other}?"),
        }
    }

    /// An answer to that question.
    pub(super) fn answer(self, answer: i64, subtarget: &Subtarget) -> String {
        match self {
            _ if answer == super::probe::NO_ANSWER => "nothing".into(),
            Self::Bank => {
                subtarget.bank_def(Bank(answer as u8)).map_or("no bank", |bank| bank.name).into()
            }
            Self::Bits | Self::MemoryBits => format!("{answer} bits"),
            Self::Type => Type::from_key(answer as u32).to_string(),
            Self::Immediate | Self::FoldableResult | Self::SourceCount => answer.to_string(),
            Self::Producer => subtarget.def(Opcode::numbered(answer as u16)).name.into(),
            _ => if answer == 1 { "yes" } else { "no" }.into(),
        }
    }
}
