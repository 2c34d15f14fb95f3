//! Mistakes that selectors have made, each as a test of the right value from generic code.
//! Those of operand folding are in `patterns/tests/folding`. The numbers are LLVM's reports.

use isel::eval::{Program, Seed, Start, Value, ieee};
use isel::mir::{Denormal, Denormals, FloatMode};
use isel::prelude::vgprs;
use isel::text::{body_to_string, read_body};

const TWO: u32 = 0x4000_0000;
const MINUS_ZERO: u32 = 0x8000_0000;
const QUIET_NAN: u32 = 0x7fc0_0000;

/// Code that computes `%r` from the words `%a`, `%b` and `%c`, whose low halves are `%x`, `%y`
/// and `%z`.
struct Selected {
    text: String,
    result: Value,
}

#[track_caller]
fn run(cpu: &str, mode: FloatMode, code: &str, inputs: [u32; 3]) -> Selected {
    run_in_lanes(cpu, mode, code, |_| inputs)
}

/// Runs lanes 1 and 3, and gives the result of the first.
#[track_caller]
fn run_in_lanes(
    cpu: &str,
    mode: FloatMode,
    code: &str,
    inputs: impl Fn(u32) -> [u32; 3],
) -> Selected {
    let selector = isel::selector(cpu).unwrap();
    let body = format!(
        "%a:_(s32) = COPY $vgpr0\n%b:_(s32) = COPY $vgpr1\n%c:_(s32) = COPY $vgpr2
         %x:_(s16) = G_TRUNC %a\n%y:_(s16) = G_TRUNC %b\n%z:_(s16) = G_TRUNC %c
         {code}\n$vgpr0 = COPY %r\nSI_RETURN implicit $vgpr0"
    );
    let mut function = read_body(selector.subtarget(), &body).unwrap();
    function.mode = mode;
    selector.select(&mut function).unwrap();
    let mut start = Start::new(Seed::new(1), 0b1010);
    for index in 0..3 {
        start.wave().set(vgprs(index, 1), |lane| inputs(lane)[usize::from(index)].into());
    }
    let outcome = Program::of(&function, selector.subtarget()).run(&start, &[vgprs(0, 1).into()]);
    let result = outcome.watched(0).next().unwrap().clone();
    Selected { text: body_to_string(&function, selector.subtarget()), result }
}

impl Selected {
    #[track_caller]
    fn gives(self, expected: u32) -> Self {
        assert_eq!(self.result, expected.into(), "{}", self.text);
        self
    }

    #[track_caller]
    fn gives_quiet_nan(self, bits: u32) {
        assert!(ieee::is_certain_nan(&self.result.resized(bits)), "{}: {}", self.result, self.text);
    }

    #[track_caller]
    fn with(self, opcode: &str) {
        assert!(self.text.contains(opcode), "no {opcode} in\n{}", self.text);
    }
}

fn plain(cpu: &str, code: &str, inputs: [u32; 3]) -> Selected {
    run(cpu, FloatMode::default(), code, inputs)
}

/// Asserts the value where the code becomes a mix instruction of either kind.
#[track_caller]
fn mix_gives(code: &str, inputs: [u32; 3], expected: u32) {
    let flushed = Denormals::both(Denormal::Flushed);
    let flushing = FloatMode { single: flushed, other: flushed, ..FloatMode::default() };
    run("gfx900", flushing, code, inputs).gives(expected).with("V_MAD_MIX");
    plain("gfx906", code, inputs).gives(expected).with("V_FMA_MIX");
}

/// 180169.
#[test]
fn a_difference_as_mix_negates_the_subtrahend() {
    let (wide, five) = ("%w:_(s32) = G_FPEXT %x\n", [0x4500, TWO, 0]);
    mix_gives(&format!("{wide}%r:_(s32) = G_FSUB %w, %b"), five, 3f32.to_bits());
    mix_gives(&format!("{wide}%r:_(s32) = G_FSUB %b, %w"), five, (-3f32).to_bits());
}

/// 180210 and 214544.
#[test]
fn a_product_as_mix_keeps_a_negative_zero() {
    mix_gives("%w:_(s32) = G_FPEXT %x\n%r:_(s32) = G_FMUL %w, %b", [0x8000, TWO, 0], MINUS_ZERO);
    let narrowed = "%p:_(s32) = G_FMUL %a, %b\n%h:_(s16) = G_FPTRUNC %p\n%r:_(s32) = G_ZEXT %h";
    mix_gives(narrowed, [MINUS_ZERO, TWO, 0], 0x8000);
}

/// 223535.
#[test]
fn the_negation_of_a_register_reaches_only_the_halves_that_it_touches() {
    let single = "%n:_(s32) = G_FNEG %a";
    let pair =
        "%v:_(<2 x s16>) = G_BITCAST %a\n%m:_(<2 x s16>) = G_FNEG %v\n%n:_(s32) = G_BITCAST %m";
    let cases = [(single, 0, 4f32), (single, 16, -2.0), (pair, 0, -4.0), (pair, 16, -2.0)];
    for (negation, shift, product) in cases {
        let code = format!(
            "{negation}\n%k:_(s32) = G_CONSTANT i32 {shift}\n%s:_(s32) = G_LSHR %n, %k
             %h:_(s16) = G_TRUNC %s\n%w:_(s32) = G_FPEXT %h\n%r:_(s32) = G_FMUL %w, %b"
        );
        mix_gives(&code, [0x3c00_4000, TWO, 0], product.to_bits());
    }
}

/// 102130 and 188287.
#[test]
fn each_result_of_an_unmerge_is_its_own() {
    for (half, product) in [("%l", 4f32), ("%h", 2.0)] {
        let code = format!(
            "%v:_(<2 x s16>) = G_BITCAST %a\n%l:_(s16), %h:_(s16) = G_UNMERGE_VALUES %v
             %w:_(s32) = G_FPEXT {half}\n%r:_(s32) = G_FMUL %w, %b"
        );
        mix_gives(&code, [0x3c00_4000, TWO, 0], product.to_bits());
    }
}

/// 224913. 3 * 683 is halfway between two f16s, and an f32 loses the addend that breaks the tie.
#[test]
fn a_narrowed_fma_rounds_twice_and_an_f16_one_once() {
    let inputs = [0x4200, 0x6156, 0x0400];
    plain("gfx906", "%h:_(s16) = G_FMA %x, %y, %z\n%r:_(s32) = G_ZEXT %h", inputs).gives(0x6801);
    let narrowed = "%u:_(s32) = G_FPEXT %x\n%v:_(s32) = G_FPEXT %y\n%w:_(s32) = G_FPEXT %z
        %s:_(s32) = G_FMA %u, %v, %w\n%h:_(s16) = G_FPTRUNC %s\n%r:_(s32) = G_ZEXT %h";
    plain("gfx906", narrowed, inputs).gives(0x6800).with("V_FMA_MIXLO");
}

/// 109986.
#[test]
fn a_complemented_mask_shows_no_inactive_lane() {
    let code = "%p:_(s1) = G_ICMP intpred(eq), %a, %b\n%q:_(s1) = G_ICMP intpred(eq), %a, %c
        %t:_(s1) = G_CONSTANT i1 true\n%d:_(s1) = G_XOR %p, %q\n%n:_(s1) = G_XOR %d, %t
        %r:_(s32) = G_INTRINSIC_CONVERGENT intrinsic(@llvm.amdgcn.ballot), %n";
    plain("gfx1030", code, [1, 2, 3]).gives(0b1010);
    plain("gfx1030", code, [1, 1, 3]).gives(0);
}

/// 82937.
#[test]
fn a_canonicalize_does_not_rely_on_conversions_that_vanish() {
    let code = "%w:_(s32) = G_FPEXT %x\n%n:_(s16) = G_FPTRUNC %w\n%h:_(s16) = G_FCANONICALIZE %n
        %r:_(s32) = G_ZEXT %h";
    for cpu in ["gfx803", "gfx906", "gfx1200"] {
        plain(cpu, code, [0x7c01, 0, 0]).gives_quiet_nan(16);
    }
}

/// 139622.
#[test]
fn a_canonicalize_quiets_with_ieee_mode_off() {
    let mode = FloatMode { ieee: false, ..FloatMode::default() };
    for cpu in ["gfx803", "gfx900", "gfx1100", "gfx1200"] {
        run(cpu, mode, "%r:_(s32) = G_FCANONICALIZE %a", [0x7f80_0001, 0, 0]).gives_quiet_nan(32);
    }
}

/// 214608.
#[test]
fn a_constant_nan_keeps_its_payload() {
    let code = "%k:_(s32) = G_CONSTANT i32 2139099700\n%r:_(s32) = G_FCANONICALIZE %k";
    plain("gfx900", code, [0; 3]).gives(0x7fc0_1234);
}

/// 220604.
#[test]
fn a_minimum_and_a_maximum_are_a_clamp_only_where_a_nan_gives_the_same() {
    let bounds = "%zero:_(s32) = G_FCONSTANT float 0.0\n%one:_(s32) = G_FCONSTANT float 1.0
        %q:_(s32) = G_FADD %a, %b";
    let min_first = format!(
        "{bounds}\n%m:_(s32) = G_FMINNUM_IEEE %q, %one\n%r:_(s32) = G_FMAXNUM_IEEE %m, %zero"
    );
    plain("gfx900", &min_first, [QUIET_NAN, 0, 0]).gives(1f32.to_bits());
    let max_first = format!(
        "{bounds}\n%m:_(s32) = G_FMAXNUM_IEEE %q, %zero\n%r:_(s32) = G_FMINNUM_IEEE %m, %one"
    );
    for clamps_nan in [true, false] {
        let mode = FloatMode { clamps_nan, ..FloatMode::default() };
        run("gfx900", mode, &max_first, [QUIET_NAN, 0, 0]).gives(0);
    }
}

/// 219728.
#[test]
fn a_float_negation_before_a_packed_integer_sum_is_done() {
    let code = "%u:_(<2 x s16>) = G_BITCAST %a\n%v:_(<2 x s16>) = G_BITCAST %b
        %n:_(<2 x s16>) = G_FNEG %u\n%s:_(<2 x s16>) = G_ADD %n, %v\n%r:_(s32) = G_BITCAST %s";
    plain("gfx906", code, [0x0001_0002, 0x0003_0004, 0]).gives(0x8004_8006);
}

#[test]
fn a_constant_of_two_sizes_takes_two_places_on_the_constant_bus() {
    let code = "%k:_(s32) = G_CONSTANT i32 255\n%w:_(s64) = G_CONSTANT i64 255
        %p:_(s64), %o:_(s1) = G_AMDGPU_MAD_U64_U32 %a, %k, %w\n%r:_(s32), %h:_(s32) = G_UNMERGE_VALUES %p";
    plain("gfx900", code, [2, 0, 0]).gives(765);
}

#[test]
fn a_carry_that_llvm_leaves_without_a_type_is_a_mask() {
    let code = "%w:_(s64) = G_CONSTANT i64 1
        %p:_(s64), %o:vreg_64 = G_AMDGPU_MAD_U64_U32 %a, %b, %w\n%r:_(s32), %h:_(s32) = G_UNMERGE_VALUES %p";
    plain("gfx1200", code, [2, 3, 0]).gives(7);
}

#[test]
fn a_mask_that_is_copied_in_a_loop_keeps_the_lanes_that_have_left() {
    let code = "%zero:_(s32) = G_CONSTANT i32 0\n%none:_(s64) = G_CONSTANT i64 0
        %all:_(s32) = G_CONSTANT i32 -1\nG_BR %bb.1
      bb.1:
        %i:_(s32) = G_PHI %zero, %bb.0, %next, %bb.1\n%left:_(s64) = G_PHI %none, %bb.0, %gone, %bb.1
        %next:_(s32) = G_SUB %i, %all\n%done:_(s1) = G_ICMP intpred(uge), %i, %a\n%kept:_(s1) = COPY %done
        %gone:sreg_64_xexec(s64) = G_INTRINSIC intrinsic(@llvm.amdgcn.if.break), %done, %left
        SI_LOOP %gone, %bb.1, implicit-def $exec, implicit-def $scc, implicit $exec\nG_BR %bb.2
      bb.2:
        G_INTRINSIC_W_SIDE_EFFECTS intrinsic(@llvm.amdgcn.end.cf), %gone\n%r:_(s32) = G_ZEXT %kept";
    let selected = run_in_lanes("gfx900", FloatMode::default(), code, |lane| [lane, 0, 0]);
    selected.gives(1);
}

/// SelectionDAG has this fault.
#[test]
fn a_canonical_f32_is_no_canonical_pair_of_halves() {
    let code = "%s:_(s32) = G_FADD %a, %b\n%v:_(<2 x s16>) = G_BITCAST %s
        %k:_(<2 x s16>) = G_FCANONICALIZE %v\n%r:_(s32) = G_BITCAST %k";
    plain("gfx906", code, [0x3f80_7c01, 0, 0]).gives_quiet_nan(16);
}
