//! Mistakes that other selectors have shipped, each as a test of the right value.

use amdgpu_target::encoding::forms::E64;
use amdgpu_target::encoding::{Draft, Place, Refusal, Source};
use amdgpu_target::prelude::*;
use amdgpu_target::registers::{sgprs, vgprs};
use isel_core::eval::{Program, Seed, Start};
use isel_core::isa::Subtarget;
use isel_core::text::read_body;

use super::{improve, selector};

/// Improves `code`, which computes `%r` from the vector registers `%a` and `%b` and the scalar
/// ones `%s` and `%t`, checks its value, and gives its text.
#[track_caller]
fn check(cpu: &str, code: &str, [a, b]: [u32; 2], expected: u32) -> String {
    let selector = selector(cpu, "");
    let text = format!(
        "%a:vgpr_32 = COPY $vgpr0\n%b:vgpr_32 = COPY $vgpr1\n%s:sreg_32 = COPY $sgpr4\n%t:sreg_32 = COPY $sgpr5
         {code}\n$vgpr0 = COPY %r\nSI_RETURN implicit $vgpr0"
    );
    let (after, output) = improve(&selector, &read_body(selector.subtarget(), &text).unwrap());
    let mut start = Start::new(Seed::new(1), 1);
    for (register, value) in
        [(vgprs(0, 1), a), (vgprs(1, 1), b), (sgprs(4, 1), a), (sgprs(5, 1), b)]
    {
        start.wave().set(register, |_| value.into());
    }
    let outcome = Program::of(&after, selector.subtarget()).run(&start, &[vgprs(0, 1).into()]);
    assert_eq!(outcome.watched(0).next(), Some(&expected.into()), "{output}");
    output
}

/// LLVM 110168.
#[test]
fn the_constant_bus_is_counted_after_all_folding() {
    let code = "%x:vgpr_32 = COPY %s\n%y:vgpr_32 = COPY %t\n%r:vgpr_32 = V_ADD3_U32_e64 %x, %y, %a";
    assert_eq!(check("gfx900", code, [100, 3], 203).matches("vgpr_32 = COPY %").count(), 1);
    assert_eq!(check("gfx1030", code, [100, 3], 203).matches("vgpr_32 = COPY %").count(), 0);
}

/// LLVM 102130 and 188287.
#[test]
fn each_half_of_a_wide_constant_is_its_own() {
    let code =
        "%k:sreg_64 = S_MOV_B64_IMM_PSEUDO 21474836487\n%r:vgpr_32 = V_XOR_B32_e64 %k.sub1, %a";
    assert!(check("gfx900", code, [0x100, 0], 0x105).contains("V_XOR_B32_e32 5"));
}

/// LLVM 76522, 139317 and 176659.
#[test]
fn a_packed_constant_keeps_both_lanes() {
    for cpu in ["gfx900", "gfx1030", "gfx1200"] {
        for constant in
            [0x3c00_3c00u32, 0x3f80_3f80, 0xfff9, 0xfff9_fff9, 0xffd8, 0x9_0000, 0xfffb_0005, 0x200]
        {
            let code = format!(
                "%k:sreg_32 = S_MOV_B32 {}\n%r:vgpr_32 = V_PK_ADD_U16 8, %a, 8, %k, 0, 0, 0, 0, 0",
                constant as i32
            );
            check(cpu, &code, [0x1_0001, 0], constant + 0x1_0001);
        }
        for constant in [0x3f80_0000u32, 0xb800_3800, 0x8000_8000, 0x8000_3c00, 0x4400, 0x4000_3c00]
        {
            let code = format!(
                "%k:sreg_32 = S_MOV_B32 {}\n%r:vgpr_32 = nofpexcept V_PK_MUL_F16 8, %a, 8, %k, 0, 0, 0, 0, 0",
                constant as i32
            );
            check(cpu, &code, [0x3c00_3c00, 0], constant);
        }
    }
}

#[test]
fn an_unsigned_saturating_sum_does_not_become_a_difference() {
    let code =
        "%k:sreg_32 = S_MOV_B32 -2555944\n%r:vgpr_32 = V_PK_ADD_U16 8, %a, 8, %k, 1, 0, 0, 0, 0";
    check("gfx900", code, [0x64_0001, 0], 0xffff_ffd9);
}

/// LLVM 123221 and 218512.
#[test]
fn a_new_select_is_composed_with_the_present_one() {
    let code = |select| {
        format!(
            "%h:vgpr_32 = V_LSHRREV_B32_e64 16, %a\n%r:vgpr_32 = V_OR_B32_sdwa 0, %h, 0, %b, 0, 6, 0, {select}, 6"
        )
    };
    assert!(!check("gfx900", &code(1), [0x4433_2211, 0x100], 0x144).contains("V_LSHRREV"));
    check("gfx900", &code(2), [0x4433_2211, 0x100], 0x100);
}

/// LLVM 198491.
#[test]
fn a_16_bit_arithmetic_shift_is_no_sign_extended_byte() {
    let code = "%e:vgpr_32 = V_ASHRREV_I16_e64 8, %a\n%r:vgpr_32 = V_ADD_U32_e64 %b, %e, 0";
    check("gfx900", code, [0x8000, 1], 0xff81);
}

/// LLVM 140760.
#[test]
fn sext_stays_off_operands_with_float_modifiers() {
    let shift = "%e:vgpr_32 = V_ASHRREV_I32_e64 16, %a";
    let product = "%r:vgpr_32 = nofpexcept V_MAX_F32_e64 0, %b, 0, %e, 0, 0";
    check("gfx900", &format!("{shift}\n{product}"), [0xfffe_0000, 0xbf80_0000], 0xbf80_0000);
    let select = "%c:sreg_64_xexec = V_CMP_NE_U32_e64 0, %b\n%r:vgpr_32 = V_CNDMASK_B32_e64 0, %b, 0, %e, %c";
    check("gfx900", &format!("{shift}\n{select}"), [0x8000_0000, 1], 0xffff_8000);
}

/// LLVM 106920.
#[test]
fn commuting_reverses_the_opcode_and_takes_selects_along() {
    let reversed = check("gfx900", "%r:vgpr_32 = V_SUB_U32_e64 %a, %t, 0", [10, 3], 7);
    assert!(reversed.contains("V_SUBREV_U32_e32"));
    let code = "%e:vgpr_32 = V_LSHRREV_B32_e64 24, %a\n%r:vgpr_32 = V_SUB_U32_e64 %e, %t, 0";
    assert!(check("gfx900", code, [0x0a00_0000, 3], 7).contains("_sdwa"));
}

/// LLVM 139541.
#[test]
fn an_abandoned_conversion_leaves_no_vcc_behind() {
    let code = "%e:vgpr_32 = V_ASHRREV_I32_e64 16, %a\n%c:sreg_64 = COPY $sgpr6_sgpr7
                %r:vgpr_32 = V_CNDMASK_B32_e64 0, %e, 0, %e, %c";
    assert!(!check("gfx900", code, [0x8000_0000, 0], 0xffff_8000).contains("vcc"));
}

#[test]
fn a_carry_pair_leaves_a_live_vcc_alone() {
    let pair = "%e:vgpr_32 = V_AND_B32_e32 255, %b\n%l:vgpr_32, %c:sreg_64_xexec = V_ADD_CO_U32_e64 %a, %e, 0
                %h:vgpr_32, %d:sreg_64_xexec = V_ADDC_U32_e64 %b, 0, %c, 0";
    let free = check(
        "gfx900",
        &format!("{pair}\n%r:vgpr_32 = V_XOR_B32_e64 %l, %h"),
        [u32::MAX, 0x102],
        0x102,
    );
    assert!(free.contains("V_ADD_CO_U32_sdwa") && free.contains("V_ADDC_U32_e32"));
    let code =
        format!("$vcc = S_MOV_B64 0\n{pair}\n%r:vgpr_32 = V_CNDMASK_B32_e32 %l, %h, implicit $vcc");
    assert!(!check("gfx900", &code, [u32::MAX, 0x102], 1).contains("_sdwa"));
}

#[test]
fn an_overlapping_or_is_not_a_preserved_register() {
    let code = "%x:vgpr_32 = V_XOR_B32_e64 %a, %b\n%h:vgpr_32 = V_LSHLREV_B32_e64 16, %x\n%r:vgpr_32 = V_OR_B32_e64 %h, %a";
    check("gfx900", code, [0x10_0001, 3], 0x12_0001);
}

fn packed_sum(cpu: &str, second: Source) -> Result<(), Refusal> {
    let first = Source { value: vgprs(0, 1).into(), place: Place::Vector, is_spare: false };
    Draft::new(V_PK_ADD_U16, [first, second]).check(&Subtarget::new(&Amdgpu, cpu, "").unwrap(), E64)
}

/// LLVM 219728.
#[test]
fn a_packed_integer_source_has_no_negation() {
    let negated = Source { value: Operand::from(5).with(NEG_HIGH), ..Source::default() };
    assert_eq!(packed_sum("gfx900", negated), Err(Refusal::SourceModifier(1)));
}

/// LLVM D87158.
#[test]
fn a_refused_literal_comes_with_its_reason() {
    let literal = Source { value: 0x200.into(), ..Source::default() };
    assert_eq!(packed_sum("gfx1030", literal), Ok(()));
    assert_eq!(
        packed_sum("gfx900", literal).unwrap_err().to_string(),
        "source 1 is no inline constant, and this encoding has no literal on this CPU"
    );
}
