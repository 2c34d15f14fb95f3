//! Gives each value of a sketch a type and a bank, by trial and error from the root down.

use fastrand::Rng;
use smallvec::{SmallVec, smallvec};

use super::machine::Machine;
use super::sketch::{Content, NodeId, Sketch};
use super::{Signature, ValueKind};
use crate::generic::{G_EXTRACT, G_INSERT, G_UNMERGE_VALUES};
use crate::isa::{Execution, Opcode, OperandType, Storage};
use crate::mir::{Bank, Block, Function, InstHeader, Operand, Type, broken_type_rule};

/// How often the operands of one instruction are drawn.
const DRAWS: usize = 24;
/// How many draws one sketch may take in all.
const BUDGET: usize = 400;

const NO_VALUE: ValueKind = ValueKind { ty: Type::NONE, bank: Bank::NONE };

type Kinds = SmallVec<[ValueKind; 4]>;

/// The kinds of a sketch's values.
pub struct Typing {
    /// By node.
    pub kinds: Vec<ValueKind>,
    /// By node: for an instruction, all its results.
    pub results: Vec<Kinds>,
}

struct Solver<'a> {
    sketch: &'a Sketch<'a>,
    machine: &'a Machine,
    rng: &'a mut Rng,
    is_strict: bool,
    budget: usize,
    typing: Typing,
    /// Where instructions are made for the verifier to look at.
    scratch: Function,
}

impl Typing {
    /// With `is_strict`, only instructions that the target says can occur.
    pub fn solve(
        sketch: &Sketch,
        machine: &Machine,
        rng: &mut Rng,
        is_strict: bool,
    ) -> Option<Self> {
        let count = sketch.nodes.len();
        let typing = Self { kinds: vec![NO_VALUE; count], results: vec![Kinds::new(); count] };
        let mut solver = Solver {
            sketch,
            machine,
            rng,
            is_strict,
            budget: BUDGET,
            typing,
            scratch: Function::default(),
        };
        solver.solve(Sketch::ROOT)?;
        // An operand that stands twice was drawn once for each place.
        let kinds = &solver.typing.kinds;
        let is_alike = |id| kinds[id] == kinds[sketch.resolve(id)];
        (0..count).all(is_alike).then_some(solver.typing)
    }
}

impl Solver<'_> {
    fn solve(&mut self, id: NodeId) -> Option<()> {
        let Content::Instruction { opcode, result, ref sources } = self.sketch.nodes[id].content
        else {
            return Some(());
        };
        for _ in 0..DRAWS {
            self.budget = self.budget.checked_sub(1)?;
            let Some((results, operands)) = self.draw(id, opcode, result, sources) else {
                continue;
            };
            if !self.accepts(Signature { opcode, results: &results, sources: &operands }) {
                continue;
            }
            self.typing.kinds[id] = results.get(result).copied().unwrap_or(NO_VALUE);
            self.typing.results[id] = results;
            for (&source, kind) in sources.iter().zip(operands) {
                self.typing.kinds[source] = kind;
            }
            if sources.iter().all(|&source| self.solve(source).is_some()) {
                return Some(());
            }
        }
        None
    }

    fn accepts(&mut self, signature: Signature) -> bool {
        let Signature { opcode, results, sources } = signature;
        if self.is_strict && !self.machine.domain.can_occur(&self.machine.subtarget, signature) {
            return false;
        }
        // Any width or offset will do here, as long as it is valid.
        let number = Operand::from(!matches!(opcode, G_EXTRACT | G_INSERT));
        let mut operand = |&kind: &ValueKind| match kind {
            NO_VALUE => number,
            _ => self.scratch.add_reg(kind.ty, kind.bank).into(),
        };
        let [results, sources] = [results, sources]
            .map(|kinds| kinds.iter().map(&mut operand).collect::<SmallVec<[_; 4]>>());
        let inst =
            self.scratch.create(InstHeader::new(opcode, Block::from_u32(0)), &results, &sources);
        broken_type_rule(&self.scratch, self.scratch.inst(inst)).is_none()
    }

    fn draw(
        &mut self,
        id: NodeId,
        opcode: Opcode,
        result: usize,
        sources: &[NodeId],
    ) -> Option<(Kinds, Kinds)> {
        let def = self.machine.subtarget.def(opcode);
        let mut variables = [Type::NONE; 3];
        // What the patterns have fixed comes first, so that the rest follows it.
        for (index, &source) in sources.iter().enumerate() {
            let variable = def.source_type(index).and_then(|declared| declared.variable);
            if let (Some(variable), Some(ty)) =
                (variable, self.sketch.nodes[self.sketch.resolve(source)].ty)
            {
                variables[usize::from(variable)] = ty;
            }
        }
        let mut results: Kinds = smallvec![NO_VALUE; def.results.len()];
        let wanted = result.min(results.len().saturating_sub(1));
        let mut order: SmallVec<[usize; 2]> = (0..results.len()).collect();
        order.sort_by_key(|&index| index != wanted);
        for index in order {
            let declared = OperandType { bank: def.result_bank(index), ..def.results[index] };
            results[index] = match index == wanted {
                true if id != Sketch::ROOT => {
                    self.adopt(self.typing.kinds[id], &declared, &mut variables)?
                }
                true => self.pick(Some(id), &declared, &mut variables, Bank::NONE)?,
                false => self.pick(None, &declared, &mut variables, results[wanted].bank)?,
            };
        }

        let near = results.first().map_or(Bank::NONE, |first| first.bank);
        let is_scalar = def.format.execution == Execution::PerWave;
        let mut operands = Kinds::new();
        for (index, &source) in sources.iter().enumerate() {
            let (mut declared, twin) = (*def.source_type(index)?, self.sketch.resolve(source));
            if is_scalar && declared.bank == Bank::NONE {
                declared.bank = def.format.result_bank;
            }
            let earlier =
                sources[..index].iter().position(|&other| self.sketch.resolve(other) == twin);
            operands.push(match earlier {
                _ if !self.sketch.nodes[source].is_value => NO_VALUE,
                Some(earlier) => operands[earlier],
                None if twin != source && self.typing.kinds[twin] != NO_VALUE => {
                    self.adopt(self.typing.kinds[twin], &declared, &mut variables)?
                }
                None => self.pick(Some(twin), &declared, &mut variables, near)?,
            });
        }
        if opcode == G_UNMERGE_VALUES {
            let count = operands.first()?.ty.bits() / results[0].ty.bits();
            results = smallvec![results[0]; count as usize];
        }
        (result == 0 || result < results.len()).then_some((results, operands))
    }

    /// Takes a kind that has been decided elsewhere, if the declaration allows it.
    fn adopt(
        &self,
        kind: ValueKind,
        declared: &OperandType,
        variables: &mut [Type; 3],
    ) -> Option<ValueKind> {
        self.fits(kind, declared, variables).then(|| {
            if let Some(variable) = declared.variable {
                variables[usize::from(variable)] = kind.ty;
            }
            kind
        })
    }

    fn fits(&self, kind: ValueKind, declared: &OperandType, variables: &[Type; 3]) -> bool {
        let bound =
            declared.variable.map_or(Type::NONE, |variable| variables[usize::from(variable)]);
        let is_mask = self.machine.subtarget.storage(kind.bank) == Storage::LaneMask;
        (bound == Type::NONE || bound == kind.ty)
            && (declared.bits == 0 || u32::from(declared.bits) == kind.ty.bits())
            && (declared.bank == Bank::NONE || declared.bank == kind.bank)
            && (!is_mask || kind.ty.bits() == 1)
    }

    /// Draws a kind that suits the node and the declaration. The bank `near` is the likeliest.
    fn pick(
        &mut self,
        id: Option<NodeId>,
        declared: &OperandType,
        variables: &mut [Type; 3],
        near: Bank,
    ) -> Option<ValueKind> {
        let node = id.map(|id| &self.sketch.nodes[id]);
        let bound = declared.variable.map(|variable| variables[usize::from(variable)]);
        let exact = node.and_then(|node| node.ty).or(bound.filter(|&ty| ty != Type::NONE));
        let produced = node.and_then(|node| match node.content {
            Content::Instruction { opcode, result, .. } => {
                let def = self.machine.subtarget.def(opcode);
                Some(OperandType {
                    bank: def.result_bank(result),
                    variable: None,
                    ..*def.result_type(result)?
                })
            }
            _ => None,
        });
        let suits = |kind: &ValueKind| {
            let is_shared = self.machine.subtarget.storage(kind.bank) == Storage::Shared;
            self.fits(*kind, declared, variables)
                && produced.is_none_or(|produced| self.fits(*kind, &produced, variables))
                && node.is_none_or(|node| {
                    node.bits.is_none_or(|bits| bits == kind.ty.bits())
                        && node.bank.is_none_or(|bank| bank == kind.bank)
                        && !(is_shared && node.uniform == Some(false))
                        && !(matches!(node.content, Content::Constant(_)) && kind.ty.bits() > 64)
                })
        };
        let listed =
            self.machine.kinds.iter().copied().filter(|kind| exact.is_none_or(|ty| ty == kind.ty));
        let mut choices: SmallVec<[ValueKind; 64]> = listed.filter(suits).collect();
        if choices.is_empty() {
            // A rule may name a type that the domain does not list.
            let bits = node
                .and_then(|node| node.bits)
                .or(Some(declared.bits.into()).filter(|&bits| bits != 0));
            let ty = exact.or(bits.map(Type::scalar))?;
            let banks = 0..self.machine.subtarget.registers.banks().len() as u8;
            choices.extend(banks.map(|bank| ValueKind { ty, bank: Bank(bank) }).filter(suits));
        }
        if self.rng.u8(..3) != 0 && choices.iter().any(|kind| kind.bank == near) {
            choices.retain(|kind| kind.bank == near);
        }
        let kind = self.rng.choice(choices)?;
        self.adopt(kind, declared, variables)
    }
}
