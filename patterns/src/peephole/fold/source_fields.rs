//! Reading a byte or a word of a register through SDWA or op_sel, and not through a shift or mask.

use amdgpu_target::encoding::{Draft, Place, Source, SourceSet, VccUse, constant_bits};
use amdgpu_target::formats::{Mix, is_vector_arithmetic, selects_halves};
use amdgpu_target::prelude::*;
use isel_core::isa::OperandClass;
use isel_core::mir::{Modifiers, OperandFlags};

use super::{Plan, Round, draft_of};

/// What one instruction counts for, so that a few users can each have a share of it.
const INSTRUCTION: u32 = 60;

/// A run of bits of a register, moved down to bit 0 and extended.
#[derive(Clone, Copy)]
pub struct Extract {
    pub from: Operand,
    pub offset: u32,
    pub bits: u32,
    pub is_signed: bool,
    /// How far the extension goes. A 16-bit shift says nothing about the high half.
    pub reach: u32,
}

/// The ways in which an instruction can extract.
#[derive(Clone, Copy)]
enum Kind {
    /// The index of the value, that of the amount, and the size.
    Shift(usize, usize, u32),
    Mask,
    VectorField,
    ScalarField,
    LowBits(u32),
    Move,
}

impl Kind {
    /// Also says whether the opcode extends the sign.
    #[inline]
    fn of(opcode: Opcode) -> Option<(Self, bool)> {
        Some(match opcode {
            V_LSHRREV_B32 => (Self::Shift(1, 0, 32), false),
            V_ASHRREV_I32 => (Self::Shift(1, 0, 32), true),
            V_LSHRREV_B16 | V_LSHRREV_B16_VOP3 => (Self::Shift(1, 0, 16), false),
            V_ASHRREV_I16 | V_ASHRREV_I16_VOP3 => (Self::Shift(1, 0, 16), true),
            S_LSHR_B32 => (Self::Shift(0, 1, 32), false),
            S_ASHR_I32 => (Self::Shift(0, 1, 32), true),
            V_AND_B32 | S_AND_B32 => (Self::Mask, false),
            V_BFE_U32 => (Self::VectorField, false),
            V_BFE_I32 => (Self::VectorField, true),
            S_BFE_U32 => (Self::ScalarField, false),
            S_BFE_I32 => (Self::ScalarField, true),
            S_SEXT_I32_I8 => (Self::LowBits(8), true),
            S_SEXT_I32_I16 => (Self::LowBits(16), true),
            V_MOV_B32 => (Self::Move, false),
            _ => return None,
        })
    }
}

/// The value of an immediate or a constant register, as 32 bits.
#[inline]
pub fn word(cx: &Context, value: Operand) -> Option<u32> {
    let constant = value.imm().or_else(|| constant_bits(cx, value));
    constant.filter(|_| value.modifiers == Modifiers::NONE).map(|constant| constant as u32)
}

impl Extract {
    /// Whether [`Self::of`] can succeed for this opcode.
    #[inline]
    pub fn is_possible(opcode: Opcode) -> bool {
        Kind::of(opcode).is_some()
    }

    /// What `inst` extracts, if that is all that it does.
    pub fn of(cx: &Context, inst: InstRef) -> Option<Self> {
        let constant = |index| word(cx, inst.source(index));
        let shift = |value, amount, size: u32| {
            constant(amount).map(|amount| (value, amount % size, size - amount % size, size))
        };
        let mask = |value, mask| {
            let mask = constant(mask).filter(|mask| mask.wrapping_add(1).is_power_of_two())?;
            Some((value, 0, mask.count_ones(), 32))
        };
        let mut spent = Modifiers::NONE;
        let (kind, extends_sign) = Kind::of(inst.opcode)?;
        let (index, offset, bits, reach) = match kind {
            Kind::Shift(value, amount, size) => shift(value, amount, size)?,
            Kind::Mask => mask(0, 1).or_else(|| mask(1, 0))?,
            Kind::VectorField => (0, constant(1)? % 32, constant(2)? % 32, 32),
            Kind::ScalarField => (0, constant(1)? % 32, constant(1)? >> 16 & 0x7f, 32),
            Kind::LowBits(bits) => (0, 0, bits, 32),
            Kind::Move => {
                spent = Some(inst.source(0).modifiers).filter(|modifiers| modifiers.has(FIELD))?;
                (0, Field::of(spent).offset(), Field::of(spent).bits(), 32)
            }
        };
        let is_signed = extends_sign || spent.has(SIGN_EXTEND);
        let reach =
            if !is_signed && clears_high_half(cx.subtarget(), inst.opcode) { 32 } else { reach };
        let from = inst.source(index);
        let is_unread =
            |flag: &Operand| cx.uses(*flag) == 0 || flag.flags.contains(OperandFlags::DEAD);
        let is_all = from.reg().is_some()
            && from.modifiers == spent
            && !from.flags.contains(OperandFlags::UNDEF)
            && inst.results()[0].modifiers == Modifiers::NONE
            && inst.results()[1..].iter().all(is_unread)
            && bits != 0
            && offset + bits <= 32;
        is_all.then_some(Self { from: from.plain(), offset, bits, is_signed, reach })
    }

    /// Whether any field of it is a field of the register too.
    pub fn is_in_bytes(self) -> bool {
        self.offset.is_multiple_of(8) && self.bits >= 8
    }

    /// The source at `index` of a draft, which reads this extract, as a field of the register
    /// itself. Every bit that the instruction sees must be the same.
    fn read_directly(self, cx: &Context, draft: &Draft, index: usize) -> Option<Source> {
        let def = cx.subtarget().def(draft.opcode);
        let ty = def.sources.get(index).map(|source| &source.ty)?;
        let value = draft.sources()[index].value;
        let is_value = ty.class == OperandClass::Value && ty.lanes == 1 && !ty.tied;
        let width = if value.modifiers.has(WIDEN) { 16 } else { u32::from(ty.bits) };
        if !is_value || !matches!(width, 16 | 32) || !is_vector_arithmetic(def.format) {
            return None;
        }
        let read = match Field::of(value.modifiers) {
            _ if value.modifiers.has(HIGH_HALF) => Field::Word1,
            field if field.bits() > width => Field::Word0,
            field => field,
        };
        let extends = value.modifiers.has(SIGN_EXTEND);
        let (field, extends) = if read.offset() + read.bits() <= self.bits {
            (Field::at(self.offset + read.offset(), read.bits())?, extends)
        } else {
            let is_exact = !self.is_signed || extends || read.bits() == width;
            let field = Field::at(self.offset, self.bits);
            (
                field.filter(|_| read.offset() == 0 && read.bits() <= self.reach && is_exact)?,
                self.is_signed,
            )
        };
        let picks_halves = def.format == Mix || cx.subtarget().is(draft.opcode, selects_halves);
        let selection = match field {
            _ if field.bits() < width => field.modifiers() | SIGN_EXTEND.when(extends),
            Field::Word1 if picks_halves => HIGH_HALF,
            Field::Word1 => field.modifiers(),
            _ => Modifiers::NONE,
        };
        let mut direct = value.reading(self.from);
        direct.modifiers = value.modifiers.without(FIELD | SIGN_EXTEND | HIGH_HALF) | selection;
        Some(Source::of(cx.subtarget(), cx.function(), direct))
    }
}

/// The extracts that have a user which cannot read a field. Such an extract stays in any case, so
/// folding it into the other users would only make those longer.
pub struct Extracts {
    is_needed: Vec<bool>,
}

impl Extracts {
    /// Asks each user of an extract that has several.
    pub fn survey(cx: &Context) -> Self {
        let function = cx.function();
        let mut is_needed = vec![true; function.regs.len()];
        let mut has_shared = false;
        for (is_needed, info) in is_needed.iter_mut().zip(function.regs.values()) {
            if info.uses() > 1
                && info.def().is_some_and(|def| {
                    Extract::of(cx, function.inst(def)).is_some_and(Extract::is_in_bytes)
                })
            {
                (*is_needed, has_shared) = (false, true);
            }
        }
        function.insts().take_while(|_| has_shared).for_each(|inst| {
            for (index, source) in inst.sources().iter().enumerate() {
                if let Some(is_needed @ false) =
                    source.used_reg().map(|reg| &mut is_needed[reg.as_u32() as usize])
                {
                    *is_needed = !takes_field(cx, inst, index);
                }
            }
        });
        Self { is_needed }
    }

    fn can_die(&self, cx: &Context, value: Operand) -> bool {
        let is_needed = value.reg().and_then(|reg| self.is_needed.get(reg.as_u32() as usize));
        cx.has_one_use(value) || is_needed == Some(&false)
    }
}

fn takes_field(cx: &Context, user: InstRef, index: usize) -> bool {
    let folded = || {
        let extract = Extract::of(cx, cx.function().def_of(user.source(index))?)?;
        let mut draft = Draft::of(cx.subtarget(), cx.function(), user)?;
        *draft.sources_mut().get_mut(index)? = extract.read_directly(cx, &draft, index)?;
        draft.encode(cx.subtarget(), VccUse::Freely).ok()
    };
    folded().is_some()
}

impl Round {
    /// The best way for the root to read fields, if that leaves no more instructions.
    pub(super) fn select_fields(&mut self, cx: &Context, extracted: SourceSet) -> Option<Plan> {
        let extract_at = |index| {
            let extract = Extract::of(cx, cx.def(cx.root().source(index).plain())?)?;
            extract.is_in_bytes().then_some((index, extract))
        };
        let mut extracts = extracted.members().filter_map(extract_at).peekable();
        extracts.peek()?;
        let present = &draft_of(cx, cx.root())?;
        let (mut direct, mut foldable) = (*present, SourceSet::EMPTY);
        for (index, extract) in extracts {
            let Some(field) = extract.read_directly(cx, present, index) else { continue };
            self.agenda.defer(cx.root().id);
            if self.extracts.can_die(cx, present.sources()[index].value) {
                direct.sources_mut()[index] = field;
                foldable = foldable | SourceSet::one_if(true, index);
            }
        }
        let (subsets, vcc) = (foldable.subsets(), self.carries.offer(cx, cx.root()));
        let plans = subsets.filter_map(|subset| {
            let mut draft = *present;
            subset.members().for_each(|index| draft.sources_mut()[index] = direct.sources()[index]);
            let encoding = draft.fit(cx.subtarget(), vcc).ok()?;
            let extracts = subset.members().map(|index| present.sources()[index].value);
            Some((self.profit(cx, &draft, extracts)?, Plan { draft, encoding }))
        });
        plans.max_by_key(|&(profit, _)| profit).map(|(_, plan)| plan)
    }

    /// SDWA needs its constants in registers. Such a move in place of a vector extract is worth
    /// it, since it can be shared and can leave a loop.
    fn profit(
        &self,
        cx: &Context,
        draft: &Draft,
        extracts: impl Iterator<Item = Operand>,
    ) -> Option<u32> {
        let share = |value| {
            let worth = INSTRUCTION + 2 * u32::from(cx.bank(value) == Vgpr);
            (worth / cx.uses(value)).max(1)
        };
        let cost = |source: &Source| INSTRUCTION + if source.value.imm().is_some() { 1 } else { 3 };
        let costs: u32 = self.new_moves(cx, draft).map(cost).sum();
        // An extract of an extract is better left for its own users to read.
        let is_middle = draft
            .sources()
            .iter()
            .any(|source| source.place != Place::Immediate && source.value.imm().is_some())
            && Extract::of(cx, cx.root()).is_some();
        extracts.map(share).sum::<u32>().checked_sub(costs).filter(|_| !is_middle)
    }
}
