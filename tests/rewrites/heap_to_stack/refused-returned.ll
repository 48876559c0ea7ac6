; REFUSED: is returned
declare ptr @malloc(i64)
declare void @free(ptr)

define ptr @f() {
  %m = call ptr @malloc(i64 4)
  ret ptr %m
}
