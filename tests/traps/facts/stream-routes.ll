; More of the C library that may free, unwind or call back.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare i32 @fputs(ptr, ptr)
declare i32 @printf(ptr, ...)
declare i32 @putchar(i32)
declare i32 @fflush(ptr)
declare i64 @fread(ptr, i64, i64, ptr)
declare i64 @read(i32, ptr, i64)

; FACT @put nofree no -- a memory stream grows
; FACT @put norecurse no -- a cookie stream calls back
define void @put(ptr %s, ptr %stream) {
  %r = call i32 @fputs(ptr %s, ptr %stream)
  ret void
}

; FACT @print nofree no -- stdout may be one
; FACT @print nounwind no -- the thread may be cancelled
define void @print(ptr %s) {
  %r = call i32 (ptr, ...) @printf(ptr %s)
  ret void
}

; FACT @one nofree no -- the same
; FACT @one nounwind no -- the same
define void @one() {
  %r = call i32 @putchar(i32 10)
  ret void
}

; FACT @flush nofree no -- the same
; FACT @flush nounwind no -- the same
define void @flush(ptr %stream) {
  %r = call i32 @fflush(ptr %stream)
  ret void
}

; FACT @fill nounwind no -- a cancellation point
; FACT @fill willreturn no -- that may wait for ever
define void @fill(ptr %p, ptr %stream) {
  %r = call i64 @fread(ptr %p, i64 1, i64 1, ptr %stream)
  ret void
}

; FACT @raw nounwind no -- the same
define void @raw(ptr %p) {
  %r = call i64 @read(i32 0, ptr %p, i64 1)
  ret void
}
