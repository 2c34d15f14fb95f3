//! What the interpreter needs in order to run AMDGPU code.

mod calling;
mod dispatch;
mod environment;

pub(crate) use environment::AmdgpuEnvironment;
pub use environment::{PRIVATE_APERTURE, SHARED_APERTURE};
