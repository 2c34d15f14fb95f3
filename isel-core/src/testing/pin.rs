//! Pinning what a few instructions select to.

use crate::isa::Subtarget;
use crate::pipeline::Pipeline;
use crate::text::{body_to_string, read_body};

/// The selected form of a function body, for a snapshot. `cpu` may be followed by a space and
/// attributes.
///
/// # Panics
///
/// If the body is ill-formed or cannot be selected.
#[track_caller]
pub fn selected(pipeline: &Pipeline, cpu: &str, body: &str) -> String {
    let select = || -> Result<String, Box<dyn std::error::Error>> {
        let (cpu, attributes) = cpu.split_once(' ').unwrap_or((cpu, ""));
        let selector = pipeline.link(Subtarget::new(pipeline.target(), cpu, attributes)?)?;
        let mut function = read_body(selector.subtarget(), body)?;
        selector.select(&mut function)?;
        Ok(body_to_string(&function, selector.subtarget()))
    };
    match select() {
        Ok(text) => text,
        Err(error) => panic!("{error}"),
    }
}

/// Tests that a body selects to these opcodes, in this order. Copies and the last instruction,
/// which ends the function, do not count.
///
/// # Panics
///
/// If it does not.
#[track_caller]
pub fn assert_selects(pipeline: &Pipeline, cpu: &str, body: &str, opcodes: &[&str]) {
    let text = selected(pipeline, cpu, body);
    let opcode_of =
        |line| str::split_whitespace(line).find(|word| word.starts_with(char::is_uppercase));
    let mut found: Vec<_> = text.lines().filter_map(opcode_of).collect();
    found.pop();
    found.retain(|&opcode| opcode != "COPY");
    assert_eq!(found, opcodes, "on {cpu} it selects to\n{text}");
}
