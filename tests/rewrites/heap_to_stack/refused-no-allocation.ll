; REFUSED: no heap allocation
; With `nobuiltin`, malloc is a function like any other.
declare ptr @malloc(i64)

define void @f() {
  %m = call ptr @malloc(i64 4) nobuiltin
  ret void
}
