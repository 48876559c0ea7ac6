; One keeps its place, one is hoisted to where a free stood, and one has no written name. A `blockaddress` follows.
;--- before.ll
@target = global ptr blockaddress(@f, %2)
declare ptr @malloc(i64)
declare void @free(ptr)

define void @f() {
  call ptr @malloc(i64 1)
  call void @free(ptr %1)
  br label %2
2:                                                ; preds = %0
  %3 = call ptr @malloc(i64 2)
  %"a b" = call ptr @malloc(i64 3)
  call void @free(ptr %"a b")
  call void @free(ptr %3)
  ret void
}
;--- after.ll
@target = global ptr blockaddress(@f, %3)
declare ptr @malloc(i64)
declare void @free(ptr)

define void @f() {
  %1 = alloca i8, i64 1, align 16
  %2 = alloca i8, i64 2, align 16
  %"a b" = alloca i8, i64 3, align 16
  br label %3
3:                                                ; preds = %0
  ret void
}
