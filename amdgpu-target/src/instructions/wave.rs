//! Operations across lanes, barriers, and the wave's own state.

use super::CONTROL;
use crate::declare::*;

instructions! {
    pub WAVE after CONTROL;
}
