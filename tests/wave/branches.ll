; Uniform and divergent control flow, with booleans that cross blocks.
target triple = "amdgcn-amd-amdhsa"

define i32 @either_side(i32 %x, ptr addrspace(1) %p) {
entry:
  %small = icmp ult i32 %x, 10
  br i1 %small, label %read, label %write
read:
  %value = load volatile i32, ptr addrspace(1) %p
  %zero = icmp eq i32 %value, 0
  br label %join
write:
  store volatile i32 %x, ptr addrspace(1) %p
  br label %join
join:
  %flag = phi i1 [ %zero, %read ], [ true, %write ]
  %r = select i1 %flag, i32 %x, i32 7
  ret i32 %r
}

define i32 @search(ptr addrspace(1) %p, i32 %wanted, i32 %count) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %miss ]
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %i
  %value = load i32, ptr addrspace(1) %at
  %hit = icmp eq i32 %value, %wanted
  br i1 %hit, label %done, label %miss
miss:
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %count
  br i1 %more, label %loop, label %done
done:
  %found = phi i1 [ true, %loop ], [ false, %miss ]
  %r = select i1 %found, i32 %i, i32 -1
  ret i32 %r
}

define amdgpu_kernel void @uniform_sides(ptr addrspace(1) %p, i32 %n, float %limit) {
entry:
  %few = icmp slt i32 %n, 3
  br i1 %few, label %first, label %second
first:
  store volatile i32 1, ptr addrspace(1) %p
  br label %join
second:
  store volatile i64 2, ptr addrspace(1) %p
  br label %join
join:
  %low = fcmp olt float %limit, 4.0
  br i1 %low, label %third, label %done
third:
  store volatile i32 3, ptr addrspace(1) %p
  br label %done
done:
  ret void
}
