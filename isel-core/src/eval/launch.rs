//! A call of a function from outside, in the terms of its signature.

use super::{Environment, Value};
use crate::isa::Subtarget;
use crate::mir::Function;
use crate::text::IrModule;
use crate::text::ir_data::Parameter;

/// The work-items that run a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    /// How many there are in x, y and z.
    pub size: [u32; 3],
    /// How many of them make a work-group.
    pub group: [u32; 3],
    /// The global id of the first.
    pub offset: [u32; 3],
    /// How many of the dimensions are in use.
    pub dimensions: u32,
    /// Which runtime starts it. Without one, the target goes by the kernel's language.
    pub runtime: Option<Runtime>,
}

impl Default for Grid {
    fn default() -> Self {
        Self { size: [1; 3], group: [1; 3], offset: [0; 3], dimensions: 3, runtime: None }
    }
}

/// Who lays out the implicit arguments that describe a grid to its kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Runtime {
    /// The target's own.
    Native,
    /// One for OpenCL that is built with libclc.
    Libclc,
}

/// The arguments and the work-items of one run.
#[derive(Clone, Debug)]
pub struct Launch {
    /// For each parameter, for each active lane or once for all, the scalars of its type.
    pub arguments: Vec<Vec<Vec<Value>>>,
    /// The grid. A function that is no kernel runs in the first wave of it.
    pub grid: Grid,
    /// The lanes of each wave that may be active.
    pub lanes: u64,
}

/// A function, with what its file says about it.
pub struct Callee<'a> {
    /// The function.
    pub function: &'a Function,
    /// Its CPU.
    pub subtarget: &'a Subtarget,
    /// The IR section.
    pub ir: &'a IrModule,
    /// Its parameters, or none where the IR does not give them.
    pub parameters: &'a [Parameter],
}

impl Callee<'_> {
    /// The environment of its target.
    pub fn environment(&self) -> &'static dyn Environment {
        self.subtarget.target.environment()
    }
}
