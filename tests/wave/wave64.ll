; Masks of exactly 64 bits.
; CPUs: wave64
target triple = "amdgcn-amd-amdhsa"

define i32 @inverse_ballot(i64 inreg %m) {
  %c = call i1 @llvm.amdgcn.inverse.ballot(i64 %m)
  %r = select i1 %c, i32 3, i32 4
  ret i32 %r
}

define i32 @constant_lanes() {
  %c = call i1 @llvm.amdgcn.inverse.ballot(i64 61680)
  %r = select i1 %c, i32 3, i32 4
  ret i32 %r
}

define i64 @ballot(float %x, float %y) {
  %a = fcmp olt float %x, %y
  %b = fcmp ogt float %x, 1.0
  %c = or i1 %a, %b
  %r = call i64 @llvm.amdgcn.ballot(i1 %c)
  ret i64 %r
}

define i64 @active_lanes() {
  %r = call i64 @llvm.read_register(metadata !0)
  ret i64 %r
}

!0 = !{!"exec"}
