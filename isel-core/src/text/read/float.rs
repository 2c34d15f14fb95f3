//! Float literals, as LLVM IR writes them.

use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert};

use crate::mir::sign_extend;

/// The bits of the literal `text` of type `half`, `bfloat`, `float` or `double`.
pub fn float_bits(ty: &str, text: &str) -> Option<i64> {
    match ty {
        "half" => bits_as::<Half>(text),
        "bfloat" => bits_as::<BFloat>(text),
        "float" => bits_as::<Single>(text),
        _ => bits_as::<Double>(text),
    }
}

fn bits_as<F: Float>(text: &str) -> Option<i64>
where
    Double: FloatConvert<F>,
{
    let hex = |digits| u64::from_str_radix(digits, 16).ok();
    let bits = match ["0xH", "0xR", "f0x"].iter().find_map(|prefix| text.strip_prefix(prefix)) {
        Some(digits) => hex(digits).filter(|&bits| u128::from(bits) >> F::BITS == 0)?,
        // Plain hexadecimal gives the bits of a double, whatever the type.
        None => narrow::<F>(match text.strip_prefix("0x") {
            Some(digits) => hex(digits)?,
            None => text.parse::<f64>().ok()?.to_bits(),
        }),
    };
    Some(sign_extend(bits as i64, F::BITS as u32))
}

fn narrow<F: Float>(bits: u64) -> u64
where
    Double: FloatConvert<F>,
{
    let wide = Double::from_bits(bits.into());
    let narrow: F = wide.convert(&mut false).value;
    // Converting quiets a NaN, which reading must not.
    let quiet_bit = 1 << (F::PRECISION - 2);
    let has_payload = narrow.to_bits() as u64 & (quiet_bit - 1) != 0;
    narrow.to_bits() as u64 & !(if wide.is_signaling() && has_payload { quiet_bit } else { 0 })
}
