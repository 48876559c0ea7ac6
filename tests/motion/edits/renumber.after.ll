; renumber
@target = global ptr blockaddress(@f, %6)
@other = global ptr blockaddress(@g, %10)
declare i32 @printf(ptr, ...)

define i32 @f(i32 %0, i32, ptr %format) {
  %3 = add i32 %0, %1
  call i32 (ptr, ...) @printf(ptr %format)
  %5 = add i32 %3, 1 ; %7 in a comment stays
  indirectbr ptr blockaddress(@f, %6), [label %6]

6:                                                ; preds = %2
  %7 = phi i32 [ %5, %2 ]
  store ptr blockaddress(@g, %10), ptr %format
  br label %8
  ret i32 %7
}

define void @g() {
  br label %10
10:
  ret void
}
