//! What a run did, and whether another run refines it.

use std::fmt;

use super::memory::Layers;
use super::{Memory, Place};
use crate::eval::{Halt, Sharing, Value};
use crate::isa::Registers;
use crate::mir::{Block, PhysReg, Reg};

/// Selected code that takes this many times the steps of its reference does not end.
const ENDLESS: u64 = 16;

/// How a run came to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It returned, or ended the program.
    Finished,
    /// It aborted.
    Trapped,
    /// It came to the end of this block, which has no successor.
    Left(Block),
}

/// Something that the world outside sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// The `event` primitive, with this kind.
    Signal(u32),
    /// A call to a function that is not in the program.
    Call {
        /// The [`symbol_address`](super::symbol_address) of the callee.
        address: u64,
        /// The active lanes.
        lanes: u64,
    },
}

/// What a value belongs to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    /// The watched register at this index.
    Watched(usize),
    /// A register that the function returns.
    Returned(PhysReg),
    /// What goes with an event.
    Argument {
        /// The event's index.
        event: usize,
        /// Where a call has it.
        register: Option<PhysReg>,
    },
    /// The active lanes at the end.
    ActiveLanes,
    /// The mode register at the end.
    Mode,
    /// The stack pointer at the end.
    StackPointer,
}

/// A value that a run shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Observation {
    /// What it belongs to.
    pub subject: Subject,
    /// Which lane has it.
    pub lane: u32,
    /// The value.
    pub value: Value,
}

/// A write to a virtual register.
#[derive(Clone, Debug)]
pub struct Write {
    /// The register.
    pub reg: Reg,
    /// The lane, unless all share the register.
    pub lane: Option<u32>,
    /// All its bits.
    pub value: Value,
}

/// All that a run did.
#[derive(Clone)]
pub struct Outcome {
    /// How it ended, or why it was given up.
    pub ending: Result<Ending, Halt>,
    /// Its events, in order.
    pub events: Vec<Event>,
    /// The values that it showed, in order.
    pub observations: Vec<Observation>,
    /// For each block of the function, whether it ran.
    pub reached: Vec<bool>,
    /// How many instructions ran.
    pub steps: u64,
    /// Where it was asked for, what the instructions of the first function wrote, phis aside.
    pub trace: Vec<Write>,
    pub(super) memory: Layers,
}

/// The answer of [`Outcome::compare`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The run refines its reference.
    Agrees,
    /// It does not.
    Differs(Box<Difference>),
    /// One of the two was given up.
    Unknown(Halt),
}

/// The first thing in which a run departs from its reference. The reference comes first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Difference {
    /// They end in different ways, or the run does not end.
    Ending(Ending, Option<Ending>),
    /// The events at this index differ.
    Event(usize, Option<Event>, Option<Event>),
    /// A value differs, or is missing.
    Value(Observation, Option<Value>),
    /// The word at this place differs.
    Memory(Place, Value, Value),
}

impl Outcome {
    pub(super) fn new(memory: Layers, blocks: usize) -> Self {
        let (events, observations, reached) = (Vec::new(), Vec::new(), vec![false; blocks]);
        Self {
            ending: Ok(Ending::Finished),
            events,
            observations,
            reached,
            steps: 0,
            trace: Vec::new(),
            memory,
        }
    }

    pub(super) fn observe(&mut self, subject: Subject, lane: u32, value: Value) {
        self.observations.push(Observation { subject, lane, value });
    }

    /// The values of the watched register at `index`, one for each lane.
    pub fn watched(&self, index: usize) -> impl Iterator<Item = &Value> {
        let all = self.observations.iter();
        all.filter(move |seen| seen.subject == Subject::Watched(index)).map(|seen| &seen.value)
    }

    /// What the run stored.
    pub fn stores(&self) -> &Memory {
        &self.memory.written
    }

    /// Reads whole bytes of memory as the run left it.
    pub fn read(&self, place: Place, bits: u32) -> Value {
        self.memory.read(place, bits)
    }

    /// Whether `actual` refines this outcome: it ends alike, has the same events, and has every
    /// bit that is defined here, in registers and in memory.
    pub fn compare(&self, actual: &Self) -> Verdict {
        let difference = match (&self.ending, &actual.ending) {
            (&Ok(expected), Err(Halt::OutOfSteps)) if actual.steps / ENDLESS > self.steps => {
                Some(Difference::Ending(expected, None))
            }
            (Err(why), _) | (_, Err(why)) => return Verdict::Unknown(why.clone()),
            (&Ok(expected), &Ok(found)) if expected != found => {
                Some(Difference::Ending(expected, Some(found)))
            }
            _ => self
                .differing_event(actual)
                .or_else(|| self.differing_value(actual))
                .or_else(|| self.differing_word(actual)),
        };
        difference.map_or(Verdict::Agrees, |difference| Verdict::Differs(Box::new(difference)))
    }

    fn differing_event(&self, actual: &Self) -> Option<Difference> {
        (0..self.events.len().max(actual.events.len())).find_map(|index| {
            let (expected, found) =
                (self.events.get(index).copied(), actual.events.get(index).copied());
            (expected != found).then_some(Difference::Event(index, expected, found))
        })
    }

    fn differing_value(&self, actual: &Self) -> Option<Difference> {
        self.observations.iter().enumerate().find_map(|(index, expected)| {
            let is_same = |found: &&Observation| {
                (&found.subject, found.lane) == (&expected.subject, expected.lane)
            };
            let found = actual.observations.get(index).filter(is_same).map(|found| &found.value);
            let agrees = found.is_some_and(|found| expected.value.is_refined_by(found));
            (!agrees).then(|| Difference::Value(expected.clone(), found.cloned()))
        })
    }

    fn differing_word(&self, actual: &Self) -> Option<Difference> {
        let places = self.stores().places().chain(actual.stores().places());
        let mut words: Vec<_> =
            places.map(|place| Place { address: place.address & !3, ..place }).collect();
        words.dedup();
        let differs = |&place: &Place| !self.read(place, 32).is_refined_by(&actual.read(place, 32));
        let place = words.into_iter().filter(differs).min()?;
        Some(Difference::Memory(place, self.read(place, 32), actual.read(place, 32)))
    }
}

impl Subject {
    /// In words.
    pub fn describe(&self, registers: &dyn Registers) -> String {
        match *self {
            Self::Watched(index) => format!("result {index}"),
            Self::Returned(reg) => format!("the returned ${}", registers.phys_name(reg)),
            Self::Argument { event, register: None } => format!("the value of event {event}"),
            Self::Argument { event, register: Some(reg) } => {
                format!("the argument ${} of call {event}", registers.phys_name(reg))
            }
            Self::ActiveLanes => "the mask of active lanes".into(),
            Self::Mode => "the mode register".into(),
            Self::StackPointer => "the stack pointer".into(),
        }
    }
}

impl Difference {
    /// In a sentence, in which `?` stands for an undefined digit.
    pub fn describe(&self, registers: &dyn Registers) -> String {
        fn shown(thing: Option<impl fmt::Display>, otherwise: &str) -> String {
            thing.map_or(otherwise.into(), |thing| thing.to_string())
        }
        let concrete = |value: &Value| {
            Value::from_pieces(value.width(), 64, |at, bits| {
                Value::new(bits, value.extract(at, bits).bits())
            })
        };
        match self {
            Self::Ending(expected, found) => {
                format!("it should {expected}, but does {}", shown(found.as_ref(), "not end"))
            }
            Self::Event(index, expected, found) => format!(
                "event {index} should be {}, but is {}",
                shown(expected.as_ref(), "none"),
                shown(found.as_ref(), "missing"),
            ),
            Self::Value(Observation { subject, lane, value }, found) => format!(
                "{} in lane {lane} should be {value}, but is {}",
                subject.describe(registers),
                shown(found.as_ref().map(concrete), "missing"),
            ),
            Self::Memory(place, expected, found) => {
                format!("{place} should hold {expected}, but holds {}", concrete(found))
            }
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Finished => f.write_str("finish"),
            Self::Trapped => f.write_str("trap"),
            Self::Left(block) => write!(f, "stop at the end of {block}"),
        }
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Signal(kind) => write!(f, "signal {kind}"),
            Self::Call { address, lanes } => {
                write!(f, "a call to {address:#x} by lanes {lanes:#x}")
            }
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { owner, address, .. } = self;
        match self.sharing {
            Sharing::Device => write!(f, "global memory at {address:#x}"),
            Sharing::Group => write!(f, "the local memory of work-group {owner} at {address:#x}"),
            Sharing::Lane => write!(f, "the private memory of lane {owner} at {address:#x}"),
        }
    }
}
