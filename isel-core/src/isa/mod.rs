//! What a target declares, and the [`Subtarget`] that resolves it for one CPU.

mod attribute;
mod checks;
mod feature;
mod opcode;
mod operand_type;
mod registers;
mod spelling;
mod subtarget;
mod target;

pub use attribute::{Attribute, Properties, attributes};
pub use feature::{Cpu, Feature, FeatureSet, Requirement};
pub use opcode::{Execution, Format, InstructionSet, Opcode, OpcodeDef, SourceDef};
pub use operand_type::{Number, OperandClass, OperandType, operand_types};
pub use registers::{BankDef, Registers, Storage};
pub use spelling::{FieldCodec, Form, Slot, Spelling};
pub use subtarget::{Subtarget, UnknownCpu};
pub use target::Target;
