; Allocations of a size that is not known, for the wave and for each lane.
; LLVM cannot give this banks.

define void @dynamic(i32 %by_lane, i32 inreg %by_wave) {
  %saved = call ptr addrspace(5) @llvm.stacksave.p5()
  %a = alloca i32, i32 %by_wave, align 64, addrspace(5)
  %b = alloca i32, i32 %by_lane, addrspace(5)
  store volatile i32 1, ptr addrspace(5) %a
  store volatile i32 2, ptr addrspace(5) %b
  call void @llvm.stackrestore.p5(ptr addrspace(5) %saved)
  ret void
}
