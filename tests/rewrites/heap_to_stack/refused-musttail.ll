; REFUSED: musttail
declare ptr @malloc(i64)
declare void @free(ptr)
declare void @use(ptr captures(none) nofree)

define void @f(ptr %p) {
  %m = call ptr @malloc(i64 4)
  musttail call void @use(ptr %m)
  ret void
}
