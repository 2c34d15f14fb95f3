//! Machine IR in memory.
//!
//! Everything is a dense id into a flat array of its [`Function`]. A register knows its definition
//! and how many uses it has, but not which: the engine never needs a list of users.
//!
//! An instruction holds the operands of its declaration and nothing else. What only the text
//! form has (modifier words, `implicit $exec`, an intrinsic's name) comes from its
//! [`Spelling`](crate::isa::Spelling).

mod block;
mod builder;
mod function;
mod ids;
mod inst;
mod memory;
mod mode;
mod names;
mod operand;
mod predicate;
mod register;
mod ty;
mod verify;

pub use block::{BlockData, Edge};
pub use builder::{Builder, Phi, Value};
pub use function::{FrameObject, Function, Origin, Progress, SymbolData};
pub use ids::{Access, Block, FrameIndex, Inst, OriginId, Reg, RuleId, Symbol, Text};
pub use inst::{InstFlags, InstHeader, InstRef};
pub use memory::{AccessFlags, MemoryAccess};
pub use mode::{Denormal, Denormals, FloatMode};
pub use names::{Names, RegName};
pub use operand::{
    Modifiers, Operand, OperandDetails, OperandFlags, OperandKind, sign_extend, zero_extend,
};
pub use predicate::{Predicate, predicates};
pub use register::{Bank, PhysReg, RegClass, RegInfo, SubReg};
pub use ty::{AddressSpace, Type, types};
pub(crate) use verify::broken_type_rule;
pub use verify::{VerifyError, verify};
