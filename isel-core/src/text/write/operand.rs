//! Writes one operand.

use std::fmt::Write;

use super::Writer;
use crate::isa::OperandClass;
use crate::mir::{
    InstRef, Operand, OperandFlags, OperandKind, PhysReg, Progress, Reg, RegClass, RegName, Type,
    zero_extend,
};
use crate::text::OPERAND_FLAGS;

impl Writer<'_> {
    /// A declared source, in the notation of its class.
    pub(super) fn source(&mut self, inst: InstRef, operand: Operand, class: OperandClass) {
        let bits = || self.function.ty(inst.result(0)).bits();
        let _ = match (class, operand.imm(), operand.predicate()) {
            (OperandClass::IntegerPredicate, _, Some(predicate)) => {
                write!(self.out, "intpred({})", predicate.name())
            }
            (OperandClass::FloatPredicate, _, Some(predicate)) => {
                write!(self.out, "floatpred({})", predicate.name())
            }
            (OperandClass::IntegerLiteral, Some(value), _) => match bits() {
                1 => write!(self.out, "i1 {}", value & 1 == 1),
                bits => write!(self.out, "i{bits} {value}"),
            },
            (OperandClass::FloatLiteral, Some(value), _) => match bits() {
                16 => write!(self.out, "half 0xH{:04X}", zero_extend(value, 16)),
                32 => write!(self.out, "float {}", float_literal(widen(value as u32))),
                _ => write!(self.out, "double {}", float_literal(value as u64)),
            },
            _ => return self.operand(operand),
        };
    }

    /// An operand after the opcode.
    pub(super) fn operand(&mut self, operand: Operand) {
        self.push(match (operand.flags.contains(OperandFlags::IMPLICIT), operand.is_def()) {
            (true, true) => "implicit-def ",
            (true, false) => "implicit ",
            (false, true) => "def ",
            (false, false) => "",
        });
        self.register_or_value(operand);
        if let Some(index) = operand.tied_def() {
            let _ = write!(self.out, "(tied-def {index})");
        }
    }

    pub(super) fn register_or_value(&mut self, operand: Operand) {
        let (info, mut flags) = (operand.reg().map(|reg| &self.function.regs[reg]), operand.flags);
        if info.is_some_and(|info| info.uses() > 0) {
            flags -= OperandFlags::DEAD;
        }
        if !(flags - OperandFlags::DEF - OperandFlags::IMPLICIT).is_empty() {
            for (word, _) in OPERAND_FLAGS.iter().filter(|&&(_, flag)| flags.contains(flag)) {
                self.out.extend([word, " "]);
            }
        }
        self.value(operand);
        if let (Some(reg), Some(info)) = (operand.reg(), info)
            && (operand.is_def() || info.def().is_none())
        {
            self.class_and_type(reg);
        }
    }

    fn class_and_type(&mut self, reg: Reg) {
        let info = self.function.regs[reg];
        self.push(":");
        self.push(match info.class {
            RegClass::NONE => self.subtarget.bank_def(info.bank).map_or("_", |bank| bank.name),
            class => self.subtarget.registers.class_name(class),
        });
        let is_final = self.function.progress == Progress::Selected && info.class != RegClass::NONE;
        if !is_final && info.ty != Type::NONE {
            let _ = write!(self.out, "({})", info.ty);
        }
    }

    pub(super) fn value(&mut self, operand: Operand) {
        let (function, registers) = (self.function, self.subtarget.registers);
        match operand.kind() {
            OperandKind::None | OperandKind::Phys(PhysReg::NONE) => self.push("$noreg"),
            OperandKind::Reg(reg) => {
                self.push("%");
                match function.names.of(reg) {
                    RegName::Number(number) => self.number(number),
                    RegName::Word(text) => self.push(function.text(text)),
                }
                if !operand.sub.is_whole() {
                    self.out.extend([".", &registers.sub_name(operand.sub)]);
                }
            }
            OperandKind::Phys(reg) => self.out.extend(["$", &registers.phys_name(reg)]),
            OperandKind::Imm(value) => self.number(value),
            OperandKind::Block(block) => {
                self.push("%bb.");
                self.number(function.blocks[block].number);
            }
            OperandKind::SubReg(sub) => self.out.extend(["%subreg.", &registers.sub_name(sub)]),
            OperandKind::Frame(index) => self.push(function.text(function.frame[index].name)),
            OperandKind::Symbol(symbol) => {
                let symbol = function.symbols[symbol];
                if let Some(flags) = symbol.flags.expand() {
                    self.out.extend(["target-flags(", function.text(flags), ") "]);
                }
                self.push(function.text(symbol.name));
                self.offset(symbol.offset);
            }
            OperandKind::Text(text) => self.push(function.text(text)),
        }
    }
}

/// The bits of a float as a double. A signalling NaN stays one.
fn widen(bits: u32) -> u64 {
    match f32::from_bits(bits) {
        value if value.is_nan() => {
            u64::from(bits >> 31) << 63 | 0x7ff << 52 | u64::from(bits & 0x7f_ffff) << 29
        }
        value => f64::from(value).to_bits(),
    }
}

/// Decimal where six digits are exact, as in LLVM.
fn float_literal(bits: u64) -> String {
    let decimal = format!("{:.6e}", f64::from_bits(bits));
    let is_exact = decimal.parse().map(f64::to_bits) == Ok(bits);
    match decimal
        .split_once('e')
        .and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?)))
    {
        Some((digits, exponent)) if is_exact => format!("{digits}e{exponent:+03}"),
        _ => format!("{bits:#018X}"),
    }
}
