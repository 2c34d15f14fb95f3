; Split barriers, and the rest that came with gfx12.
; CPUs: gfx1200
target triple = "amdgcn-amd-amdhsa"

define void @split_barrier() {
  call void @llvm.amdgcn.s.barrier.signal(i32 -1)
  call void @llvm.amdgcn.s.barrier.wait(i16 -1)
  ret void
}

define i32 @first_to_arrive() {
  %first = call i1 @llvm.amdgcn.s.barrier.signal.isfirst(i32 -1)
  %r = select i1 %first, i32 3, i32 4
  ret i32 %r
}

define i32 @barrier_state() {
  %r = call i32 @llvm.amdgcn.s.get.barrier.state(i32 -1)
  ret i32 %r
}

define void @waits() {
  call void @llvm.amdgcn.s.wait.loadcnt(i16 0)
  call void @llvm.amdgcn.s.wait.storecnt(i16 0)
  call void @llvm.amdgcn.s.wait.samplecnt(i16 0)
  call void @llvm.amdgcn.s.wait.bvhcnt(i16 0)
  call void @llvm.amdgcn.s.wait.expcnt(i16 0)
  call void @llvm.amdgcn.s.wait.dscnt(i16 0)
  call void @llvm.amdgcn.s.wait.kmcnt(i16 0)
  ret void
}

define void @sleep_for(i32 %x) {
  call void @llvm.amdgcn.s.sleep.var(i32 %x)
  ret void
}

define i32 @wave_number() {
  %r = call i32 @llvm.amdgcn.wave.id()
  ret i32 %r
}

define i32 @by_lane(i32 %old, i32 %x, i32 %at) {
  %r = call i32 @llvm.amdgcn.permlane16.var(i32 %old, i32 %x, i32 %at, i1 true, i1 false)
  ret i32 %r
}

define i32 @by_lane_across(i32 %old, i32 %x, i32 %at) {
  %r = call i32 @llvm.amdgcn.permlanex16.var(i32 %old, i32 %x, i32 %at, i1 false, i1 true)
  ret i32 %r
}

define i32 @permute_inactive(i32 %at, i32 %x) {
  %r = call i32 @llvm.amdgcn.ds.bpermute.fi.b32(i32 %at, i32 %x)
  ret i32 %r
}
