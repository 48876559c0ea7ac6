; All that the callee touches is a global that it names. But it waits on that, and so stands for other threads.
@data = global i32 0
@flag = global i32 0

declare void @wait(ptr) nounwind willreturn memory(argmem: readwrite)
declare void @watch(ptr) nounwind willreturn memory(argmem: read)
declare void @bump(ptr) nosync nounwind willreturn memory(argmem: readwrite)

define void @lock() {
  call void @wait(ptr @flag)
  ret void
}

define void @watch_and_clear() {
  call void @watch(ptr @flag)
  store i32 0, ptr @flag
  ret void
}

define void @count() {
  call void @bump(ptr @flag)
  ret void
}

; MOVE @locked A B no -- another thread writes @data, and then releases @flag
define i32 @locked() {
  call void @lock() ; <B>
  %v = load i32, ptr @data ; <A>
  ret i32 %v
}

; MOVE @watched A B no -- the same
define i32 @watched() {
  call void @watch_and_clear() ; <B>
  %v = load i32, ptr @data ; <A>
  ret i32 %v
}

; MOVE @counted A B yes -- the callee does not synchronise
define i32 @counted() {
  call void @count() ; <B>
  %v = load i32, ptr @data ; <A>
  ret i32 %v
}
