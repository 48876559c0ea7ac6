; A tail call may not touch the caller's stack.
;--- before.ll
declare ptr @malloc(i64)
declare void @free(ptr)
declare void @use(ptr captures(none) nofree)

define void @f() {
  %m = tail call ptr @malloc(i64 8)
  tail call void @use(ptr %m)
  tail call void @free(ptr %m)
  ret void
}
;--- after.ll
declare ptr @malloc(i64)
declare void @free(ptr)
declare void @use(ptr captures(none) nofree)

define void @f() {
  %m = alloca i8, i64 8, align 16
  call void @use(ptr %m)
  ret void
}
