//! Following a float back through the instructions that only move it or change its sign.

use amdgpu_target::prelude::*;
use isel_core::mir::{Modifiers, zero_extend};

/// How many instructions a float is followed through, at most.
const REACH: usize = 8;

/// A float, as some bits of a register and what is then done to their sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lane {
    /// The register that holds it.
    pub register: Operand,
    /// Its lowest bit in the register.
    pub offset: u32,
    /// Its size.
    pub bits: u32,
    /// [`ABS`], then [`NEG`].
    pub sign: Modifiers,
}

impl Lane {
    /// The `index`th float of `bits` bits in `register`.
    #[inline]
    pub fn new(register: Operand, bits: u32, index: u32) -> Self {
        Self { register, offset: index * bits, bits, sign: Modifiers::NONE }
    }

    /// The earliest form of this float that is `usable`, if any is better than this one. The search
    /// passes a canonicalize only where `user_canonicalizes`.
    #[inline]
    pub fn earliest(
        self,
        cx: &Context,
        user_canonicalizes: bool,
        usable: impl Fn(Self) -> bool,
    ) -> Self {
        let (mut best, mut lane) = (self, self);
        for _ in 0..REACH {
            let Some(def) = cx.def(lane.register.whole()) else { break };
            lane = match def.opcode {
                G_FCANONICALIZE
                    if user_canonicalizes
                        && lane.register.sub.is_whole()
                        && lane.is_element(cx)
                        && super::arithmetic_canonicalizes(cx, lane.bits) =>
                {
                    Self { register: def.source(0), ..lane }
                }
                _ => match lane.before(cx, def) {
                    Some(earlier) => earlier,
                    None => break,
                },
            };
            if usable(lane) {
                best = lane;
            }
        }
        best
    }

    /// The same float in a source of `def`, which defines the register.
    #[inline]
    pub fn before(self, cx: &Context, def: InstRef) -> Option<Self> {
        if !self.register.sub.is_whole() {
            return self.before_in_part(cx, def);
        }
        let from = |register, offset| {
            (offset + self.bits <= cx.bits(register)).then_some(Self { register, offset, ..self })
        };
        let is_scalar = || !cx.ty(self.register).is_vector();
        let shift = || cx.unsigned_constant(def.source(1)).filter(|&by| by < 64 && is_scalar());
        let sign = match def.opcode {
            G_FNEG => self.element_sign(cx, NEG)?,
            G_FABS => self.element_sign(cx, ABS)?,
            G_OR if cx.constant(def.source(1)).is_none() => {
                return from(self.only_source_set(cx, def)?, self.offset);
            }
            G_XOR | G_AND | G_OR => self.masked_sign(cx, def)?,
            G_BITCAST => Modifiers::NONE,
            G_TRUNC | G_ANYEXT | G_ZEXT | G_SEXT if is_scalar() => Modifiers::NONE,
            G_LSHR | G_ASHR => return from(def.source(0), self.offset + shift()? as u32),
            G_UBFX | G_SBFX
                if cx.unsigned_constant(def.source(2))? >= (self.offset + self.bits).into() =>
            {
                return from(def.source(0), self.offset + shift()? as u32);
            }
            G_SHL => return from(def.source(0), self.offset.checked_sub(shift()? as u32)?),
            G_BUILD_VECTOR | G_BUILD_VECTOR_TRUNC if self.is_element(cx) => {
                return from(def.source((self.offset / self.bits) as usize), 0);
            }
            _ => return None,
        };
        Some(from(def.source(0), self.offset)?.after(sign))
    }

    /// The same for a word of an f64 whose sign is changed.
    fn before_in_part(self, cx: &Context, def: InstRef) -> Option<Self> {
        let change = match def.opcode {
            G_FNEG => NEG,
            G_FABS => ABS,
            _ => return None,
        };
        let part = self.register.sub;
        let in_whole =
            Self { register: self.register.whole(), offset: part.offset() + self.offset, ..self };
        let register = def.source(0).part(part.offset(), part.bits());
        Some(Self { register, ..self }.after(in_whole.element_sign(cx, change)?))
    }

    /// The source of an or whose other source has only zeros here, as when two halves are joined.
    fn only_source_set(self, cx: &Context, def: InstRef) -> Option<Operand> {
        let is_zero = |index| cx.known(def.source(index)).part(self.offset, self.bits).max() == 0;
        (0..2)
            .find(|&index| self.bits < cx.bits(self.register) && is_zero(1 - index))
            .map(|index| def.source(index))
    }

    /// The float's bits, sign modifiers included, if its register is a constant.
    #[inline]
    pub fn constant(self, cx: &Context) -> Option<u64> {
        let value = zero_extend(cx.constant(self.register)?.checked_shr(self.offset)?, self.bits);
        let sign = |modifier| u64::from(self.sign.has(modifier)) << (self.bits - 1);
        Some(value & !sign(ABS) ^ sign(NEG))
    }

    /// Whether the register's type has this float as one of its elements.
    pub fn is_element(self, cx: &Context) -> bool {
        self.is_element_of(cx.ty(self.register))
    }

    /// The same for `ty`.
    pub fn is_element_of(self, ty: Type) -> bool {
        ty.element().bits() == self.bits && self.offset.is_multiple_of(self.bits)
    }

    /// This float, where `inner` is done to its sign first. An absolute value hides what is inside.
    #[inline]
    pub fn after(self, inner: Modifiers) -> Self {
        if self.sign.has(ABS) { self } else { Self { sign: self.sign ^ inner, ..self } }
    }

    /// The register with its sign modifiers, and [`HIGH_HALF`] unless the float starts at bit 0.
    #[inline]
    pub fn operand(self) -> Operand {
        self.register.with(self.sign | HIGH_HALF.when(self.offset != 0))
    }

    /// What changing the sign of each element does to this float. Negating an f32 changes the f16
    /// in its high half, and leaves the one in its low half alone.
    fn element_sign(self, cx: &Context, change: Modifiers) -> Option<Modifiers> {
        let element = cx.ty(self.register).element().bits();
        let end = self.offset % element.max(1) + self.bits;
        (end <= element).then_some(change.when(end == element))
    }

    /// What logic with a constant does to this float, if it touches no more than the sign.
    fn masked_sign(self, cx: &Context, def: InstRef) -> Option<Modifiers> {
        let mask = cx.constant(def.source(1))?.checked_shr(self.offset)?;
        let (touched, change) = match def.opcode {
            G_AND => (!mask, ABS),
            G_OR => (mask, ABS | NEG),
            _ => (mask, NEG),
        };
        let touched = zero_extend(touched, self.bits);
        (touched & !(1 << (self.bits - 1)) == 0).then_some(change.when(touched != 0))
    }
}
