; REFUSED: 129 bytes
declare ptr @malloc(i64)
declare void @free(ptr)

define void @f() {
  %m = call ptr @malloc(i64 129)
  call void @free(ptr %m)
  ret void
}
