//! What the scalar unit can do. Whatever is not listed runs in the vector unit.

use std::sync::LazyLock;

use amdgpu_target::prelude::*;
use isel_core::banks::Unit;
use isel_core::isa::attributes::always_uniform;
use isel_core::isa::{Feature, Subtarget};
use isel_core::mir::{AccessFlags, Function, MemoryAccess};
use smallvec::SmallVec;

/// A set of the shapes that operands can have. Booleans belong to every set.
type Shapes = u8;
const HALF: Shapes = 1;
const PACKED: Shapes = 1 << 1;
const WORD: Shapes = 1 << 2;
const PAIR: Shapes = 1 << 3;
const OTHER: Shapes = 1 << 4;
const ANY: Shapes = Shapes::MAX;

fn shape(ty: Type) -> Shapes {
    match ty.bits() {
        0 | 1 => 0,
        16 => HALF,
        32 if ty.is_vector() => PACKED,
        32 => WORD,
        64 => PAIR,
        _ => OTHER,
    }
}

/// The shapes that all operands must have, what the CPU must have, and the opcodes.
///
/// A scalar form that is longer than the vector one is left out: the 16-bit operations that must
/// extend their sources first, packed arithmetic, and saturation.
#[rustfmt::skip]
const SCALAR_FORMS: &[(Shapes, Option<Feature>, &[Opcode])] = &[
    (ANY, None, &[
        COPY, PHI, IMPLICIT_DEF, G_PHI, G_IMPLICIT_DEF, G_FREEZE, G_CONSTANT, G_FCONSTANT,
        G_CONSTANT_FOLD_BARRIER, G_FRAME_INDEX, G_GLOBAL_VALUE, G_AMDGPU_WAVE_ADDRESS,
        G_ASSERT_ZEXT, G_ASSERT_SEXT, G_ASSERT_ALIGN, G_READCYCLECOUNTER, G_READSTEADYCOUNTER,
        G_BITCAST, G_INTTOPTR, G_PTRTOINT, G_TRUNC, G_ANYEXT, G_ZEXT, G_SEXT, G_SEXT_INREG,
        G_MERGE_VALUES, G_BUILD_VECTOR, G_BUILD_VECTOR_TRUNC, G_CONCAT_VECTORS, G_UNMERGE_VALUES,
        G_EXTRACT, G_INSERT, G_EXTRACT_VECTOR_ELT, G_INSERT_VECTOR_ELT,
        G_SELECT, G_AND, G_OR, G_XOR, G_PTR_ADD, G_PTRMASK, G_FNEG, G_FABS,
        G_LOAD, G_ZEXTLOAD, G_SEXTLOAD,
        G_AMDGPU_S_BUFFER_LOAD, G_AMDGPU_S_BUFFER_LOAD_UBYTE, G_AMDGPU_S_BUFFER_LOAD_SBYTE,
        G_AMDGPU_S_BUFFER_LOAD_USHORT, G_AMDGPU_S_BUFFER_LOAD_SSHORT,
    ]),
    (HALF | WORD | PAIR, None, &[G_ADD, G_SUB, G_MUL, G_SHL]),
    (WORD | PAIR, None, &[
        G_LSHR, G_ASHR, G_UBFX, G_SBFX, G_ICMP, G_BITREVERSE, G_CTPOP, G_CTLZ_ZERO_UNDEF,
        G_CTTZ_ZERO_UNDEF, G_AMDGPU_FFBH_U32, G_AMDGPU_FFBL_B32, G_AMDGPU_S_MUL_U64_U32,
        G_AMDGPU_S_MUL_I64_I32, G_AMDGPU_MAD_U64_U32, G_AMDGPU_MAD_I64_I32,
    ]),
    (WORD, None, &[
        G_UADDO, G_USUBO, G_UADDE, G_USUBE, G_SMIN, G_SMAX, G_UMIN, G_UMAX, G_ABS, AMDGCN_SFFBH,
    ]),
    (WORD, Some(has_scalar_mul_hi), &[G_UMULH, G_SMULH]),
    (HALF | WORD, Some(has_scalar_float), &[
        G_FADD, G_FSUB, G_FMUL, G_FMA, G_STRICT_FADD, G_STRICT_FSUB, G_STRICT_FMUL, G_STRICT_FMA,
        G_FMINNUM_IEEE, G_FMAXNUM_IEEE, G_FCMP, G_FFLOOR, G_FCEIL, G_INTRINSIC_TRUNC,
        G_INTRINSIC_ROUNDEVEN, G_FPEXT, G_FPTRUNC,
    ]),
    (WORD, Some(has_scalar_float), &[G_SITOFP, G_UITOFP, G_FPTOSI, G_FPTOUI]),
];

/// The rows of each opcode.
type Rows = SmallVec<[(Shapes, Option<Feature>); 1]>;

static BY_OPCODE: LazyLock<Vec<Rows>> = LazyLock::new(|| {
    let mut table = Vec::new();
    for &(shapes, feature, opcodes) in SCALAR_FORMS {
        for opcode in opcodes {
            table.resize(table.len().max(opcode.index() + 1), Rows::new());
            table[opcode.index()].push((shapes, feature));
        }
    }
    table
});

/// Where an instruction can run, if its results are uniform.
#[inline]
pub fn unit_of(function: &Function, subtarget: &Subtarget, inst: InstRef) -> Unit {
    let shapes = || inst.operands().iter().fold(0, |all, &it| all | shape(function.ty(it)));
    let fits = |&(allowed, feature): &(Shapes, Option<Feature>)| {
        feature.is_none_or(|feature| subtarget.has(feature))
            && (allowed == ANY || shapes() & !allowed == 0)
    };
    let is_listed = BY_OPCODE.get(inst.opcode.index()).is_some_and(|rows| rows.iter().any(fits));
    let is_scalar = is_listed
        && match inst.opcode {
            G_LOAD | G_ZEXTLOAD | G_SEXTLOAD => {
                inst.memory().is_some_and(|memory| is_scalar_memory(subtarget, memory))
            }
            // Ordering two pairs takes one vector instruction, and several scalar ones.
            G_ICMP if function.ty(inst.source(1)).bits() == 64 => {
                matches!(inst.source(0).predicate(), Some(EQ | NE))
            }
            _ => true,
        };
    match is_scalar {
        true => Unit::Either,
        false if subtarget.is(inst.opcode, always_uniform) => Unit::Shared,
        false if subtarget.def(inst.opcode).result_bank(0) == Sgpr => Unit::Shared,
        false => Unit::PerLane,
    }
}

/// The scalar cache does not see vector stores, and drops the low bits of an address.
fn is_scalar_memory(subtarget: &Subtarget, memory: &MemoryAccess) -> bool {
    let has = |flags| memory.flags.intersects(flags);
    let is_unchanging = match memory.space {
        CONSTANT | CONSTANT_32BIT => true,
        GLOBAL => has(AccessFlags::INVARIANT | AccessFlags::UNCLOBBERED) && memory.is_simple(),
        _ => false,
    };
    let bytes = u64::from(memory.ty.bits() / 8);
    let needed = if subtarget.has(has_all_scalar_load_sizes) { bytes.clamp(1, 4) } else { 4 };
    let is_widened = bytes < needed;
    is_unchanging
        && memory.align() >= needed
        && !has(AccessFlags::ATOMIC)
        && (memory.is_simple() || !is_widened)
}
