; Raw and structured buffer accesses, in each addressing mode.

define amdgpu_kernel void @raw_modes(ptr addrspace(8) %r, i32 %s) {
  %v = call i32 @llvm.amdgcn.workitem.id.x()
  %far = add i32 %v, 5000
  %a = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %r, i32 16, i32 0, i32 0)
  %b = call <2 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v2i32(ptr addrspace(8) %r, i32 %v, i32 %s, i32 1)
  %c = call <3 x float> @llvm.amdgcn.raw.ptr.buffer.load.v3f32(ptr addrspace(8) %r, i32 %far, i32 4, i32 2)
  %d = call <4 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v4i32(ptr addrspace(8) %r, i32 %s, i32 1000, i32 8)
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %a, ptr addrspace(8) %r, i32 %v, i32 0, i32 3)
  call void @llvm.amdgcn.raw.ptr.buffer.store.v2i32(<2 x i32> %b, ptr addrspace(8) %r, i32 0, i32 %s, i32 -2147483648)
  call void @llvm.amdgcn.raw.ptr.buffer.store.v3f32(<3 x float> %c, ptr addrspace(8) %r, i32 %far, i32 0, i32 64)
  call void @llvm.amdgcn.raw.ptr.buffer.store.v4i32(<4 x i32> %d, ptr addrspace(8) %r, i32 8192, i32 0, i32 0)
  ret void
}

define amdgpu_kernel void @structured_modes(ptr addrspace(8) %r, i32 %s) {
  %v = call i32 @llvm.amdgcn.workitem.id.x()
  %a = call i8 @llvm.amdgcn.struct.ptr.buffer.load.i8(ptr addrspace(8) %r, i32 %v, i32 4, i32 0, i32 0)
  %b = call i16 @llvm.amdgcn.struct.ptr.buffer.load.i16(ptr addrspace(8) %r, i32 0, i32 %v, i32 %s, i32 0)
  %wide = sext i16 %b to i32
  call void @llvm.amdgcn.struct.ptr.buffer.store.i8(i8 %a, ptr addrspace(8) %r, i32 %s, i32 %wide, i32 0, i32 0)
  call void @llvm.amdgcn.struct.ptr.buffer.store.i16(i16 %b, ptr addrspace(8) %r, i32 0, i32 0, i32 0, i32 0)
  ret void
}

define <4 x float> @divergent_descriptor(ptr addrspace(8) %r, i32 %v) {
  %a = call <4 x float> @llvm.amdgcn.raw.ptr.buffer.load.v4f32(ptr addrspace(8) %r, i32 %v, i32 %v, i32 0)
  ret <4 x float> %a
}

define amdgpu_kernel void @formats(ptr addrspace(8) %r) {
  %v = call i32 @llvm.amdgcn.workitem.id.x()
  %a = call float @llvm.amdgcn.raw.ptr.buffer.load.format.f32(ptr addrspace(8) %r, i32 %v, i32 0, i32 0)
  %b = call <4 x float> @llvm.amdgcn.struct.ptr.buffer.load.format.v4f32(ptr addrspace(8) %r, i32 %v, i32 0, i32 0, i32 0)
  %c = call half @llvm.amdgcn.raw.ptr.buffer.load.format.f16(ptr addrspace(8) %r, i32 %v, i32 0, i32 0)
  %d = call <2 x half> @llvm.amdgcn.raw.ptr.buffer.load.format.v2f16(ptr addrspace(8) %r, i32 4, i32 0, i32 0)
  %e = call <4 x half> @llvm.amdgcn.struct.ptr.buffer.load.format.v4f16(ptr addrspace(8) %r, i32 %v, i32 %v, i32 0, i32 0)
  call void @llvm.amdgcn.raw.ptr.buffer.store.format.f32(float %a, ptr addrspace(8) %r, i32 0, i32 0, i32 0)
  call void @llvm.amdgcn.raw.ptr.buffer.store.format.v4f32(<4 x float> %b, ptr addrspace(8) %r, i32 %v, i32 0, i32 0)
  call void @llvm.amdgcn.raw.ptr.buffer.store.format.f16(half %c, ptr addrspace(8) %r, i32 %v, i32 0, i32 0)
  call void @llvm.amdgcn.raw.ptr.buffer.store.format.v2f16(<2 x half> %d, ptr addrspace(8) %r, i32 %v, i32 0, i32 0)
  call void @llvm.amdgcn.raw.ptr.buffer.store.format.v4f16(<4 x half> %e, ptr addrspace(8) %r, i32 %v, i32 0, i32 0)
  ret void
}

define amdgpu_kernel void @atomics(ptr addrspace(8) %r, i64 %wide) {
  %v = call i32 @llvm.amdgcn.workitem.id.x()
  %a = call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.add.i32(i32 1, ptr addrspace(8) %r, i32 %v, i32 0, i32 2)
  %b = call i32 @llvm.amdgcn.struct.ptr.buffer.atomic.cmpswap.i32(i32 %a, i32 %v, ptr addrspace(8) %r, i32 %v, i32 %a, i32 0, i32 0)
  %c = call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.umax.i32(i32 %b, ptr addrspace(8) %r, i32 8, i32 0, i32 0)
  %d = call i64 @llvm.amdgcn.struct.ptr.buffer.atomic.swap.i64(i64 %wide, ptr addrspace(8) %r, i32 %v, i32 0, i32 0, i32 0)
  %e = call i64 @llvm.amdgcn.raw.ptr.buffer.atomic.cmpswap.i64(i64 %d, i64 0, ptr addrspace(8) %r, i32 0, i32 0, i32 0)
  %f = call i64 @llvm.amdgcn.raw.ptr.buffer.atomic.cmpswap.i64(i64 %e, i64 1, ptr addrspace(8) %r, i32 0, i32 0, i32 0)
  ret void
}

define amdgpu_kernel void @scalar(<4 x i32> %r, i32 %s, ptr addrspace(1) %out) {
  %v = call i32 @llvm.amdgcn.workitem.id.x()
  %next = add nuw i32 %s, 64
  %a = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %r, i32 16, i32 0)
  %b = call <2 x i32> @llvm.amdgcn.s.buffer.load.v2i32(<4 x i32> %r, i32 %next, i32 1)
  %c = call <3 x i32> @llvm.amdgcn.s.buffer.load.v3i32(<4 x i32> %r, i32 %s, i32 0)
  %d = call <8 x i32> @llvm.amdgcn.s.buffer.load.v8i32(<4 x i32> %r, i32 %v, i32 0)
  store volatile i32 %a, ptr addrspace(1) %out
  store volatile <2 x i32> %b, ptr addrspace(1) %out
  store volatile <3 x i32> %c, ptr addrspace(1) %out
  store volatile <8 x i32> %d, ptr addrspace(1) %out
  ret void
}
