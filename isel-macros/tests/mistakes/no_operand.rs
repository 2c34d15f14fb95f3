use isel_core::prelude::*;

patterns! {
    pub RULES;

    rule text { G_ADD(a, 1) => G_SUB(a, "one") }
    rule condition { G_MUL(a, constant(k)) if k + 1 => a }
    rule result { G_SUB(_, _) => 1.5 }
}

fn main() {}
