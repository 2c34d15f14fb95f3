; What came with gfx11.
; CPUs: gfx1100 gfx1200
target triple = "amdgcn-amd-amdhsa"

define i32 @across_halves(i32 %x) {
  %r = call i32 @llvm.amdgcn.permlane64(i32 %x)
  ret i32 %r
}

define i32 @ask() {
  %r = call i32 @llvm.amdgcn.s.sendmsg.rtn(i32 128)
  ret i32 %r
}

define i64 @ask_wide() {
  %r = call i64 @llvm.amdgcn.s.sendmsg.rtn(i32 131)
  ret i64 %r
}
