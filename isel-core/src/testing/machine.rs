//! The subtargets and float modes that tests run on.

use std::any::Any;
use std::sync::{Arc, Mutex, PoisonError};

use super::{TestDomain, ValueKind};
use crate::isa::{Subtarget, Target};
use crate::mir::{Denormal, Denormals, FloatMode};

/// A subtarget, with what its target says of test inputs.
pub struct Machine {
    pub subtarget: Subtarget,
    /// The `-mattr` that it was made with.
    pub attributes: &'static str,
    pub domain: &'static dyn TestDomain,
    pub kinds: Vec<ValueKind>,
    pub infos: Vec<Arc<dyn Any + Send + Sync>>,
}

impl Machine {
    /// One machine for each set of features that the target has. Tests share them.
    pub fn all(target: &'static dyn Target) -> Arc<[Self]> {
        type OfArchitecture = (&'static str, Arc<[Machine]>);
        static MADE: Mutex<Vec<OfArchitecture>> = Mutex::new(Vec::new());
        let mut made = MADE.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, machines)) = made.iter().find(|made| made.0 == target.architecture()) {
            return machines.clone();
        }
        let domain = target.test_domain();
        let mut machines: Vec<Self> = Vec::new();
        for &attributes in domain.attribute_lists() {
            for subtarget in
                target.cpus().iter().flat_map(|cpu| Subtarget::new(target, cpu.name, attributes))
            {
                if machines.iter().all(|earlier| earlier.subtarget.features != subtarget.features) {
                    let (kinds, infos) =
                        (domain.value_kinds(subtarget.registers), domain.function_infos());
                    machines.push(Self { subtarget, attributes, domain, kinds, infos });
                }
            }
        }
        made.push((target.architecture(), machines.into()));
        made[made.len() - 1].1.clone()
    }

    /// The CPU and its attributes.
    pub fn name(&self) -> String {
        format!("{} {}", self.subtarget.cpu, self.attributes).trim_end().into()
    }
}

const fn mode(single: Denormal, other: Denormal, ieee: bool, clamps_nan: bool) -> FloatMode {
    FloatMode { single: Denormals::both(single), other: Denormals::both(other), ieee, clamps_nan }
}

/// The default mode first. Each switch is seen both ways, with denormals kept and flushed.
pub const MODES: [FloatMode; 9] = {
    use Denormal::{Dynamic, Flushed, Kept};
    [
        mode(Kept, Kept, true, true),
        mode(Flushed, Flushed, true, true),
        mode(Flushed, Kept, true, true),
        mode(Kept, Flushed, true, true),
        mode(Dynamic, Dynamic, true, true),
        mode(Kept, Kept, true, false),
        mode(Kept, Kept, false, true),
        mode(Flushed, Flushed, false, true),
        mode(Flushed, Flushed, false, false),
    ]
};
