//! Scalar float arithmetic, comparisons and conversions.

use super::VECTOR_FLOAT;
use crate::declare::*;

instructions! {
    pub SCALAR_FLOAT after VECTOR_FLOAT;
}
