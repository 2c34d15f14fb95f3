//! Writes a memory operand.

use std::fmt::Write;

use super::Writer;
use crate::mir::{AccessFlags, MemoryAccess, Type};

impl Writer<'_> {
    pub(super) fn access(&mut self, access: &MemoryAccess) {
        let function = self.function;
        self.push("(");
        match access.qualifiers.expand() {
            Some(words) => self.out.extend([function.text(words), " "]),
            None => self.access_flags(access.flags),
        }
        match access.ty {
            Type::NONE => self.push("unknown-size"),
            ty => drop(write!(self.out, "({ty})")),
        }
        if access.location.is_some() || access.offset != 0 {
            self.push(
                match (
                    access.flags.contains(AccessFlags::LOAD),
                    access.flags.contains(AccessFlags::STORE),
                ) {
                    (true, true) => " on ",
                    (true, false) => " from ",
                    _ => " into ",
                },
            );
            self.push(
                access.location.expand().map_or("unknown-address", |text| function.text(text)),
            );
            self.offset(access.offset);
        }
        let base_align = access.base_align.max(1);
        let align = MemoryAccess { base_align, ..*access }.align();
        if align != u64::from(access.ty.bits().div_ceil(8)) {
            self.push(", align ");
            self.number(align);
        }
        if align != base_align {
            self.push(", basealign ");
            self.number(base_align);
        }
        for text in [access.metadata, access.range].into_iter().filter_map(|text| text.expand()) {
            self.out.extend([", ", function.text(text)]);
        }
        if access.space.0 != 0 {
            self.push(", addrspace ");
            self.number(access.space.0);
        }
        self.push(")");
    }

    fn access_flags(&mut self, flags: AccessFlags) {
        let words = [
            (AccessFlags::VOLATILE, Some("volatile")),
            (AccessFlags::NON_TEMPORAL, Some("non-temporal")),
            (AccessFlags::DEREFERENCEABLE, Some("dereferenceable")),
            (AccessFlags::INVARIANT, Some("invariant")),
            (AccessFlags::UNCLOBBERED, self.subtarget.target.unclobbered_flag()),
            (AccessFlags::LOAD, Some("load")),
            (AccessFlags::STORE, Some("store")),
            // Without its text the ordering is unknown, so it is the strongest.
            (AccessFlags::ATOMIC, Some("seq_cst")),
        ];
        for word in
            words.into_iter().filter(|&(flag, _)| flags.contains(flag)).filter_map(|row| row.1)
        {
            self.out.extend([word, " "]);
        }
    }
}
