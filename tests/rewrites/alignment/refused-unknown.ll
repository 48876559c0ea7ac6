; REFUSED: No load or store
define i64 @f(ptr %p) {
  %v = load i64, ptr %p, align 1
  ret i64 %v
}
