use isel_core::declare::*;
use isel_core::generic::{GENERIC, formats::Pseudo};

instructions! {
    pub MACHINE after GENERIC;

    UNKNOWN_SOURCE: Pseudo(a: b32) -> b32 = add(a, missing);
    WRONG_COUNT: Pseudo(a: b32) -> b32 = add(a);
}

fn main() {}
