;--- before.ll
define void @f(ptr align 16 %p, i64 %i) {
  %element = getelementptr i32, ptr %p, i64 %i
  store i32 0, ptr %element, align 1
  ret void
}
;--- after.ll
define void @f(ptr align 16 %p, i64 %i) {
  %element = getelementptr i32, ptr %p, i64 %i
  store i32 0, ptr %element, align 4
  ret void
}
