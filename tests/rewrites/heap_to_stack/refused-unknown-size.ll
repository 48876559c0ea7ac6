; REFUSED: not a constant
declare ptr @malloc(i64)
declare void @free(ptr)

define void @f(i64 %n) {
  %m = call ptr @malloc(i64 %n)
  call void @free(ptr %m)
  ret void
}
