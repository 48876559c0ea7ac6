; REFUSED: No load or store
define i32 @f(i1 %c, ptr align 16 %p, ptr %q) {
  %either = select i1 %c, ptr %p, ptr %q
  %v = load i32, ptr %either, align 1
  ret i32 %v
}
