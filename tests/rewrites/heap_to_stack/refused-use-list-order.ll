; REFUSED: uselistorder
declare ptr @malloc(i64)
declare void @free(ptr)

define void @f() {
  %m = call ptr @malloc(i64 4)
  store i32 1, ptr %m
  call void @free(ptr %m)
  ret void
  uselistorder ptr %m, { 1, 0 }
}
