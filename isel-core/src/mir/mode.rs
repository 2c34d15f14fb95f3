//! The floating-point environment of a function.

/// What happens to a denormal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Denormal {
    /// It stays as it is.
    #[default]
    Kept,
    /// It becomes a zero of the same sign.
    Flushed,
    /// Either, as the caller has set the hardware.
    Dynamic,
}

/// The denormal mode for one size of float.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Denormals {
    /// For the sources of an operation.
    pub input: Denormal,
    /// For its result.
    pub output: Denormal,
}

impl Denormals {
    /// The same treatment on the way in and out.
    pub const fn both(treatment: Denormal) -> Self {
        Self { input: treatment, output: treatment }
    }
}

/// The floating-point mode on entry to a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FloatMode {
    /// For 32-bit floats.
    pub single: Denormals,
    /// For every other size.
    pub other: Denormals,
    /// Whether the hardware's minimum and maximum quiet signalling NaNs, as in IEEE 754-2008.
    pub ieee: bool,
    /// Whether the hardware's clamp turns a NaN into zero.
    pub clamps_nan: bool,
}

impl Default for FloatMode {
    fn default() -> Self {
        let kept = Denormals::both(Denormal::Kept);
        Self { single: kept, other: kept, ieee: true, clamps_nan: true }
    }
}

impl FloatMode {
    /// The denormal mode for floats of `bits` bits.
    pub fn denormals(self, bits: u32) -> Denormals {
        if bits == 32 { self.single } else { self.other }
    }

    /// Whether denormals of this size are certainly flushed, on the way in and out.
    pub fn flushes(self, bits: u32) -> bool {
        self.denormals(bits) == Denormals::both(Denormal::Flushed)
    }

    /// Whether denormals of this size are certainly kept, on the way in and out.
    pub fn keeps_denormals(self, bits: u32) -> bool {
        self.denormals(bits) == Denormals::both(Denormal::Kept)
    }
}
