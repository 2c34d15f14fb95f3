//! Loads, stores and atomics.
//!
//! All take their sources in one order: any data, the registers of the address with its base first,
//! the offset, then the cache policy. The order in MIR is a matter of spelling.

mod atomics;
mod formatted;
mod local;
pub(super) mod places;
mod scalar;
mod vector;

pub use atomics::*;
pub use formatted::*;
pub use local::*;
pub use scalar::*;
pub use vector::*;

use crate::declare::*;
use crate::registers::Sgpr;
use crate::registers::classes::{Family, class};

const scalar32: OperandType = b32.in_bank(Sgpr);
const scalar_base: OperandType = b64.in_bank(Sgpr).in_class(class(Family::ScalarNoExecNoNull, 64));
const descriptor: OperandType = b128.in_bank(Sgpr);
/// A scalar register, or an inline constant on the CPUs that allow one.
const buffer_offset: OperandType = anything;

instructions! {
    pub MEMORY after LOCAL_MEMORY;

    /// It becomes the waits and cache operations that the memory model asks for.
    ATOMIC_FENCE: ScalarPlain(ordering: imm, scope: imm), side_effects = nothing();

    // The interpreter has no caches, which leaves these nothing to do.
    for (NAME, BASE) in [(S_PREFETCH_DATA, scalar_base), (S_BUFFER_PREFETCH_DATA, descriptor)] {
        NAME: Smem(base: BASE, offset: imm, length: scalar32, more_length: imm = 0),
            side_effects, if has_scalar_prefetch = nothing();
    }
    for NAME in [S_DCACHE_INV_VOL, S_DCACHE_WB, S_DCACHE_WB_VOL] {
        NAME: ScalarPlain(), side_effects, if has_cache_write_back = nothing();
    }
    for NAME in [BUFFER_WBINVL1, BUFFER_WBINVL1_VOL] {
        NAME: VectorPlain(), side_effects, if has_wbinvl1 = nothing();
    }
}
