//! Repair and operand folding, checked for meaning in the interpreter on every CPU.

mod faults;
mod generator;

use std::collections::BTreeSet;

use amdgpu_target::Amdgpu;
use isel_core::eval::{Program, Seed, Start, Verdict};
use isel_core::isa::Subtarget;
use isel_core::mir::Function;
use isel_core::pipeline::Selector;
use isel_core::text::{body_to_string, read_body};

fn selector(cpu: &str, attributes: &str) -> Selector {
    patterns::pipeline().link(Subtarget::new(&Amdgpu, cpu, attributes).unwrap()).unwrap()
}

/// Selects a function, and checks its meaning, its text, and that a second run changes nothing.
fn improve(selector: &Selector, before: &Function) -> (Function, String) {
    let subtarget = selector.subtarget();
    let input = body_to_string(before, subtarget);
    let mut after = before.clone();
    selector.select(&mut after).unwrap_or_else(|error| panic!("{error}\n{input}"));
    let output = body_to_string(&after, subtarget);

    let mut reread = read_body(subtarget, &output).unwrap();
    reread.mode = before.mode;
    let (expected, actual) = (Program::of(before, subtarget), Program::of(&reread, subtarget));
    for seed in 0..3 {
        let start = Start::new(Seed::new(seed), 0b1011);
        match expected.run_as_reference(&start, &[]).compare(&actual.run(&start, &[])) {
            Verdict::Agrees => {}
            verdict => panic!("on {}: {verdict:?}\n{input}\n{output}", subtarget.cpu),
        }
    }
    let mut again = reread.clone();
    selector.select(&mut again).unwrap();
    let (first, second) = (body_to_string(&reread, subtarget), body_to_string(&again, subtarget));
    assert!(first == second, "a second run changes\n{first}\nto\n{second}\nfrom\n{input}");
    (reread, output)
}

/// `wanted` are pieces of text that some output must have, so that the folds are known to be met.
fn check_random_code(cpu: &str, attributes: &str, wanted: &[&str]) {
    let selector = selector(cpu, attributes);
    let count = std::env::var("FOLDING_CASES").map_or(400, |count| count.parse().unwrap());
    let generator = generator::Generator::new(selector.subtarget());
    let mut missing: BTreeSet<_> = wanted.iter().chain(&["_e32"]).collect();
    for seed in 0..count {
        let (_, output) = improve(&selector, &generator.function(seed));
        missing.retain(|&&text| !output.contains(text));
    }
    assert!(missing.is_empty(), "no output has {missing:?}");
}

macro_rules! random_code {
    ($($name:ident: $cpu:literal $attributes:literal, $wanted:expr;)*) => {$(
        #[test]
        fn $name() {
            check_random_code($cpu, $attributes, &$wanted);
        }
    )*};
}

const TIED: &str = "(tied-def 0)";

random_code! {
    random_code_on_gfx803: "gfx803" "", ["V_ADD_CO_U32_sdwa", "V_CNDMASK_B32_sdwa", TIED, "V_MADAK"];
    random_code_on_gfx900: "gfx900" "", ["V_ADDC_U32_e32", "V_CNDMASK_B32_sdwa", TIED, "V_MAC_"];
    random_code_on_gfx906: "gfx906" "", ["_sdwa", TIED, "V_FMAC_F32_e32"];
    random_code_on_gfx90a: "gfx90a" "", ["_sdwa", TIED, "V_PK_FMA_F32"];
    random_code_on_gfx942: "gfx942" "", ["_sdwa", TIED, "V_FMAAK_F32"];
    random_code_on_gfx1030: "gfx1030" "", ["S_MOVK", "V_ADDC_U32_sdwa", TIED, "V_FMAMK"];
    random_code_on_gfx1030_wave64: "gfx1030" "+wavefrontsize64", ["S_MOVK", "V_ADDC_U32_sdwa", TIED];
    random_code_on_gfx1100: "gfx1100" "", ["S_MOVK", "V_FMAAK_F32", "_fake16"];
    random_code_on_gfx1200: "gfx1200" "", ["S_MOVK", "V_FMAAK_F32", "_fake16"];
}
