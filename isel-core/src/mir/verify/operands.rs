//! An instruction's operands, against its declaration.

use super::{Check, Verifier, require};
use crate::generic::{FOREIGN, GENERIC, INSERT_SUBREG, REG_SEQUENCE};
use crate::isa::attributes::{calls, generic, moves_immediate};
use crate::isa::{Execution, Number, OpcodeDef, OperandClass, OperandType, Slot, Storage};
use crate::mir::{
    Bank, InstRef, Operand, OperandFlags, OperandKind, Progress, RegClass, Type, sign_extend,
};

/// For each type variable, the first operand that has it.
type Variables = [Option<Operand>; 3];

impl Verifier<'_> {
    pub(super) fn check_operands(&self, inst: InstRef) -> Check {
        let (def, progress) = (self.subtarget.def(inst.opcode), self.function.progress);
        let is_generic = self.subtarget.is(inst.opcode, generic);
        require!(
            !is_generic || progress != Progress::Selected,
            "{} is generic, but the function is selected",
            def.name
        );
        self.check_counts(inst, def)?;
        let (results, mut variables) = (inst.results().len(), Variables::default());
        for (index, &operand) in inst.operands().iter().enumerate() {
            if operand.reg().is_some() {
                self.check_register(operand)?;
            }
            let declared = index
                .checked_sub(results)
                .map_or(def.result_type(index), |source| def.source_type(source));
            let Some(declared) =
                declared.filter(|_| !operand.flags.contains(OperandFlags::IMPLICIT))
            else {
                continue;
            };
            let fits = is_of_class(operand, declared.class, index < results);
            require!(
                fits,
                "{} expects {} in place of {}",
                def.name,
                describe(declared.class),
                self.name(operand)
            );
            match declared.class {
                OperandClass::Value if is_generic => {
                    self.check_generic_value(inst, operand, declared, &mut variables)?
                }
                OperandClass::Value if def.format.execution != Execution::ByBank => {
                    self.check_machine_value(def, index, operand, declared)?
                }
                OperandClass::IntegerLiteral | OperandClass::FloatLiteral => {
                    let ty = self.function.ty(inst.result(0));
                    require!(
                        operand.imm().is_some_and(|value| sign_extend(value, ty.bits()) == value),
                        "the constant does not fit {ty}"
                    );
                }
                _ => {}
            }
        }
        match inst.opcode {
            FOREIGN => self.check_foreign(inst),
            REG_SEQUENCE | INSERT_SUBREG => self.check_parts(inst),
            _ if is_generic => self.check_generic_types(inst),
            _ if progress == Progress::Selected => {
                self.subtarget.target.verify(self.subtarget, self.function, inst)
            }
            _ => Ok(()),
        }
    }

    fn check_counts(&self, inst: InstRef, def: &OpcodeDef) -> Check {
        let (name, results) = (def.name, def.results.len());
        let has_many = def.results.last().is_some_and(|ty| ty.repeated);
        require!(
            has_many || inst.results().len() == results,
            "{name} has {results} results, not {}",
            inst.results().len()
        );
        let (needed, given) =
            (def.sources.len() - usize::from(def.is_variadic()), inst.sources().len());
        let is_implicit = |operand: &Operand| operand.flags.contains(OperandFlags::IMPLICIT);
        let tied = || {
            let slots = self.subtarget.spelling(inst.opcode, inst.form).map(|it| &it.slots);
            slots.into_iter().flatten().filter(|slot| matches!(slot, Slot::ImplicitTied(_))).count()
        };
        let fits = given == needed
            || given > needed
                && (def.is_variadic()
                    || inst.sources().iter().skip(needed + tied()).all(is_implicit));
        require!(fits, "{name} takes {needed} sources, not {given}");
        Ok(())
    }

    #[inline]
    fn check_register(&self, operand: Operand) -> Check {
        let Some(info) = operand.reg().map(|reg| &self.function.regs[reg]) else { return Ok(()) };
        if operand.is_def() || info.def().is_none() && !operand.flags.contains(OperandFlags::DEBUG)
        {
            let progress = self.function.progress;
            require!(
                progress < Progress::Banked || info.bank != Bank::NONE,
                "{} has no bank, but the header says `regBankSelected`",
                self.name(operand)
            );
            require!(
                progress < Progress::Selected || info.class != RegClass::NONE,
                "{} has no class, but the function is selected",
                self.name(operand)
            );
            let holds_type = info.class == RegClass::NONE
                || info.ty.bits() <= self.subtarget.registers.class_bits(info.class);
            require!(
                holds_type,
                "the class of {} is too small for {}",
                self.name(operand),
                info.ty
            );
        }
        let end = operand.sub.offset() + operand.sub.bits();
        require!(
            end == 0 || end <= self.subtarget.register_bits(self.function, operand.whole()),
            "the register has no part {}",
            self.name(operand)
        );
        Ok(())
    }

    fn check_generic_value(
        &self,
        inst: InstRef,
        operand: Operand,
        declared: &OperandType,
        variables: &mut Variables,
    ) -> Check {
        if operand.phys().is_some() && self.subtarget.is(inst.opcode, calls) {
            return Ok(());
        }
        let ty = self.function.ty(operand);
        require!(
            operand.reg().is_some(),
            "a generic instruction needs a virtual register in place of {}",
            self.name(operand)
        );
        require!(ty != Type::NONE, "{} needs a type", self.name(operand));
        require!(
            declared.bits == 0 || ty.bits() == u32::from(declared.bits),
            "mismatched types: {} is {ty}, but must have {} bits",
            self.name(operand),
            declared.bits
        );
        let is_float =
            matches!(ty.element().bits(), 16 | 32 | 64 | 80 | 128) && ty.address_space().is_none();
        require!(
            declared.number != Number::Float || is_float,
            "{} is {ty}, which is no float",
            self.name(operand)
        );
        if let Some(first) =
            declared.variable.and_then(|variable| variables.get_mut(usize::from(variable)))
        {
            let first = *first.get_or_insert(operand);
            self.check_same_type(first, operand)?;
        }
        self.check_generic_bank(inst, operand, declared)
    }

    /// A part of a register has only a size.
    pub(super) fn check_same_type(&self, first: Operand, second: Operand) -> Check {
        let (first_type, second_type) = (self.function.ty(first), self.function.ty(second));
        let has_part = !first.sub.is_whole() || !second.sub.is_whole();
        let agree =
            first_type == second_type || has_part && first_type.bits() == second_type.bits();
        require!(
            agree,
            "mismatched types: {} is {first_type}, but {} is {second_type}",
            self.name(first),
            self.name(second)
        );
        Ok(())
    }

    /// What all lanes share cannot come from a value for each. Only a target's own opcodes can
    /// cross that way.
    fn check_generic_bank(&self, inst: InstRef, operand: Operand, declared: &OperandType) -> Check {
        let storage = |operand| {
            self.subtarget
                .bank_def(self.subtarget.bank_of(self.function, operand))
                .map(|bank| bank.storage)
        };
        let (Some(own), result) = (storage(operand), inst.result(0)) else { return Ok(()) };
        let ty = self.function.ty(operand);
        require!(
            own != Storage::LaneMask || ty.bits() == 1,
            "{} is a lane mask, so it must be s1 and not {ty}",
            self.name(operand)
        );
        let Some(of_result) = storage(result)
            .filter(|&storage| storage != own && inst.opcode.index() < GENERIC.end().into())
        else {
            return Ok(());
        };
        let is_like_result =
            || self.subtarget.def(inst.opcode).results[0].variable == declared.variable;
        let is_constant = || {
            self.function
                .def_of(operand)
                .is_some_and(|def| self.subtarget.is(def.opcode, moves_immediate))
        };
        let clashes = of_result == Storage::Shared
            || (own == Storage::LaneMask || of_result == Storage::LaneMask) && is_like_result();
        require!(
            !clashes || !operand.is_def() && is_constant(),
            "mismatched banks: {} cannot be computed with {}",
            self.name(result),
            self.name(operand)
        );
        Ok(())
    }

    /// Until a function is selected, the target may still repair the banks of sources.
    fn check_machine_value(
        &self,
        def: &OpcodeDef,
        index: usize,
        operand: Operand,
        declared: &OperandType,
    ) -> Check {
        let (subtarget, is_result) = (self.subtarget, index < def.results.len());
        let Some(info) = operand
            .reg()
            .map(|reg| &self.function.regs[reg])
            .filter(|info| info.bank != Bank::NONE)
        else {
            return Ok(());
        };
        let (unit, bits) =
            (subtarget.registers.unit_bits(), subtarget.register_bits(self.function, operand));
        let bank = if is_result { def.result_bank(index) } else { declared.bank };
        let is_mask = bank != Bank::NONE && subtarget.storage(bank) == Storage::LaneMask;
        let needed = if is_mask { subtarget.lanes() } else { declared.bits.into() };
        require!(
            needed == 0 || bits.div_ceil(unit) == needed.div_ceil(unit),
            "{} needs {needed} bits, but {} has {bits}",
            def.name,
            self.name(operand)
        );
        if is_result || self.function.progress == Progress::Selected {
            let is_per_lane = |bank| subtarget.storage(bank) == Storage::PerLane;
            let fits = match bank {
                Bank::NONE => def.format.execution == Execution::PerLane || !is_per_lane(info.bank),
                bank => is_per_lane(bank) == is_per_lane(info.bank),
            };
            require!(fits, "{} is in the wrong bank for {}", self.name(operand), def.name);
        }
        let classes = [info.class, declared.reg_class];
        let is_free = classes.contains(&RegClass::NONE) || !operand.sub.is_whole();
        require!(
            is_free || subtarget.registers.common_class(classes[0], classes[1]).is_some(),
            "{} has the wrong class for {}",
            self.name(operand),
            def.name
        );
        Ok(())
    }

    fn check_parts(&self, inst: InstRef) -> Check {
        let whole = self.subtarget.register_bits(self.function, inst.result(0));
        for pair in inst.sources()[usize::from(inst.opcode == INSERT_SUBREG)..].chunks(2) {
            let Some(OperandKind::SubReg(place)) = pair.get(1).map(|index| index.kind()) else {
                return Err("each part needs an index, such as `%subreg.sub0`".into());
            };
            require!(
                place.offset() + place.bits() <= whole,
                "the result has no part {}",
                self.name(pair[1])
            );
        }
        Ok(())
    }

    /// A generic opcode that is declared became foreign because its operands did not fit.
    fn check_foreign(&self, inst: InstRef) -> Check {
        let mnemonic =
            inst.origin.expand().and_then(|origin| self.function.origins[origin].mnemonic.expand());
        let known = mnemonic
            .and_then(|text| self.subtarget.opcodes_named(self.function.text(text)).first());
        let Some(def) = known
            .filter(|opcode| opcode.index() < GENERIC.end().into())
            .map(|&opcode| self.subtarget.def(opcode))
        else {
            return Ok(());
        };
        let sources: Vec<_> = def
            .sources
            .iter()
            .map(|source| format!("{}: {}", source.name, describe(source.ty.class)))
            .collect();
        Err(format!(
            "{} has {} result(s) and takes ({})",
            def.name,
            def.results.len(),
            sources.join(", ")
        ))
    }
}

fn is_of_class(operand: Operand, class: OperandClass, is_result: bool) -> bool {
    let is_register = operand.reg().is_some() || operand.phys().is_some();
    match class {
        _ if is_result => is_register,
        OperandClass::Any => true,
        OperandClass::Value => !matches!(
            operand.kind(),
            OperandKind::None | OperandKind::Block(_) | OperandKind::SubReg(_)
        ),
        OperandClass::Immediate => !is_register && operand != Operand::NONE,
        OperandClass::IntegerLiteral | OperandClass::FloatLiteral => operand.imm().is_some(),
        OperandClass::IntegerPredicate => {
            operand.predicate().is_some_and(|predicate| !predicate.is_float())
        }
        OperandClass::FloatPredicate => {
            operand.predicate().is_some_and(|predicate| predicate.is_float())
        }
        OperandClass::Block => operand.block().is_some(),
    }
}

fn describe(class: OperandClass) -> &'static str {
    match class {
        OperandClass::Any => "an operand",
        OperandClass::Value => "a register",
        OperandClass::Immediate => "a number",
        OperandClass::IntegerLiteral => "an integer of at most 64 bits, such as `i32 1`",
        OperandClass::FloatLiteral => "a float, such as `float 1.0`",
        OperandClass::IntegerPredicate => "a predicate, such as `intpred(eq)`",
        OperandClass::FloatPredicate => "a predicate, such as `floatpred(oeq)`",
        OperandClass::Block => "a block",
    }
}
