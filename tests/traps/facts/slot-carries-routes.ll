; The object of one turn reaches the next in other ways than a plain slot.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare ptr @malloc(i64)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define ptr @same(ptr %p) {
  ret ptr %p
}

; HEAP @copied %m no -- by a copy of the slot
define i32 @copied(ptr %first, i1 %more) {
entry:
  %new = alloca ptr
  %old = alloca ptr
  store ptr %first, ptr %new
  br label %turn
turn:
  call void @llvm.memcpy.p0.p0.i64(ptr %old, ptr %new, i64 8, i1 false)
  %m = call ptr @malloc(i64 4)
  store ptr %m, ptr %new
  store i32 1, ptr %m
  %p = load ptr, ptr %old
  %v = load i32, ptr %p
  br i1 %more, label %turn, label %done
done:
  ret i32 %v
}

; HEAP @wrapped %m no -- in an aggregate
define i32 @wrapped(ptr %first, i1 %more) {
entry:
  br label %turn
turn:
  %prev = phi ptr [ %first, %entry ], [ %m, %turn ]
  %box = insertvalue { ptr } poison, ptr %prev, 0
  %m = call ptr @malloc(i64 4)
  store i32 1, ptr %m
  %p = extractvalue { ptr } %box, 0
  %v = load i32, ptr %p
  br i1 %more, label %turn, label %done
done:
  ret i32 %v
}

; HEAP @returned %m no -- as the result of a call
define i32 @returned(ptr %first, i1 %more) {
entry:
  br label %turn
turn:
  %prev = phi ptr [ %first, %entry ], [ %m, %turn ]
  %p = call ptr @same(ptr %prev)
  %m = call ptr @malloc(i64 4)
  store i32 1, ptr %m
  %v = load i32, ptr %p
  br i1 %more, label %turn, label %done
done:
  ret i32 %v
}

; HEAP @loaded_early %m no -- loaded from the slot before the call, and used after it
define i32 @loaded_early(ptr %first, i1 %more) {
entry:
  %slot = alloca ptr
  store ptr %first, ptr %slot
  br label %turn
turn:
  %p = load ptr, ptr %slot
  %m = call ptr @malloc(i64 4)
  store ptr %m, ptr %slot
  store i32 1, ptr %m
  %v = load i32, ptr %p
  br i1 %more, label %turn, label %done
done:
  ret i32 %v
}
