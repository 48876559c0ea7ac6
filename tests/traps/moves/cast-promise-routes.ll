; Other promises that hold only where their instruction runs.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @free(ptr)
declare ptr @wrap(i64) speculatable nounwind willreturn memory(none)

; MOVE @or_null A B no -- the handle may be anything on the other path
; MOVE @or_null C B no -- a result can promise too
define ptr @or_null(i64 noundef %handle, i1 noundef %c) {
entry:
  br i1 %c, label %none, label %some ; <B>
some:
  %cell = inttoptr i64 %handle to ptr, !dereferenceable_or_null !0 ; <A>
  %other = call dereferenceable(4) ptr @wrap(i64 %handle) ; <C>
  ret ptr %cell
none:
  ret ptr null
}

; MOVE @freed A B no -- after the free, the promise is false
define ptr @freed(i64 %handle, ptr %p) {
  %cell = inttoptr i64 %handle to ptr, !dereferenceable !0 ; <A>
  call void @free(ptr %p)
  ret ptr %cell ; <B>
}

!0 = !{i64 1}
