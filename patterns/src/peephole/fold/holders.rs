//! Sharing one move of a constant or a scalar register among the instructions of a block.

use amdgpu_target::encoding::{Draft, Place, SourceSet, VccUse, constant_bits, materialize};
use amdgpu_target::formats::is_vector_arithmetic;
use amdgpu_target::prelude::*;
use hashbrown::HashMap;
use isel_core::isa::attributes::{calls, moves_immediate, side_effects};
use isel_core::isa::{OperandClass, OperandType};
use isel_core::mir::{Bank, Block, RegClass};

/// A value, where it was moved to, and the size of that register.
type Move = (Operand, Place, u32);

/// The registers that earlier instructions have read, by what was moved to them.
#[derive(Default)]
pub struct Holders {
    registers: HashMap<Move, (Operand, u32)>,
    /// Counts the stretches of code in which the same lanes are active, and nothing is called.
    stretch: u32,
    block: Option<Block>,
}

impl Holders {
    /// Takes note of a new root.
    #[inline]
    pub fn advance(&mut self, cx: &Context) {
        let root = cx.root();
        let is_barrier = cx.subtarget().is(root.opcode, side_effects.and(calls))
            || root.results().first().and_then(|it| it.phys()).is_some_and(|it| it.overlaps(EXEC));
        if self.block.replace(root.block) != Some(root.block) || is_barrier {
            self.stretch += 1;
        }
    }

    /// A register that holds `value` for the root.
    pub fn find(&self, cx: &Context, value: Operand, place: Place, bits: u32) -> Option<Operand> {
        let &(register, stretch) = self.registers.get(&(value, place, bits))?;
        (stretch == self.stretch && cx.function().def_of(register).is_some()).then_some(register)
    }

    /// The same, or else a new one.
    pub fn provide(
        &mut self,
        emit: &mut Emitter,
        ty: &OperandType,
        value: Operand,
        place: Place,
    ) -> Operand {
        let bits = u32::from(ty.bits).max(32);
        self.find(emit, value, place, bits).unwrap_or_else(|| {
            let register = materialize(emit, ty, value, place);
            shorten_move(emit, register);
            self.registers.insert((value, place, bits), (register, self.stretch));
            register
        })
    }

    /// Has the root read earlier moves in place of its own, and says whether there were any.
    pub fn share(&mut self, emit: &mut Emitter, moved: SourceSet) -> bool {
        let (root, def) = (emit.root().id, emit.subtarget().def(emit.root().opcode));
        let mut has_shared = false;
        for index in moved.members().take_while(|&index| index < def.sources.len()) {
            let (source, ty) = (emit.root().source(index), &def.sources[index].ty);
            let own = source.plain().whole();

            if ty.class != OperandClass::Value || ty.tied || ty.bank == Vcc || ty.bits == 0 {
                continue;
            }
            let Some((value, place, bits)) = move_to(emit, own) else { continue };
            let takes_either = is_vector_arithmetic(def.format) && ty.bank == Bank::NONE;
            let in_vector = takes_either.then(|| self.find(emit, value, Place::Vector, bits));
            match in_vector.flatten().or_else(|| self.find(emit, value, place, bits)) {
                Some(holder) if holder == own => {}
                Some(holder) if takes_either || fits_class_of(emit, holder, own) => {
                    emit.replace_source(root, index, source.reading(holder.with_sub(source.sub)));
                    has_shared = true;
                }
                _ => _ = self.registers.insert((value, place, bits), (own, self.stretch)),
            }
        }
        has_shared
    }
}

/// The move that writes `register`.
#[inline]
fn move_to(cx: &Context, register: Operand) -> Option<Move> {
    let (subtarget, def) = (cx.subtarget(), cx.function().def_of(register)?);
    let value = match def.sources() {
        &[source] if def.opcode == COPY => {
            let is_spread = (cx.bank(source), cx.bank(register)) == (Sgpr, Vgpr);
            // After a loop, a copy has each lane's last value, but the source has the wave's.
            cx.earlier(register).filter(|_| is_spread)?
        }
        _ if subtarget.is(def.opcode, moves_immediate) => constant_bits(cx, register)?.into(),
        _ => return None,
    };
    let place = Place::of(subtarget, cx.function(), register);
    (cx.bank(register) != Vcc)
        .then(|| (value, place, subtarget.register_bits(cx.function(), register)))
}

fn fits_class_of(emit: &mut Emitter, holder: Operand, own: Operand) -> bool {
    match own.reg().map(|reg| emit.function().regs[reg].class) {
        Some(class) if class != RegClass::NONE => emit.constrain(holder, class),
        _ => true,
    }
}

/// A new move stands before the root, where the walk does not come again.
fn shorten_move(emit: &mut Emitter, register: Operand) {
    let shortest = emit.function().def_of(register).and_then(|def| {
        let draft = Draft::of(emit.subtarget(), emit.function(), def)?;
        Some((def.id, draft.encode(emit.subtarget(), VccUse::Never).ok()?))
    });
    if let Some((inst, encoding)) = shortest {
        let header = emit.function_mut().header_mut(inst);
        (header.opcode, header.form) = (encoding.opcode, encoding.form);
    }
}
