//! The operations that meanings are written in.
//!
//! - A source has its declared size, or for a generic instruction that of its type. An `imm`
//!   source is a literal. A literal (`5`, `-1`, `0.5`, `EQ`, `LOCAL.0`) takes the width of the
//!   values that it meets, and of two unequal widths the narrower is zero-extended.
//! - A result is cut or zero-extended to its declared size, so a condition can be an `scc`.
//! - A condition is one bit. Where a wider value stands for one, its lowest bit counts.
//! - Packed sources and vectors are plain bits, except inside [`each`].
//! - `if condition { .. } else { .. }` runs one branch only, and is for effects and for conditions
//!   that do not depend on data; [`select`] is for data. `has(feature)` asks the CPU.
//!
//! ```text
//! S_AND_B32 = { let bits = and(src0, src1); (bits, nonzero(bits)) };
//! V_ADD_U32 = if result_has(CLAMP.0) { uadd_sat(src0, src1) } else { add(src0, src1) };
//! V_PK_MUL_F16 = each(fmul(src0, src1));
//! V_RCP_F32 = flushing(fdiv(1.0, src0));
//! DS_READ_U8 = load(LOCAL.0, add(address, offset), 8);
//! S_CBRANCH_SCC1 = if condition { jump(to) };
//! ```

mod bits;
mod float;
mod instruction;
mod integer;
mod machine;

pub use bits::*;
pub use float::*;
pub use instruction::*;
pub use integer::*;
pub use machine::*;

use super::Value;

/// Both values at the width of the wider.
#[inline]
fn matched(a: &Value, b: &Value) -> (Value, Value) {
    let width = a.width().max(b.width());
    (a.resized(width), b.resized(width))
}
