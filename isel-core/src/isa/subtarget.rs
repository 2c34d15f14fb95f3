//! A target's declarations, resolved for one CPU.

use std::any::Any;
use std::sync::OnceLock;

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::attributes::{convergent, generic, side_effects};
use super::{
    Attribute, BankDef, Feature, FeatureSet, Form, Opcode, OpcodeDef, Properties, Registers, Slot,
    Spelling, Storage, Target, attributes,
};
use crate::generic::{ERASED, FOREIGN, GENERIC, SHARED_SETS};
use crate::mir::{Bank, Function, Operand, RegClass};
use crate::timings::linking;

/// A CPU that the target does not have.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown CPU `{name}`; the nearest known one is `{nearest}`")]
pub struct UnknownCpu {
    /// The name that was asked for.
    pub name: String,
    /// The known name most like it.
    pub nearest: &'static str,
}

/// One CPU with its features: everything that the engine asks of the machine.
pub struct Subtarget {
    /// The target.
    pub target: &'static dyn Target,
    /// Its registers.
    pub registers: &'static dyn Registers,
    /// The CPU's name.
    pub cpu: &'static str,
    /// The CPU's features, after any attributes.
    pub features: FeatureSet,
    banks: &'static [BankDef],
    unit_bits: u32,
    lanes: u32,
    defs: Vec<&'static OpcodeDef>,
    properties: Vec<Properties>,
    spellings: Vec<OnceLock<Box<[Spelling]>>>,
    notes: OnceLock<Box<dyn Any + Send + Sync>>,
    names: OnceLock<HashMap<&'static str, SmallVec<[Opcode; 4]>>>,
}

impl Subtarget {
    /// The subtarget for a CPU and a list of attributes such as `+wavefrontsize64,-xnack`.
    pub fn new(
        target: &'static dyn Target,
        cpu: &str,
        attributes: &str,
    ) -> Result<Self, UnknownCpu> {
        let row = target.cpu_named(cpu)?;
        let features = attributes.split(',').map(str::trim).fold(row.features, |features, item| {
            let name = item.trim_start_matches(['+', '-']);
            target.apply_attribute(features, name, !item.starts_with('-'))
        });
        let sets = SHARED_SETS.iter().chain(target.instruction_sets());
        let defs: Vec<_> = sets.flat_map(|set| (set.declarations)()).collect();
        let properties = |def: &&'static OpcodeDef| {
            holding(def, features).fold(def.format.properties, |all, attribute| match attribute {
                Attribute::Properties(more) => all.and(more),
                _ => all,
            })
        };
        let registers = target.registers();
        Ok(Self {
            target,
            registers,
            cpu: row.name,
            features,
            banks: registers.banks(),
            unit_bits: registers.unit_bits(),
            lanes: registers.lanes(features),
            properties: defs.iter().map(properties).collect(),
            spellings: defs.iter().map(|_| OnceLock::new()).collect(),
            names: OnceLock::new(),
            notes: OnceLock::new(),
            defs,
        })
    }

    /// Whether the CPU has `feature`.
    #[inline]
    pub fn has(&self, feature: Feature) -> bool {
        self.features.has(feature)
    }

    /// How many lanes a wave has.
    #[inline]
    pub fn lanes(&self) -> u32 {
        self.lanes
    }

    /// Every opcode, whether this CPU has it or not.
    pub fn opcodes(&self) -> impl ExactSizeIterator<Item = Opcode> + use<> {
        (0..self.defs.len() as u16).map(Opcode::numbered)
    }

    /// The declaration of an opcode.
    #[inline]
    pub fn def(&self, opcode: Opcode) -> &'static OpcodeDef {
        self.defs[opcode.index()]
    }

    /// Whether the CPU has this instruction.
    pub fn supports(&self, opcode: Opcode) -> bool {
        self.features.unmet(self.def(opcode).requires).is_none()
    }

    /// Whether the opcode has any of `properties` on this CPU.
    #[inline]
    pub fn is(&self, opcode: Opcode, properties: Properties) -> bool {
        self.properties[opcode.index()].has(properties)
    }

    /// The opcode that computes the same with the first two sources exchanged.
    pub fn swapped(&self, opcode: Opcode) -> Option<Opcode> {
        if self.is(opcode, attributes::commutative) {
            return Some(opcode);
        }
        self.attribute(opcode, |attribute| match attribute {
            Attribute::SwapsTo(other) => self.supports(other).then_some(other),
            _ => None,
        })
    }

    /// What MIR calls the opcode, before any suffix for its form.
    pub fn mir_name(&self, opcode: Opcode) -> &'static str {
        let spelled =
            |attribute| if let Attribute::Spelled(name) = attribute { Some(name) } else { None };
        self.attribute(opcode, spelled).unwrap_or(self.def(opcode).name)
    }

    /// The name of the intrinsic that the opcode is.
    pub fn intrinsic(&self, opcode: Opcode) -> Option<&'static str> {
        self.attribute(opcode, |attribute| match attribute {
            Attribute::Intrinsic(name) => Some(name),
            _ => None,
        })
    }

    /// The CPU's opcodes that have this [MIR name](Self::mir_name), or are this intrinsic.
    pub fn opcodes_named(&self, name: &str) -> &[Opcode] {
        let names = self.names.get_or_init(|| {
            let mut names = HashMap::<_, SmallVec<_>>::with_capacity(self.defs.len());
            let is_written = |&opcode: &Opcode| opcode != ERASED && opcode != FOREIGN;
            for opcode in self.opcodes().filter(is_written).filter(|&opcode| self.supports(opcode))
            {
                let name = self.intrinsic(opcode).unwrap_or_else(|| self.mir_name(opcode));
                names.entry(name).or_default().push(opcode);
            }
            names
        });
        names.get(name).map_or(&[], |opcodes| opcodes)
    }

    fn attribute<T>(&self, opcode: Opcode, pick: impl FnMut(Attribute) -> Option<T>) -> Option<T> {
        holding(self.def(opcode), self.features).find_map(pick)
    }

    /// How MIR writes each form that the opcode has on this CPU.
    #[inline]
    pub fn spellings(&self, opcode: Opcode) -> &[Spelling] {
        self.spellings[opcode.index()].get_or_init(|| linking(|| self.spell(opcode).into()))
    }

    fn spell(&self, opcode: Opcode) -> Vec<Spelling> {
        match self.intrinsic(opcode) {
            Some(name) => vec![self.intrinsic_spelling(opcode, name)],
            None if self.is(opcode, generic) || opcode.index() < GENERIC.end().into() => {
                vec![Spelling::plain(self.mir_name(opcode), self.def(opcode))]
            }
            None => self.target.spellings(self, opcode),
        }
    }

    /// How MIR writes one form of an opcode, if it has that form.
    #[inline]
    pub fn spelling(&self, opcode: Opcode, form: Form) -> Option<&Spelling> {
        self.spellings(opcode).iter().find(|spelling| spelling.form == form)
    }

    fn intrinsic_spelling(&self, opcode: Opcode, name: &'static str) -> Spelling {
        let touches_state = side_effects.and(attributes::loads).and(attributes::stores);
        let mnemonic = match (self.is(opcode, convergent), self.is(opcode, touches_state)) {
            (false, false) => "G_INTRINSIC",
            (false, true) => "G_INTRINSIC_W_SIDE_EFFECTS",
            (true, false) => "G_INTRINSIC_CONVERGENT",
            (true, true) => "G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS",
        };
        let def = self.def(opcode);
        let mut spelling = Spelling::plain(mnemonic, def);
        spelling.slots.insert(def.results.len().min(spelling.slots.len()), Slot::Intrinsic(name));
        spelling
    }

    /// Whatever the target wants to work out only once for this CPU. It can keep one type here.
    #[inline]
    pub fn notes<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> Option<&T> {
        self.notes.get_or_init(|| Box::new(linking(make))).downcast_ref()
    }

    /// The declaration of a bank, or nothing for [`Bank::NONE`].
    #[inline]
    pub fn bank_def(&self, bank: Bank) -> Option<&'static BankDef> {
        self.banks.get(usize::from(bank.0))
    }

    /// The first bank that holds values in this way.
    pub fn bank_with(&self, storage: Storage) -> Option<Bank> {
        (0..).zip(self.banks).find(|(_, def)| def.storage == storage).map(|(index, _)| Bank(index))
    }

    /// How a bank holds values. A register without a bank has a value for each lane.
    #[inline]
    pub fn storage(&self, bank: Bank) -> Storage {
        self.bank_def(bank).map_or(Storage::PerLane, |bank| bank.storage)
    }

    /// The bank of a register, virtual or physical.
    #[inline]
    pub fn bank_of(&self, function: &Function, value: Operand) -> Bank {
        match (value.reg(), value.phys()) {
            (Some(reg), _) => function.regs[reg].bank,
            (_, Some(reg)) => self.registers.phys_bank(reg),
            _ => Bank::NONE,
        }
    }

    /// The size of the register that holds `value`, which can exceed that of its type.
    #[inline]
    pub fn register_bits(&self, function: &Function, value: Operand) -> u32 {
        let info = match value.reg() {
            _ if !value.sub.is_whole() => return value.sub.bits(),
            Some(reg) => &function.regs[reg],
            None => return value.phys().map_or(0, |reg| u32::from(reg.count) * self.unit_bits),
        };
        if info.class != RegClass::NONE {
            self.registers.class_bits(info.class)
        } else if self.storage(info.bank) == Storage::LaneMask {
            self.lanes
        } else {
            (info.ty.bits() + self.unit_bits - 1) & !(self.unit_bits - 1)
        }
    }
}

fn holding(def: &'static OpcodeDef, features: FeatureSet) -> impl Iterator<Item = Attribute> {
    let held = def.attributes.iter().filter(move |(_, needs)| features.unmet(needs).is_none());
    held.map(|&(attribute, _)| attribute)
}
