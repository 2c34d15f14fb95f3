; Calls and inline assembly.
target triple = "amdgcn-amd-amdhsa"

declare i32 @callee(i32)
declare void @takes_scalar(i32 inreg)
declare hidden void @takes_many(<32 x i32>, i32)
declare void @takes_pointer(ptr addrspace(5))

define i32 @direct(i32 %x) {
  %y = call i32 @callee(i32 %x)
  %r = add i32 %y, 1
  ret i32 %r
}

define i32 @tail(i32 %x) {
  %r = tail call i32 @callee(i32 %x)
  ret i32 %r
}

define i32 @uniform_pointer(ptr inreg %f) {
  %r = call i32 %f(i32 1)
  ret i32 %r
}

define i32 @divergent_pointer(ptr %f, i32 %x) {
  %r = call i32 %f(i32 %x)
  ret i32 %r
}

define void @scalar_argument(i32 %x) {
  call void @takes_scalar(i32 inreg %x)
  ret void
}

define void @stack_argument(<32 x i32> %v) {
  call void @takes_many(<32 x i32> %v, i32 1)
  ret void
}

define void @sized_stack(i32 inreg %n) {
  %p = alloca i32, i32 %n, addrspace(5)
  call void @takes_pointer(ptr addrspace(5) %p)
  ret void
}

define i32 @assembly(i32 %x, i32 inreg %y) {
  %r = call i32 asm "v_xor_b32 $0, $2, $1", "=v,v,s"(i32 %x, i32 %y)
  ret i32 %r
}

define i64 @assembly_wide(i64 %x) {
  %r = call i64 asm "v_lshlrev_b64 $0, $2, $1", "=&v,v,i"(i64 %x, i32 3)
  ret i64 %r
}

define i32 @assembly_tied(i32 inreg %x) {
  %r = call i32 asm sideeffect "s_not_b32 $0, $0", "=s,0,~{scc},~{memory}"(i32 %x)
  ret i32 %r
}

define i32 @assembly_constant() {
  %r = call i32 asm "v_not_b32 $0, $1", "=v,v"(i32 1234)
  ret i32 %r
}

define half @assembly_short(half %x) {
  %r = call half asm "; $0, $1", "=v,v"(half %x)
  ret half %r
}

define i32 @assembly_fixed(i32 %x) {
  %r = call i32 asm "v_mov_b32 v3, v7", "={v3},{v7}"(i32 %x)
  ret i32 %r
}
