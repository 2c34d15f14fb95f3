; Values that cross lanes.
target triple = "amdgcn-amd-amdhsa"

define i32 @first_lane(i32 %x) {
  %r = call i32 @llvm.amdgcn.readfirstlane(i32 %x)
  ret i32 %r
}

define i32 @first_lane_of_scalar(i32 inreg %x) {
  %r = call i32 @llvm.amdgcn.readfirstlane(i32 %x)
  ret i32 %r
}

define double @first_lane_wide(double %x) {
  %r = call double @llvm.amdgcn.readfirstlane(double %x)
  ret double %r
}

define half @first_lane_half(half %x) {
  %r = call half @llvm.amdgcn.readfirstlane(half %x)
  ret half %r
}

define ptr addrspace(3) @first_lane_pointer(ptr addrspace(3) %x) {
  %r = call ptr addrspace(3) @llvm.amdgcn.readfirstlane(ptr addrspace(3) %x)
  ret ptr addrspace(3) %r
}

define i32 @read_lane(i32 %x, i32 inreg %lane) {
  %r = call i32 @llvm.amdgcn.readlane(i32 %x, i32 %lane)
  ret i32 %r
}

define i64 @read_constant_lane(i64 %x) {
  %r = call i64 @llvm.amdgcn.readlane(i64 %x, i32 31)
  ret i64 %r
}

define i32 @read_lane_from_vector(i32 %x, i32 %lane) {
  %r = call i32 @llvm.amdgcn.readlane(i32 %x, i32 %lane)
  ret i32 %r
}

define i32 @write_lane(i32 inreg %x, i32 inreg %lane, i32 %old) {
  %r = call i32 @llvm.amdgcn.writelane(i32 %x, i32 %lane, i32 %old)
  ret i32 %r
}

define i32 @write_constant_lane(i32 inreg %x, i32 %old) {
  %r = call i32 @llvm.amdgcn.writelane(i32 %x, i32 7, i32 %old)
  ret i32 %r
}

define i32 @write_constant(i32 inreg %lane, i32 %old) {
  %r = call i32 @llvm.amdgcn.writelane(i32 12, i32 %lane, i32 %old)
  ret i32 %r
}

define i32 @write_literal(i32 inreg %lane) {
  %r = call i32 @llvm.amdgcn.writelane(i32 1234, i32 %lane, i32 0)
  ret i32 %r
}

define i32 @lane_number() {
  %low = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %r = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %low)
  ret i32 %r
}

define i64 @ballot(i32 %x) {
  %c = icmp ult i32 %x, 9
  %r = call i64 @llvm.amdgcn.ballot(i1 %c)
  ret i64 %r
}

define i64 @ballot_of_argument(i1 %c) {
  %r = call i64 @llvm.amdgcn.ballot(i1 %c)
  ret i64 %r
}

define i64 @ballot_of_complement(i1 %c) {
  %n = xor i1 %c, true
  %r = call i64 @llvm.amdgcn.ballot(i1 %n)
  ret i64 %r
}

define i64 @ballot_of_scalar(i32 inreg %x) {
  %c = icmp ult i32 %x, 9
  %r = call i64 @llvm.amdgcn.ballot(i1 %c)
  ret i64 %r
}

define i64 @ballot_all() {
  %r = call i64 @llvm.amdgcn.ballot(i1 true)
  ret i64 %r
}

define i64 @ballot_none() {
  %r = call i64 @llvm.amdgcn.ballot(i1 false)
  ret i64 %r
}

define i64 @integer_mask(i32 %x, i32 %y) {
  %r = call i64 @llvm.amdgcn.icmp(i32 %x, i32 %y, i32 38)
  ret i64 %r
}

define i64 @wide_integer_mask(i64 %x) {
  %r = call i64 @llvm.amdgcn.icmp(i64 %x, i64 100, i32 33)
  ret i64 %r
}

define i64 @short_integer_mask(i16 %x, i16 %y) {
  %r = call i64 @llvm.amdgcn.icmp(i16 %x, i16 %y, i32 36)
  ret i64 %r
}

define i64 @float_mask(float %x, float %y) {
  %n = fneg float %x
  %r = call i64 @llvm.amdgcn.fcmp(float %n, float %y, i32 4)
  ret i64 %r
}

define i64 @double_mask(double %x) {
  %r = call i64 @llvm.amdgcn.fcmp(double %x, double 1.0, i32 14)
  ret i64 %r
}

define i32 @update_dpp(i32 %old, i32 %x) {
  %r = call i32 @llvm.amdgcn.update.dpp(i32 %old, i32 %x, i32 273, i32 15, i32 3, i1 false)
  ret i32 %r
}

define i64 @update_dpp_wide(i64 %old, i64 %x) {
  %r = call i64 @llvm.amdgcn.update.dpp(i64 %old, i64 %x, i32 27, i32 15, i32 15, i1 true)
  ret i64 %r
}

define i32 @move_dpp(i32 %x) {
  %r = call i32 @llvm.amdgcn.mov.dpp(i32 %x, i32 177, i32 15, i32 15, i1 true)
  ret i32 %r
}

define i64 @move_dpp_wide(i64 %x) {
  %r = call i64 @llvm.amdgcn.mov.dpp(i64 %x, i32 177, i32 15, i32 15, i1 false)
  ret i64 %r
}

define float @dpp_sum(float %x) {
  %y = call float @llvm.amdgcn.update.dpp(float 0.0, float %x, i32 273, i32 15, i32 15, i1 true)
  %r = fadd float %x, %y
  ret float %r
}

define i32 @permute(i32 %at, i32 %x) {
  %r = call i32 @llvm.amdgcn.ds.permute(i32 %at, i32 %x)
  ret i32 %r
}

define i32 @backward_permute(i32 %at, i32 %x) {
  %next = add i32 %at, 4
  %r = call i32 @llvm.amdgcn.ds.bpermute(i32 %next, i32 %x)
  ret i32 %r
}

define i32 @swizzle(i32 %x) {
  %r = call i32 @llvm.amdgcn.ds.swizzle(i32 %x, i32 1055)
  ret i32 %r
}

define i32 @whole_wave(i32 %x) {
  %all = call i32 @llvm.amdgcn.set.inactive(i32 %x, i32 0)
  %left = call i32 @llvm.amdgcn.update.dpp(i32 0, i32 %all, i32 273, i32 15, i32 15, i1 false)
  %sum = add i32 %all, %left
  %r = call i32 @llvm.amdgcn.strict.wwm(i32 %sum)
  ret i32 %r
}

define i64 @whole_wave_wide(i64 %x) {
  %all = call i64 @llvm.amdgcn.set.inactive(i64 %x, i64 -1)
  %r = call i64 @llvm.amdgcn.wwm(i64 %all)
  ret i64 %r
}

define float @whole_quad(float %x) {
  %r = call float @llvm.amdgcn.wqm(float %x)
  ret float %r
}

define float @soft_quad(float %x) {
  %r = call float @llvm.amdgcn.softwqm(float %x)
  ret float %r
}

define float @strict_quad(float %x) {
  %r = call float @llvm.amdgcn.strict.wqm(float %x)
  ret float %r
}

define i32 @quad_vote(i32 %x) {
  %c = icmp eq i32 %x, 0
  %v = call i1 @llvm.amdgcn.wqm.vote(i1 %c)
  %r = select i1 %v, i32 3, i32 4
  ret i32 %r
}

define i32 @quad_mask(i32 inreg %x) {
  %r = call i32 @llvm.amdgcn.s.quadmask(i32 %x)
  ret i32 %r
}

define i64 @quad_mask_wide(i64 inreg %x) {
  %r = call i64 @llvm.amdgcn.s.quadmask(i64 %x)
  ret i64 %r
}

define i32 @widen_to_quads(i32 inreg %x) {
  %r = call i32 @llvm.amdgcn.s.wqm(i32 %x)
  ret i32 %r
}

define i64 @widen_to_quads_wide(i64 inreg %x) {
  %r = call i64 @llvm.amdgcn.s.wqm(i64 %x)
  ret i64 %r
}
