use isel_core::prelude::*;

isel_core::features! { has_multiply, }

patterns! {
    pub RULES;

    rule guarded { G_ADD(a, b) if has_mutliply => G_MUL(a, b) }
}

fn main() {}
