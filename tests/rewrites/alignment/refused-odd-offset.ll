; REFUSED: No load or store
define i32 @f(ptr align 16 %p) {
  %odd = getelementptr i8, ptr %p, i64 3
  %v = load i32, ptr %odd, align 1
  ret i32 %v
}
