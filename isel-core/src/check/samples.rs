//! The seeded launches that a check tries.

use crate::eval::{Callee, Flavour, Grid, Launch, Seed, Value};
use crate::text::ir_data::{Parameter, Scalar};

/// How many lanes of a function are active: enough to diverge, and few enough to be quick.
const LANES: u64 = 6;

/// What memory and float arguments are made of, and what integer arguments are. A kernel's
/// integers are mostly sizes and counts, which must be small for it to end and positive for it to
/// do anything.
const ROUNDS: [(Flavour, Flavour); 8] = {
    use Flavour::*;
    [
        (Ordinary, Ordinary),
        (Small, Ordinary),
        (Edges, Ordinary),
        (Edges, Edges),
        (Small, Small),
        (Random, Ordinary),
        (Edges, Edges),
        (Random, Random),
    ]
};

/// The launch of one trial, and the seed of everything else.
pub(super) fn sample(callee: &Callee, trial: u64) -> (Launch, Seed) {
    let (flavour, integers) = ROUNDS[trial as usize % ROUNDS.len()];
    let seed = Seed { number: trial, flavour };
    let is_kernel = callee.environment().is_kernel(callee.function);
    let choice = |key: u64, count: u64| seed.fork(key).bits(0) % count;

    let wave = u64::from(callee.subtarget.lanes());
    let scattered = (0..LANES).fold(0, |lanes, key| lanes | 1 << choice(key, wave));
    let (group, lanes) = match is_kernel {
        true if trial % 3 != 2 => {
            ([2 + choice(10, 2) as u32, 1 + choice(11, 2) as u32, 1], u64::MAX)
        }
        true => ([wave as u32, 1, 1], scattered | 1),
        false => ([wave as u32, 1, 1], scattered),
    };
    let group = callee.environment().nearest_group(callee, group);
    let groups = if is_kernel && trial % 4 == 1 { 2 } else { 1 };
    let grid = Grid { size: [group[0] * groups, group[1], group[2]], group, ..Grid::default() };

    let argument = |(position, parameter): (usize, &Parameter)| {
        let count = if is_kernel || parameter.is_uniform { 1 } else { lanes.count_ones() };
        let for_lane = |lane: u32| {
            let seed = seed.fork(100 + position as u64).fork(lane.into());
            let scalar = |(key, scalar)| match scalar {
                Scalar::Float(bits) => seed.float(key, bits),
                Scalar::Pointer(space, bits) => {
                    let buffer = callee.environment().buffer_address(space, position);
                    Value::new(bits, (buffer + u64::from(lane) * 256).into())
                }
                _ if integers == Flavour::Ordinary => {
                    Value::new(scalar.bits(), (2 + seed.bits(key) % 7).into())
                }
                _ => seed.flavoured(integers).integer(key, scalar.bits()),
            };
            parameter.ty.scalars().map(scalar).collect()
        };
        (0..count).map(for_lane).collect()
    };
    let arguments = callee.parameters.iter().enumerate().map(argument).collect();
    (Launch { arguments, grid, lanes }, seed)
}
