;--- before.ll
@pair = global [2 x i64] zeroinitializer, align 16

define i32 @f() {
  %second = getelementptr i8, ptr @pair, i64 8
  store i64 0, ptr %second, align 1 ; was packed
  %v = load atomic i32, ptr %second acquire, align 4
  ret i32 %v
}
;--- after.ll
@pair = global [2 x i64] zeroinitializer, align 16

define i32 @f() {
  %second = getelementptr i8, ptr @pair, i64 8
  store i64 0, ptr %second, align 8 ; was packed
  %v = load atomic i32, ptr %second acquire, align 8
  ret i32 %v
}
