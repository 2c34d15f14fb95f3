//! The tests derived from rules.

use crate::isa::{Subtarget, Target};
use crate::mir::RuleId;
use crate::rules::{Rule, Table};

/// Checks one rule.
///
/// # Panics
///
/// If the rule cannot be linked.
pub fn assert_rule(target: &'static dyn Target, rule: &'static Rule) {
    for cpu in target.cpus() {
        let subtarget = Subtarget::new(target, cpu.name, "").expect("the CPU is the target's own");
        if let Err(error) = Table::link(&subtarget, [(RuleId::from_u32(0), rule)]) {
            panic!("{error}");
        }
    }
}
