; The clocks that gfx11 took away.
; CPUs: gfx803 gfx900 gfx906 gfx90a gfx942 gfx1030
target triple = "amdgcn-amd-amdhsa"

define i64 @time() {
  %r = call i64 @llvm.amdgcn.s.memtime()
  ret i64 %r
}

define i64 @real_time() {
  %r = call i64 @llvm.amdgcn.s.memrealtime()
  ret i64 %r
}

define void @caches() {
  call void @llvm.amdgcn.s.dcache.inv()
  ret void
}
