; Address 0 is an ordinary one in these functions.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @clear() null_pointer_is_valid {
  store i32 0, ptr null
  ret void
}

; MOVE @called B A no -- the callee writes address 0
define i32 @called(ptr %p) null_pointer_is_valid {
  call void @clear() ; <A>
  %v = load i32, ptr %p ; <B>
  ret i32 %v
}

; MOVE @two_spaces B A no -- the spaces may overlap
define i32 @two_spaces() {
  %far = getelementptr i8, ptr addrspace(257) null, i64 64
  store i32 0, ptr addrspace(256) null ; <A>
  %v = load i32, ptr addrspace(257) %far ; <B>
  ret i32 %v
}

@page = global i32 0

; MOVE @segment B A no -- the segment may start at the global
define i32 @segment() {
  store i32 1, ptr addrspace(256) null ; <A>
  %v = load i32, ptr @page ; <B>
  ret i32 %v
}
