//! Calls. Their arguments and results are in physical registers already.

use amdgpu_target::prelude::*;

use super::sources_from;

patterns! {
    pub CALLS for Amdgpu;

    rule call { G_SI_CALL(address, ..) => SI_CALL(address, ..sources_from(cx, 1)) }
}
