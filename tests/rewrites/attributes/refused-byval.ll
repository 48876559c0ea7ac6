; REFUSED: already says
declare void @unknown(ptr)

define void @f(ptr byval(i64) align 2 %p) {
  %v = load i64, ptr %p, align 8
  call void @unknown(ptr align 8 %p)
  ret void
}
