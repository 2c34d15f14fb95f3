//! Loads, stores and atomics.

pub mod address;
mod atomics;
mod buffers;
mod caches;
mod local_limit;
mod opcodes;
mod scalar;
mod stack;
mod vector;

use isel_core::rules::RuleSet;

pub(super) use local_limit::SetLocalLimit;

pub(super) static SETS: &[&RuleSet] = &[
    &vector::VECTOR_ACCESSES,
    &scalar::SCALAR_LOADS,
    &atomics::ATOMICS,
    &buffers::BUFFERS,
    &stack::STACK,
    &caches::CACHES,
];
