; Each function reaches itself by a way that is no direct call of an exact body.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare ptr @malloc(i64)
declare void @free(ptr)

@table = constant [1 x ptr] [ptr @by_table]
@other_name = alias void (i32), ptr @by_alias
@chosen = ifunc void (i32), ptr @choose

; HEAP @by_table %m no -- the table holds it
define internal void @by_table(i32 %n) {
  %m = call ptr @malloc(i64 128)
  %f = load ptr, ptr @table
  call void %f(i32 %n)
  call void @free(ptr %m)
  ret void
}

; HEAP @by_alias %m no -- the alias is this function
define void @by_alias(i32 %n) {
  %m = call ptr @malloc(i64 128)
  call void @other_name(i32 %n)
  call void @free(ptr %m)
  ret void
}

define ptr @choose() {
  ret ptr @by_ifunc
}

; HEAP @by_ifunc %m no -- the resolver gives this function
define void @by_ifunc(i32 %n) {
  %m = call ptr @malloc(i64 128)
  call void @chosen(i32 %n)
  call void @free(ptr %m)
  ret void
}

; HEAP @by_another_type %m no -- the call has another type
define void @by_another_type(i32 %n) {
  %m = call ptr @malloc(i64 128)
  call void (i32, ...) @by_another_type(i32 %n)
  call void @free(ptr %m)
  ret void
}

define weak void @relay(i32 %n) {
  call void @by_weak(i32 %n)
  ret void
}

; HEAP @by_weak %m no -- the body in view calls back
define void @by_weak(i32 %n) {
  %m = call ptr @malloc(i64 128)
  call void @relay(i32 %n)
  call void @free(ptr %m)
  ret void
}
