; The alloca takes the call's place and name, and has malloc's alignment. A comment outlives its instruction.
;--- before.ll
declare ptr @malloc(i64)
declare void @free(ptr)

define i32 @f(i32 %n) {
  %m = call ptr @malloc(i64 4) ; scratch
  store i32 %n, ptr %m
  %v = load i32, ptr %m
  call void @free(ptr %m) ; done with it
  ret i32 %v
}
;--- after.ll
declare ptr @malloc(i64)
declare void @free(ptr)

define i32 @f(i32 %n) {
  %m = alloca i8, i64 4, align 16 ; scratch
  store i32 %n, ptr %m
  %v = load i32, ptr %m
  ; done with it
  ret i32 %v
}
