//! Operand folding.
//!
//! Each instruction is described as a [`Draft`], and each of its sources in the other ways that
//! it could be read: as a constant, as the scalar register that it was copied from, as a field of
//! a wider value. The target then says which encoding, if any, holds such a draft. Nothing is
//! changed before that answer, and a change never moves away from a folded source.
//!
//! So the pass converges. A decision that rests on other users of a value is made again in a
//! further round, if this round has changed anything. What the last round sees is the output, and
//! that is why a second run changes nothing.

mod agenda;
mod carries;
mod feeds;
mod holders;
mod moves;
mod operands;
mod packed;
mod result_fields;
mod source_fields;

use amdgpu_target::encoding::{Draft, Encoding, Place, Source, VccUse, rewrite};
use amdgpu_target::prelude::*;
use isel_core::analysis::ControlFlow;
use isel_core::isa::Subtarget;
use isel_core::mir::{Function, Inst};
use isel_core::pipeline::{Pass, SelectError, SelectErrorKind};
use isel_core::rules::Direction;

use agenda::Agenda;
use carries::Carries;
use feeds::Feeds;
use holders::Holders;
use source_fields::Extracts;

/// Folds constants, scalar registers, addresses and fields into operands, and gives each
/// instruction its shortest encoding.
#[derive(Clone, Copy, Debug)]
pub struct FoldOperands;

impl Pass for FoldOperands {
    fn name(&self) -> &'static str {
        "fold operands"
    }

    fn run(
        &self,
        function: &mut Function,
        subtarget: &Subtarget,
        flow: &mut ControlFlow,
    ) -> Result<(), SelectError> {
        let mut emit = Emitter::new(function, subtarget, flow);
        moves::load_phi_constants(&mut emit);
        let mut agenda = Agenda::default();
        loop {
            let mut round = Round::new(&emit, agenda);
            let visit = |emit: &mut Emitter| {
                round.visit(emit);
                Ok(())
            };
            emit.walk(Direction::Forward, visit, |emit, endless| {
                let kind = SelectErrorKind::Endless(self.name().into());
                SelectError::new(emit.function(), Some(endless.0), kind)
            })?;
            agenda = round.agenda;
            if !agenda.needs_another_round() {
                return Ok(());
            }
        }
    }
}

/// One walk over the function.
struct Round {
    carries: Carries,
    extracts: Extracts,
    holders: Holders,
    agenda: Agenda,
}

impl Round {
    fn new(cx: &Context, agenda: Agenda) -> Self {
        Self {
            carries: Carries::survey(cx),
            extracts: Extracts::survey(cx),
            holders: Holders::default(),
            agenda,
        }
    }

    #[inline]
    fn visit(&mut self, emit: &mut Emitter) {
        self.holders.advance(emit);
        let result = emit.result();
        let opcode = emit.root().opcode;
        let has_changed = match opcode {
            COPY | REG_SEQUENCE => moves::load_constants(emit),
            _ if self.agenda.is_due(emit.root()) => self.improve(emit),
            _ => {
                let feeds = Feeds::of_root(emit);
                let is_shared = self.share(emit, feeds);
                if is_shared {
                    self.improve(emit);
                }
                is_shared
            }
        };
        if has_changed {
            self.agenda.note_change(result);
        }
    }

    /// Changes the root until nothing more can be done, and says whether anything could.
    fn improve(&mut self, emit: &mut Emitter) -> bool {
        self.carries.advance(emit.root());
        let mut has_changed = false;
        loop {
            let mut feeds = Feeds::of_root(emit);
            if let Some(plan) = &self.fold_operands(emit, feeds) {
                self.apply(emit, plan);
                has_changed = true;
                if !(feeds.moved | feeds.extracted).is_empty() {
                    feeds = Feeds::of_root(emit);
                }
            }
            if let Some(plan) = &packed::share_literal(emit) {
                self.apply(emit, plan);
            } else if self.share(emit, feeds) {
            } else if self.place_result(emit) {
                return true;
            } else if !feeds.extracted.is_empty()
                && let Some(plan) = &self.select_fields(emit, feeds.extracted)
            {
                self.apply(emit, plan);
            } else {
                return has_changed;
            }
            has_changed = true;
        }
    }

    #[inline]
    fn share(&mut self, emit: &mut Emitter, feeds: Feeds) -> bool {
        !feeds.moved.is_empty() && self.holders.share(emit, feeds.moved)
    }

    #[inline]
    fn fold_operands(&mut self, cx: &Context, feeds: Feeds) -> Option<Plan> {
        let root = cx.root();
        let (draft, vcc) = (&draft_of(cx, root)?, self.carries.offer(cx, root));
        // A scalar source can become spare, when its other users go.
        if vcc == VccUse::Never || matches!(root.opcode, S_ADD_I32 | S_MUL_I32) {
            self.agenda.defer(root.id);
        }
        operands::fold(cx, draft, feeds.immediates | feeds.moved, vcc)
    }

    fn apply(&mut self, emit: &mut Emitter, plan: &Plan) {
        let root = emit.root().id;
        rewrite(emit, root, &plan.draft, plan.encoding, |emit, ty, value, place| {
            self.holders.provide(emit, ty, value, place)
        });
        self.claim(emit, root);
    }

    /// The other instructions that have the same masks can now have them in `vcc` for nothing.
    fn claim(&mut self, cx: &Context, inst: Inst) {
        self.carries.claim(cx, cx.function().inst(inst), |mask| self.agenda.touch(mask));
    }

    /// The moves that a draft needs, beyond those that `inst` and its neighbours already read.
    fn new_moves<'a>(
        &'a self,
        cx: &'a Context,
        draft: &'a Draft,
    ) -> impl Iterator<Item = &'a Source> {
        draft.sources().iter().enumerate().filter_map(move |(index, source)| {
            let is_repeat = |earlier: &Source| earlier.value.plain() == source.value.plain();
            let is_new = Place::of(cx.subtarget(), cx.function(), source.value) != source.place
                && !draft.sources()[..index].iter().any(is_repeat)
                && self.holders.find(cx, source.value.plain(), source.place, 32).is_none();
            is_new.then_some(source)
        })
    }
}

/// A change that is known to be legal.
#[derive(Clone, Copy)]
struct Plan {
    draft: Draft,
    encoding: Encoding,
}

#[inline(always)]
fn draft_of(cx: &Context, inst: InstRef) -> Option<Draft> {
    let mut draft = Draft::of(cx.subtarget(), cx.function(), inst)?;
    for source in draft.sources_mut() {
        source.is_spare = is_spare(cx, inst, source);
    }
    Some(draft)
}

/// LLVM unties a vector multiply-add again where its addend lives on, but never a scalar one.
fn is_spare(cx: &Context, inst: InstRef, source: &Source) -> bool {
    let is_local = |def: InstRef| def.block == inst.block && !matches!(def.opcode, COPY | PHI);
    source.place == Place::Vector
        || source.place == Place::Scalar
            && cx.has_one_use(source.value)
            && source.value.sub.is_whole()
            && cx.function().def_of(source.value).is_some_and(is_local)
}
