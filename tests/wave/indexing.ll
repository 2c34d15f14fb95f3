; Vectors with an index that is no constant.
target triple = "amdgcn-amd-amdhsa"

define float @extract_vector(<16 x float> %v, i32 inreg %i) {
  %r = extractelement <16 x float> %v, i32 %i
  ret float %r
}

define <16 x float> @insert_vector(<16 x float> %v, float %x, i32 inreg %i) {
  %r = insertelement <16 x float> %v, float %x, i32 %i
  ret <16 x float> %r
}

define i32 @extract_with_offset(<16 x i32> %v, i32 inreg %i) {
  %j = add i32 %i, 1
  %r = extractelement <16 x i32> %v, i32 %j
  ret i32 %r
}

define <16 x i32> @insert_with_offset(<16 x i32> %v, i32 %x, i32 inreg %i) {
  %j = add i32 %i, 1
  %r = insertelement <16 x i32> %v, i32 %x, i32 %j
  ret <16 x i32> %r
}

define double @extract_wide(<8 x double> %v, i32 inreg %i) {
  %r = extractelement <8 x double> %v, i32 %i
  ret double %r
}

define <8 x double> @insert_wide(<8 x double> %v, double %x, i32 inreg %i) {
  %r = insertelement <8 x double> %v, double %x, i32 %i
  ret <8 x double> %r
}

define i32 @extract_odd(<10 x i32> %v, i32 inreg %i) {
  %r = extractelement <10 x i32> %v, i32 %i
  ret i32 %r
}

define <10 x i32> @insert_odd(<10 x i32> %v, i32 %x, i32 inreg %i) {
  %r = insertelement <10 x i32> %v, i32 %x, i32 %i
  ret <10 x i32> %r
}

define i32 @extract_long(<32 x i32> %v, i32 inreg %i) {
  %r = extractelement <32 x i32> %v, i32 %i
  ret i32 %r
}

define <32 x i32> @insert_long(<32 x i32> %v, i32 %x, i32 inreg %i) {
  %r = insertelement <32 x i32> %v, i32 %x, i32 %i
  ret <32 x i32> %r
}

define i32 @extract_short(<4 x i32> %v, i32 inreg %i) {
  %r = extractelement <4 x i32> %v, i32 %i
  ret i32 %r
}

define <4 x i32> @insert_short(<4 x i32> %v, i32 %x, i32 inreg %i) {
  %r = insertelement <4 x i32> %v, i32 %x, i32 %i
  ret <4 x i32> %r
}

define amdgpu_kernel void @scalar(ptr addrspace(1) %out, <16 x i32> %v, i32 %x, i32 %i, i32 %j) {
  %w = insertelement <16 x i32> %v, i32 %x, i32 %i
  %r = extractelement <16 x i32> %w, i32 %j
  store i32 %r, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @scalar_wide(ptr addrspace(1) %out, <8 x i64> %v, i64 %x, i32 %i, i32 %j) {
  %w = insertelement <8 x i64> %v, i64 %x, i32 %i
  %r = extractelement <8 x i64> %w, i32 %j
  store i64 %r, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @scalar_odd(ptr addrspace(1) %out, <9 x i32> %v, i32 %x, i32 %i, i32 %j) {
  %w = insertelement <9 x i32> %v, i32 %x, i32 %i
  %r = extractelement <9 x i32> %w, i32 %j
  store i32 %r, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @scalar_wide_odd(ptr addrspace(1) %out, <5 x i64> %v, i64 %x, i32 %i, i32 %j) {
  %w = insertelement <5 x i64> %v, i64 %x, i32 %i
  %r = extractelement <5 x i64> %w, i32 %j
  store i64 %r, ptr addrspace(1) %out
  ret void
}

define i32 @extract_divergent(<32 x i32> %v, i32 %i) {
  %r = extractelement <32 x i32> %v, i32 %i
  ret i32 %r
}

define <16 x double> @insert_divergent(<16 x double> %v, double %x, i32 %i) {
  %r = insertelement <16 x double> %v, double %x, i32 %i
  ret <16 x double> %r
}
