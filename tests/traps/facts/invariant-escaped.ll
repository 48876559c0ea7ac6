; The promise is made of a pointer that is read back from a global.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare ptr @calloc(i64, i64)
declare void @free(ptr)

@kept = global ptr null

; HEAP @f %m no -- the slot would exist before it is zeroed
define i32 @f() {
  %m = call ptr @calloc(i64 1, i64 4)
  store ptr %m, ptr @kept
  %copy = load ptr, ptr @kept
  %v = load i32, ptr %copy, !invariant.load !0
  call void @free(ptr %m)
  ret i32 %v
}

!0 = !{}
