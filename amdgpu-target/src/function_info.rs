//! What a function's `machineFunctionInfo` and its IR say about how it is called.

use std::sync::LazyLock;

use isel_core::isa::Subtarget;
use isel_core::mir::{Denormal, Denormals, FloatMode, Function, PhysReg};
use isel_core::text::yaml::Node;
use isel_core::text::{Header, IrFunction, ReadError};

use crate::registers::{FP_REG, PRIVATE_RSRC_REG, SP_REG};

/// Who calls a function, and how.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CallingConvention {
    /// Another compute function calls it.
    #[default]
    Callable,
    /// `amdgpu_kernel`
    Kernel,
    /// `amdgpu_ps`, `amdgpu_cs` and the other stages of a graphics pipeline.
    Shader,
    /// `amdgpu_gfx`: a shader calls it.
    Graphics,
    /// `amdgpu_cs_chain`: a shader jumps to it.
    Chain,
}

/// Where the hardware or the caller leaves a value such as a work-item's id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Argument {
    /// Its register, unless it is on the stack.
    pub reg: Option<PhysReg>,
    /// Otherwise, its distance from the stack pointer.
    pub offset: u32,
    /// The bits that hold it.
    pub mask: u32,
}

/// The facts of a function that selection and the interpreter need.
#[derive(Clone, Debug)]
pub struct FunctionInfo {
    /// From the IR. Without IR, an entry function counts as a kernel.
    pub calling_convention: CallingConvention,
    /// `isEntryFunction`: the hardware starts it, so its stack starts at zero.
    pub is_entry: bool,
    /// `scratchRSrcReg`: the buffer that holds private memory.
    pub scratch_resource: PhysReg,
    /// `stackPtrOffsetReg`
    pub stack_pointer: PhysReg,
    /// `frameOffsetReg`
    pub frame_pointer: PhysReg,
    /// `argumentInfo`, by keys such as `kernargSegmentPtr` and `workItemIDX`.
    pub arguments: Vec<(String, Argument)>,
    /// `explicitKernArgSize`, in bytes.
    pub kernel_argument_bytes: u64,
    /// `ldsSize`, in bytes.
    pub lds_bytes: u32,
    /// `highBitsOf32BitAddress`
    pub address_high_bits: u32,
    /// `psInputAddr`: which of a pixel shader's first inputs have registers.
    pub pixel_inputs: u32,
    /// The upper end of "amdgpu-flat-work-group-size", where the IR gives one.
    pub max_work_group_size: Option<u32>,
}

impl Default for FunctionInfo {
    fn default() -> Self {
        Self {
            calling_convention: CallingConvention::default(),
            is_entry: false,
            scratch_resource: PRIVATE_RSRC_REG,
            stack_pointer: SP_REG,
            frame_pointer: FP_REG,
            arguments: Vec::new(),
            kernel_argument_bytes: 0,
            lds_bytes: 0,
            address_high_bits: 0,
            pixel_inputs: 0,
            max_work_group_size: None,
        }
    }
}

impl FunctionInfo {
    /// The facts of `function`, or LLVM's defaults where it has none.
    pub fn of(function: &Function) -> &Self {
        static DEFAULT: LazyLock<FunctionInfo> = LazyLock::new(FunctionInfo::default);
        function.target_info::<Self>().unwrap_or_else(|| &DEFAULT)
    }

    /// The entry of `argumentInfo` under this key.
    pub fn argument(&self, key: &str) -> Option<Argument> {
        self.arguments.iter().find(|entry| entry.0 == key).map(|entry| entry.1)
    }

    pub(crate) fn read(
        subtarget: &Subtarget,
        header: &Header,
        ir: Option<IrFunction>,
    ) -> Result<Self, ReadError> {
        let (info, defaults) = (header.get("machineFunctionInfo"), Self::default());
        let register = |node: &Node| match node.text().filter(|name| !name.is_empty()) {
            None => Ok(None),
            Some("$noreg") => Ok(Some(PhysReg::NONE)),
            Some(name) => (name
                .strip_prefix('$')
                .and_then(|name| subtarget.registers.phys_named(name))
                .map(Some))
            .ok_or_else(|| node.error("expected a register")),
        };
        let argument = |(key, node): &(String, Node)| {
            let (offset, mask) =
                (node.get("offset").number_or(0)?, node.get("mask").number_or(u32::MAX)?);
            Ok((key.clone(), Argument { reg: register(node.get("reg"))?, offset, mask }))
        };
        let is_entry = info.get("isEntryFunction").flag_or(false)?;
        let work_group_size = ir.and_then(|ir| ir.attribute("amdgpu-flat-work-group-size"));
        Ok(Self {
            calling_convention: match ir.map(|ir| ir.calling_convention("amdgpu_")) {
                Some(Some("amdgpu_kernel")) => CallingConvention::Kernel,
                Some(Some(name)) if name.starts_with("amdgpu_gfx") => CallingConvention::Graphics,
                Some(Some(name)) if name.starts_with("amdgpu_cs_chain") => CallingConvention::Chain,
                Some(Some(name)) if name.starts_with("amdgpu_") => CallingConvention::Shader,
                _ if is_entry => CallingConvention::Kernel,
                _ => CallingConvention::Callable,
            },
            is_entry,
            scratch_resource: register(info.get("scratchRSrcReg"))?
                .unwrap_or(defaults.scratch_resource),
            stack_pointer: register(info.get("stackPtrOffsetReg"))?
                .unwrap_or(defaults.stack_pointer),
            frame_pointer: register(info.get("frameOffsetReg"))?.unwrap_or(defaults.frame_pointer),
            arguments: info
                .get("argumentInfo")
                .entries()
                .iter()
                .map(argument)
                .collect::<Result<_, ReadError>>()?,
            kernel_argument_bytes: info.get("explicitKernArgSize").number_or(0)?,
            lds_bytes: info.get("ldsSize").number_or(0)?,
            pixel_inputs: info.get("psInputAddr").number_or(0)?,
            address_high_bits: info.get("highBitsOf32BitAddress").number_or(0)?,
            max_work_group_size: work_group_size
                .and_then(|range| range.split_once(',')?.1.trim().parse().ok()),
        })
    }
}

const MODE_KEYS: [&str; 6] = [
    "fp32-input-denormals",
    "fp32-output-denormals",
    "fp64-fp16-input-denormals",
    "fp64-fp16-output-denormals",
    "ieee",
    "dx10-clamp",
];

/// As in LLVM, what `machineFunctionInfo.mode` leaves out is on, whatever the IR says.
pub(crate) fn read_mode(header: &Header) -> Result<FloatMode, ReadError> {
    let mode = header.get("machineFunctionInfo").get("mode");
    // A slip here would silently select for another mode.
    let stray = mode.entries().iter().find(|entry| !MODE_KEYS.contains(&&*entry.0));
    if let Some(node) = stray.map(|entry| &entry.1).or(mode.text().map(|_| mode)) {
        return Err(node.error(format!("`mode` takes the keys {}", MODE_KEYS.join(", "))));
    }
    let [single_in, single_out, other_in, other_out, ieee, clamp] = MODE_KEYS;
    let is_on = |key| mode.get(key).flag_or(true);
    let denormal =
        |key| is_on(key).map(|kept| if kept { Denormal::Kept } else { Denormal::Flushed });
    Ok(FloatMode {
        single: Denormals { input: denormal(single_in)?, output: denormal(single_out)? },
        other: Denormals { input: denormal(other_in)?, output: denormal(other_out)? },
        ieee: is_on(ieee)?,
        clamps_nan: is_on(clamp)?,
    })
}
