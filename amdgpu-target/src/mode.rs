//! The floating-point mode, as the hardware has it.

use isel_core::eval::Environment;
use isel_core::isa::FeatureSet;
use isel_core::mir::{Denormal, Denormals, FloatMode, InstRef};

use crate::execution::AmdgpuEnvironment;
use crate::features::has_min_max_num;
use crate::instructions::{S_DENORM_MODE, S_SETREG_IMM32_B32};

/// The id of the mode among the hardware's registers.
pub(crate) const MODE_ID: u32 = 1;
/// Where the denormal modes start in it: two bits for f32, then two for the other sizes.
const DENORMALS_OFFSET: u32 = 4;

/// A CPU without the `ieee` and `dx10-clamp` bits ignores what the function asks of them.
pub(crate) fn effective(features: FeatureSet, mode: FloatMode) -> FloatMode {
    if features.has(has_min_max_num) {
        FloatMode { ieee: false, clamps_nan: true, ..mode }
    } else {
        mode
    }
}

/// See [`Target::changed_mode_bits`](isel_core::isa::Target::changed_mode_bits).
pub(crate) fn changed_bits(inst: InstRef, entry: FloatMode, changed: u32) -> u32 {
    let (offset, size, value) = match (inst.opcode, inst.source(0).imm(), inst.source(1).imm()) {
        (S_DENORM_MODE, Some(value), _) => (DENORMALS_OFFSET, 4, value as u32),
        (S_SETREG_IMM32_B32, Some(value), Some(field)) => {
            let field = field as u32;
            if field & 63 != MODE_ID {
                return changed;
            }
            (field >> 6 & 31, (field >> 11 & 31) + 1, value as u32)
        }
        _ => return u32::MAX,
    };
    let written = u32::MAX >> (32 - size) << offset;
    let is_dynamic =
        |it: Denormals| it.input == Denormal::Dynamic || it.output == Denormal::Dynamic;
    let differing = match is_dynamic(entry.single) || is_dynamic(entry.other) {
        true => u32::MAX,
        false => value << offset ^ AmdgpuEnvironment.mode_register(entry),
    };
    changed & !written | differing & written
}
