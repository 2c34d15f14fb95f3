; Loads into, and stores from, either half of a register.

define <2 x i16> @pair(ptr addrspace(1) %global, ptr addrspace(3) %local) {
  %low = load i16, ptr addrspace(1) %global
  %high = load i16, ptr addrspace(3) %local
  %one = insertelement <2 x i16> poison, i16 %low, i32 0
  %both = insertelement <2 x i16> %one, i16 %high, i32 1
  ret <2 x i16> %both
}

define <2 x i16> @into_low(ptr addrspace(5) %private, <2 x i16> %old) {
  %byte = load i8, ptr addrspace(5) %private
  %low = sext i8 %byte to i16
  %both = insertelement <2 x i16> %old, i16 %low, i32 0
  ret <2 x i16> %both
}

define <2 x i16> @into_high(ptr %flat, <2 x i16> %old) {
  %byte = load i8, ptr %flat
  %high = zext i8 %byte to i16
  %both = insertelement <2 x i16> %old, i16 %high, i32 1
  ret <2 x i16> %both
}

define void @from_high(ptr addrspace(1) %global, ptr addrspace(3) %local, <2 x i16> %both, i32 %word) {
  %high = extractelement <2 x i16> %both, i32 1
  store i16 %high, ptr addrspace(1) %global
  %shifted = lshr i32 %word, 16
  %byte = trunc i32 %shifted to i8
  store i8 %byte, ptr addrspace(3) %local
  ret void
}
