//! The modifiers of an ordinary float instruction: neg and abs on its sources, clamp on its result.

use amdgpu_target::prelude::*;

use crate::floats::Lane;

fragments! {
    /// A result as it is. With `clamped`, it makes a family that covers both.
    pub unclamped(value) = value;
    /// A result that is limited to [0, 1].
    pub clamped(value) = G_AMDGPU_CLAMP(value);
}

/// No modifier.
pub const PLAIN: isel_core::mir::Modifiers = isel_core::mir::Modifiers::NONE;

/// A source of arithmetic, with negations and absolute values as modifiers. Arithmetic quiets and
/// flushes what it reads, so a canonicalize goes too, and dies where all its users are like this.
#[complex_pattern(VOP3Mods, accepts = [
    _, G_FNEG(VOP3Mods(_)), G_FABS(VOP3Mods(_)), G_FCANONICALIZE(VOP3Mods(_)),
])]
#[inline]
pub fn arithmetic_source(cx: &Context, value: Operand) -> Option<Operand> {
    Some(with_sign_modifiers(cx, value, true))
}

/// The same for an instruction that can tell a value from its canonical form.
#[complex_pattern(SignMods, accepts = [
    _, G_FNEG(SignMods(_)), G_FABS(SignMods(_)), G_FCANONICALIZE(_),
    G_XOR::<s32>(SignMods(_), 0x80000000), G_AND::<s32>(SignMods(_), 0x7fffffff),
    G_OR::<s32>(SignMods(_), 0x80000000), G_TRUNC::<s16>(G_FNEG::<s32>(_)),
])]
#[inline]
pub fn exact_source(cx: &Context, value: Operand) -> Option<Operand> {
    Some(with_sign_modifiers(cx, value, false))
}

/// A source of an instruction whose encoding has neg but no abs.
#[complex_pattern(NegMods, accepts = [_, G_FNEG(NegMods(_)), G_FABS(_)])]
pub fn negatable_source(cx: &Context, value: Operand) -> Option<Operand> {
    let usable = |lane: Lane| fills_register(cx, lane) && !lane.sign.has(ABS);
    Some(Lane::new(value, cx.bits(value), 0).earliest(cx, false, usable).operand())
}

/// A source, with the opposite sign.
pub fn negated(mut source: Operand) -> Operand {
    source.modifiers = source.modifiers ^ NEG;
    source
}

#[inline]
pub(super) fn with_sign_modifiers(cx: &Context, value: Operand, canonicalizes: bool) -> Operand {
    let lane = Lane::new(value, cx.bits(value), 0);
    let lane = lane.earliest(cx, canonicalizes, |lane| fills_register(cx, lane));
    let signed_constant = if lane.sign == PLAIN { None } else { lane.constant(cx) };
    signed_constant.map_or(lane.operand(), Operand::from)
}

fn fills_register(cx: &Context, lane: Lane) -> bool {
    lane.offset == 0 && cx.bits(lane.register) <= lane.bits.max(32)
}
