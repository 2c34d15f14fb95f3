; Reductions over a wave.
target triple = "amdgcn-amd-amdhsa"

define i32 @reduce_umin_i32(i32 %x) {
  %r = call i32 @llvm.amdgcn.wave.reduce.umin(i32 %x, i32 1)
  ret i32 %r
}

define i64 @reduce_umin_i64(i64 %x) {
  %r = call i64 @llvm.amdgcn.wave.reduce.umin(i64 %x, i32 1)
  ret i64 %r
}

define i32 @reduce_umax_i32(i32 %x) {
  %r = call i32 @llvm.amdgcn.wave.reduce.umax(i32 %x, i32 1)
  ret i32 %r
}

define i64 @reduce_umax_i64(i64 %x) {
  %r = call i64 @llvm.amdgcn.wave.reduce.umax(i64 %x, i32 1)
  ret i64 %r
}

define i32 @reduce_min_i32(i32 %x) {
  %r = call i32 @llvm.amdgcn.wave.reduce.min(i32 %x, i32 1)
  ret i32 %r
}

define i64 @reduce_min_i64(i64 %x) {
  %r = call i64 @llvm.amdgcn.wave.reduce.min(i64 %x, i32 1)
  ret i64 %r
}

define i32 @reduce_max_i32(i32 %x) {
  %r = call i32 @llvm.amdgcn.wave.reduce.max(i32 %x, i32 1)
  ret i32 %r
}

define i64 @reduce_max_i64(i64 %x) {
  %r = call i64 @llvm.amdgcn.wave.reduce.max(i64 %x, i32 1)
  ret i64 %r
}

define i32 @reduce_add_i32(i32 %x) {
  %r = call i32 @llvm.amdgcn.wave.reduce.add(i32 %x, i32 1)
  ret i32 %r
}

define i64 @reduce_add_i64(i64 %x) {
  %r = call i64 @llvm.amdgcn.wave.reduce.add(i64 %x, i32 1)
  ret i64 %r
}

define i32 @reduce_sub_i32(i32 %x) {
  %r = call i32 @llvm.amdgcn.wave.reduce.sub(i32 %x, i32 1)
  ret i32 %r
}

define i64 @reduce_sub_i64(i64 %x) {
  %r = call i64 @llvm.amdgcn.wave.reduce.sub(i64 %x, i32 1)
  ret i64 %r
}

define i32 @reduce_and_i32(i32 %x) {
  %r = call i32 @llvm.amdgcn.wave.reduce.and(i32 %x, i32 1)
  ret i32 %r
}

define i64 @reduce_and_i64(i64 %x) {
  %r = call i64 @llvm.amdgcn.wave.reduce.and(i64 %x, i32 1)
  ret i64 %r
}

define i32 @reduce_or_i32(i32 %x) {
  %r = call i32 @llvm.amdgcn.wave.reduce.or(i32 %x, i32 1)
  ret i32 %r
}

define i64 @reduce_or_i64(i64 %x) {
  %r = call i64 @llvm.amdgcn.wave.reduce.or(i64 %x, i32 1)
  ret i64 %r
}

define i32 @reduce_xor_i32(i32 %x) {
  %r = call i32 @llvm.amdgcn.wave.reduce.xor(i32 %x, i32 1)
  ret i32 %r
}

define i64 @reduce_xor_i64(i64 %x) {
  %r = call i64 @llvm.amdgcn.wave.reduce.xor(i64 %x, i32 1)
  ret i64 %r
}

define i32 @reduce_scalar(i32 inreg %x) {
  %r = call i32 @llvm.amdgcn.wave.reduce.add(i32 %x, i32 0)
  ret i32 %r
}

define float @reduce_fmin(float %x) {
  %r = call float @llvm.amdgcn.wave.reduce.fmin(float %x, i32 1)
  ret float %r
}

define float @reduce_fmax(float %x) {
  %r = call float @llvm.amdgcn.wave.reduce.fmax(float %x, i32 1)
  ret float %r
}

define float @reduce_fadd(float %x) {
  %r = call float @llvm.amdgcn.wave.reduce.fadd(float %x, i32 1)
  ret float %r
}

define float @reduce_fsub(float %x) {
  %r = call float @llvm.amdgcn.wave.reduce.fsub(float %x, i32 1)
  ret float %r
}
