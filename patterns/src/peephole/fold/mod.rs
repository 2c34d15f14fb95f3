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

mod carries;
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
use isel_core::mir::Function;
use isel_core::pipeline::{Pass, SelectError, SelectErrorKind};
use isel_core::rules::Direction;

use carries::Carries;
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
        loop {
            let mut round = Round::new(&emit);
            let visit = |emit: &mut Emitter| {
                round.visit(emit);
                Ok(())
            };
            emit.walk(Direction::Forward, visit, |emit, endless| {
                let kind = SelectErrorKind::Endless(self.name().into());
                SelectError::new(emit.function(), Some(endless.0), kind)
            })?;
            if !(round.has_changed && round.has_deferred) {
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
    has_changed: bool,
    /// Whether a fold was given up for a reason that later changes can take away.
    has_deferred: bool,
}

impl Round {
    fn new(cx: &Context) -> Self {
        Self {
            carries: Carries::survey(cx),
            extracts: Extracts::survey(cx),
            holders: Holders::default(),
            has_changed: false,
            has_deferred: false,
        }
    }

    fn visit(&mut self, emit: &mut Emitter) {
        self.carries.advance(emit.root());
        self.holders.advance(emit);
        if matches!(emit.root().opcode, COPY | REG_SEQUENCE) {
            self.has_changed |= moves::load_constants(emit);
            return;
        }
        loop {
            self.has_changed |= self.holders.share(emit);
            let Some(draft) = draft_of(emit, emit.root()) else { return };
            let vcc = self.carries.offer(emit, emit.root());
            self.has_deferred |= vcc != VccUse::Freely;
            let plan = operands::fold(emit, &draft, vcc)
                .or_else(|| packed::share_literal(emit, &draft))
                .filter(|plan| !plan.is_present(emit.root(), &draft));
            if let Some(plan) = plan {
                self.apply(emit, &plan);
            } else if self.place_result(emit) {
                self.has_changed = true;
                return;
            } else if let Some(plan) = self.select_fields(emit, &draft, vcc) {
                self.apply(emit, &plan);
            } else {
                return;
            }
        }
    }

    fn apply(&mut self, emit: &mut Emitter, plan: &Plan) {
        let root = emit.root().id;
        rewrite(emit, root, &plan.draft, plan.encoding, |emit, ty, value, place| {
            self.holders.provide(emit, ty, value, place)
        });
        self.carries.claim(emit, emit.root());
        self.has_changed = true;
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

impl Plan {
    fn is_present(&self, inst: InstRef, present: &Draft) -> bool {
        let Encoding { opcode, form, is_swapped } = self.encoding;
        (opcode, form, is_swapped) == (inst.opcode, inst.form, false) && self.draft == *present
    }
}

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
        || cx.has_one_use(source.value)
            && source.value.sub.is_whole()
            && cx.function().def_of(source.value).is_some_and(is_local)
}
