//! Reading and writing registers, and moving values between the ways that banks hold them.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use super::memory::{symbol_address, table_entry};
use super::program::Phi;
use super::wave::Running;
use crate::eval::lane::set_bits;
use crate::eval::{Control, Halt, Machine, Special, Value};
use crate::isa::Storage;
use crate::mir::{Operand, OperandFlags, OperandKind, PhysReg, Progress, Symbol};

/// A register: a value for each lane that has written it. A shared value is that of lane 0.
#[derive(Clone, Default)]
pub(super) struct Contents {
    written: u64,
    latest: u32,
    values: SmallVec<[Value; 1]>,
}

impl Contents {
    #[inline]
    fn position(&self, lane: u32) -> Result<usize, usize> {
        let below = (self.written & ((1 << lane) - 1)).count_ones() as usize;
        if self.written >> lane & 1 == 1 { Ok(below) } else { Err(below) }
    }

    /// A lane's value, or without a lane the last one written.
    #[inline]
    fn get(&self, lane: Option<u32>) -> Option<&Value> {
        self.position(lane.unwrap_or(self.latest)).ok().map(|at| &self.values[at])
    }

    #[inline]
    fn set(&mut self, lane: u32, value: Value) {
        match self.position(lane) {
            Ok(at) => self.values[at] = value,
            Err(at) => self.values.insert(at, value),
        }
        (self.written, self.latest) = (self.written | 1 << lane, lane);
    }
}

/// Where values are written.
#[derive(Clone, Copy)]
pub(super) struct Destination {
    operand: Operand,
    /// For a virtual register or the inbox of a phi, its number.
    number: usize,
    pub storage: Storage,
    pub bits: u32,
}

fn units(reg: PhysReg) -> impl Iterator<Item = PhysReg> {
    (0..reg.count.into()).map(move |unit: u16| PhysReg { first: reg.first + unit, count: 1 })
}

impl Running<'_, '_> {
    #[inline]
    pub(super) fn storage(&self, operand: Operand) -> Storage {
        let code = self.code();
        match operand.kind() {
            OperandKind::Reg(_) | OperandKind::Phys(_) => {
                code.subtarget.storage(code.subtarget.bank_of(code.function, operand))
            }
            _ => Storage::Shared,
        }
    }

    #[inline]
    fn register_bits(&self, operand: Operand) -> u32 {
        self.code().subtarget.register_bits(self.code().function, operand)
    }

    #[inline]
    pub(super) fn destination(&self, operand: Operand) -> Destination {
        let (storage, bits) = (self.storage(operand), self.register_bits(operand));
        Destination { operand, number: operand.reg().map_or(0, EntityRef::index), storage, bits }
    }

    /// A value that is meant to be the same in all lanes, even if none is active.
    pub(super) fn read_latest(&mut self, operand: Operand) -> Value {
        self.read_lane(operand, None)
    }

    #[inline]
    pub(super) fn read_lane(&mut self, operand: Operand, lane: Option<u32>) -> Value {
        let Some(reg) = operand.reg() else { return self.read_other(operand, lane) };
        let lane = lane.filter(|_| self.storage(operand) == Storage::PerLane);
        match self.wave.current.registers[reg.index()].get(lane) {
            Some(_) if operand.flags.contains(OperandFlags::UNDEF) => {
                self.garbage(self.register_bits(operand))
            }
            Some(value) if operand.sub.is_whole() => value.clone(),
            Some(value) => value.extract(operand.sub.offset(), operand.sub.bits()),
            None => self.garbage(self.register_bits(operand)),
        }
    }

    fn read_other(&mut self, operand: Operand, lane: Option<u32>) -> Value {
        match operand.kind() {
            OperandKind::Imm(value) => Value::literal(value),
            OperandKind::Block(block) => Value::literal(block.index() as i64),
            OperandKind::Frame(object) => self.wave.current.objects[object].into(),
            OperandKind::Symbol(symbol) => self.symbol_value(symbol).into(),
            OperandKind::Phys(reg) => {
                let lane = lane.filter(|_| self.storage(operand) == Storage::PerLane);
                let parts = units(reg).map(|unit| self.read_unit(unit, lane));
                let whole = parts.reduce(|low, high| low.concat(&high)).unwrap_or_default();
                match operand.sub {
                    sub if sub.is_whole() => whole,
                    sub => whole.extract(sub.offset(), sub.bits()),
                }
            }
            _ => Value::default(),
        }
    }

    fn symbol_value(&self, symbol: Symbol) -> u64 {
        let (function, environment) = (self.code().function, self.code().environment);
        let data = function.symbols[symbol];
        let address = symbol_address(function.text(data.name));
        let flags = data.flags.expand().map_or("", |flags| function.text(flags));
        environment.relocate(flags, address.wrapping_add_signed(data.offset), table_entry(address))
    }

    fn read_unit(&self, unit: PhysReg, lane: Option<u32>) -> Value {
        let word = match self.code().environment.special(unit) {
            Some(Special::Exec(first)) => (self.wave.exec >> first) as u32,
            Some(Special::Mode) => self.wave.mode_register,
            Some(Special::StackPointer) => self.wave.stack_pointer,
            Some(Special::Constant(word)) => word,
            special => {
                if let Some(value) =
                    self.wave.physical.get(&unit.first).and_then(|held| held.get(lane))
                {
                    return value.clone();
                }
                let seed = self.world.outcome.memory.seed.fork(u64::from(unit.first) << 32 | 3);
                seed.word(lane.unwrap_or(0).into()) & if special.is_some() { 1 } else { u32::MAX }
            }
        };
        Value::new(self.register_bits(unit.into()), word.into())
    }

    /// Writes one lane's value, or the shared one. The bits above it become undefined.
    #[inline]
    pub(super) fn write(&mut self, to: Destination, lane: u32, value: Value) {
        let lane = if to.storage == Storage::PerLane { lane } else { 0 };
        let mut value = match value.width() {
            width if width == to.bits => value,
            width @ 1.. if width < to.bits => value.concat(&self.garbage(to.bits - width)),
            _ => value.resized(to.bits),
        };
        if !to.operand.sub.is_whole() {
            value = self
                .read_lane(to.operand.whole(), Some(lane))
                .insert(&value, to.operand.sub.offset());
        }
        if self.world.is_traced {
            self.trace(to, lane, &value);
        }
        match to.operand.phys() {
            Some(reg) => self.write_physical(reg, lane, &value),
            None if to.operand.reg().is_some() => {
                self.wave.current.registers[to.number].set(lane, value)
            }
            None => {}
        }
    }

    #[cold]
    fn trace(&mut self, to: Destination, lane: u32, value: &Value) {
        if let Some(reg) =
            to.operand.reg().filter(|reg| reg.index() == to.number && self.is_in_entry())
        {
            let lane = (to.storage == Storage::PerLane).then_some(lane);
            self.world.outcome.trace.push(super::Write { reg, lane, value: value.clone() });
        }
    }

    fn write_physical(&mut self, reg: PhysReg, lane: u32, value: &Value) {
        for (index, unit) in (0..).zip(units(reg)) {
            let bits = self.register_bits(unit.into());
            let mut part = value.extract(index * bits, bits);
            let special = self.code().environment.special(unit);
            if matches!(special, Some(Special::Exec(_) | Special::Mode)) && !part.is_defined() {
                self.control(Control::Halt(Halt::Undefined("the state of the wave is undefined")));
            }
            match special {
                Some(Special::Exec(first)) => {
                    let others = self.wave.exec & !(u64::from(u32::MAX) << first);
                    self.set_exec(others | part.u64() << first);
                }
                Some(Special::Mode) => self.set_mode_register(part.u32()),
                Some(Special::StackPointer) => self.wave.stack_pointer = part.u32(),
                Some(Special::Constant(_)) => {}
                Some(Special::Flag) | None => {
                    if special.is_some() {
                        part = Value::new(bits, (part.bits() != 0).into())
                            .undefining((!part.is_defined()).into());
                    }
                    self.wave.physical.entry(unit.first).or_default().set(lane, part);
                }
            }
        }
    }

    /// `mask` with the lowest bit of each value in place of the bits of `lanes`.
    pub(super) fn gathered<'v>(
        mask: Value,
        lanes: u64,
        values: impl Iterator<Item = &'v Value>,
    ) -> Value {
        let (mut bits, mut undefined) =
            (mask.u64() & !lanes, mask.undefined_bits() as u64 & !lanes);
        for (lane, value) in set_bits(lanes).zip(values) {
            bits |= (value.u64() & 1) << lane;
            undefined |= (value.undefined_bits() as u64 & 1) << lane;
        }
        Value::new(mask.width(), bits.into()).undefining(undefined.into())
    }

    /// Writes a value for each active lane, as a generic instruction would.
    pub(super) fn give(&mut self, register: Operand, values: &[Value]) {
        let (to, lanes) = (self.destination(register), self.wave.exec);
        match to.storage {
            Storage::LaneMask => {
                let mask = Self::gathered(self.garbage(to.bits), lanes, values.iter());
                self.write(to, 0, mask);
            }
            Storage::Shared => {
                values.iter().take(1).for_each(|value| self.write(to, 0, value.clone()))
            }
            Storage::PerLane => {
                set_bits(lanes)
                    .zip(values)
                    .for_each(|(lane, value)| self.write(to, lane, value.clone()));
            }
        }
    }

    /// Copies for `lanes`. Until selection is over, a boolean keeps its truth from bank to bank.
    pub(super) fn copy(&mut self, to: Destination, from: Operand, lanes: u64) {
        let function = self.code().function;
        let is_boolean =
            |operand| function.progress != Progress::Selected && function.ty(operand).bits() == 1;
        let first = set_bits(lanes).next();
        match (to.storage, self.storage(from)) {
            (Storage::PerLane, storage) => {
                let takes_own_bit = storage == Storage::LaneMask && is_boolean(from);
                for lane in set_bits(lanes) {
                    let value = self.read_lane(from, Some(lane));
                    self.write(
                        to,
                        lane,
                        if takes_own_bit { value.extract(lane, 1) } else { value },
                    );
                }
            }
            (Storage::LaneMask, Storage::Shared | Storage::PerLane) if is_boolean(from) => {
                let values: Vec<_> =
                    set_bits(lanes).map(|lane| self.read_lane(from, Some(lane))).collect();
                let others = Value::new(to.bits, 0).poisoned_if(true);
                self.write(to, 0, Self::gathered(others, lanes, values.iter()));
            }
            (Storage::Shared, Storage::LaneMask) if is_boolean(from) && is_boolean(to.operand) => {
                let mask = self.read_latest(from);
                let any = Value::from(mask.u64() & lanes != 0);
                self.write(to, 0, any.poisoned_if(mask.undefined_bits() as u64 & lanes != 0));
            }
            _ => {
                let value = self.read_lane(from, first);
                self.write(to, 0, value);
            }
        }
    }

    /// A generic phi of booleans merges them lane by lane. A selected one moves whole masks.
    pub(super) fn send_to_phi(&mut self, phi: Phi, value: Operand, lanes: u64) {
        let to = Destination { number: phi.inbox, ..self.destination(phi.result) };
        let merges = phi.is_generic && to.storage == Storage::LaneMask;
        let before = self.wave.current.registers[phi.inbox].get(None).filter(|_| merges).cloned();
        self.copy(to, value, lanes);
        if let Some(before) = before {
            merge(&mut self.wave.current.registers[phi.inbox], &before, !lanes);
        }
    }

    pub(super) fn receive_phi(&mut self, phi: Phi, lanes: u64) {
        let (storage, registers) = (self.storage(phi.result), &mut self.wave.current.registers);
        let (own, inboxes) = registers.split_at_mut(phi.inbox);
        let (Some(reg), inbox) = (phi.result.reg(), &inboxes[0]) else { return };
        let result = &mut own[reg.index()];
        match (storage, inbox.get(None)) {
            (Storage::PerLane, _) if lanes != u64::MAX => {
                for (lane, value) in set_bits(inbox.written).zip(&inbox.values) {
                    if lanes >> lane & 1 == 1 {
                        result.set(lane, value.clone());
                    }
                }
            }
            (Storage::LaneMask, Some(mask)) if phi.is_generic && result.written != 0 => {
                merge(result, mask, lanes)
            }
            _ => result.clone_from(inbox),
        }
    }
}

/// Takes the bits of `lanes` from another mask.
fn merge(contents: &mut Contents, other: &Value, lanes: u64) {
    let Some(own) = contents.get(None) else { return };
    let pick = |own: u128, other: u128| own & !u128::from(lanes) | other & u128::from(lanes);
    let merged = Value::new(own.width(), pick(own.bits(), other.bits()));
    contents.set(0, merged.undefining(pick(own.undefined_bits(), other.undefined_bits())));
}
