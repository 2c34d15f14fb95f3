; The single wait counter.
; CPUs: gfx803 gfx900 gfx906 gfx90a gfx942 gfx1030 gfx1100
target triple = "amdgcn-amd-amdhsa"

define void @wait() {
  call void @llvm.amdgcn.s.waitcnt(i32 0)
  ret void
}
