declare ptr @malloc(i64)
declare void @look(ptr)
declare void @register(ptr)

define void @main(ptr %seen, ptr %kept) {
  %lost = call ptr @malloc(i64 4)
  call void @register(ptr %lost)
  call void @look(ptr %seen)
  call void @register(ptr %kept)
  ret void
}
