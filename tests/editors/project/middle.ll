declare void @remember(ptr)

define void @look(ptr %p) {
  %byte = load i8, ptr %p
  ret void
}

define void @register(ptr %entry) {
  call void @remember(ptr %entry)
  ret void
}
