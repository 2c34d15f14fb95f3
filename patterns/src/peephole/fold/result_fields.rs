//! Writing a byte or a word of a register through SDWA, and not through shifts, masks and merges.
//!
//! The root is described byte by byte. Where one field of it comes from one value, and the rest is
//! zero or is that of one other register, a single instruction can write it: the one that
//! computes the value, or else a move.

use amdgpu_target::encoding::{Draft, Source, VccUse, place_sources};
use amdgpu_target::prelude::*;
use isel_core::isa::attributes::{flushes_denormals, quiets_nans};
use isel_core::mir::{InstHeader, Modifiers, OperandFlags};
use smallvec::SmallVec;

use super::source_fields::{Extract, word};
use super::{Plan, Round};

/// How many shifts and masks are looked through, one after the other.
const MAX_DEPTH: u32 = 2;

/// One byte of a value: which byte of which register it is, unless it is known to be zero.
type Byte = Option<(Operand, u32)>;
type Bytes = [Byte; 4];

fn shifted(bytes: Bytes, up: i32) -> Bytes {
    std::array::from_fn(|at| *bytes.get(usize::try_from(at as i32 - up).ok()?)?)
}

fn masked(bytes: Bytes, mask: u32) -> Option<Bytes> {
    let mask = mask.to_le_bytes();
    let is_whole = mask.iter().all(|byte| matches!(byte, 0 | 0xff));
    is_whole.then(|| std::array::from_fn(|at| bytes[at].filter(|_| mask[at] != 0)))
}

fn merged(first: Bytes, second: Bytes) -> Option<Bytes> {
    let are_apart = (0..4).all(|at| first[at].is_none() || second[at].is_none());
    are_apart.then(|| std::array::from_fn(|at| first[at].or(second[at])))
}

/// The bits of a value that can be set, from the instruction that writes it.
fn possible_bits(cx: &Context, value: Operand, depth: u32) -> u32 {
    let Some(def) = cx.function().def_of(value).filter(|_| value.sub.is_whole()) else {
        return word(cx, value).unwrap_or(u32::MAX);
    };
    let result = def.results().first().map_or(Modifiers::NONE, |result| result.modifiers);
    if result.has(PRESERVE) && depth < 4 {
        let old = def.source(cx.subtarget().def(def.opcode).sources.len());
        Field::of(result).mask() | possible_bits(cx, old, depth + 1)
    } else if result.has(FIELD) && !result.has(SIGN_EXTEND | PRESERVE) {
        Field::of(result).mask()
    } else if let Some(Extract { bits, is_signed: false, reach: 32, .. }) = Extract::of(cx, def) {
        u32::MAX >> (32 - bits)
    } else if !result.has(FIELD) && clears_high_half(cx.subtarget(), def.opcode) {
        0xffff
    } else {
        u32::MAX
    }
}

/// The bytes of a register as it stands.
fn own_bytes(cx: &Context, value: Operand) -> Bytes {
    let possible = possible_bits(cx, value, 0).to_le_bytes();
    std::array::from_fn(|at| (possible[at] != 0).then_some((value, at as u32)))
}

/// Whether the opcode can be one that only shifts or masks a value.
#[inline]
fn moves_one_value(opcode: Opcode) -> bool {
    Extract::is_possible(opcode) || matches!(opcode, V_LSHLREV_B32 | V_LSHLREV_B16)
}

/// Follows bytes back through instructions that only move them.
struct Tracer<'a, 'f> {
    cx: &'a Context<'f>,
    /// How many instructions would die with the root.
    absorbed: u32,
    /// Whether it has stopped at a value that has other users.
    has_met_shared: bool,
}

impl Tracer<'_, '_> {
    fn source(&mut self, source: Operand, depth: u32) -> Option<Bytes> {
        let (cx, value, field) = (self.cx, source.plain(), Field::of(source.modifiers));
        if source.modifiers.without(FIELD) != Modifiers::NONE
            || source.flags.contains(OperandFlags::UNDEF)
            || value.phys().is_some()
        {
            return None;
        }
        self.has_met_shared |= !cx.has_one_use(value)
            && cx.function().def_of(value).is_some_and(|def| moves_one_value(def.opcode));
        let def = cx.def(value).filter(|_| cx.has_one_use(value) && depth < MAX_DEPTH);
        let before = self.absorbed;
        let traced = def.and_then(|def| self.through_one_value(def, depth + 1));
        self.absorbed = if traced.is_some() { self.absorbed + 1 } else { before };
        let bytes = traced.unwrap_or_else(|| own_bytes(cx, value));
        Some(shifted(masked(bytes, field.mask())?, -(field.offset() as i32) / 8))
    }

    fn whole_bytes(&self, amount: Operand, size: u32) -> Option<i32> {
        word(self.cx, amount)
            .map(|bits| (bits % size) as i32)
            .filter(|bits| bits % 8 == 0)
            .map(|bits| bits / 8)
    }

    fn and(&mut self, a: Operand, b: Operand, depth: u32) -> Option<Bytes> {
        let (value, mask) =
            word(self.cx, a).map(|mask| (b, mask)).or_else(|| Some((a, word(self.cx, b)?)))?;
        masked(Bytes::default(), mask)?;
        masked(self.source(value, depth)?, mask)
    }

    fn through_one_value(&mut self, inst: InstRef, depth: u32) -> Option<Bytes> {
        let (cx, a, b) = (self.cx, inst.source(0), inst.source(1));
        match inst.opcode {
            _ if inst.results().first()?.modifiers != Modifiers::NONE => None,
            V_AND_B32 => self.and(a, b, depth),
            V_LSHLREV_B32 => {
                let up = self.whole_bytes(a, 32)?;
                Some(shifted(self.source(b, depth)?, up))
            }
            V_LSHLREV_B16 if clears_high_half(cx.subtarget(), inst.opcode) => {
                let up = self.whole_bytes(a, 16)?;
                masked(shifted(self.source(b, depth)?, up), 0xffff)
            }
            _ => {
                let Extract { from, offset, bits, is_signed, reach } = Extract::of(cx, inst)?;
                if is_signed || reach != 32 || (offset | bits) % 8 != 0 {
                    return None;
                }
                masked(
                    shifted(self.source(from, depth)?, -(offset as i32) / 8),
                    u32::MAX >> (32 - bits),
                )
            }
        }
    }

    fn root(&mut self) -> Option<Bytes> {
        let (cx, root) = (self.cx, self.cx.root());
        let [a, b, c] = [0, 1, 2].map(|index| root.source(index));
        match root.opcode {
            V_OR_B32 => merged(self.source(a, 0)?, self.source(b, 0)?),
            V_AND_OR_B32 => merged(self.and(a, b, 0)?, self.source(c, 0)?),
            V_LSHL_OR_B32 => {
                let up = self.whole_bytes(b, 32)?;
                merged(shifted(self.source(a, 0)?, up), self.source(c, 0)?)
            }
            V_BFI_B32 => {
                let mask = word(cx, a)?;
                merged(masked(self.source(b, 0)?, mask)?, masked(self.source(c, 0)?, !mask)?)
            }
            V_PERM_B32 => {
                // Selector 12 is a zero, and the others above 7 are no bytes of a source.
                let order = word(cx, c)?.to_le_bytes().map(usize::from);
                let sources = [self.source(b, 0)?, self.source(a, 0)?];
                let is_plain = order.iter().all(|&byte| byte < 8 || byte == 12);
                is_plain.then(|| order.map(|byte| sources.get(byte / 4)?[byte % 4]))
            }
            V_PACK_B32_F16 if is_canonical_half(cx, a) && is_canonical_half(cx, b) => {
                merged(masked(self.source(a, 0)?, 0xffff)?, shifted(self.source(b, 0)?, 2))
            }
            _ => self.through_one_value(root, 0),
        }
    }
}

/// `v_pack_b32_f16` flushes and quiets, which does nothing to what such an instruction gives.
fn is_canonical_half(cx: &Context, value: Operand) -> bool {
    cx.def(value).is_some_and(|def| {
        let is = |property| cx.subtarget().is(def.opcode, property);
        is(quiets_nans)
            && is(flushes_denormals)
            && cx.subtarget().def(def.opcode).results == [isel_core::isa::operand_types::f16]
            && !def.results()[0].modifiers.has(FIELD)
    })
}

/// What the root does, as far as SDWA is concerned.
struct Placement {
    /// The value, and where in it the placed bits start.
    value: Operand,
    offset: u32,
    /// The field that they go to, and how the bits around it come about.
    modifiers: Modifiers,
    kept: Option<Operand>,
}

impl Placement {
    fn of(cx: &Context, bytes: &Bytes, field: Field) -> Option<Self> {
        let inside = field.offset() / 8..(field.offset() + field.bits()) / 8;
        let (value, first) = bytes[inside.start as usize]?;
        let placed = shifted(own_bytes(cx, value), inside.start as i32 - first as i32);
        let outside = || (0..4).filter(|at| !inside.contains(at)).map(|at| at as usize);
        let kept = outside().find_map(|at| bytes[at]).map(|(kept, _)| kept);
        let around = kept.map_or(Bytes::default(), |kept| own_bytes(cx, kept));
        let is_exact = inside.clone().all(|at| bytes[at as usize] == placed[at as usize])
            && outside().all(|at| bytes[at] == around[at])
            && value.reg().is_some();
        let modifiers = field.modifiers() | PRESERVE.when(kept.is_some());
        is_exact.then_some(Self { value, offset: first * 8, modifiers, kept })
    }

    fn sign_extension(cx: &Context) -> Option<Self> {
        let extract = Extract::of(cx, cx.root()).filter(|it| it.is_signed && it.reach == 32)?;
        let modifiers = Field::at(0, extract.bits)?.modifiers() | SIGN_EXTEND;
        Some(Self { value: extract.from, offset: extract.offset, modifiers, kept: None })
    }

    /// The instruction that computes the value, if nothing else needs it.
    fn producer<'a>(&self, cx: &'a Context) -> Option<(InstRef<'a>, Draft)> {
        let def = cx.def(self.value).filter(|def| def.block == cx.root().block)?;
        let mut draft = Draft::of(cx.subtarget(), cx.function(), def)?;
        let written = Field::of(draft.result);
        let can_move = cx.has_one_use(self.value)
            && def.result(0) == self.value
            && def.results()[1..].iter().all(|&carry| cx.uses(carry) == 0)
            && def.sources().len() == draft.sources().len()
            && def.sources().iter().all(|source| source.phys().is_none())
            && !cx.raises_exceptions(&def)
            && !draft.result.has(PRESERVE)
            && written.offset() == self.offset
            && written.bits() >= Field::of(self.modifiers).bits();
        draft.result = draft.result.without(FIELD | SIGN_EXTEND) | self.modifiers;
        can_move.then_some((def, draft))
    }

    fn as_move(&self, cx: &Context) -> Option<Draft> {
        let field = Field::of(self.modifiers);
        let value = self.value.with(Field::at(self.offset, field.bits())?.modifiers());
        let mut draft = Draft::new(V_MOV_B32, [Source::of(cx.subtarget(), cx.function(), value)]);
        // A plain extract stays one, so that its users can read the field themselves.
        let is_extract = field.offset() == 0 && self.modifiers == field.modifiers();
        draft.result = self.modifiers.when(!is_extract);
        Some(draft)
    }
}

impl Round {
    /// Replaces the root with an instruction that writes a field, if fewer are left then.
    #[inline]
    pub(super) fn place_result(&mut self, emit: &mut Emitter) -> bool {
        let opcode = emit.root().opcode;
        let moves_bytes = moves_one_value(opcode)
            || matches!(
                opcode,
                V_OR_B32 | V_AND_OR_B32 | V_LSHL_OR_B32 | V_BFI_B32 | V_PERM_B32 | V_PACK_B32_F16
            );
        moves_bytes && emit.has(has_sdwa) && self.place_bytes(emit)
    }

    fn place_bytes(&mut self, emit: &mut Emitter) -> bool {
        let (root, result) = (emit.root().id, emit.root().results().first().copied());
        let Some(result) =
            result.filter(|it| it.modifiers == Modifiers::NONE && it.reg().is_some())
        else {
            return false;
        };
        if emit.bank(result) != Vgpr {
            return false;
        }
        let mut tracer = Tracer { cx: emit, absorbed: 0, has_met_shared: false };
        let bytes = tracer.root();
        let absorbed = tracer.absorbed;
        if tracer.has_met_shared {
            self.agenda.defer(root);
        }
        let best = match bytes {
            Some(bytes) => {
                let first = bytes.iter().find_map(|byte| Some(byte.as_ref()?.0));
                if let Some(same) =
                    first.filter(|&it| emit.bank(it) == Vgpr && own_bytes(emit, it) == bytes)
                {
                    self.agenda.touch(same);
                    emit.replace_root(same);
                    return true;
                }
                let fields = Field::ALL.into_iter().filter(|&field| field != Field::Whole);
                let placements = fields.filter_map(|field| Placement::of(emit, &bytes, field));
                self.best_writer(emit, placements, absorbed)
            }
            None => Placement::sign_extension(emit)
                .and_then(|it| self.best_writer(emit, [it].into_iter(), 0)),
        };
        let Some((header, carry, Plan { draft, encoding })) = best else { return false };
        let sources = place_sources(emit, &draft, encoding, &[], |emit, ty, value, place| {
            self.holders.provide(emit, ty, value, place)
        });
        let results: SmallVec<[_; 2]> =
            [result.with(draft.result)].into_iter().chain(carry).collect();
        let header = InstHeader { opcode: encoding.opcode, form: encoding.form, ..header };
        let writer = emit.insert(header, &results, &sources[..draft.sources().len()]);
        emit.erase(root);
        self.claim(emit, writer);
        true
    }

    /// The header, any unread carry and the plan of the instruction that saves the most.
    fn best_writer(
        &mut self,
        cx: &Context,
        placements: impl Iterator<Item = Placement>,
        absorbed: u32,
    ) -> Option<(InstHeader, Option<Operand>, Plan)> {
        let (mut best, mut most) = (None, 0);
        for placement in placements {
            let dies = |source: &Operand| {
                let is_read =
                    source.plain() == placement.value || Some(source.plain()) == placement.kept;
                !is_read && cx.has_one_use(*source) && word(cx, source.plain()).is_some()
            };
            let absorbed =
                absorbed as usize + cx.root().sources().iter().filter(|it| dies(it)).count();
            self.agenda.defer(cx.root().id);
            let producer = placement.producer(cx).map(|(def, draft)| (Some(def), draft));
            for (def, mut draft) in
                producer.into_iter().chain(placement.as_move(cx).map(|it| (None, it)))
            {
                if let Some(kept) = placement.kept {
                    draft.push(Source::of(cx.subtarget(), cx.function(), kept));
                }
                let vcc = def.map_or(VccUse::Never, |def| self.carries.offer(cx, def));
                let Ok(encoding) = draft.fit(cx.subtarget(), vcc) else { continue };
                // The result takes the kept value's register, so other users may need a copy.
                let copies = placement
                    .kept
                    .is_some_and(|kept| cx.bank(kept) == Vgpr && !cx.has_one_use(kept));
                let added = self.new_moves(cx, &draft).count() + usize::from(copies);
                let saved = (absorbed + usize::from(def.is_some())).saturating_sub(added);
                if saved > most {
                    let header = def
                        .map_or(InstHeader { flags: InstFlags::empty(), ..*cx.root() }, |def| *def);
                    let carry = def.and_then(|def| def.results().get(1).copied());
                    (best, most) = (Some((header, carry, Plan { draft, encoding })), saved);
                }
            }
        }
        best
    }
}
