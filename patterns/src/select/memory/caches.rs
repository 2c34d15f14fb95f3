//! Fences, prefetches and cache control.

use amdgpu_target::prelude::*;

patterns! {
    pub CACHES for Amdgpu;

    rule fence { G_FENCE(ordering, scope) => { ATOMIC_FENCE(ordering, scope); } }

    /// It may name any address, while `s_prefetch_data` can fault on a wrong one.
    rule prefetch { G_PREFETCH(..) => () }
    rule scalar_prefetch { AMDGCN_S_PREFETCH_DATA(address: b64 + Sgpr, length) => { S_PREFETCH_DATA(address, 0, length); } }
    rule prefetch_by_lane { AMDGCN_S_PREFETCH_DATA(_: Vgpr, _) => () }
    rule buffer_prefetch {
        G_AMDGPU_S_BUFFER_PREFETCH(resource, offset, length) => { S_BUFFER_PREFETCH_DATA(resource, offset, length); }
    }

    for NAME in [S_DCACHE_INV_VOL, S_DCACHE_WB, S_DCACHE_WB_VOL, BUFFER_WBINVL1, BUFFER_WBINVL1_VOL] {
        rule cache { [<AMDGCN_ NAME>]() => { NAME(); } }
    }
}
