; A word asks for something that a stack slot cannot give.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
declare ptr @malloc(i64)
declare void @free(ptr)
declare void @use(ptr captures(none) nofree)
declare ptr @aligned_alloc(i64, i64)

; HEAP @fixed_frame %m no -- the code generator would not give the slot its alignment
define void @fixed_frame() "no-realign-stack" {
  %m = call ptr @aligned_alloc(i64 64, i64 64)
  store <16 x i32> zeroinitializer, ptr %m, align 64
  call void @free(ptr %m)
  ret void
}

; HEAP @other_world %m no -- the callee cannot reach this stack
define void @other_world() {
  %m = call ptr @malloc(i64 8)
  call void @use(ptr %m) "cmse_nonsecure_call"
  call void @free(ptr %m)
  ret void
}

; HEAP @plain %first yes -- the same objects, without those words
; HEAP @plain %second yes -- the same
define void @plain() {
  %first = call ptr @aligned_alloc(i64 64, i64 64)
  store <16 x i32> zeroinitializer, ptr %first, align 64
  call void @free(ptr %first)
  %second = call ptr @malloc(i64 8)
  call void @use(ptr %second)
  call void @free(ptr %second)
  ret void
}
