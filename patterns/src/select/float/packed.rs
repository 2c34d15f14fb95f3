//! Arithmetic on two floats at once.

use amdgpu_target::prelude::*;
use isel_core::mir::{Modifiers, SubReg};

use super::operands::{PLAIN, VOP3Mods, clamped, unclamped};
use crate::floats::{Lane, is_canonical};

/// The modifiers with which a packed source gives these two floats.
fn lane_modifiers(low: Lane, high: Lane) -> Modifiers {
    low.sign
        | NEG_HIGH.when(high.sign.has(NEG))
        | HIGH_HALF.when(low.offset != 0)
        | HIGH_LANE_READS_LOW.when(high.offset == 0)
}

/// Two f16s of one register, in any order and each perhaps negated.
fn half_pair(cx: &Context, value: Operand, canonicalizes: bool) -> Operand {
    let usable = |lane: Lane| {
        !lane.sign.has(ABS) && lane.offset.is_multiple_of(16) && cx.bits(lane.register) <= 32
    };
    let [low, high] = [0, 1].map(|index| Lane::new(value, 16, index));
    let trace = |usable: &dyn Fn(Lane) -> bool| {
        let [low, high] = [low, high].map(|lane| lane.earliest(cx, canonicalizes, usable));
        (low.register == high.register).then(|| low.register.with(lane_modifiers(low, high)))
    };
    // Where the lanes come from two registers, stop at the vector that joins them.
    trace(&usable)
        .or_else(|| trace(&|lane| usable(lane) && cx.ty(lane.register) == v2s16))
        .unwrap_or(value)
}

/// A source of packed f16 arithmetic, with its negations and shuffles as modifiers.
#[complex_pattern(VOP3PMods, accepts = [
    _, G_FNEG(VOP3PMods(_)), G_FABS(_), G_FCANONICALIZE(VOP3PMods(_)), G_BITCAST(G_FNEG::<s32>(_)),
    G_BUILD_VECTOR(G_FNEG(_), _),
])]
pub fn packed_source(cx: &Context, value: Operand) -> Option<Operand> {
    Some(half_pair(cx, value, true))
}

/// The same for an instruction that can tell a value from its canonical form.
#[complex_pattern(ExactVOP3PMods, accepts = [_, G_FNEG(ExactVOP3PMods(_)), G_FCANONICALIZE(_)])]
fn exact_packed_source(cx: &Context, value: Operand) -> Option<Operand> {
    Some(half_pair(cx, value, false))
}

/// The same for `v_pk_min` and `v_pk_max`, whose IEEE 754-2019 forms alone treat all NaNs alike.
#[complex_pattern(MinMaxVOP3PMods, accepts = [_, G_FNEG(MinMaxVOP3PMods(_)), G_FCANONICALIZE(_)])]
fn min_max_packed_source(cx: &Context, value: Operand) -> Option<Operand> {
    Some(half_pair(cx, value, cx.has(has_min_max_num)))
}

/// A source of packed f32 arithmetic.
#[derive(Clone, Copy)]
pub enum SinglePair {
    /// A register pair that exists, with its modifiers.
    Joined(Operand),
    /// One register that both lanes read, with its modifiers.
    Splat(Operand),
    /// Two registers that have yet to be joined, and the modifiers for that pair.
    Apart(Operand, Operand, Modifiers),
}

/// Two f32s, with their negations and shuffles as modifiers.
#[complex_pattern(VOP3PModsF32, accepts = [_, G_BUILD_VECTOR(G_FNEG(_), _), G_BUILD_VECTOR(_, G_FNEG(_))])]
pub fn single_pair(cx: &Context, value: Operand) -> Option<SinglePair> {
    let Some(parts) = cx.sources_of::<2>(value, G_BUILD_VECTOR) else {
        return Some(SinglePair::Joined(value));
    };
    let usable = |lane: Lane| !lane.sign.has(ABS) && cx.bits(lane.register) == 32;
    let [low, high] = parts.map(|part| Lane::new(part, 32, 0).earliest(cx, false, usable));
    let in_pair = |lane: Lane| {
        let (register, offset) = (lane.register, lane.register.sub.offset());
        let size = cx.bits(register.whole());
        let sub = if size == 64 { SubReg::WHOLE } else { SubReg::new(offset & !63, 64) };
        (size >= (offset & !63) + 64).then(|| Lane {
            register: register.with_sub(sub),
            offset: offset % 64,
            ..lane
        })
    };
    Some(match (in_pair(low), in_pair(high)) {
        (Some(low), Some(high)) if low.register == high.register => {
            SinglePair::Joined(low.register.with(lane_modifiers(low, high)))
        }
        _ if cx.is_same(low.register, high.register) => {
            SinglePair::Splat(low.register.with(lane_modifiers(low, high)))
        }
        _ if low.sign == PLAIN && high.sign == PLAIN => SinglePair::Joined(value),
        _ => {
            let modifiers = lane_modifiers(low, Lane { offset: 32, ..high });
            SinglePair::Apart(low.register, high.register, modifiers)
        }
    })
}

/// The register pair for a source.
#[emitter]
pub fn joined(emit: &mut Emitter, source: SinglePair) -> Operand {
    match source {
        SinglePair::Joined(pair) => pair,
        SinglePair::Splat(part) => {
            let bank = emit.bank(part);
            let unread = G_IMPLICIT_DEF::<s32, { bank }>();
            G_BUILD_VECTOR::<v2s32, { bank }>(part.plain(), unread).with(part.modifiers)
        }
        SinglePair::Apart(low, high, modifiers) => {
            let bank = if emit.bank(low) == emit.bank(high) { emit.bank(low) } else { Vgpr };
            G_BUILD_VECTOR::<v2s32, { bank }>(low, high).with(modifiers)
        }
    }
}

fn both_negated(mut source: Operand) -> Operand {
    source.modifiers = source.modifiers ^ NEG ^ NEG_HIGH;
    source
}

/// A packed source whose low lane is what its high lane was.
fn high_lane(mut source: Operand) -> Operand {
    let has = |modifier| source.modifiers.has(modifier);
    let low = NEG.when(has(NEG_HIGH)) | HIGH_HALF.when(!has(HIGH_LANE_READS_LOW));
    source.modifiers = source.modifiers.without(NEG | HIGH_HALF) | low;
    source
}

fragments! {
    high_half_of(vector) = G_TRUNC::<s16, Vgpr>(G_LSHR(G_BITCAST::<s32>(vector), 16));
}

patterns! {
    pub PACKED_FLOAT for Amdgpu;

    for (OUTPUT, MODIFIERS) in [(unclamped, PLAIN), (clamped, CLAMP)] {
        for NAME in [ADD, MUL] {
            rule halves {
                OUTPUT([<G_F NAME>]::<v2s16, Vgpr>(VOP3PMods(a), VOP3PMods(b)))
                    => [<V_PK_ NAME _F16>](a, b, with = MODIFIERS)
            }
        }
        rule halves_subtract {
            OUTPUT(G_FSUB::<v2s16, Vgpr>(VOP3PMods(a), VOP3PMods(b)))
                => V_PK_ADD_F16(a, both_negated(b), with = MODIFIERS)
        }
        rule halves_fused {
            OUTPUT(G_FMA::<v2s16, Vgpr>(VOP3PMods(a), VOP3PMods(b), VOP3PMods(c)))
                => V_PK_FMA_F16(a, b, c, with = MODIFIERS)
        }
    }
    for (OP, NAME) in [(G_FMINNUM_IEEE, MIN), (G_FMAXNUM_IEEE, MAX), (G_FMINIMUM, MINIMUM), (G_FMAXIMUM, MAXIMUM)] {
        rule halves { OP::<v2s16, Vgpr>(MinMaxVOP3PMods(a), MinMaxVOP3PMods(b)) => [<V_PK_ NAME _F16>](a, b) }
    }
    rule halves_clamp { G_AMDGPU_CLAMP::<v2s16, Vgpr>(MinMaxVOP3PMods(a)) => V_PK_MAX_F16(a, a, with = CLAMP) }

    // Where only the high lane is wanted, compute it in the low one.
    for NAME in [ADD, MUL] {
        rule high_lane {
            high_half_of([<G_F NAME>]::<v2s16>(VOP3PMods(a), VOP3PMods(b))) => [<V_PK_ NAME _F16>](high_lane(a), high_lane(b))
        }
    }
    rule high_lane_fused {
        high_half_of(G_FMA::<v2s16>(VOP3PMods(a), VOP3PMods(b), VOP3PMods(c)))
            => V_PK_FMA_F16(high_lane(a), high_lane(b), high_lane(c))
    }

    /// `v_pack` is float arithmetic, so it is a plain move only for what is canonical.
    rule pack {
        G_BUILD_VECTOR::<v2s16, Vgpr>(low @ VOP3Mods(a), high @ VOP3Mods(b))
            if is_canonical(cx, low) && is_canonical(cx, high)
            => V_PACK_B32_F16(a, b)
    }

    for NAME in [ADD, MUL] {
        rule strict_halves {
            [<G_STRICT_F NAME>]::<v2s16, Vgpr>(ExactVOP3PMods(a), ExactVOP3PMods(b)) => [<V_PK_ NAME _F16>](a, b)
        }
    }
    rule strict_halves_subtract {
        G_STRICT_FSUB::<v2s16, Vgpr>(ExactVOP3PMods(a), ExactVOP3PMods(b)) => V_PK_ADD_F16(a, both_negated(b))
    }
    rule strict_halves_fused {
        G_STRICT_FMA::<v2s16, Vgpr>(ExactVOP3PMods(a), ExactVOP3PMods(b), ExactVOP3PMods(c)) => V_PK_FMA_F16(a, b, c)
    }

    for (OP, NAME) in [(G_FADD, ADD), (G_FMUL, MUL), (G_STRICT_FADD, ADD), (G_STRICT_FMUL, MUL)] {
        rule singles {
            OP::<v2s32, Vgpr>(VOP3PModsF32(a), VOP3PModsF32(b)) => [<V_PK_ NAME _F32>](joined(emit, a), joined(emit, b))
        }
    }
    for OP in [G_FMA, G_STRICT_FMA] {
        rule singles {
            OP::<v2s32, Vgpr>(VOP3PModsF32(a), VOP3PModsF32(b), VOP3PModsF32(c))
                => V_PK_FMA_F32(joined(emit, a), joined(emit, b), joined(emit, c))
        }
    }

    // Some CPUs misread op_sel on dot products, so these take no modifiers.
    rule dot_product {
        AMDGCN_FDOT2::<Vgpr>(a, b, sum, saturate)
            => V_DOT2_F32_F16(a, b, sum, with = CLAMP.when(saturate.imm() != Some(0)))
    }
    rule half_dot_product { AMDGCN_FDOT2_F16_F16::<Vgpr>(a, b, sum) => V_DOT2_F16_F16(a, b, sum) }
}
