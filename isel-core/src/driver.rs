//! Selects whole files: each function is read, selected, verified and written by itself.

use std::cmp::Reverse;
use std::sync::{Arc, Mutex, PoisonError};

use hashbrown::HashMap;
use rayon::prelude::*;

use crate::isa::{Subtarget, UnknownCpu};
use crate::mir::{Function, VerifyError};
use crate::pipeline::{Phase, Pipeline, SelectError, Selector, Timings};
use crate::rules::LinkError;
use crate::text::{Document, Header, IrFunction, IrModule, Module, Position, ReadError};

/// Why a file, or a function in it, could not be selected.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text is not valid MIR for this target.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// A CPU that the target does not have was asked for.
    #[error(transparent)]
    UnknownCpu(#[from] UnknownCpu),
    /// The rules do not link.
    #[error(transparent)]
    Link(#[from] LinkError),
    /// A function that was built in memory is ill-formed.
    #[error(transparent)]
    Build(#[from] VerifyError),
    /// A function is ill-formed, or no rule selects one of its instructions.
    #[error(transparent)]
    Select(#[from] SelectError),
}

/// A pipeline with its defaults, linked for each CPU as it is first needed. Threads can share it.
pub struct Driver {
    pipeline: Pipeline,
    cpu: Option<String>,
    attributes: String,
    annotates: bool,
    selectors: Mutex<HashMap<(String, String), Arc<Selector>>>,
}

/// A function that was read, with all that is needed to select it and write it back.
pub struct Loaded<'a> {
    /// The function.
    pub function: Function,
    /// The YAML around its body.
    pub header: Header<'a>,
    /// The selector for its CPU and features.
    pub selector: Arc<Selector>,
}

/// A file after selection.
#[derive(Debug, Default)]
pub struct Selected {
    /// Its text, a document at a time. A function with an error stands as it came.
    pub documents: Vec<String>,
    /// An error for each function that was not selected, in the order of the file.
    pub errors: Vec<Error>,
    /// Where the time went, summed over threads.
    pub timings: Timings,
}

impl Driver {
    /// A driver for functions that name their own CPU.
    pub fn new(pipeline: Pipeline) -> Self {
        Self {
            pipeline,
            cpu: None,
            attributes: String::new(),
            annotates: false,
            selectors: Mutex::default(),
        }
    }

    /// Sets the CPU of functions without a "target-cpu", as `-mcpu` does.
    pub fn with_cpu(self, cpu: &str) -> Result<Self, Error> {
        self.pipeline.target().cpu_named(cpu)?;
        Ok(Self { cpu: Some(cpu.into()), ..self })
    }

    /// Sets attributes that apply after each function's "target-features", as `-mattr` does.
    pub fn with_attributes(self, attributes: &str) -> Self {
        Self { attributes: attributes.into(), selectors: Mutex::default(), ..self }
    }

    /// Sets whether each selected instruction gets a comment that names its rule.
    pub fn with_annotations(self, annotates: bool) -> Self {
        Self { annotates, ..self }
    }

    /// The pipeline.
    pub fn pipeline(&self) -> &Pipeline {
        &self.pipeline
    }

    /// The selector for a CPU and a function's "target-features".
    pub fn selector(&self, cpu: &str, features: &str) -> Result<Arc<Selector>, Error> {
        let mut selectors = self.selectors.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (cpu.to_owned(), features.to_owned());
        if let Some(selector) = selectors.get(&key) {
            return Ok(selector.clone());
        }
        let attributes = format!("{features},{}", self.attributes);
        let subtarget = Subtarget::new(self.pipeline.target(), cpu, &attributes)?;
        // Most features do not bear on selection, so different lists often link the same.
        let is_alike =
            |other: &Subtarget| (other.cpu, other.features) == (subtarget.cpu, subtarget.features);
        let selector = match selectors.values().find(|other| is_alike(other.subtarget())) {
            Some(selector) => selector.clone(),
            None => Arc::new(self.pipeline.link(subtarget)?),
        };
        selectors.insert(key, selector.clone());
        Ok(selector)
    }

    /// Cuts a file into its documents, unless it is for another target.
    pub fn parse<'a>(&self, text: &'a str) -> Result<Module<'a>, Error> {
        let (module, architecture) = (Module::parse(text)?, self.pipeline.target().architecture());
        match module.ir.triple() {
            Some((triple, position))
                if !triple.is_empty() && triple.split('-').next() != Some(architecture) =>
            {
                let message =
                    format!("this MIR is for {triple}; make it with `-mtriple={architecture}`");
                Err(ReadError::new(position, message).into())
            }
            _ => Ok(module),
        }
    }

    /// Reads one function of a file.
    pub fn load<'a>(&self, ir: &IrModule, document: Document<'a>) -> Result<Loaded<'a>, Error> {
        self.load_timed(ir, document, &mut Timings::default())
    }

    fn load_timed<'a>(
        &self,
        ir: &IrModule,
        document: Document<'a>,
        timings: &mut Timings,
    ) -> Result<Loaded<'a>, Error> {
        let header = timings.time(Phase::Read, || document.header())?;
        let ir = ir.function(header.name());
        let selector = timings.time(Phase::Link, || self.selector_for(ir, header.position()))?;
        let function = timings.time(Phase::Read, || header.read(selector.subtarget(), ir))?;
        Ok(Loaded { function, header, selector })
    }

    fn selector_for(
        &self,
        ir: Option<IrFunction>,
        position: Position,
    ) -> Result<Arc<Selector>, Error> {
        let attribute = |key| ir?.attribute(key).filter(|value| !value.is_empty());
        let Some(cpu) = attribute("target-cpu").or(self.cpu.as_deref()) else {
            let message = "this function has no \"target-cpu\"; name a CPU with `--mcpu`";
            return Err(ReadError::new(position, message).into());
        };
        self.selector(cpu, attribute("target-features").unwrap_or_default()).map_err(|error| {
            match error {
                Error::UnknownCpu(error) => {
                    ReadError::new(position, format!("in \"target-cpu\": {error}")).into()
                }
                error => error,
            }
        })
    }

    /// Selects every function of a file, or gives the first error.
    pub fn select(&self, text: &str) -> Result<String, Error> {
        let Selected { documents, errors, .. } = self.select_each(text)?;
        errors.into_iter().next().map_or_else(|| Ok(documents.concat()), Err)
    }

    /// Selects the functions that it can, in parallel on rayon's current pool.
    pub fn select_each(&self, text: &str) -> Result<Selected, Error> {
        let mut selected = Selected::default();
        let module = selected.timings.time(Phase::Read, || self.parse(text))?;
        let select = |(place, &document): (usize, &Document)| {
            let (mut text, mut timings) = (String::new(), Timings::default());
            let error = self.select_document(&module.ir, document, &mut text, &mut timings).err();
            if error.is_some() {
                document.write_unchanged(&mut text);
            }
            (place, text, error, timings)
        };
        // With the longest first, the threads end together.
        let mut queue: Vec<_> = module.documents.iter().enumerate().collect();
        queue.sort_by_key(|(_, document)| Reverse(document.text.len()));
        let (ir, mut outcomes) = rayon::join(
            || selected.timings.time(Phase::Write, || self.ir_section(&module)),
            || queue.into_iter().par_bridge().map(select).collect::<Vec<_>>(),
        );
        outcomes.sort_by_key(|&(place, ..)| place);
        selected.documents.push(ir);
        for (_, text, error, timings) in outcomes {
            selected.documents.push(text);
            selected.errors.extend(error);
            selected.timings += timings;
        }
        Ok(selected)
    }

    fn select_document(
        &self,
        ir: &IrModule,
        document: Document,
        out: &mut String,
        timings: &mut Timings,
    ) -> Result<(), Error> {
        let Loaded { mut function, header, selector } = self.load_timed(ir, document, timings)?;
        selector.select_timed(&mut function, timings)?;
        if self.annotates {
            selector.annotate(&mut function);
        }
        timings.time(Phase::Write, move || header.write(&function, selector.subtarget(), out));
        Ok(())
    }

    /// The IR section, with the features that LLVM needs to finish what was selected.
    fn ir_section(&self, module: &Module) -> String {
        let feature_for = |function: Option<IrFunction>| {
            let selector = self.selector_for(function, Position::start_of(1)).ok()?;
            selector.subtarget().target.output_feature(selector.subtarget())
        };
        let (mut text, mut stubs) = (String::new(), None);
        if module.ir.text().is_empty() && feature_for(None).is_some() {
            let headers: Vec<_> =
                module.documents.iter().filter_map(|document| document.header().ok()).collect();
            stubs = Some(IrModule::of_stubs(headers.iter().map(Header::name)));
        }
        stubs
            .as_ref()
            .unwrap_or(&module.ir)
            .write(&mut text, |function| feature_for(Some(function)));
        text
    }
}
