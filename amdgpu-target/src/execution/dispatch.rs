//! What the hardware and the runtime give to a kernel, and a kernel to the functions that it calls.

use std::sync::Arc;

use isel_core::eval::{
    Callee, Grid, Halt, Launch, Memory, Place, Runtime, Seed, Start, Value, WaveStart,
};

use super::{PRIVATE_APERTURE, SHARED_APERTURE, calling};
use crate::{CallingConvention, FunctionInfo};

const PACKET: u64 = 0x10_0000_0000;
const QUEUE: u64 = PACKET + 0x1000;
const KERNEL_ARGUMENTS: u64 = PACKET + 0x2000;
/// Without an operating system in the triple, the sizes of the grid come before the arguments.
const BARE_PREFIX: u64 = 36;

pub(super) const MAX_GROUP: u32 = 1024;
const MAX_WORK_ITEMS: u64 = 1 << 20;

pub(super) fn start(callee: &Callee, launch: &Launch, seed: Seed) -> Result<Start, Halt> {
    let Grid { size, group, .. } = launch.grid;
    let volume = |sizes: [u32; 3]| sizes.map(u64::from).into_iter().fold(1, u64::saturating_mul);
    if !(1..=MAX_GROUP.into()).contains(&volume(group))
        || !(1..=MAX_WORK_ITEMS).contains(&volume(size))
    {
        return Err(Halt::Unmodelled(
            "an empty grid, one above 1,048,576 work-items, or a work-group above 1,024",
        ));
    }
    let (info, mut memory) = (FunctionInfo::of(callee.function), Memory::default());
    let is_kernel = info.calling_convention == CallingConvention::Kernel;
    let end =
        if is_kernel { write_arguments(callee, launch, &mut memory) } else { KERNEL_ARGUMENTS };
    let implicit = end.next_multiple_of(8);
    write_packet(&launch.grid, &mut memory);
    write_implicit_arguments(callee, &launch.grid, implicit, &mut memory);

    let lanes = callee.subtarget.lanes();
    let mut waves = Vec::new();
    if is_kernel {
        let counts = [0, 1, 2].map(|axis| size[axis].div_ceil(group[axis]));
        for number in 0..volume(counts) as u32 {
            let id = coordinates(number, counts);
            let extent = [0, 1, 2].map(|axis| group[axis].min(size[axis] - id[axis] * group[axis]));
            let items = volume(extent) as u32;
            for first in (0..items).step_by(lanes as usize) {
                let exec = u64::MAX >> (64 - lanes.min(items - first)) & launch.lanes;
                let mut wave = WaveStart::new(number, exec);
                preload(info, &mut wave, implicit, id, |lane| coordinates(first + lane, extent));
                waves.push(wave);
            }
        }
    } else {
        let mut wave = WaveStart::new(0, launch.lanes);
        preload(info, &mut wave, implicit, [0; 3], |lane| coordinates(lane, group));
        calling::pass_arguments(callee, launch, &mut wave, &mut memory);
        waves.push(wave);
    }
    Ok(Start { waves, memory: vec![Arc::new(memory)], ..Start::new(seed, 0) })
}

/// x counts fastest.
fn coordinates(number: u32, [x, y, z]: [u32; 3]) -> [u32; 3] {
    [number % x, number / x % y, number / x / y % z]
}

/// Fills the registers that `argumentInfo` names. Several ids can share one.
fn preload(
    info: &FunctionInfo,
    wave: &mut WaveStart,
    implicit: u64,
    group: [u32; 3],
    item: impl Fn(u32) -> [u32; 3],
) {
    let value = |key: &str, lane| match key {
        "dispatchPtr" => Some(PACKET),
        "queuePtr" => Some(QUEUE),
        "kernargSegmentPtr" => Some(KERNEL_ARGUMENTS),
        "implicitArgPtr" => Some(implicit),
        _ => {
            let axis = ["X", "Y", "Z"].iter().position(|axis| key.ends_with(axis))?;
            let ids = if key.starts_with("workGroupID") { group } else { item(lane) };
            key.starts_with("work").then_some(ids[axis].into())
        }
    };
    let known = info.arguments.iter().filter(|(key, _)| value(key, 0).is_some());
    for reg in known.clone().filter_map(|(_, argument)| argument.reg) {
        wave.set(reg, |lane| {
            let fields = known.clone().filter(|(_, argument)| argument.reg == Some(reg));
            let placed = fields
                .filter_map(|(key, field)| Some(value(key, lane)? << field.mask.trailing_zeros()));
            Value::new(u32::from(reg.count) * 32, placed.sum::<u64>().into())
        });
    }
    // With architected SGPRs, a work-group's ids are in two of the trap handler's registers.
    for (name, ids) in [("ttmp9", group[0]), ("ttmp7", group[2] << 16 | group[1])] {
        if let Some(reg) = isel_core::isa::Target::registers(&crate::Amdgpu).phys_named(name) {
            wave.set(reg, |_| ids.into());
        }
    }
}

/// Gives the address after the last.
fn write_arguments(callee: &Callee, launch: &Launch, memory: &mut Memory) -> u64 {
    let triple = callee.ir.triple().map_or("", |(triple, _)| triple);
    let has_system = ["amdhsa", "amdpal", "mesa3d"].iter().any(|system| triple.contains(system));
    let base = KERNEL_ARGUMENTS + if has_system { 0 } else { BARE_PREFIX };
    let mut offset = 0_u64;
    for (parameter, values) in callee.parameters.iter().zip(&launch.arguments) {
        offset = offset.next_multiple_of(parameter.in_memory.unwrap_or(parameter.ty.align()));
        for ((at, scalar), value) in parameter.ty.scalars().zip(values.iter().flatten()) {
            memory.write(
                Place::device(base + offset + at),
                &value.resized(scalar.bytes() as u32 * 8),
            );
        }
        offset += parameter.ty.bytes();
    }
    base + offset
}

fn write_fields<const N: usize>(memory: &mut Memory, address: u64, bits: u32, fields: [u32; N]) {
    for (index, field) in (0..).zip(fields) {
        memory.write(
            Place::device(address + index * u64::from(bits / 8)),
            &Value::new(bits, field.into()),
        );
    }
}

/// HSA's `hsa_kernel_dispatch_packet_t`, and the apertures in its `amd_queue_t`.
fn write_packet(grid: &Grid, memory: &mut Memory) {
    write_fields(
        memory,
        PACKET,
        16,
        [0, grid.dimensions, grid.group[0], grid.group[1], grid.group[2], 0],
    );
    write_fields(memory, PACKET + 12, 32, grid.size);
    memory.write(Place::device(PACKET + 40), &KERNEL_ARGUMENTS.into());
    write_fields(memory, QUEUE + 64, 32, [SHARED_APERTURE, PRIVATE_APERTURE]);
}

/// The native layout is that of code objects from version 5.
fn write_implicit_arguments(callee: &Callee, grid: &Grid, address: u64, memory: &mut Memory) {
    let definition = callee.ir.function(&callee.function.name);
    let is_opencl = definition.is_some_and(|ir| ir.signature.contains("!kernel_arg_addr_space"));
    let by_axis =
        |of: fn(u32, u32) -> u32| [0, 1, 2].map(|axis| of(grid.size[axis], grid.group[axis]));
    if grid.runtime.map_or(is_opencl, |runtime| runtime == Runtime::Libclc) {
        write_fields(memory, address, 32, [grid.dimensions]);
        write_fields(memory, address + 4, 32, grid.offset);
    } else {
        write_fields(memory, address, 32, by_axis(|size, group| size / group));
        write_fields(memory, address + 12, 16, grid.group);
        write_fields(memory, address + 18, 16, by_axis(|size, group| size % group));
        write_fields(memory, address + 40, 64, grid.offset);
        write_fields(memory, address + 64, 16, [grid.dimensions]);
    }
    write_fields(memory, address + 192, 32, [PRIVATE_APERTURE, SHARED_APERTURE]);
    memory.write(Place::device(address + 200), &QUEUE.into());
}
