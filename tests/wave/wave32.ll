; Masks of exactly 32 bits.
; CPUs: wave32
target triple = "amdgcn-amd-amdhsa"

define i32 @inverse_ballot(i32 inreg %m) {
  %c = call i1 @llvm.amdgcn.inverse.ballot(i32 %m)
  %r = select i1 %c, i32 3, i32 4
  ret i32 %r
}

define i32 @constant_lanes() {
  %c = call i1 @llvm.amdgcn.inverse.ballot(i32 61680)
  %r = select i1 %c, i32 3, i32 4
  ret i32 %r
}

define i32 @ballot(float %x, float %y) {
  %a = fcmp olt float %x, %y
  %b = fcmp ogt float %x, 1.0
  %c = or i1 %a, %b
  %r = call i32 @llvm.amdgcn.ballot(i1 %c)
  ret i32 %r
}

define i32 @active_lanes() {
  %r = call i32 @llvm.read_register(metadata !0)
  ret i32 %r
}

!0 = !{!"exec_lo"}
