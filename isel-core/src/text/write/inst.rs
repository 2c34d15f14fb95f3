//! Writes one instruction, as its spelling says.

use super::Writer;
use crate::generic::{FOREIGN, INLINEASM};
use crate::isa::{OpcodeDef, Slot, Spelling};
use crate::mir::{InstRef, Operand, OperandFlags, PhysReg};
use crate::text::INST_FLAGS;

const IMPLICIT: OperandFlags = OperandFlags::IMPLICIT;
const IMPLICIT_DEF: OperandFlags = IMPLICIT.union(OperandFlags::DEF);

impl Writer<'_> {
    pub(super) fn inst(&mut self, inst: InstRef) {
        let (function, def) = (self.function, self.subtarget.def(inst.opcode));
        let origin =
            inst.origin.expand().map(|origin| function.origins[origin]).unwrap_or_default();
        let unspelled;
        let spelling = match self.subtarget.spelling(inst.opcode, inst.form) {
            Some(spelling) => spelling,
            None => {
                unspelled = Spelling::plain(def.name, def);
                &unspelled
            }
        };
        self.results(inst, def, spelling);
        for flag in inst.flags.iter() {
            self.out.extend([INST_FLAGS[flag.bits().trailing_zeros() as usize], " "]);
        }
        self.push(match origin.mnemonic.expand() {
            Some(mnemonic) if inst.opcode == FOREIGN => function.text(mnemonic),
            _ => &spelling.name,
        });
        self.separator = " ";
        self.sources(inst, def, spelling);
        if let Some(trailer) = origin.trailer.expand() {
            self.separate();
            self.push(function.text(trailer));
        }
        self.separator = " :: ";
        let mut next = inst.access;
        while let Some(access) = next.expand().map(|access| &function.accesses[access]) {
            self.separate();
            self.access(access);
            next = access.next;
        }
        if let Some(comment) = origin.comment.expand() {
            self.out.extend([" ; ", function.text(comment)]);
        }
    }

    fn results(&mut self, inst: InstRef, def: &OpcodeDef, spelling: &Spelling) {
        self.separator = "";
        let has_many = def.results.last().is_some_and(|ty| ty.repeated);
        let slotted = spelling.slots.iter().filter_map(|slot| match *slot {
            Slot::Operand(index) if usize::from(index) < def.results.len() => {
                Some(usize::from(index))
            }
            _ => None,
        });
        let repeated = if has_many { def.results.len() - 1..inst.results().len() } else { 0..0 };
        for index in slotted.chain(repeated) {
            let mut result = inst.results().get(index).copied().unwrap_or_default();
            if def.result_type(index).is_some_and(|ty| ty.early_clobber) {
                result.flags |= OperandFlags::EARLY_CLOBBER;
            }
            self.separate();
            self.register_or_value(result);
        }
        if !self.separator.is_empty() {
            self.push(" = ");
        }
    }

    fn sources(&mut self, inst: InstRef, def: &OpcodeDef, spelling: &Spelling) {
        let declared = def.sources.len() - usize::from(def.is_variadic());
        let has_tied = spelling.slots.iter().any(|slot| matches!(slot, Slot::ImplicitTied(_)));
        let further = inst.sources().get(declared + usize::from(has_tied)..).unwrap_or_default();
        // Inline assembly has implicit operands among the others, and they must stay there.
        let explicit_end = further.iter().rposition(|operand| !operand.flags.contains(IMPLICIT));
        let (explicit, implicit) = further.split_at(explicit_end.map_or(0, |last| last + 1));
        let at = |index: u8| match usize::from(index).checked_sub(def.results.len()) {
            Some(source) => inst.source(source),
            None => inst.results().get(usize::from(index)).copied().unwrap_or_default(),
        };
        let mut implicit_slots = smallvec::SmallVec::<[Operand; 6]>::new();
        let fixed = |reg: PhysReg, flags| Operand::from(reg).flagged(flags);
        for &slot in &spelling.slots {
            match slot {
                Slot::Operand(index) => {
                    if let Some(source) = usize::from(index).checked_sub(def.results.len()) {
                        self.separate();
                        self.source(inst, at(index), def.sources[source].ty.class);
                    }
                }
                Slot::Field(index, codec) => self.immediate((codec.encode)(at(index).modifiers)),
                Slot::Literal(value) => self.immediate(value),
                Slot::Intrinsic(name) => {
                    self.separate();
                    self.out.extend(["intrinsic(@", name, ")"]);
                }
                Slot::Fixed(index, _) => implicit_slots.push(at(index).flagged(IMPLICIT)),
                Slot::ImplicitTied(index) => {
                    implicit_slots.push(at(index).flagged(IMPLICIT).tied_to(0))
                }
                Slot::Reads(reg) => implicit_slots.push(fixed(reg, IMPLICIT)),
                Slot::Writes(reg) => implicit_slots.push(fixed(reg, IMPLICIT_DEF)),
                Slot::Clobbers(reg) => {
                    implicit_slots.push(fixed(reg, IMPLICIT_DEF | OperandFlags::DEAD))
                }
            }
        }
        for &operand in explicit.iter().chain(&implicit_slots).chain(implicit) {
            self.separate();
            self.operand(match operand.phys() {
                Some(reg) if operand.flags.contains(IMPLICIT) && inst.opcode != INLINEASM => {
                    operand.reading(self.subtarget.registers.implicit_alias(reg).into())
                }
                _ => operand,
            });
        }
    }

    fn immediate(&mut self, value: i64) {
        self.separate();
        self.number(value);
    }
}
