//! The formats of instructions, and the words that their declarations use.

use isel_core::declare::*;
use isel_core::mir::Bank;

pub use isel_core::generic::formats::{Generic, GenericFloat, Pseudo};

use crate::registers::{SCC, Sgpr, Vcc, Vgpr};

const fn scalar(id: u8) -> Format {
    Format { id, execution: Execution::PerWave, result_bank: Sgpr, properties: Properties::NONE }
}

const fn vector(id: u8, result_bank: Bank) -> Format {
    Format { id, execution: Execution::PerLane, result_bank, properties: Properties::NONE }
}

/// Scalar arithmetic. Its sources are scalar registers or constants, with one literal at most.
pub const Salu: Format = scalar(0);
/// A scalar instruction that MIR writes just as it is declared, and whose values are registers.
pub const ScalarPlain: Format = scalar(1);
/// The same for a vector instruction, which also reads `exec`.
pub const VectorPlain: Format = vector(2, Vgpr);

/// Vector arithmetic with one source, and a 32-bit encoding.
pub const Vop1: Format = vector(3, Vgpr);
/// Vector arithmetic with two sources, and a 32-bit encoding.
pub const Vop2: Format = vector(4, Vgpr);
/// A vector comparison.
pub const Vopc: Format = vector(5, Vcc);
/// Vector arithmetic that has only the 64-bit encoding.
pub const Vop3: Format = vector(6, Vgpr);
/// Arithmetic on packed pairs.
pub const Vop3p: Format = vector(7, Vgpr);
/// An f32 multiply-add whose sources can each be an f16.
pub const Mix: Format = vector(8, Vgpr);

/// Whether it is one of the formats of vector arithmetic, which have modifiers and a constant bus.
#[inline]
pub const fn is_vector_arithmetic(format: Format) -> bool {
    Vop1.id <= format.id && format.id <= Mix.id
}

/// A scalar load.
pub const Smem: Format = scalar(9);
/// A `flat_*` access.
pub const Flat: Format = vector(10, Vgpr);
/// A `global_*` access.
pub const Global: Format = vector(11, Vgpr);
/// A `scratch_*` access.
pub const Scratch: Format = vector(12, Vgpr);
/// A `buffer_*` access.
pub const Buffer: Format = vector(13, Vgpr);
/// A `ds_*` instruction.
pub const Ds: Format = vector(14, Vgpr);

/// A boolean for each lane, in a vector instruction.
pub const lane_bit: OperandType = b1.in_bank(Vcc);
/// All those booleans at once, in a scalar instruction.
pub const lane_mask: OperandType = any_value.in_bank(Vcc);
/// The scalar condition code, as an `s32` that holds 0 or 1.
pub const scc: OperandType = b32.in_bank(Sgpr).in_register(SCC);

/// It has a clamp bit, although none of its operands is a float.
pub const clamps: Properties = Properties::of_target(0);
/// It has an omod field, although its result is no float.
pub const scales: Properties = Properties::of_target(1);
/// It has no omod field, although its result is a float.
pub const never_scales: Properties = Properties::of_target(2);
/// MIR gives its integer sources a modifier word too.
pub const integer_modifiers: Properties = Properties::of_target(3);
/// It has op_sel bits, which pick the halves of 16-bit operands.
pub const selects_halves: Properties = Properties::of_target(4);
/// With [`has_true16`](crate::features::has_true16), MIR adds `_fake16` to its name.
pub const fake16: Properties = Properties::of_target(5);
/// Its immediate has 16 bits, with a sign.
pub const signed_short_constant: Properties = Properties::of_target(6);
/// Its immediate has 16 bits, and no sign.
pub const unsigned_short_constant: Properties = Properties::of_target(7);

/// It rounds as the mode says, and its result is canonical.
pub const float_arithmetic: Properties = reads_mode.and(quiets_nans).and(flushes_denormals);

/// It has no clamp bit, although one of its operands is a float.
pub const never_clamps: Properties = Properties::of_target(20);

/// It is a vector instruction that does not read `exec`.
pub const ignores_exec: Properties = Properties::of_target(25);
/// MIR says that it reads `m0`, although no value there matters.
pub const names_m0: Properties = Properties::of_target(26);
/// It leaves nothing of use in `m0`.
pub const clobbers_m0: Properties = Properties::of_target(27);
/// It reads `exec`, although it is a scalar instruction.
pub const reads_exec: Properties = Properties::of_target(28);
/// It changes which lanes are active.
pub const writes_exec: Properties = Properties::of_target(29);
/// It leaves nothing of use in `scc`.
pub const clobbers_scc: Properties = Properties::of_target(30);
