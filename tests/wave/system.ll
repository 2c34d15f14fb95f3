; Barriers, clocks, messages, traps and what a kernel knows of its launch.
target triple = "amdgcn-amd-amdhsa"

@shared = addrspace(3) global [64 x i32] poison
@dynamic = external addrspace(3) global [0 x i32]

define amdgpu_kernel void @workitem_id_x(ptr addrspace(1) %out) {
  %r = call i32 @llvm.amdgcn.workitem.id.x()
  store i32 %r, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @workitem_id_y(ptr addrspace(1) %out) {
  %r = call i32 @llvm.amdgcn.workitem.id.y()
  store i32 %r, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @workitem_id_z(ptr addrspace(1) %out) {
  %r = call i32 @llvm.amdgcn.workitem.id.z()
  store i32 %r, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @workgroup_id_x(ptr addrspace(1) %out) {
  %r = call i32 @llvm.amdgcn.workgroup.id.x()
  store i32 %r, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @workgroup_id_y(ptr addrspace(1) %out) {
  %r = call i32 @llvm.amdgcn.workgroup.id.y()
  store i32 %r, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @workgroup_id_z(ptr addrspace(1) %out) {
  %r = call i32 @llvm.amdgcn.workgroup.id.z()
  store i32 %r, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @wavefrontsize(ptr addrspace(1) %out) {
  %r = call i32 @llvm.amdgcn.wavefrontsize()
  store i32 %r, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @groupstaticsize(ptr addrspace(1) %out) {
  %r = call i32 @llvm.amdgcn.groupstaticsize()
  store i32 %r, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @dispatch_ptr(ptr addrspace(1) %out) {
  %r = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  store ptr addrspace(4) %r, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @queue_ptr(ptr addrspace(1) %out) {
  %r = call ptr addrspace(4) @llvm.amdgcn.queue.ptr()
  store ptr addrspace(4) %r, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @implicitarg_ptr(ptr addrspace(1) %out) {
  %r = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  store ptr addrspace(4) %r, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @kernarg_segment_ptr(ptr addrspace(1) %out) {
  %r = call ptr addrspace(4) @llvm.amdgcn.kernarg.segment.ptr()
  store ptr addrspace(4) %r, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @dispatch_id(ptr addrspace(1) %out) {
  %r = call i64 @llvm.amdgcn.dispatch.id()
  store i64 %r, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @dynamic_shared(i32 %x) {
  store i32 %x, ptr addrspace(3) @shared
  store i32 %x, ptr addrspace(3) @dynamic
  ret void
}

define i1 @is_shared(ptr %p) {
  %r = call i1 @llvm.amdgcn.is.shared(ptr %p)
  ret i1 %r
}

define i1 @is_private(ptr %p) {
  %r = call i1 @llvm.amdgcn.is.private(ptr %p)
  ret i1 %r
}

define ptr @shared_to_flat(ptr addrspace(3) %p) {
  %r = addrspacecast ptr addrspace(3) %p to ptr
  ret ptr %r
}

define ptr @private_to_flat(ptr addrspace(5) %p) {
  %r = addrspacecast ptr addrspace(5) %p to ptr
  ret ptr %r
}

define void @barrier() {
  call void @llvm.amdgcn.s.barrier()
  ret void
}

define amdgpu_kernel void @barrier_of_one_wave() "amdgpu-flat-work-group-size"="1,32" {
  call void @llvm.amdgcn.s.barrier()
  ret void
}

define void @scheduling() {
  call void @llvm.amdgcn.wave.barrier()
  call void @llvm.amdgcn.sched.barrier(i32 0)
  call void @llvm.amdgcn.sched.group.barrier(i32 2, i32 1, i32 0)
  call void @llvm.amdgcn.iglp.opt(i32 0)
  ret void
}

define void @pacing() {
  call void @llvm.amdgcn.s.sleep(i32 2)
  call void @llvm.amdgcn.s.setprio(i16 3)
  call void @llvm.amdgcn.s.nop(i16 1)
  call void @llvm.amdgcn.s.incperflevel(i32 1)
  call void @llvm.amdgcn.s.decperflevel(i32 1)
  call void @llvm.amdgcn.s.sethalt(i32 1)
  ret void
}

define void @messages(i32 %x) {
  call void @llvm.amdgcn.s.sendmsg(i32 1, i32 %x)
  call void @llvm.amdgcn.s.sendmsg(i32 1, i32 0)
  call void @llvm.amdgcn.s.sendmsghalt(i32 1, i32 %x)
  call void @llvm.amdgcn.s.ttracedata(i32 %x)
  ret void
}

define i32 @get_register() {
  %r = call i32 @llvm.amdgcn.s.getreg(i32 63492)
  ret i32 %r
}

define void @set_register(i32 inreg %x) {
  call void @llvm.amdgcn.s.setreg(i32 2305, i32 %x)
  call void @llvm.amdgcn.s.setreg(i32 2049, i32 3)
  call void @llvm.amdgcn.s.setreg(i32 63491, i32 %x)
  ret void
}

define i64 @environment() {
  %r = call i64 @llvm.get.fpenv()
  ret i64 %r
}

define void @set_environment(i64 inreg %x) {
  call void @llvm.set.fpenv(i64 %x)
  ret void
}

define i64 @program_counter() {
  %r = call i64 @llvm.amdgcn.s.getpc()
  ret i64 %r
}

define i64 @cycles() {
  %r = call i64 @llvm.readcyclecounter()
  ret i64 %r
}

define i64 @steady_time() {
  %r = call i64 @llvm.readsteadycounter()
  ret i64 %r
}

define ptr @return_address() {
  %r = call ptr @llvm.returnaddress(i32 0)
  ret ptr %r
}

define ptr @outer_return_address() {
  %r = call ptr @llvm.returnaddress(i32 1)
  ret ptr %r
}

define amdgpu_kernel void @kernel_return_address(ptr addrspace(1) %out) {
  %r = call ptr @llvm.returnaddress(i32 0)
  store ptr %r, ptr addrspace(1) %out
  ret void
}

define void @trap() {
  call void @llvm.trap()
  ret void
}

define void @debug_trap() {
  call void @llvm.debugtrap()
  ret void
}

define void @end() {
  call void @llvm.amdgcn.endpgm()
  ret void
}

define void @trap_if(i1 %c) {
  br i1 %c, label %stop, label %go
stop:
  call void @llvm.trap()
  unreachable
go:
  ret void
}

define void @unreachable_if(i1 %c, ptr addrspace(1) %p) {
  br i1 %c, label %stop, label %go
stop:
  store volatile i32 1, ptr addrspace(1) %p
  unreachable
go:
  ret void
}

define void @kill(i1 %c) {
  call void @llvm.amdgcn.kill(i1 %c)
  ret void
}
