//! Finds the opcode and form that a line spells, and puts its operands in the declared order.

use smallvec::SmallVec;

use super::BodyReader;
use super::operand::Written;
use crate::generic::FOREIGN;
use crate::isa::{Form, Opcode, OpcodeDef, OperandClass, OperandType, Slot, Spelling, Subtarget};
use crate::mir::{Operand, OperandFlags, Origin, PhysReg};

impl<'a> BodyReader<'a> {
    /// Fills `self.operands` from `self.written`, of which `results` stood before the `=`. Gives
    /// the number of results in memory, which includes those in fixed registers.
    pub(super) fn fit(
        &mut self,
        name: &str,
        results: usize,
        origin: &mut Origin,
    ) -> (Opcode, Form, usize) {
        let subtarget = self.subtarget;
        let intrinsic = self.written.get(results).filter(|_| name.starts_with("G_INTRINSIC"));
        let intrinsic = intrinsic
            .and_then(|written| written.text.strip_prefix("intrinsic(@")?.strip_suffix(')'));
        // A declared name is followed by the suffix of a form, or by the types of an overload.
        let mut stem = intrinsic.unwrap_or(name);
        loop {
            for &opcode in subtarget.opcodes_named(stem) {
                if intrinsic.is_some_and(|full| full != stem && !is_overloaded(subtarget, opcode)) {
                    continue;
                }
                for spelling in subtarget.spellings(opcode) {
                    if (intrinsic.is_some() || spelling.name == name)
                        && let Some(results) =
                            self.fit_spelling(subtarget.def(opcode), spelling, results)
                    {
                        return (opcode, spelling.form, results);
                    }
                }
            }
            match stem.rsplit_once(if intrinsic.is_some() { '.' } else { '_' }) {
                Some((shorter, suffix))
                    if name.len() < 100
                        && (intrinsic.is_none() || stem.len() < 200 && is_type_name(suffix)) =>
                {
                    stem = shorter
                }
                _ => break,
            }
        }
        origin.mnemonic = self.function.add_text(name).into();
        self.operands.clear();
        (0..self.written.len()).for_each(|index| self.push_as_written(index));
        (FOREIGN, Form::DEFAULT, results)
    }

    fn push_as_written(&mut self, index: usize) {
        let operand = self.as_written(self.written[index]);
        self.operands.push(operand);
    }

    /// An operand that is written back the same without a declaration to say how.
    fn as_written(&mut self, written: Written) -> Operand {
        let is_text = written.operand == Operand::NONE
            || written.notation.is_some() && written.operand.imm().is_some();
        if is_text { self.function.add_text(written.text).into() } else { written.operand }
    }

    fn fit_spelling(
        &mut self,
        def: &OpcodeDef,
        spelling: &Spelling,
        written_results: usize,
    ) -> Option<usize> {
        let has_many_results = def.results.last().is_some_and(|ty| ty.repeated);
        let results = if has_many_results { written_results } else { def.results.len() };
        let sources = &def.sources[..def.sources.len() - usize::from(def.is_variadic())];
        self.operands.clear();
        self.operands.resize(results, Operand::NONE);
        self.operands.extend(
            sources.iter().map(|source| source.default.map_or(Operand::NONE, Operand::from)),
        );
        let (mut next_result, mut next) = (0, written_results);
        if has_many_results {
            self.operands
                .iter_mut()
                .zip(&self.written[..results])
                .for_each(|(result, written)| *result = written.operand);
            next_result = results;
        }
        let place = |index: u8| match usize::from(index).checked_sub(def.results.len()) {
            Some(source) => results + source,
            None => usize::from(index),
        };
        let mut claimed = SmallVec::<[usize; 8]>::new();
        for &slot in &spelling.slots {
            let (index, operand) = match slot {
                Slot::Operand(index) if usize::from(index) < def.results.len() => {
                    next_result += 1;
                    (index, self.written[..written_results].get(next_result - 1)?.operand)
                }
                Slot::Operand(index) => {
                    let written = self.explicit(&mut next)?;
                    (
                        index,
                        self.as_source(
                            written,
                            def.source_type(usize::from(index) - def.results.len())?,
                        )?,
                    )
                }
                Slot::Field(index, codec) => {
                    let modifiers = (codec.decode)(self.explicit(&mut next)?.operand.imm()?)?;
                    let operand = self.operands.get_mut(place(index))?;
                    *operand = operand.with(modifiers);
                    continue;
                }
                Slot::Literal(value) => {
                    self.explicit(&mut next)
                        .filter(|written| written.operand.imm() == Some(value))?;
                    continue;
                }
                Slot::Intrinsic(_) => {
                    self.explicit(&mut next)?;
                    continue;
                }
                Slot::Fixed(index, reg) => {
                    let is_def = usize::from(index) < def.results.len();
                    // Before the last step of selection, the value is still in a virtual register.
                    let found = (self
                        .claim(&mut claimed, next, is_def, |operand| overlaps(operand, reg)))
                    .map(|operand| operand.reading(reg.into()))
                    .or_else(|| {
                        self.claim(&mut claimed, next, is_def, |operand| {
                            operand.reg().is_some() && operand.tied_def().is_none()
                        })
                    });
                    (index, found.unwrap_or(reg.into()))
                }
                // It follows the declared sources.
                Slot::ImplicitTied(_) => {
                    let is_tied = |operand: Operand| operand.tied_def().is_some();
                    let tied = self.claim(&mut claimed, next, false, is_tied)?;
                    self.operands.push(tied.plain());
                    continue;
                }
                Slot::Reads(reg) | Slot::Writes(reg) | Slot::Clobbers(reg) => {
                    self.claim(&mut claimed, next, !matches!(slot, Slot::Reads(_)), |operand| {
                        overlaps(operand, reg)
                    });
                    continue;
                }
            };
            let entry = self.operands.get_mut(place(index))?;
            *entry = operand.with(entry.modifiers);
        }
        let is_implicit =
            |written: &Written| written.operand.flags.contains(OperandFlags::IMPLICIT);
        if next_result != written_results
            || !def.is_variadic() && !self.written[next..].iter().all(is_implicit)
        {
            return None;
        }
        for index in (next..self.written.len()).filter(|index| !claimed.contains(index)) {
            self.push_as_written(index);
        }
        Some(results)
    }

    fn explicit(&self, next: &mut usize) -> Option<Written<'a>> {
        *next += 1;
        self.written
            .get(*next - 1)
            .copied()
            .filter(|written| !written.operand.flags.contains(OperandFlags::IMPLICIT))
    }

    fn as_source(&mut self, written: Written, ty: &OperandType) -> Option<Operand> {
        let operand = written.operand;
        let fits = match ty.class {
            OperandClass::Any => true,
            OperandClass::Value => operand.block().is_none(),
            OperandClass::Immediate => operand.reg().is_none() && operand.phys().is_none(),
            OperandClass::Block => operand.block().is_some(),
            literal => return (written.notation == Some(literal)).then_some(operand),
        };
        let is_commented_number = written.notation == Some(OperandClass::Any);
        fits.then(|| if is_commented_number { operand } else { self.as_written(written) })
    }

    /// Takes the first implicit operand from `from` on that is `wanted`. People leave them out.
    fn claim(
        &self,
        claimed: &mut SmallVec<[usize; 8]>,
        from: usize,
        is_def: bool,
        wanted: impl Fn(Operand) -> bool,
    ) -> Option<Operand> {
        let index = (from..self.written.len()).find(|index| {
            let operand = self.written[*index].operand;
            operand.flags.contains(OperandFlags::IMPLICIT)
                && operand.is_def() == is_def
                && wanted(operand)
                && !claimed.contains(index)
        })?;
        claimed.push(index);
        let mut operand = self.written[index].operand;
        operand.flags -= OperandFlags::IMPLICIT;
        Some(operand)
    }
}

fn overlaps(operand: Operand, reg: PhysReg) -> bool {
    operand.phys().is_some_and(|phys| phys.overlaps(reg))
}

fn is_overloaded(subtarget: &Subtarget, opcode: Opcode) -> bool {
    let def = subtarget.def(opcode);
    let mut types = def.results.iter().chain(def.sources.iter().map(|source| &source.ty));
    types.any(|ty| ty.class == OperandClass::Value && ty.bits == 0)
}

/// Whether this is a type as the name of an overloaded intrinsic has it: `i32`, `v2f16`, `p1`.
fn is_type_name(suffix: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let element = suffix.strip_prefix('v').map_or(suffix, |rest| rest.trim_start_matches(is_digit));
    element.ends_with(is_digit)
        && matches!(element.trim_end_matches(is_digit), "i" | "f" | "bf" | "p")
}
