; The promise is made of a copy of the pointer, or further away.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare ptr @calloc(i64, i64)
declare ptr @llvm.launder.invariant.group.p0(ptr)
declare ptr @llvm.invariant.start.p0(i64, ptr)

define void @seal(ptr %p) {
  %token = call ptr @llvm.invariant.start.p0(i64 4, ptr %p)
  ret void
}

define i32 @read(ptr %p) {
  %v = load i32, ptr %p, !invariant.group !0
  ret i32 %v
}

define i32 @relay(ptr %p) {
  %v = call i32 @read(ptr %p)
  ret i32 %v
}

; HEAP @f %reloaded no -- through a slot
; HEAP @f %selected no -- through a select
; HEAP @f %sealed no -- in a callee
; HEAP @f %relayed no -- two calls down
; HEAP @f %laundered no -- through an intrinsic
define void @f(i1 %c, ptr %q) {
  %slot = alloca ptr
  %reloaded = call ptr @calloc(i64 1, i64 4)
  store ptr %reloaded, ptr %slot
  %copy = load ptr, ptr %slot
  %a = load i32, ptr %copy, !invariant.load !0
  %selected = call ptr @calloc(i64 1, i64 4)
  %either = select i1 %c, ptr %selected, ptr %q
  %b = load i32, ptr %either, !invariant.load !0
  %sealed = call ptr @calloc(i64 1, i64 4)
  call void @seal(ptr %sealed)
  %relayed = call ptr @calloc(i64 1, i64 4)
  %d = call i32 @relay(ptr %relayed)
  %laundered = call ptr @calloc(i64 1, i64 4)
  %clean = call ptr @llvm.launder.invariant.group.p0(ptr %laundered)
  %e = load i32, ptr %clean, !invariant.group !0
  ret void
}

!0 = !{}
