//! The CPUs, each a set of features.

use isel_core::isa::{Cpu, FeatureSet};

use crate::features::*;

const GFX8: FeatureSet = FeatureSet::EMPTY
    .with(&[has_sdwa, zeroes_high_half, has_short_carry_out, has_scalar_compare_k])
    .with(&[has_mad_f32, has_mad_f16])
    .with(&[has_short_integer16])
    .with(&[needs_m0_for_lds, has_global_wave_sync])
    .with(&[checks_private_range, has_unpacked_d16, has_cache_write_back, has_wbinvl1]);

const GFX801: FeatureSet = GFX8.with(&[has_xnack]);

/// What every CPU has from gfx9 on, unless a later one takes it away.
const GFX9: FeatureSet = GFX8
    .with(&[has_full_sdwa])
    .with(&[has_add_no_carry, has_three_operand_integer, has_scalar_mul_hi, has_scalar_pack])
    .with(&[has_op_sel])
    .with(&[has_packed_math, has_flushing_min_max])
    .with(&[has_global_instructions, has_d16_memory])
    .without(&[needs_m0_for_lds])
    .with(&[has_xnack, has_scalar_load_with_both_offsets])
    .without(&[checks_private_range, has_unpacked_d16]);

const GFX900: FeatureSet = GFX9.with(&[has_mad_mix]);

const GFX904: FeatureSet = GFX9.with(&[has_fma_mix]);

const GFX906: FeatureSet = GFX904
    .with(&[has_vector_xnor, has_integer_dot, has_integer_dot2])
    .with(&[has_fmac_f32, has_dot2_f32_f16])
    .with(&[has_sram_ecc]);

const GFX90A: FeatureSet = GFX906
    .with(&[needs_aligned_vgprs])
    .with(&[has_packed_f32, has_fmac_f64])
    .with(&[has_global_add_f32, has_atomic_add_f64, has_global_add_v2f16, has_global_min_max_f64]);

const GFX942: FeatureSet = GFX90A
    .with(&[has_lshl_add_u64, has_fmaak_f32])
    .without(&[has_mad_f32])
    .with(&[has_flat_scratch])
    .with(&[has_scratch_with_both_addresses, has_flat_add_f32, has_flat_add_v2f16])
    .without(&[has_wbinvl1]);

const GFX950: FeatureSet = GFX942.with(&[has_bitop3]);

const GFX1030: FeatureSet = GFX906
    .with(&[wave32, has_both_wave_sizes])
    .with(&[has_wide_constant_bus, has_vop3_literal])
    .without(&[zeroes_high_half, has_short_carry_out])
    .with(&[has_fmaak_f32])
    .with(&[has_xor3])
    .without(&[has_mad_f32, has_mad_f16])
    .with(&[has_fmac_f16, has_fma_legacy])
    .without(&[has_short_integer16])
    .with(&[has_denorm_mode, has_permlane16])
    .with(&[has_short_flat_offsets, has_global_sub_clamp])
    .with(&[has_global_min_max_f32, has_global_min_max_f64])
    .without(&[has_xnack, has_sram_ecc, has_cache_write_back, has_wbinvl1]);

const GFX1100: FeatureSet = GFX1030
    .without(&[has_sdwa, has_full_sdwa])
    .with(&[has_true16])
    .with(&[has_permlane64, has_message_answers])
    .with(&[has_min_max_pair, has_dot2_f16_f16])
    .with(&[has_scalar_pack_hl, needs_separate_mad64_result])
    .with(&[has_mixed_sign_dot])
    .without(&[has_integer_dot2])
    .with(&[has_flat_scratch])
    .with(&[has_scratch_with_both_addresses, has_scratch_carry_bug, has_ds_cmpstore])
    .with(&[has_global_add_f32, has_flat_add_f32])
    .without(&[has_short_flat_offsets, has_global_min_max_f64]);

const GFX1150: FeatureSet = GFX1100.with(&[has_scalar_float]);

const GFX1200: FeatureSet = GFX1150
    .with(&[has_scalar_arithmetic64])
    .with(&[has_variable_permlane, has_wide_cycle_counter, has_split_barriers, has_split_counters])
    .with(&[has_min_max_num, has_vop2_f64, has_scalar_transcendentals])
    .without(&[needs_separate_mad64_result])
    .with(&[has_wide_offsets, has_all_scalar_load_sizes, has_scalar_prefetch, has_vbuffer])
    .with(&[has_global_add_v2f16, has_flat_add_v2f16, has_atomic_sub_variants])
    .without(&[has_scalar_compare_k, has_scratch_carry_bug, has_global_wave_sync]);

macro_rules! cpus {
    ($($features:ident: $($name:ident)*;)*) => {
        &[$($(Cpu { name: stringify!($name), features: $features },)*)*]
    };
}

pub const CPUS: &[Cpu] = cpus! {
    GFX801: gfx801;
    GFX8: gfx802 gfx803 gfx805;
    GFX900: gfx900 gfx902 gfx909 gfx90c;
    GFX904: gfx904;
    GFX906: gfx906 gfx908;
    GFX90A: gfx90a;
    GFX942: gfx942;
    GFX950: gfx950;
    GFX1030: gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036;
    GFX1100: gfx1100 gfx1101 gfx1102 gfx1103;
    GFX1150: gfx1150 gfx1151 gfx1152 gfx1153;
    GFX1200: gfx1200 gfx1201;
};

/// Applies one of LLVM's subtarget features.
pub fn apply_attribute(features: FeatureSet, name: &str, enabled: bool) -> FeatureSet {
    let set = |feature, present| {
        if present { features.with(&[feature]) } else { features.without(&[feature]) }
    };
    match name {
        "wavefrontsize32" if enabled && features.has(has_both_wave_sizes) => set(wave32, true),
        "wavefrontsize64" if enabled => set(wave32, false),
        "xnack" => set(has_xnack, enabled),
        "sramecc" => set(has_sram_ecc, enabled),
        "enable-flat-scratch" if enabled && features.has(has_global_instructions) => {
            set(has_flat_scratch, true)
        }
        _ => features,
    }
}
