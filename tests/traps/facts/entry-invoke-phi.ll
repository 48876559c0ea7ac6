; The entry block is one invoke of calloc, whose normal block has a phi and is the head of a loop.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare ptr @calloc(i64, i64)
declare void @free(ptr)
declare i32 @__gcc_personality_v0(...)

define i32 @main() personality ptr @__gcc_personality_v0 {
  %1 = invoke ptr @calloc(i64 1, i64 4) to label %4 unwind label %2
2:
  %3 = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %3
4:
  %5 = phi i32 [ 0, %0 ], [ %8, %4 ]
  %6 = load i32, ptr %1
  %7 = add i32 %6, 1
  store i32 %7, ptr %1
  %8 = add i32 %5, 1
  %9 = icmp ult i32 %8, 3
  br i1 %9, label %4, label %10
10:
  call void @free(ptr %1)
  %11 = sub i32 %7, 3
  ret i32 %11
}
