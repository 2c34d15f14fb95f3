; Stack objects and stack arguments.

declare void @take(ptr addrspace(5))
declare void @take_many(<32 x i32>, i32)

define amdgpu_kernel void @indexed(ptr addrspace(1) %out, i32 %s) {
  %array = alloca [2048 x i32], addrspace(5)
  %v = call i32 @llvm.amdgcn.workitem.id.x()
  %by_lane = getelementptr inbounds [2048 x i32], ptr addrspace(5) %array, i32 0, i32 %v
  %by_wave = getelementptr inbounds [2048 x i32], ptr addrspace(5) %array, i32 0, i32 %s
  %next = getelementptr inbounds i32, ptr addrspace(5) %by_lane, i32 3
  %far = getelementptr inbounds [2048 x i32], ptr addrspace(5) %array, i32 0, i32 2000
  store volatile i32 1, ptr addrspace(5) %array
  store volatile i32 2, ptr addrspace(5) %by_lane
  store volatile i32 3, ptr addrspace(5) %by_wave
  store volatile i32 4, ptr addrspace(5) %far
  %x = load volatile i32, ptr addrspace(5) %next
  store i32 %x, ptr addrspace(1) %out
  ret void
}

define i32 @absolute() {
  store volatile i32 1, ptr addrspace(5) inttoptr (i32 8 to ptr addrspace(5))
  %x = load volatile i32, ptr addrspace(5) inttoptr (i32 8200 to ptr addrspace(5))
  ret i32 %x
}

define i32 @stack_argument(<32 x i32> %in_registers, i32 %on_stack) {
  call void @take_many(<32 x i32> %in_registers, i32 %on_stack)
  ret i32 %on_stack
}

define amdgpu_kernel void @escaping() {
  %object = alloca i32, addrspace(5)
  call void @take(ptr addrspace(5) %object)
  call void @take_many(<32 x i32> zeroinitializer, i32 1)
  ret void
}
