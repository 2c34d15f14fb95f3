//! Running one instruction.

use super::wave::Running;
use crate::eval::lane::set_bits;
use crate::eval::{Control, Halt, Lane, Machine, Meaning, Value};
use crate::generic::{COPY, FOREIGN, INSERT_SUBREG, REG_SEQUENCE};
use crate::isa::attributes::{generic, loads, stores};
use crate::isa::{Execution, Storage};
use crate::mir::{InstRef, Operand, OperandKind};

impl Running<'_, '_> {
    #[inline]
    pub(super) fn step(&mut self, inst: InstRef) {
        let subtarget = self.code().subtarget;
        match (inst.opcode, inst.sources()) {
            (COPY, &[from, ..]) => {
                self.copy(self.destination(inst.result(0)), from, self.wave.exec)
            }
            (REG_SEQUENCE, parts) => self.assemble(inst.result(0), None, parts),
            (INSERT_SUBREG, [whole, part @ ..]) => {
                self.assemble(inst.result(0), Some(*whole), part)
            }
            (opcode, _) => match &subtarget.def(opcode).meaning {
                Some(meaning) => self.run_meaning(inst, meaning),
                None => self.control(Control::Halt(Halt::NoMeaning(self.name_of(inst)))),
            },
        }
    }

    fn name_of(&self, inst: InstRef) -> String {
        let (function, subtarget) = (self.code().function, self.code().subtarget);
        let written =
            inst.origin.expand().and_then(|origin| function.origins[origin].mnemonic.expand());
        match written {
            Some(name) if inst.opcode == FOREIGN => function.text(name).into(),
            _ => subtarget.intrinsic(inst.opcode).unwrap_or(subtarget.def(inst.opcode).name).into(),
        }
    }

    /// The active lanes, or the one lane that stands for the wave.
    fn runners(&self, is_per_lane: bool) -> u64 {
        let exec = self.wave.exec;
        if is_per_lane { exec } else { (exec & exec.wrapping_neg()).max(1) }
    }

    /// Puts values, each followed by a subregister index, into `base`.
    fn assemble(&mut self, result: Operand, base: Option<Operand>, parts: &[Operand]) {
        let to = self.destination(result);
        for lane in set_bits(self.runners(to.storage == Storage::PerLane)) {
            let mut whole = self.garbage(to.bits);
            if let Some(base) = base {
                whole = whole.insert(&self.read(base, lane), 0);
            }
            for pair in parts.chunks_exact(2) {
                if let OperandKind::SubReg(sub) = pair[1].kind() {
                    whole =
                        whole.insert(&self.read(pair[0], lane).resized(sub.bits()), sub.offset());
                }
            }
            self.write(to, lane, whole);
        }
    }

    /// Whether a result is one bit of a mask for each lane.
    fn is_lane_bit(&self, inst: InstRef, index: usize) -> bool {
        let subtarget = self.code().subtarget;
        match self.storage(inst.result(index)) {
            Storage::PerLane => false,
            storage if subtarget.is(inst.opcode, generic) => storage == Storage::LaneMask,
            _ => subtarget.def(inst.opcode).result_type(index).is_some_and(|ty| ty.bits == 1),
        }
    }

    fn is_per_lane(&self, inst: InstRef) -> bool {
        let subtarget = self.code().subtarget;
        let differs = |index| {
            self.storage(inst.result(index)) == Storage::PerLane || self.is_lane_bit(inst, index)
        };
        match (subtarget.def(inst.opcode).format.execution, inst.results().len()) {
            (Execution::PerWave, _) => false,
            (Execution::PerLane, 0) => true,
            (Execution::ByBank, 0) => subtarget.is(inst.opcode, loads.and(stores)),
            (_, count) => (0..count).any(differs) || subtarget.is(inst.opcode, stores),
        }
    }

    /// Every lane reads its sources before any result is written.
    fn run_meaning(&mut self, inst: InstRef, meaning: &Meaning) {
        let (code, exec, is_per_lane) = (self.code(), self.wave.exec, self.is_per_lane(inst));
        let runners = self.runners(is_per_lane);
        let mut results = std::mem::take(&mut self.results);
        let mut lane = Lane::new(code.subtarget, code.function, inst, self.wave.mode, self);
        for index in set_bits(runners) {
            lane.index = index;
            lane.execute(meaning, &mut results);
        }
        let count = inst.results().len();
        for (index, result) in inst.results().iter().enumerate() {
            let to = self.destination(result.plain());
            let values = results.iter_mut().skip(index).step_by(count);
            if is_per_lane && self.is_lane_bit(inst, index) {
                let is_generic = code.subtarget.is(inst.opcode, generic);
                let others = Value::new(code.subtarget.lanes(), 0).poisoned_if(is_generic);
                self.write(to, 0, Self::gathered(others, exec, values.map(|value| &*value)));
            } else if is_per_lane {
                let writers = if to.storage == Storage::PerLane { usize::MAX } else { 1 };
                for (lane, value) in set_bits(exec).zip(values).take(writers) {
                    self.write(to, lane, std::mem::take(value));
                }
            } else {
                for lane in set_bits(if to.storage == Storage::PerLane { exec } else { 1 }) {
                    self.write(to, lane, results[index].clone());
                }
            }
        }
        results.clear();
        self.results = results;
    }
}
