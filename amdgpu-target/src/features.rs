//! What a CPU can have. Rules and instructions ask for these, and never for a generation.

isel_core::features! {
    // Waves.

    /// A wave has 32 lanes, and not 64.
    wave32,
    /// `-mattr` can choose the size of a wave.
    has_both_wave_sizes,

    // Encodings.

    /// An instruction can read two scalar values, and not one.
    has_wide_constant_bus,
    /// The 64-bit vector encodings can hold a literal.
    has_vop3_literal,
    /// Sub-dword addressing: sources and results can be a byte or a word of a register.
    has_sdwa,
    /// SDWA can read scalar registers, scale its result, and compare into any register.
    has_full_sdwa,
    /// `v_add_co_u32` and its kin have a 32-bit encoding, and so SDWA.
    has_short_carry_out,
    /// `v_fmaak_f32` and `v_fmamk_f32`.
    has_fmaak_f32,
    /// `s_cmpk_eq_u32` and its kin.
    has_scalar_compare_k,
    /// Most 16-bit instructions write zeros to the high half of their result's register.
    zeroes_high_half,
    /// 16-bit instructions can name half registers. MIR calls the forms that do not `_fake16`.
    has_true16,
    /// Tuples of vector registers start at an even register.
    needs_aligned_vgprs,

    // Integer instructions.

    /// `v_add_u32` and its kin, which write no carry.
    has_add_no_carry,
    /// `v_add3_u32`, `v_lshl_add_u32`, `v_and_or_b32` and their kin.
    has_three_operand_integer,
    /// `v_xnor_b32`.
    has_vector_xnor,
    /// `v_xor3_b32`.
    has_xor3,
    /// `v_lshl_add_u64`.
    has_lshl_add_u64,
    /// `s_mul_hi_u32` and `s_mul_hi_i32`.
    has_scalar_mul_hi,
    /// `s_pack_ll_b32_b16` and its kin.
    has_scalar_pack,
    /// `s_add_u64`, `s_sub_u64` and `s_mul_u64`.
    has_scalar_arithmetic64,
    /// Arithmetic on two 16-bit values at once.
    has_packed_math,
    /// 16-bit integer arithmetic has a 32-bit encoding, and so SDWA.
    has_short_integer16,
    /// The 16-bit instructions that came with `op_sel`, such as `v_add_i16` and `v_med3_i16`.
    has_op_sel,
    /// `s_pack_hl_b32_b16`.
    has_scalar_pack_hl,
    /// `v_dot4_u32_u8` and `v_dot8_u32_u4`.
    has_integer_dot,
    /// `v_dot2_u32_u16`, and signed forms of all three.
    has_integer_dot2,
    /// `v_dot4_i32_iu8` and `v_dot8_i32_iu4`, each of whose factors can be signed.
    has_mixed_sign_dot,
    /// `v_bitop3_b32`.
    has_bitop3,
    /// The result of `v_mad_u64_u32` must not share a register with a source.
    needs_separate_mad64_result,

    // Float instructions.

    /// `v_mad_f32`, which rounds twice and always flushes.
    has_mad_f32,
    /// `v_mad_mix_f32` and its narrowing forms.
    has_mad_mix,
    /// `v_fma_mix_f32` and its narrowing forms.
    has_fma_mix,
    /// `v_fmac_f32`.
    has_fmac_f32,
    /// Minimum, maximum and median flush denormals as the mode says.
    has_flushing_min_max,
    /// Minimum and maximum follow IEEE 754-2019, and the mode has no `ieee` or `dx10-clamp` bit.
    has_min_max_num,
    /// Float arithmetic in the scalar unit.
    has_scalar_float,
    /// Arithmetic on two 32-bit floats at once.
    has_packed_f32,
    /// `v_mad_f16` and `v_mac_f16`.
    has_mad_f16,
    /// `v_fmac_f16`.
    has_fmac_f16,
    /// `v_fmac_f64`.
    has_fmac_f64,
    /// `v_fma_legacy_f32`, for which zero times anything is zero.
    has_fma_legacy,
    /// `v_dot2_f32_f16`.
    has_dot2_f32_f16,
    /// `v_dot2_f16_f16`.
    has_dot2_f16_f16,
    /// `v_minmax_f32` and `v_maxmin_f32`, and their f16 forms.
    has_min_max_pair,
    /// f64 sums and products have a 32-bit encoding, and MIR calls them `_pseudo`.
    has_vop2_f64,
    /// `v_s_rcp_f32` and its kin, which work on scalar registers.
    has_scalar_transcendentals,

    // Memory.

    /// `global_*` instructions, and offsets on `flat_*` ones.
    has_global_instructions,
    /// Private memory is reached with `scratch_*` instructions, and not through a buffer.
    has_flat_scratch,
    /// Accesses to local memory are limited by `m0`.
    needs_m0_for_lds,
    /// Loads and stores of either half of a register.
    has_d16_memory,
    /// Error correction can make a load of one half of a register clear the other.
    has_sram_ecc,
    /// An access can be repeated after a page fault, so a load must not overwrite its address.
    has_xnack,
    /// A `scratch_*` instruction can add a scalar and a vector address.
    has_scratch_with_both_addresses,
    /// That sum is wrong where its two lowest bits carry.
    has_scratch_carry_bug,
    /// The offsets of `flat_*`, `global_*` and `scratch_*` instructions have 12 bits, and not 13.
    has_short_flat_offsets,
    /// Offsets have 24 bits, and any part of a flat or scratch address can be negative.
    has_wide_offsets,
    /// A buffer's range check sees the vector offset alone, which so must not be negative.
    checks_private_range,
    /// A scalar load can add both a register and an immediate.
    has_scalar_load_with_both_offsets,
    /// Scalar loads of 8, 16 and 96 bits.
    has_all_scalar_load_sizes,
    /// `s_prefetch_data` and its kin.
    has_scalar_prefetch,
    /// `s_dcache_wb` and its kin.
    has_cache_write_back,
    /// `buffer_wbinvl1` and its volatile form.
    has_wbinvl1,
    /// The VBUFFER encoding, with wider cache bits, and a scalar offset that must be a register.
    has_vbuffer,
    /// A 16-bit formatted access takes a whole register for each component.
    has_unpacked_d16,
    /// `ds_cmpstore`, which replaces `ds_cmpst` and takes the new value first.
    has_ds_cmpstore,
    /// Atomic f32 addition in global memory and buffers.
    has_global_add_f32,
    /// Atomic f32 addition through a flat address.
    has_flat_add_f32,
    /// Atomic f64 addition.
    has_atomic_add_f64,
    /// Atomic addition of f16 pairs in global memory and buffers.
    has_global_add_v2f16,
    /// The same in local memory, and through a flat address.
    has_flat_add_v2f16,
    /// Atomic f32 minimum and maximum outside local memory.
    has_global_min_max_f32,
    /// Atomic f64 minimum and maximum outside local memory.
    has_global_min_max_f64,
    /// Returning atomic subtraction that stops at zero, in global memory and buffers.
    has_global_sub_clamp,
    /// That subtraction in all its forms, and the one that skips instead of stopping.
    has_atomic_sub_variants,

    // Lanes and control flow.

    /// `s_denorm_mode`.
    has_denorm_mode,
    /// `v_permlane16_b32`, `v_permlanex16_b32` and DPP8.
    has_permlane16,
    /// `v_permlane64_b32`.
    has_permlane64,
    /// Permutations within rows that each lane steers for itself.
    has_variable_permlane,
    /// `s_sendmsg_rtn`, which takes the place of `s_memtime` and `s_memrealtime`.
    has_message_answers,
    /// The cycle counter has 64 bits, in two hardware registers.
    has_wide_cycle_counter,
    /// The barriers and semaphores of the global wave sync unit, `ds_gws_*`.
    has_global_wave_sync,
    /// A barrier is a signal and a wait.
    has_split_barriers,
    /// Each kind of access has a wait instruction of its own.
    has_split_counters,
}
