//! One run of a function on given arguments.

use std::sync::Arc;

use super::{Argument, ArgumentError, Executable, parse_number};
use crate::eval::{Ending, Grid, Halt, Launch, Memory, Outcome, Place, Seed, Subject, Value};
use crate::text::ir_data::{IrType, Parameter, Scalar};

/// Why a function did not run to its end.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// The file has no such function, or does not say what it takes.
    #[error("the file has no function `{0}` with a signature in the IR section")]
    NoFunction(String),
    /// An argument does not fit its parameter.
    #[error(transparent)]
    Argument(#[from] ArgumentError),
    /// The interpreter gave up.
    #[error("the run was given up: {0}")]
    Halted(#[from] Halt),
    /// It ran into a trap.
    #[error("the function trapped")]
    Trapped,
    /// It came to the end of a block that leads nowhere.
    #[error("the function reached unreachable code")]
    Unreachable,
}

/// What a function left behind.
pub struct Ran {
    /// For each lane, the scalars of the result.
    pub results: Vec<Vec<(Scalar, Value)>>,
    /// For each argument, its elements if it is a buffer.
    pub buffers: Vec<Option<(Scalar, Vec<Value>)>>,
    /// Everything else.
    pub outcome: Outcome,
}

impl Executable {
    /// Runs a kernel on a grid, or another function on as many lanes as an argument lists, for at
    /// most `steps` instructions.
    pub fn run(
        &self,
        name: &str,
        arguments: &[Argument],
        grid: Grid,
        steps: u64,
    ) -> Result<Ran, RunError> {
        let no_function = || RunError::NoFunction(name.into());
        let index = self.names().position(|other| other == name).ok_or_else(no_function)?;
        let signature = self.entries[index].signature.as_ref().ok_or_else(no_function)?;
        let (launch, buffers) = self.launch(index, arguments, grid)?;

        let mut memory = Memory::default();
        for (place, element, values) in buffers.iter().flatten() {
            (0..)
                .zip(*values)
                .for_each(|(at, value)| memory.write(place.plus(at * element.bytes()), value));
        }
        let mut start = self.start(index, &launch, Seed::new(0))?;
        start.memory.push(Arc::new(memory));
        start.steps = steps;
        let outcome = self.program().run_function(index, &start, &[], false);
        match outcome.ending.clone()? {
            Ending::Finished => {}
            Ending::Trapped => return Err(RunError::Trapped),
            Ending::Left(_) => return Err(RunError::Unreachable),
        }

        let read_back = |(place, element, values): Buffer| {
            let read = |at| outcome.read(place.plus(at * element.bytes()), element.bits());
            (element, (0..values.len() as u64).map(read).collect())
        };
        let buffers = buffers.into_iter().map(|buffer| buffer.map(read_back)).collect();
        let result_of = |lane| {
            let returned = outcome
                .observations
                .iter()
                .filter(|seen| matches!(seen.subject, Subject::Returned(_)));
            let registers: Vec<_> =
                returned.filter(|seen| seen.lane == lane).map(|seen| seen.value.clone()).collect();
            let values = self.callee(index).environment().result(&signature.result, &registers);
            signature.result.scalars().map(|(_, scalar)| scalar).zip(values).collect::<Vec<_>>()
        };
        let results = (0..launch.lanes.count_ones())
            .map(result_of)
            .filter(|result| !result.is_empty())
            .collect();
        Ok(Ran { results, buffers, outcome })
    }

    fn launch<'a>(
        &self,
        index: usize,
        arguments: &'a [Argument],
        grid: Grid,
    ) -> Result<(Launch, Vec<Option<Buffer<'a>>>), ArgumentError> {
        let callee = self.callee(index);
        let (wanted, given) = (callee.parameters.len(), arguments.len());
        if wanted != given {
            return Err(ArgumentError(format!(
                "`{}` takes {wanted} arguments, not {given}",
                callee.function.name
            )));
        }
        let is_kernel = callee.environment().is_kernel(callee.function);
        let lists = arguments
            .iter()
            .map(|argument| if let Argument::Numbers(lanes) = argument { lanes.len() } else { 1 });
        let lanes = lists.max().unwrap_or(1).clamp(1, callee.subtarget.lanes() as usize);
        let mut launch = Launch {
            arguments: Vec::new(),
            grid,
            lanes: if is_kernel { u64::MAX } else { u64::MAX >> (64 - lanes) },
        };
        let mut buffers = Vec::new();
        for (position, (parameter, argument)) in callee.parameters.iter().zip(arguments).enumerate()
        {
            let refuse = |why: &str| ArgumentError(format!("argument {}: {why}", position + 1));
            let (values, buffer) = match (argument, &parameter.ty) {
                (
                    Argument::Buffer(element, values),
                    &IrType::Scalar(Scalar::Pointer(space, bits)),
                ) => {
                    let address = callee.environment().buffer_address(space, position);
                    let (sharing, within) = callee.environment().locate(space, address);
                    let place = Place { sharing, owner: 0, address: within };
                    (
                        vec![vec![Value::new(bits, address.into())]],
                        Some((place, *element, &values[..])),
                    )
                }
                (Argument::Buffer(..), _) => return Err(refuse("only a pointer can be a buffer")),
                (Argument::Numbers(lists), _)
                    if lists.len() != 1 && (is_kernel || parameter.is_uniform) =>
                {
                    return Err(refuse("it is the same in all lanes, so give one value"));
                }
                (Argument::Numbers(lists), _) if lists.len() != 1 && lists.len() != lanes => {
                    return Err(refuse(&format!(
                        "give one value, or one for each of {lanes} lanes"
                    )));
                }
                (Argument::Numbers(lists), _) => {
                    let values = lists
                        .iter()
                        .map(|list| scalars(list, parameter).map_err(|error| refuse(&error.0)));
                    (values.collect::<Result<_, _>>()?, None)
                }
            };
            launch.arguments.push(values);
            buffers.push(buffer);
        }
        Ok((launch, buffers))
    }
}

type Buffer<'a> = (Place, Scalar, &'a [Value]);

fn scalars(list: &[String], parameter: &Parameter) -> Result<Vec<Value>, ArgumentError> {
    let wanted = parameter.ty.scalars().count();
    if wanted != list.len() {
        return Err(ArgumentError(format!("its type has {wanted} numbers, not {}", list.len())));
    }
    list.iter()
        .zip(parameter.ty.scalars())
        .map(|(text, (_, scalar))| parse_number(text, scalar))
        .collect()
}
