//! A tree of instructions that fits one or more patterns, before it has types and registers.

use fastrand::Rng;

use super::fillers::FILLERS;
use crate::isa::attributes::commutative;
use crate::isa::{Opcode, OperandClass, Subtarget};
use crate::mir::{Bank, Type};
use crate::rules::{Constraint, Pattern};

/// ComplexPatterns name themselves in their shapes. Past this depth the first shape is taken.
const MAX_SHAPE_DEPTH: usize = 5;

/// An index into [`Sketch::nodes`].
pub type NodeId = usize;

/// What an operand is.
#[derive(Clone, Debug, Default)]
pub enum Content {
    /// An input of the test.
    #[default]
    Open,
    /// This constant, or any.
    Constant(Option<i64>),
    /// The same as another operand.
    Alias(NodeId),
    Instruction {
        opcode: Opcode,
        result: usize,
        sources: Vec<NodeId>,
    },
}

/// An operand, and what the patterns ask of it.
#[derive(Clone, Debug, Default)]
pub struct Node {
    pub content: Content,
    pub ty: Option<Type>,
    pub bits: Option<u32>,
    pub bank: Option<Bank>,
    pub memory_bits: Option<u32>,
    pub uniform: Option<bool>,
    pub needs_one_use: bool,
    /// Whether it is a register, and not an immediate or a block.
    pub is_value: bool,
}

/// Which shape to take for one of the ComplexPatterns that a rule names itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ForcedShape {
    pub slot: u8,
    pub shape: usize,
}

pub struct Sketch<'a> {
    pub nodes: Vec<Node>,
    subtarget: &'a Subtarget,
    rng: Rng,
    forced: Option<ForcedShape>,
}

/// The names that one pattern has bound, and the fragment that is being expanded.
#[derive(Clone, Copy)]
struct Scope<'s> {
    bound: &'s std::cell::RefCell<Vec<(u8, NodeId)>>,
    fragment: Option<(&'static [Pattern], &'s Scope<'s>)>,
    shape_depth: usize,
}

impl<'a> Sketch<'a> {
    pub const ROOT: NodeId = 0;

    pub fn new(subtarget: &'a Subtarget, rng: Rng, forced: Option<ForcedShape>) -> Self {
        Self { nodes: vec![Node { is_value: true, ..Node::default() }], subtarget, rng, forced }
    }

    /// Makes the tree fit `pattern` too. Fails where that contradicts what it already is.
    pub fn impose(&mut self, pattern: &'static Pattern) -> Option<()> {
        self.impose_whole(Self::ROOT, pattern, 0)
    }

    /// Turns some inputs into constants and small expressions, for guards that ask what is known
    /// of a value.
    pub fn decorate(&mut self, share: f32) {
        for id in 0..self.nodes.len() {
            let node = &self.nodes[id];
            if node.is_value && matches!(node.content, Content::Open) && self.rng.f32() < share {
                let filler = FILLERS[self.rng.usize(..FILLERS.len())];
                self.impose_whole(id, filler.body, MAX_SHAPE_DEPTH);
            }
        }
    }

    /// The node that `id` is an alias of, or else `id`.
    pub fn resolve(&self, id: NodeId) -> NodeId {
        if let Content::Alias(other) = self.nodes[id].content { self.resolve(other) } else { id }
    }

    fn impose_whole(
        &mut self,
        id: NodeId,
        pattern: &'static Pattern,
        shape_depth: usize,
    ) -> Option<()> {
        let bound = &Default::default();
        self.add(id, pattern, Scope { bound, fragment: None, shape_depth }, shape_depth > 0)
    }

    fn add(
        &mut self,
        id: NodeId,
        pattern: &'static Pattern,
        scope: Scope,
        shared: bool,
    ) -> Option<()> {
        let id = self.resolve(id);
        match *pattern {
            Pattern::Any => Some(()),
            Pattern::Constant(value) => self.make_constant(id, Some(value)),
            Pattern::Bind(slot, inner) => {
                let earlier =
                    scope.bound.borrow().iter().find(|bound| bound.0 == slot).map(|bound| bound.1);
                match earlier {
                    Some(earlier) => self.make_alias(id, self.resolve(earlier))?,
                    None => scope.bound.borrow_mut().push((slot, id)),
                }
                self.add(id, inner, scope, shared)
            }
            Pattern::Where(constraints, inner) => {
                constraints.iter().try_for_each(|&constraint| self.constrain(id, constraint))?;
                self.add(id, inner, scope, shared)
            }
            Pattern::Shared(inner) => self.add(id, inner, scope, true),
            Pattern::Ordered(inner) => self.add(id, inner, scope, shared),
            Pattern::Fragment(body, arguments) => {
                self.add(id, body, Scope { fragment: Some((arguments, &scope)), ..scope }, shared)
            }
            Pattern::Parameter(index) => {
                let (arguments, outer) = scope.fragment?;
                self.add(id, &arguments[usize::from(index)], *outer, shared)
            }
            Pattern::Complex(slot, matcher) => {
                let shapes = (matcher.shapes)();
                let forced =
                    self.forced.filter(|forced| scope.shape_depth == 0 && forced.slot == slot);
                let stops = self.rng.usize(..MAX_SHAPE_DEPTH) < scope.shape_depth;
                let shape = match forced {
                    Some(forced) => forced.shape,
                    None if stops || shapes.is_empty() => 0,
                    None => self.rng.usize(..shapes.len()),
                };
                match shapes.get(shape) {
                    Some(shape) if scope.shape_depth <= MAX_SHAPE_DEPTH => {
                        self.impose_whole(id, shape, scope.shape_depth + 1)
                    }
                    _ => Some(()),
                }
            }
            Pattern::Instruction { opcode, result, sources, open } => {
                self.nodes[id].needs_one_use |= !shared;
                let mut operands =
                    self.make_instruction(id, opcode, result.into(), sources.len(), open)?;
                if operands.len() >= 2 && self.subtarget.is(opcode, commutative) && self.rng.bool()
                {
                    operands.swap(0, 1);
                }
                let in_shape = scope.shape_depth > 0;
                operands
                    .into_iter()
                    .zip(sources)
                    .try_for_each(|(id, source)| self.add(id, source, scope, in_shape))
            }
        }
    }

    fn make_instruction(
        &mut self,
        id: NodeId,
        opcode: Opcode,
        result: usize,
        named: usize,
        open: bool,
    ) -> Option<Vec<NodeId>> {
        match &self.nodes[id].content {
            Content::Instruction { opcode: present, result: index, sources } => {
                let fits = sources.len() == named || open && sources.len() > named;
                return ((*present, *index) == (opcode, result) && fits).then(|| sources.clone());
            }
            Content::Open => {}
            _ => return None,
        }
        let def = self.subtarget.def(opcode);
        let count = match def.sources.last() {
            _ if !open => named,
            Some(last) if last.ty.repeated && last.ty.class == OperandClass::Value => {
                named.max([2, 2, 2, 3, 4, 8][self.rng.usize(..6)])
            }
            _ => named.max(def.sources.len() - usize::from(def.is_variadic())),
        };
        let first = self.nodes.len();
        self.nodes.extend((0..count).map(|index| Node {
            is_value: def.source_type(index).is_some_and(|ty| ty.class == OperandClass::Value),
            ..Node::default()
        }));
        let sources: Vec<_> = (first..first + count).collect();
        self.nodes[id].content = Content::Instruction { opcode, result, sources: sources.clone() };
        Some(sources)
    }

    fn make_constant(&mut self, id: NodeId, value: Option<i64>) -> Option<()> {
        let mut known = match self.nodes[id].content {
            Content::Open => None,
            Content::Constant(known) => known,
            _ => return None,
        };
        agree(&mut known, value)?;
        self.nodes[id].content = Content::Constant(known);
        Some(())
    }

    /// Whether `part` is `whole`, or something that it is computed from.
    fn contains(&self, whole: NodeId, part: NodeId) -> bool {
        whole == part
            || match &self.nodes[whole].content {
                Content::Alias(other) => self.contains(*other, part),
                Content::Instruction { sources, .. } => {
                    sources.iter().any(|&source| self.contains(source, part))
                }
                _ => false,
            }
    }

    fn make_alias(&mut self, id: NodeId, earlier: NodeId) -> Option<()> {
        if id == earlier {
            return Some(());
        }
        if self.contains(earlier, id) {
            return None;
        }
        let alias = Node {
            content: Content::Alias(earlier),
            is_value: self.nodes[id].is_value,
            ..Node::default()
        };
        let node = std::mem::replace(&mut self.nodes[id], alias);
        let target = &mut self.nodes[earlier];
        matches!(node.content, Content::Open).then_some(())?;
        agree(&mut target.ty, node.ty)?;
        agree(&mut target.bits, node.bits)?;
        agree(&mut target.bank, node.bank)?;
        agree(&mut target.uniform, node.uniform)
    }

    fn constrain(&mut self, id: NodeId, constraint: Constraint) -> Option<()> {
        let node = &mut self.nodes[id];
        match constraint {
            Constraint::Type(ty) => {
                agree(&mut node.ty, Some(ty)).and(agree(&mut node.bits, Some(ty.bits())))
            }
            Constraint::Bits(bits) => agree(&mut node.bits, Some(bits)),
            Constraint::Bank(bank) => agree(&mut node.bank, Some(bank)),
            Constraint::MemoryBits(bits) => agree(&mut node.memory_bits, Some(bits)),
            Constraint::Uniform(uniform) => agree(&mut node.uniform, Some(uniform)),
            Constraint::IsConstant => self.make_constant(id, None),
        }
    }
}

/// Adds a fact to what is known, unless they differ.
fn agree<T: PartialEq + Copy>(known: &mut Option<T>, fact: Option<T>) -> Option<()> {
    fact.is_none_or(|fact| *known.get_or_insert(fact) == fact).then_some(())
}

/// Each shape of each ComplexPattern that `pattern` names.
pub fn shapes_of(pattern: &Pattern) -> Vec<ForcedShape> {
    match *pattern {
        Pattern::Any | Pattern::Constant(_) | Pattern::Parameter(_) => Vec::new(),
        Pattern::Bind(_, inner)
        | Pattern::Where(_, inner)
        | Pattern::Shared(inner)
        | Pattern::Ordered(inner) => shapes_of(inner),
        Pattern::Instruction { sources, .. } | Pattern::Fragment(_, sources) => {
            sources.iter().flat_map(shapes_of).collect()
        }
        Pattern::Complex(slot, matcher) => {
            (0..(matcher.shapes)().len()).map(|shape| ForcedShape { slot, shape }).collect()
        }
    }
}
