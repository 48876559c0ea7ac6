; REFUSED: already says
declare void @unknown(ptr)

define void @f(ptr %p) {
  call void @unknown(ptr %p)
  ret void
}
