//! Adds a rule and a pass to the AMDGPU pipeline, as another crate would.
//!
//! `cargo run --example own_rule` shows them at work, and `cargo test --example own_rule` checks
//! that the rule keeps the meaning of the code.

use isel::analysis::ControlFlow;
use isel::isa::Subtarget;
use isel::pipeline::SelectErrorKind;
use isel::prelude::*;
use isel::{Driver, Error, Function, Pass, Pipeline, SelectError};

patterns! {
    pub PIXELS for Amdgpu;

    /// The mean of each of four bytes, rounded down.
    rule mean_of_bytes {
        G_ADD::<s32, Vgpr>(G_AND(a, b), G_AND(G_LSHR(G_XOR(a, b), 1), 0x7f7f7f7f)) => V_LERP_U8(a, b, 0)
    }
}

/// Refuses a function that would take more than this many instructions.
struct Budget(usize);

impl Pass for Budget {
    fn name(&self) -> &'static str {
        "budget"
    }

    fn run(
        &self,
        function: &mut Function,
        _: &Subtarget,
        _: &mut ControlFlow,
    ) -> Result<(), SelectError> {
        let Some(excess) = function.insts().filter(|inst| inst.opcode != COPY).nth(self.0) else {
            return Ok(());
        };
        let kind = SelectErrorKind::Invalid(format!("it takes more than {} instructions", self.0));
        Err(SelectError::new(function, Some(excess.id), kind))
    }
}

fn pipeline() -> Pipeline {
    isel::pipeline().with_rules(Stage::Select, &[&PIXELS]).with_pass(Stage::Peephole, Budget(2))
}

const BLEND: &str = "
name: blend
legalized: true
body: |
  bb.0:
    %a:_(s32) = COPY $vgpr0
    %b:_(s32) = COPY $vgpr1
    %one:_(s32) = G_CONSTANT i32 1
    %mask:_(s32) = G_CONSTANT i32 2139062143
    %both:_(s32) = G_AND %a, %b
    %either:_(s32) = G_XOR %a, %b
    %shifted:_(s32) = G_LSHR %either, %one
    %halved:_(s32) = G_AND %shifted, %mask
    %mean:_(s32) = G_ADD %both, %halved
    $vgpr0 = COPY %mean
    SI_RETURN implicit $vgpr0
";

fn select(pipeline: Pipeline) -> Result<String, Error> {
    Driver::new(pipeline).with_cpu("gfx906")?.with_annotations(true).select(BLEND)
}

fn main() -> Result<(), Error> {
    print!("{}", select(pipeline())?);
    Ok(())
}

#[test]
fn the_rule_fires_and_the_pass_misses_it() {
    assert!(select(pipeline()).unwrap().contains("; mean_of_bytes (examples/own_rule.rs:"));
    let error = select(pipeline().without_rule("mean_of_bytes")).unwrap_err();
    assert_eq!(error.to_string(), "in function `blend`: it takes more than 2 instructions");
}
