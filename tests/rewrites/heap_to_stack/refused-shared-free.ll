; REFUSED: another pointer
declare ptr @malloc(i64)
declare void @free(ptr)

define void @f(i1 %c, ptr %other) {
  %m = call ptr @malloc(i64 4)
  %either = select i1 %c, ptr %m, ptr %other
  call void @free(ptr %either)
  ret void
}
