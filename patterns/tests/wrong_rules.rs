//! Rules with a deliberate fault each, which the derived tests must find.

use amdgpu_target::prelude::*;
use isel_core::pipeline::{Pipeline, Stage};
use isel_core::rules::{Rule, RuleSet};
use isel_core::testing::{RankingFault, RuleFaultKind, check_ranking, check_rule};
use patterns::select::float::mix::VOP3PMadMixMods;
use patterns::select::float::operands::{SignMods, VOP3Mods};

/// Reads through a negation, and forgets it.
#[complex_pattern(Forgetful, accepts = [_, G_FNEG(_)])]
fn forgetful(cx: &Context, value: Operand) -> Option<Operand> {
    Some(cx.sources_of(value, G_FNEG).map_or(value, |[inner]| inner))
}

patterns! {
    WRONG;

    rule swapped_operands { G_SUB::<s32, Sgpr>(a, b) => S_SUB_I32(b, a) }
    rule unreversed_shift { G_SHL::<s32, Vgpr>(a, n: s32) => V_LSHLREV_B32(a, n) }
    rule lost_neg { G_FADD::<s32, Vgpr>(Forgetful(a), b) => V_ADD_F32(a, b) }
    rule neg_under_abs { G_FADD::<s32, Vgpr>(G_FABS(G_FNEG(a)), b) => V_ADD_F32(a.with(ABS | NEG), b) }
    rule wrong_half {
        G_FMA::<s32, Vgpr>(G_FPEXT(G_TRUNC::<s16>(G_LSHR::<s32>(a, 16))), b, c) => V_FMA_MIX_F32(a.with(WIDEN), b, c)
    }
    rule plus_zero_addend { G_FMUL::<s32, Vgpr>(G_FPEXT(a: s16), b) => V_FMA_MIX_F32(a.with(WIDEN), b, 0) }
    rule mad_for_fma { G_FMA::<s32, Vgpr>(a, b, c) if cx.mode().flushes(32) => V_MAD_F32(a, b, c) }
    rule missing_mode_guard { G_FMAD::<s32, Vgpr>(VOP3Mods(a), b, c) => V_MAD_F32(a, b, c) }
    rule mad_mix_keeping_halves {
        G_FMAD::<s32, Vgpr>(VOP3PMadMixMods(a), b, c) if a.is_half() && cx.mode().flushes(32) => V_MAD_MIX_F32(a, b, c)
    }
    rule scalar_on_divergent { G_XOR::<s32, Vgpr>(divergent(a), -1) => S_NOT_B32(a) }
    rule dropped_canonicalize { G_FCANONICALIZE::<s32>(a) if cx.mode().keeps_denormals(32) => a }
    rule maximum_for_canonicalize { G_FCANONICALIZE::<s32, Vgpr>(a) if cx.mode().ieee => V_MAX_F32(a, a) }
    rule clamp_of_nan {
        G_FMAXNUM_IEEE::<s32, Vgpr>(G_FMINNUM_IEEE(a, 0x3f80_0000), 0) => V_MAX_F32(a, a, with = CLAMP)
    }
    rule ordered_for_unordered { G_FCMP::<Vcc>(F_UNE, SignMods(a): s32, b) => V_CMP_LG_F32(a, b) }
    rule signed_for_unsigned { G_ICMP::<s1, Vcc>(ULT, a: s32, b) => V_CMP_LT_I32(a, b) }
    rule lost_carry {
        G_ADD::<s64, Sgpr>(a, b) => G_MERGE_VALUES(S_ADD_I32(a.low(), b.low()), S_ADD_I32(a.high(), b.high()))
    }
    rule undefined_high_half { G_ZEXT::<s32, Vgpr>(a: s16) => V_MOV_B32(a) }
    rule one_lane_negated { G_FADD::<v2s16, Vgpr>(G_FNEG(a), b) => V_PK_ADD_F16(a.with(NEG), b) }
    rule inline_constant_as_splat { G_ADD::<v2s16, Vgpr>(a, 0x0001_0001) => V_PK_ADD_U16(a, 1) }
    rule inactive_lanes_in_ballot { AMDGCN_BALLOT::<s64, Sgpr>(mask: s1 + Vcc) if !wave32 => COPY::<s64, Sgpr>(mask) }
    rule short_factors { G_MUL::<s32, Vgpr>(a, b) => V_MUL_U32_U24(a, b) }
    rule field_of_whole_word { G_UBFX::<s32, Vgpr>(a, 0, width: s32) => V_BFE_U32(a, 0, width) }
    rule unsigned_load { G_SEXTLOAD::<s32, Vgpr, mem8>(address: p1) => GLOBAL_LOAD_UBYTE(address, 0) }
    rule wide_store { G_STORE::<mem16>(value: s32, address: p1) => { GLOBAL_STORE_DWORD(value, address, 0); } }
    rule lost_offset {
        G_LOAD::<s32, Vgpr, mem32>(G_PTR_ADD::<p3>(base, constant(k))) => DS_READ_B32(base, k & 0xffff)
    }
    rule inverted_branch { G_BRCOND(condition: s32 + Sgpr, to) => S_CBRANCH_SCC0(to, condition) }

    rule mixed_sizes { G_ADD::<s32, Vgpr>(a, b) => G_ADD(G_TRUNC::<s16>(a), b) }
    rule impossible_guard { G_ADD::<s32>(a, constant(k)) if k.count_ones() > 64 => a }
    rule impossible_features { G_ADD::<s32>(a, 0) if has_mad_mix && has_fma_mix => a }
}

fn named(set: &'static RuleSet, name: &str) -> &'static Rule {
    set.rules.iter().find(|rule| rule.name == name).unwrap()
}

macro_rules! is_caught {
    ($($kind:pat => $($name:ident)*;)*) => {$($(
        #[test]
        fn $name() {
            let fault = check_rule(&Amdgpu, named(&WRONG, stringify!($name))).unwrap_err();
            assert!(matches!(fault.kind, $kind), "{fault}");
        }
    )*)*};
}

is_caught! {
    RuleFaultKind::Wrong(_) =>
        swapped_operands unreversed_shift lost_neg neg_under_abs wrong_half plus_zero_addend
        mad_for_fma missing_mode_guard mad_mix_keeping_halves scalar_on_divergent
        dropped_canonicalize maximum_for_canonicalize clamp_of_nan ordered_for_unordered
        signed_for_unsigned lost_carry undefined_high_half one_lane_negated
        inline_constant_as_splat inactive_lanes_in_ballot short_factors field_of_whole_word
        unsigned_load wide_store lost_offset inverted_branch;
    RuleFaultKind::IllFormed(_) => mixed_sizes;
    RuleFaultKind::NeverFires => impossible_guard;
    RuleFaultKind::NoCpu => impossible_features;
}

#[test]
fn a_failure_shows_the_rule_both_functions_and_a_small_input() {
    let rule = named(&WRONG, "swapped_operands");
    let report = check_rule(&Amdgpu, rule).unwrap_err().to_string();
    let place = format!("wrong_rules.rs:{}: rule `swapped_operands`", rule.location.line);
    for piece in [&place, "G_SUB", "becomes", "S_SUB_I32", "should be 0x", ", but is 0x"] {
        assert!(report.contains(piece), "`{piece}` is missing from\n{report}");
    }
}

patterns! {
    HIDING;

    rule general over special { G_SUB::<s32, Sgpr>(a, b) => S_SUB_I32(a, b) }
    rule special { G_SUB::<s32, Sgpr>(a, 1) => S_ADD_I32(a, -1) }
}

patterns! {
    TYING;

    rule from_zero { G_SUB::<s32, Sgpr>(0, b) => S_MUL_I32(b, -1) }
    rule less_one { G_SUB::<s32, Sgpr>(a, 1) => S_ADD_I32(a, -1) }
}

/// The one fault of a set, whose message must say where each of its rules is.
fn ranking_fault(set: &'static RuleSet) -> RankingFault {
    let mut faults = check_ranking(&Pipeline::new(&Amdgpu).with_rules(Stage::Select, &[set]));
    assert_eq!(faults.len(), 1, "{faults:?}");
    let message = faults[0].to_string();
    for rule in set.rules {
        assert!(message.contains(&format!("`{}` ({})", rule.name, rule.location)), "{message}");
    }
    faults.remove(0)
}

#[test]
fn a_hidden_rule_is_shown_with_its_winner() {
    let RankingFault::Hidden { rule, winner, input } = ranking_fault(&HIDING) else { panic!() };
    assert_eq!([rule.name, winner.name], ["special", "general"]);
    assert!(input.contains("G_SUB") && input.contains("G_CONSTANT i32 1"), "{input}");
}

#[test]
fn a_tie_is_shown_with_an_input_that_matches_both() {
    let RankingFault::Ambiguous { input, .. } = ranking_fault(&TYING) else { panic!() };
    for piece in ["G_SUB", "G_CONSTANT i32 0", "G_CONSTANT i32 1"] {
        assert!(input.contains(piece), "{input}");
    }
}
