//! An instruction selector for AMDGPU that reads and writes LLVM's MIR.

pub use patterns::pipeline;
