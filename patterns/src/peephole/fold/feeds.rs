//! One look at what defines each source, which tells most instructions that nothing can fold.

use amdgpu_target::encoding::SourceSet;
use amdgpu_target::prelude::*;
use isel_core::isa::attributes::moves_immediate;

use super::source_fields::Extract;

/// The sources of the root that could be read in another way.
#[derive(Clone, Copy, Default)]
pub struct Feeds {
    pub immediates: SourceSet,
    /// Those that a move or a copy defines, or that are a part of a merge.
    pub moved: SourceSet,
    /// Those that may be a field of another register.
    pub extracted: SourceSet,
}

impl Feeds {
    #[inline]
    pub fn of_root(cx: &Context) -> Self {
        let mut feeds = Self::default();
        for (index, &source) in cx.root().sources().iter().take(SourceSet::CAPACITY).enumerate() {
            let add =
                |set: &mut SourceSet, condition| *set = *set | SourceSet::one_if(condition, index);
            let Some(def) = cx.function().def_of(source) else {
                add(&mut feeds.immediates, source.imm().is_some());
                continue;
            };
            let is_moved = match def.opcode {
                COPY => def.source(0).reg().is_some(),
                REG_SEQUENCE => !source.sub.is_whole(),
                opcode => cx.subtarget().is(opcode, moves_immediate),
            };
            add(&mut feeds.moved, is_moved);
            add(&mut feeds.extracted, Extract::is_possible(def.opcode));
        }
        feeds
    }
}
