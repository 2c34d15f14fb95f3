//! Calls. Their arguments and results are in physical registers already.

use amdgpu_target::FunctionInfo;
use amdgpu_target::prelude::*;
use amdgpu_target::registers::sgprs;
use isel_core::mir::PhysReg;

use super::sources_from;

/// Where a call leaves the address to return to.
const RETURN_ADDRESS: PhysReg = sgprs(30, 2);

patterns! {
    pub CALLS for Amdgpu;

    rule call { G_SI_CALL(address, ..) => SI_CALL(address, ..sources_from(cx, 1)) }

    rule return_address {
        G_RETURN_ADDRESS::<b64>(0) if !FunctionInfo::of(cx.function()).is_entry => emit.value_on_entry(RETURN_ADDRESS)
    }
    /// A kernel has no caller, and no frame records the callers further out.
    rule unknown_return_address { G_RETURN_ADDRESS::<b64>(_) => 0 }
}
