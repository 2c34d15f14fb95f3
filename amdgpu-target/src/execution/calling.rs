//! Where the arguments and the result of a function are, as LLVM's calling conventions have it.

use isel_core::eval::{Callee, Launch, Memory, Place, STACK_START, Sharing, Value, WaveStart};
use isel_core::mir::PhysReg;
use isel_core::text::ir_data::{Extension, IrType, Parameter, Scalar};

use crate::registers::{sgprs, vgprs};
use crate::{CallingConvention, FunctionInfo};

/// How many of a pixel shader's first parameters take no register unless they are enabled.
const PIXEL_INPUTS: usize = 16;

/// How many elements of a vector share a register.
fn sharers(count: u32, element: Scalar) -> u32 {
    if element.bits() == 16 { count.min(2) } else { 1 }
}

/// The scalars of a parameter, as the contents of registers.
fn words(parameter: &Parameter, scalars: &[Value]) -> Vec<Value> {
    let (mut words, mut rest) = (Vec::new(), scalars);
    for (_, count, element) in parameter.ty.pieces() {
        let Some(own) = rest.split_off(..count as usize) else { break };
        for part in own.chunks(sharers(count, element) as usize) {
            let whole = part[1..].iter().fold(part[0].clone(), |low, high| low.concat(high));
            let rounded = whole.width().next_multiple_of(32);
            let whole = match parameter.extension {
                Extension::Undefined => whole,
                Extension::Zero => whole.resized(rounded),
                Extension::Sign => Value::new(rounded, whole.signed() as u128),
            };
            let word = |offset| whole.extract(offset, (whole.width() - offset).min(32));
            words.extend((0..whole.width()).step_by(32).map(word));
        }
    }
    words
}

/// The scalars of a result, from the registers that return it.
pub(super) fn result(ty: &IrType, mut registers: &[Value]) -> Vec<Value> {
    let mut scalars = Vec::new();
    for (_, count, element) in ty.pieces() {
        let (bits, sharers) = (element.bits(), sharers(count, element));
        for first in (0..count).step_by(sharers as usize) {
            let Some(own) = registers.split_off(..bits.div_ceil(32) as usize) else {
                return scalars;
            };
            let whole = own[1..].iter().fold(own[0].clone(), |low, high| low.concat(high));
            scalars.extend(
                (0..sharers.min(count - first)).map(|index| whole.extract(index * bits, bits)),
            );
        }
    }
    scalars
}

/// Puts the arguments in the registers of `wave`, and what does not fit there on its stack.
pub(super) fn pass_arguments(
    callee: &Callee,
    launch: &Launch,
    wave: &mut WaveStart,
    memory: &mut Memory,
) {
    let info = FunctionInfo::of(callee.function);
    let (scalar, vector) = match info.calling_convention {
        CallingConvention::Callable => (0..30, 0..32),
        CallingConvention::Graphics => (4..30, 0..32),
        CallingConvention::Chain => (0..106, 8..256),
        CallingConvention::Kernel | CallingConvention::Shader => (0..44, 0..136),
    };
    let is_free = |reg: &PhysReg| {
        let special = info.arguments.iter().filter_map(|(_, argument)| argument.reg);
        info.is_entry || !special.chain([info.scratch_resource]).any(|taken| taken.overlaps(*reg))
    };
    let mut scalar = scalar.map(|number| sgprs(number, 1)).filter(is_free);
    let mut vector = vector.map(|number| vgprs(number, 1)).filter(is_free);
    let lanes: Vec<_> = (0..u64::BITS).filter(|lane| wave.exec >> lane & 1 == 1).collect();
    let mut put_on_stack = |owner, offset: u64, value: &Value| {
        let place =
            Place { sharing: Sharing::Lane, owner, address: u64::from(STACK_START) + offset };
        memory.write(place, &value.resized(value.width().next_multiple_of(8)));
    };
    let (mut stack, mut varying) = (0_u64, 0);
    for (parameter, values) in callee.parameters.iter().zip(&launch.arguments) {
        let by_lane = lanes.iter().copied().zip(values.iter().cycle());
        if let Some(align) = parameter.in_memory {
            stack = stack.next_multiple_of(align.max(4));
            for (lane, scalars) in by_lane {
                parameter
                    .ty
                    .scalars()
                    .zip(scalars)
                    .for_each(|((at, _), value)| put_on_stack(lane, stack + at, value));
            }
            stack += parameter.ty.bytes().next_multiple_of(4);
            continue;
        }
        if !parameter.is_uniform {
            varying += 1;
            if info.pixel_inputs != 0
                && varying <= PIXEL_INPUTS
                && info.pixel_inputs >> (varying - 1) & 1 == 0
            {
                continue;
            }
        }
        let by_lane: Vec<_> = by_lane.map(|(_, scalars)| words(parameter, scalars)).collect();
        for index in 0..by_lane.first().map_or(0, Vec::len) {
            let values = by_lane.iter().map(|words| words[index].clone());
            match parameter.is_uniform.then(|| scalar.next()).flatten().or_else(|| vector.next()) {
                Some(reg) => wave.registers.push((reg.into(), values.collect())),
                None => {
                    lanes
                        .iter()
                        .zip(values)
                        .for_each(|(&lane, word)| put_on_stack(lane, stack, &word));
                    stack += 4;
                }
            }
        }
    }
}
