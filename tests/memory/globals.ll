; Global variables, fences, prefetches and the counters in local memory.

@table = internal addrspace(4) constant [4 x i32] [i32 1, i32 2, i32 3, i32 4]
@elsewhere = external addrspace(1) global [64 x i32]
@shared = internal addrspace(3) global [64 x i32] poison
@dynamic = external addrspace(3) global [0 x i32]

define amdgpu_kernel void @variables(i32 %s) {
  %v = call i32 @llvm.amdgcn.workitem.id.x()
  %entry = getelementptr inbounds [4 x i32], ptr addrspace(4) @table, i32 0, i32 %v
  %slot = getelementptr inbounds [64 x i32], ptr addrspace(3) @shared, i32 0, i32 %v
  %more = getelementptr inbounds [0 x i32], ptr addrspace(3) @dynamic, i32 0, i32 %s
  %x = load i32, ptr addrspace(4) %entry
  store i32 %x, ptr addrspace(3) %slot
  fence syncscope("workgroup") acq_rel
  %y = load i32, ptr addrspace(3) %more
  store i32 %y, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @elsewhere, i64 40)
  ret void
}

define amdgpu_kernel void @short_pointer(ptr addrspace(6) %in, ptr addrspace(1) %out) #0 {
  %next = getelementptr inbounds i32, ptr addrspace(6) %in, i32 3
  %x = load i32, ptr addrspace(6) %next
  store i32 %x, ptr addrspace(1) %out
  ret void
}

define void @prefetch(ptr addrspace(4) inreg %by_wave, ptr %by_lane) {
  %next = getelementptr i8, ptr addrspace(4) %by_wave, i64 256
  call void @llvm.prefetch.p4(ptr addrspace(4) %next, i32 0, i32 0, i32 1)
  call void @llvm.prefetch.p4(ptr addrspace(4) %by_wave, i32 0, i32 0, i32 0)
  call void @llvm.prefetch.p0(ptr %by_lane, i32 0, i32 0, i32 1)
  ret void
}

define amdgpu_kernel void @counters(ptr addrspace(3) %counter, ptr addrspace(1) %out) {
  %next = getelementptr inbounds i32, ptr addrspace(3) %counter, i32 5
  %a = call i32 @llvm.amdgcn.ds.append.p3(ptr addrspace(3) %next, i1 false)
  store i32 %a, ptr addrspace(3) %counter
  %b = call i32 @llvm.amdgcn.ds.consume.p3(ptr addrspace(3) %counter, i1 false)
  store i32 %b, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "amdgpu-32bit-address-high-bits"="0x1234" }
