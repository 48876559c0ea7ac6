define void @other(ptr %p) {
  %1 = add i32 0, 0
  store i32 %1, ptr %p
  ret void
}

define i32 @overwrite(ptr %0, i32 %1) {
  %3 = alloca ptr
  store ptr %0, ptr %3
  %4 = load ptr, ptr %3
  %5 = mul i32 %1, 8
  store i32 41, ptr %4
  store i32 %5, ptr %4
  ret i32 %1
}
