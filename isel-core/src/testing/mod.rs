//! The tests derived from rules, and helpers for tests written by hand.
//!
//! A test grows a random tree of instructions from a rule's pattern (`sketch`), gives it types
//! and banks (`typing`), and builds it into a function (`case`). Where the rule fires on that
//! (`search`), the interpreter runs the function before and after (`meaning`). The same functions
//! show whether rules hide or tie with one another (`ranking`).

mod case;
mod domain;
mod fillers;
mod machine;
mod meaning;
mod numbers;
mod pin;
mod ranking;
mod search;
mod sketch;
mod typing;

pub(crate) use domain::PlainDomain;
pub use domain::{Signature, TestDomain, ValueKind, is_generic_boolean};
pub use meaning::{Coverage, RuleFault, RuleFaultKind, check_rule};
pub use pin::{assert_selects, selected};
pub use ranking::{RankingFault, check_ranking};

use crate::isa::Target;
use crate::pipeline::Pipeline;
use crate::rules::Rule;

/// The test that `patterns! { NAME for Target; .. }` derives for each rule.
///
/// # Panics
///
/// Where [`check_rule`] finds a fault.
#[track_caller]
pub fn assert_rule(target: &'static dyn Target, rule: &'static Rule) {
    match check_rule(target, rule) {
        Ok(coverage) => println!("{coverage:?}"),
        Err(fault) => panic!("{fault}"),
    }
}

/// Tests that every rule of a pipeline can win, and that no two tie.
///
/// # Panics
///
/// Where [`check_ranking`] finds a fault.
#[track_caller]
pub fn assert_ranking(pipeline: &Pipeline) {
    let faults: Vec<_> = check_ranking(pipeline).iter().map(ToString::to_string).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}
