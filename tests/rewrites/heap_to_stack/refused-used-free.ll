; REFUSED: a result
declare ptr @make(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="pool"
declare i32 @drop(ptr allocptr) allockind("free") "alloc-family"="pool"

define i32 @f() {
  %m = call ptr @make(i64 4)
  %status = call i32 @drop(ptr %m)
  ret i32 %status
}
