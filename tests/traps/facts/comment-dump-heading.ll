; A comment that only looks like the heading of a dump. The caller below it passes an odd address.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; FACT @fill %p align 1 -- @main is in the same module
define internal void @fill(ptr %p) noinline {
  store <4 x i32> <i32 1, i32 2, i32 3, i32 4>, ptr %p, align 1
  ret void
}

define void @aligned() {
  %x = alloca [16 x i8], align 16
  call void @fill(ptr %x)
  ret void
}

; *** IR Dump After InstCombinePass on main ***
; ModuleID = 'driver'
define i32 @main() {
  %buf = alloca [32 x i8], align 16
  %odd = getelementptr i8, ptr %buf, i64 1
  call void @fill(ptr %odd)
  ret i32 0
}
