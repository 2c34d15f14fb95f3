//! The instructions that random functions are made of. All are legal as LLVM's legalizer has it.

use amdgpu_target::features::has_packed_math;
use isel_core::isa::Subtarget;

/// Each is a few instructions, of which the last gives the value. An instruction starts with the
/// kinds of its results.
///
/// `A|B` is a choice, and `$kind` any value of that kind. `#N` is a constant amount for a shift of
/// N bits, and `?N` one that is computed. `^0` is the result of the first instruction, and `^0'`
/// its second result.
const COMMON: &[&str] = &[
    "i32 G_ADD|G_SUB|G_MUL|G_AND|G_OR|G_XOR $i32, $i32",
    "i32 G_ADD|G_AND|G_OR|G_XOR $i32, $i32",
    "i32 G_SMIN|G_SMAX|G_UMIN|G_UMAX|G_UMULH|G_SMULH|G_UADDSAT|G_USUBSAT $i32, $i32",
    "i32 G_SHL|G_LSHR|G_ASHR $i32, #32",
    "i32 G_SHL|G_LSHR|G_ASHR $i32, #32|?32",
    "i32 G_FSHR $i32, $i32, $i32|#32",
    "i32 G_UBFX|G_SBFX $i32, #32, #32",
    "i32 G_SEXT_INREG $i32, 1|8|16|24",
    "i32 G_ABS|G_BSWAP|G_BITREVERSE|G_FREEZE $i32",
    "i32 G_CTPOP|G_AMDGPU_FFBH_U32|G_AMDGPU_FFBL_B32 $i32|$i64",
    "i32 G_ZEXT|G_SEXT $i16|$f16|$bool",
    "i32 G_TRUNC $i64",
    "i32 G_BITCAST $pair|$halves",
    "i32 G_FPTOSI|G_FPTOUI $f32|$f64",
    "i32 G_SELECT $bool, $i32|$f32, $i32",
    "i32 i32 G_UNMERGE_VALUES $i64|$f64; i32 COPY ^0|^0'",
    "i32 bool G_UADDO|G_USUBO $i32, $i32; i32 bool G_UADDE|G_USUBE $i32, $i32, ^0'",
    "i32 G_INTRINSIC intrinsic(@llvm.amdgcn.mul.u24)|intrinsic(@llvm.amdgcn.mul.i24), $i32, $i32",
    "i32 G_LOAD $global :: (load (s32), addrspace 1)",
    "i32 G_ZEXTLOAD|G_SEXTLOAD $global :: (load (s8)|(s16), addrspace 1)",
    "i16 G_ADD|G_SUB|G_MUL|G_AND|G_OR|G_XOR $i16, $i16",
    "i16 G_SMIN|G_SMAX|G_UMIN|G_UMAX|G_UADDSAT|G_USUBSAT $i16, $i16",
    "i16 G_SHL|G_LSHR|G_ASHR $i16, #16|#16|?16",
    "i16 G_TRUNC $i32|$i32|$i64",
    "i32 G_LSHR $i32, #32; i16 G_TRUNC ^0",
    "i16 G_ZEXT|G_SEXT $bool",
    "i16 G_SELECT $bool, $i16|$f16, $i16",
    "i64 G_AND|G_OR|G_XOR $i64, $i64",
    "i64 G_SHL|G_LSHR|G_ASHR $i64, #64|#64|?64",
    "i64 G_ZEXT|G_SEXT $i32|$i32|$i16|$bool",
    "i64 G_SEXT_INREG $i64, 8|16|32|40",
    "i64 G_UBFX|G_SBFX $i64, #64, #64",
    "i64 G_MERGE_VALUES $i32, $i32",
    "i64 G_SELECT $bool, $i64|$f64, $i64",
    "i64 bool G_AMDGPU_MAD_U64_U32|G_AMDGPU_MAD_I64_I32 $i32, $i32, $i64",
    "i32 bool G_UADDO $i32, $i32; i32 bool G_UADDE $i32, $i32, ^0'; i64 G_MERGE_VALUES ^0, ^1",
    "f32 G_FADD|G_FSUB|G_FMUL|G_FMINNUM_IEEE|G_FMAXNUM_IEEE $f32, $f32",
    "f32 G_FMA $f32, $f32, $f32",
    "f32 G_FNEG|G_FABS|G_FCANONICALIZE $f32",
    "f32 G_FFLOOR|G_FCEIL|G_INTRINSIC_TRUNC|G_INTRINSIC_ROUNDEVEN $f32",
    "f32 G_INTRINSIC intrinsic(@llvm.amdgcn.rcp)|intrinsic(@llvm.amdgcn.fract), $f32",
    "f32 G_FLDEXP $f32, #32|$i32",
    "f32 G_FPEXT $f16",
    "f32 G_FPTRUNC $f64",
    "f32 G_SITOFP|G_UITOFP $i32",
    "f32 G_SELECT $bool, $f32, $f32|$f32|$i32",
    "f16 G_FADD|G_FSUB|G_FMUL|G_FMINNUM_IEEE|G_FMAXNUM_IEEE $f16, $f16",
    "f16 G_FMA $f16, $f16, $f16",
    "f16 G_FNEG|G_FABS|G_FCANONICALIZE|G_FFLOOR $f16|$f16|$i16",
    "f16 G_FPTRUNC $f32",
    "f16 G_SELECT $bool, $f16, $f16",
    "i32 G_BITCAST $halves; f16 G_TRUNC ^0",
    "i32 G_BITCAST $halves; i32 G_CONSTANT i32 16; i32 G_LSHR ^0, ^1; f16 G_TRUNC ^2",
    "f64 G_FADD|G_FMUL|G_FMINNUM_IEEE|G_FMAXNUM_IEEE $f64, $f64",
    "f64 G_FMA $f64, $f64, $f64",
    "f64 G_FNEG|G_FABS|G_FCANONICALIZE|G_FFLOOR $f64|$f64|$i64",
    "f64 G_FPEXT|G_SITOFP|G_UITOFP $f32",
    "f64 G_SELECT $bool, $f64, $f64",
    "pair G_BITCAST $i32",
    "pair G_AND|G_OR|G_XOR $pair, $pair",
    "pair G_SELECT $bool, $pair, $pair",
    "halves G_BITCAST $i32|$f32",
    "halves G_FNEG|G_FABS $halves",
    "bool G_ICMP INTEGER_PREDICATE, $i32, $i32",
    "bool G_ICMP INTEGER_PREDICATE, $i16, $i16",
    "bool G_ICMP INTEGER_PREDICATE, $i64, $i64",
    "bool G_FCMP FLOAT_PREDICATE, $f32, $f32",
    "bool G_FCMP FLOAT_PREDICATE, $f16, $f16",
    "bool G_FCMP FLOAT_PREDICATE, $f64, $f64",
    "bool G_IS_FPCLASS $f16|$f32|$f64, 3|96|144|504|516",
    "bool G_AND|G_OR|G_XOR $bool, $bool",
    "bool G_AND|G_OR|G_XOR $bool, $bool",
    "bool G_TRUNC $i32|$i16",
    "i32 bool G_UADDO|G_USUBO $i32, $i32; bool COPY ^0'",
    "global G_PTR_ADD $global, $i64",
    "i64 G_ZEXT|G_SEXT $i32; global G_PTR_ADD $global, ^0",
    "i64 G_CONSTANT i64 4|-8|2044|4096|-4100|1048576; global G_PTR_ADD $global, ^0",
];

const PACKED: &[&str] = &[
    "pair G_ADD|G_SUB|G_MUL|G_SMIN|G_SMAX|G_UMIN|G_UMAX $pair, $pair",
    "pair G_UADDSAT|G_SADDSAT|G_USUBSAT|G_SSUBSAT $pair, $pair",
    "pair G_BUILD_VECTOR #16, #16; pair G_SHL|G_LSHR|G_ASHR $pair, ^0",
    "pair G_BUILD_VECTOR $i16, $i16|$f16",
    "halves G_FADD|G_FMUL|G_FMINNUM_IEEE|G_FMAXNUM_IEEE $halves, $halves|$halves|$pair",
    "halves G_FMA $halves, $halves, $halves",
    "halves G_FCANONICALIZE $halves",
    "halves G_BUILD_VECTOR $f16, $f16",
];

const INTEGER_PREDICATES: &str = "eq ne eq ne ult ule ugt uge slt sle sgt sge";
const FLOAT_PREDICATES: &str = "oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une";

/// The operations that a CPU has.
pub fn operations(subtarget: &Subtarget) -> Vec<String> {
    let choice = |kind: &str, names: &str| {
        names.split(' ').map(|name| format!("{kind}({name})")).collect::<Vec<_>>().join("|")
    };
    let packed = if subtarget.has(has_packed_math) { PACKED } else { &[] };
    let spell_out = |text: &&str| {
        text.replace("INTEGER_PREDICATE", &choice("intpred", INTEGER_PREDICATES))
            .replace("FLOAT_PREDICATE", &choice("floatpred", FLOAT_PREDICATES))
    };
    COMMON.iter().chain(packed).map(spell_out).collect()
}
