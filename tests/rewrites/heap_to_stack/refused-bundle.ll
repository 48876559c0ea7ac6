; REFUSED: bundle
declare ptr @malloc(i64)
declare void @unknown()

define void @f() {
  %m = call ptr @malloc(i64 4)
  call void @unknown() [ "keep"(ptr %m) ]
  ret void
}
