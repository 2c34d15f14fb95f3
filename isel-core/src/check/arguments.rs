//! Arguments and results as people write them.

use std::str::FromStr;

use crate::eval::{Value, ieee};
use crate::text::ir_data::Scalar;

/// How many elements a buffer may have.
const MAX_ELEMENTS: usize = 1 << 22;

/// Text that is not what it should be.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ArgumentError(pub(super) String);

/// An argument of [`Executable::run`](super::Executable::run).
#[derive(Clone, Debug)]
pub enum Argument {
    /// For each lane, the scalars of the parameter's type as text. One list serves all lanes.
    Numbers(Vec<Vec<String>>),
    /// A pointer to new memory that holds these elements.
    Buffer(Scalar, Vec<Value>),
}

/// `7`, `1,2.5` for a vector, `1/2/3` for three lanes, `f32[]=1,2` for a buffer, and `u8[64]` for
/// one of zeros. Where a buffer is longer than its list, the list repeats.
impl FromStr for Argument {
    type Err = ArgumentError;

    fn from_str(text: &str) -> Result<Self, ArgumentError> {
        let refuse = |message: &str| ArgumentError(format!("in `{text}`: {message}"));
        let Some((element, rest)) = text.split_once('[') else {
            let numbers = |lane: &str| lane.split(',').map(|number| number.trim().into()).collect();
            return Ok(Self::Numbers(text.split('/').map(numbers).collect()));
        };
        let element = match element
            .trim()
            .split_at_checked(1)
            .map(|(kind, bits)| (kind, bits.parse()))
        {
            Some(("i", Ok(bits @ (8 | 16 | 32 | 64)))) => Scalar::Signed(bits),
            Some(("u", Ok(bits @ (8 | 16 | 32 | 64)))) => Scalar::Unsigned(bits),
            Some(("f", Ok(bits @ (16 | 32 | 64)))) => Scalar::Float(bits),
            _ => return Err(refuse("a buffer's elements are i8 to i64, u8 to u64, or f16 to f64")),
        };
        let (count, list) = rest.split_once(']').ok_or_else(|| refuse("expected `]`"))?;
        let list = match list.trim() {
            "" => "0",
            list => list.strip_prefix('=').ok_or_else(|| refuse("expected `=` after `]`"))?,
        };
        let values = list.split(',').map(|number| parse_number(number.trim(), element));
        let values = values.collect::<Result<Vec<_>, _>>()?;
        let count = if count.is_empty() { Ok(values.len()) } else { count.trim().parse() };
        match count {
            Ok(count) if count < values.len() => Err(refuse("there are more values than elements")),
            Ok(count @ ..=MAX_ELEMENTS) => {
                Ok(Self::Buffer(element, values.into_iter().cycle().take(count).collect()))
            }
            _ => Err(refuse(&format!("expected a count of at most {MAX_ELEMENTS} elements"))),
        }
    }
}

/// A decimal number, `nan` or `inf`, or after `0x` the bits themselves.
pub fn parse_number(text: &str, scalar: Scalar) -> Result<Value, ArgumentError> {
    let bits = scalar.bits();
    let fits = |&number: &i128| number.unbounded_shr(bits) == 0 || number >> (bits - 1) == -1;
    let number = match (text.strip_prefix("0x"), scalar) {
        (Some(digits), _) => i128::from_str_radix(digits, 16).ok().filter(fits),
        (None, Scalar::Float(32)) => text.parse().ok().map(|number: f32| number.to_bits().into()),
        (None, Scalar::Float(_)) => {
            text.parse().ok().map(|number| ieee::encode(number, bits).bits() as i128)
        }
        (None, _) => text.parse().ok().filter(fits),
    };
    let kind = if matches!(scalar, Scalar::Float(_)) { "a float" } else { "an integer" };
    let refusal = || ArgumentError(format!("`{text}` is not {kind} of {bits} bits"));
    number.map(|number| Value::new(bits, number as u128)).ok_or_else(refusal)
}

/// The inverse of [`parse_number`]. A value with undefined bits has `?` for those digits.
pub fn show_number(value: &Value, scalar: Scalar) -> String {
    match scalar {
        Scalar::Float(_) if ieee::is_certain_nan(value) => "nan".into(),
        _ if !value.is_defined() => value.to_string(),
        Scalar::Float(_) if ieee::is(value, ieee::classes::NAN) => value.to_string(),
        Scalar::Float(64) => format!("{:?}", ieee::decode(value)),
        Scalar::Float(_) => format!("{:?}", ieee::decode(value) as f32),
        Scalar::Signed(2..) => value.signed().to_string(),
        Scalar::Signed(_) | Scalar::Unsigned(_) => value.bits().to_string(),
        Scalar::Pointer(..) => format!("{:#x}", value.bits()),
    }
}
