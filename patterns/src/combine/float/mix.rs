//! Sums and products as multiply-adds, where a mix instruction then absorbs a conversion.

use amdgpu_target::prelude::*;
use smallvec::SmallVec;

use crate::floats::SINGLE;
use crate::select::float::mix::{mix_source, mode_allows_mix};

const ONE: u64 = SINGLE.one();
/// The neutral addend. Adding +0 would turn a product of -0 into +0.
const MINUS_ZERO: u64 = SINGLE.sign();

/// An f32 that is widened from an f16.
#[complex_pattern(Widened, accepts = [G_FPEXT(_: s16), G_FNEG(G_FPEXT(_: s16)), G_FABS(G_FPEXT(_: s16))])]
#[inline]
fn widened(cx: &Context, value: Operand) -> Option<Operand> {
    let def = cx.function().def_of(value)?;
    (matches!(def.opcode, G_FPEXT | G_FNEG | G_FABS) && mix_source(cx, value)?.is_half())
        .then_some(value)
}

fragments! {
    widened_lanes() = G_BUILD_VECTOR(G_FPEXT(_: s16), G_FPEXT(_: s16));
}

/// The root's operation on two f32s, as one for each lane.
#[emitter]
fn by_lanes(emit: &mut Emitter, sources: &[Operand]) -> Operand {
    let [low, high] = [0, 32].map(|offset| {
        let parts: SmallVec<[_; 3]> = sources.iter().map(|it| it.part(offset, 32)).collect();
        emit.build(Emission::of(emit.root().opcode).result(s32).flags(emit.root().flags), &parts)
    });
    G_BUILD_VECTOR(low, high)
}

patterns! {
    pub AS_MIX for Amdgpu;

    for (KIND, MULTIPLY_ADD) in [(fma_mix, G_FMA), (mad_mix, G_FMAD)] {
        rule widening_sum_as {
            G_FADD::<s32, Vgpr>(Widened(a), b) if [<has_ KIND>] && mode_allows_mix(cx, MULTIPLY_ADD)
                => MULTIPLY_ADD(a, ONE, b)
        }
        rule widening_product_as {
            G_FMUL::<s32, Vgpr>(Widened(a), b) if [<has_ KIND>] && mode_allows_mix(cx, MULTIPLY_ADD)
                => MULTIPLY_ADD(a, b, MINUS_ZERO)
        }
        // It is the subtrahend that is negated, whichever source is the f16.
        rule widening_minuend_as over widening_subtrahend_as {
            G_FSUB::<s32, Vgpr>(Widened(a), b) if [<has_ KIND>] && mode_allows_mix(cx, MULTIPLY_ADD)
                => MULTIPLY_ADD(a, ONE, G_FNEG(b))
        }
        rule widening_subtrahend_as {
            G_FSUB::<s32, Vgpr>(a, Widened(b)) if [<has_ KIND>] && mode_allows_mix(cx, MULTIPLY_ADD)
                => MULTIPLY_ADD(G_FNEG(b), ONE, a)
        }

        rule narrowing_sum_as {
            G_FPTRUNC::<s16, Vgpr>(G_FADD::<s32, Vgpr>(a, b)) if [<has_ KIND>] && mode_allows_mix(cx, MULTIPLY_ADD)
                => G_FPTRUNC(MULTIPLY_ADD(a, ONE, b))
        }
        rule narrowing_product_as {
            G_FPTRUNC::<s16, Vgpr>(G_FMUL::<s32, Vgpr>(a, b)) if [<has_ KIND>] && mode_allows_mix(cx, MULTIPLY_ADD)
                => G_FPTRUNC(MULTIPLY_ADD(a, b, MINUS_ZERO))
        }
        rule narrowing_difference_as {
            G_FPTRUNC::<s16, Vgpr>(G_FSUB::<s32, Vgpr>(a, b)) if [<has_ KIND>] && mode_allows_mix(cx, MULTIPLY_ADD)
                => G_FPTRUNC(MULTIPLY_ADD(a, ONE, G_FNEG(b)))
        }
    }

    // Two mix instructions are fewer than two conversions and a packed one.
    rule widened_factors_apart over widened_addends_apart {
        G_FMA::<v2s32, Vgpr>(a @ widened_lanes(), b, c) if has_fma_mix => by_lanes(emit, &[a, b, c])
    }
    rule widened_addends_apart { G_FMA::<v2s32, Vgpr>(a, b, c @ widened_lanes()) if has_fma_mix => by_lanes(emit, &[a, b, c]) }
    for OP in [G_FADD, G_FMUL] {
        rule widened_apart { OP::<v2s32, Vgpr>(a @ widened_lanes(), b) if has_fma_mix => by_lanes(emit, &[a, b]) }
    }

    /// Narrowing keeps the order of numbers, and 0 and 1. The clamp bit of a mix applies after it.
    rule clamp_after_narrowing {
        G_FPTRUNC::<s16, Vgpr>(G_AMDGPU_CLAMP::<s32>(a)) => G_AMDGPU_CLAMP(G_FPTRUNC::<s16>(a))
    }
    rule clamp_narrowed_lanes {
        G_AMDGPU_CLAMP::<v2s16, Vgpr>(G_BUILD_VECTOR(low @ G_FPTRUNC(_), high @ G_FPTRUNC(_)))
            => G_BUILD_VECTOR(G_AMDGPU_CLAMP(low), G_AMDGPU_CLAMP(high))
    }
}
