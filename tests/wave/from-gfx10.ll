; Permutations that came with gfx10.
; CPUs: gfx1030 gfx1100 gfx1200
target triple = "amdgcn-amd-amdhsa"

define i32 @within_rows(i32 %old, i32 %x, i32 inreg %a, i32 inreg %b) {
  %r = call i32 @llvm.amdgcn.permlane16(i32 %old, i32 %x, i32 %a, i32 %b, i1 true, i1 false)
  ret i32 %r
}

define i32 @across_rows(i32 %old, i32 %x, i32 inreg %a, i32 inreg %b) {
  %r = call i32 @llvm.amdgcn.permlanex16(i32 %old, i32 %x, i32 -1, i32 305419896, i1 false, i1 true)
  ret i32 %r
}

define i64 @two_literals(i64 %x) {
  %r = call i64 @llvm.amdgcn.permlanex16(i64 %x, i64 %x, i32 1985229328, i32 -19088744, i1 false, i1 false)
  ret i64 %r
}

define i32 @within_eight(i32 %x) {
  %r = call i32 @llvm.amdgcn.mov.dpp8(i32 %x, i32 342391)
  ret i32 %r
}

define i64 @replicate(i32 inreg %x) {
  %r = call i64 @llvm.amdgcn.s.bitreplicate(i32 %x)
  ret i64 %r
}

define void @trace() {
  call void @llvm.amdgcn.s.ttracedata.imm(i16 3)
  ret void
}
