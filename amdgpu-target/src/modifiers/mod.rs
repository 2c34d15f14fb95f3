//! What an instruction can do to a source on its way in, and to a result on its way out.

mod field;
pub(crate) mod meaning;

use isel_core::mir::Modifiers;

pub use field::Field;
pub use meaning::clears_high_half;

/// Negates a float source, after [`ABS`]. On a packed source, it negates the low lane.
pub const NEG: Modifiers = Modifiers(1);
/// Takes the absolute value of a float source.
pub const ABS: Modifiers = Modifiers(1 << 1);
/// Negates the high lane of a packed source.
pub const NEG_HIGH: Modifiers = Modifiers(1 << 2);
/// A 16-bit operand is the high half of its register. On a packed source, the low lane is.
pub const HIGH_HALF: Modifiers = Modifiers(1 << 3);
/// The high lane of a packed source reads the low half.
pub const HIGH_LANE_READS_LOW: Modifiers = Modifiers(1 << 4);
/// A source of a mix instruction is an f16, which is widened.
pub const WIDEN: Modifiers = Modifiers(1 << 5);

/// Limits a float result to [0, 1], and makes an integer one saturate.
pub const CLAMP: Modifiers = Modifiers(1 << 6);
/// Doubles a float result.
pub const TIMES_2: Modifiers = Modifiers(1 << 7);
/// Multiplies a float result by four.
pub const TIMES_4: Modifiers = Modifiers(2 << 7);
/// Halves a float result.
pub const HALVED: Modifiers = Modifiers(3 << 7);
/// The field that holds one of the three above, which the hardware calls omod.
pub const OUTPUT_SCALE: Modifiers = Modifiers(3 << 7);

/// The bits that name a [`Field`]: the part of a source that SDWA reads, or of a result that it
/// writes.
pub const FIELD: Modifiers = Modifiers(7 << 9);
/// The bits above the field repeat its sign, and are not zero.
pub const SIGN_EXTEND: Modifiers = Modifiers(1 << 12);
/// The bits around the result's field are those of a further, last source.
pub const PRESERVE: Modifiers = Modifiers(1 << 13);
