//! A file with all its functions read.

use std::sync::Arc;

use rayon::prelude::*;

use crate::driver::{Driver, Error};
use crate::eval::{Callee, Halt, Launch, Memory, Program, Seed, Start};
use crate::isa::Subtarget;
use crate::mir::Function;
use crate::pipeline::Selector;
use crate::text::ir_data::{IrData, Signature};
use crate::text::{Document, IrModule};

pub(super) struct Entry {
    pub function: Function,
    pub signature: Option<Signature>,
    selector: Arc<Selector>,
}

impl Entry {
    pub fn subtarget(&self) -> &Subtarget {
        self.selector.subtarget()
    }
}

/// The functions and globals of a MIR file, generic or selected.
pub struct Executable {
    pub(super) entries: Vec<Entry>,
    ir: IrModule,
    globals: Arc<Memory>,
}

impl Executable {
    /// Reads a file. The driver says which CPU each function is for.
    pub fn read(driver: &Driver, text: &str) -> Result<Self, Error> {
        let module = driver.parse(text)?;
        let data = IrData::new(&module.ir, driver.pipeline().target().registers());
        let read = |&document: &Document| {
            let loaded = driver.load(&module.ir, document)?;
            let signature =
                module.ir.function(&loaded.function.name).and_then(|ir| data.signature(ir));
            Ok(Entry { function: loaded.function, signature, selector: loaded.selector })
        };
        let entries: Vec<_> = module.documents.par_iter().map(read).collect();
        let entries = entries.into_iter().collect::<Result<_, Error>>()?;
        let globals = Arc::new(data.globals());
        drop(data);
        Ok(Self { entries, globals, ir: module.ir })
    }

    /// The names of its functions, in the order of the file.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.entries.iter().map(|entry| entry.function.name.as_str())
    }

    pub(super) fn program(&self) -> Program<'_> {
        Program::new(self.entries.iter().map(|entry| (&entry.function, entry.subtarget())))
    }

    pub(super) fn callee(&self, index: usize) -> Callee<'_> {
        let entry = &self.entries[index];
        let parameters =
            entry.signature.as_ref().map_or(&[][..], |signature| &signature.parameters);
        Callee { function: &entry.function, subtarget: entry.subtarget(), ir: &self.ir, parameters }
    }

    pub(super) fn start(&self, index: usize, launch: &Launch, seed: Seed) -> Result<Start, Halt> {
        let callee = self.callee(index);
        let mut start = callee.environment().start(&callee, launch, seed)?;
        start.memory.push(self.globals.clone());
        Ok(start)
    }
}
