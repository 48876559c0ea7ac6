; renumber
@target = global ptr blockaddress(@f, %10)
@other = global ptr blockaddress(@g, %10)
declare i32 @printf(ptr, ...)

define i32 @f(i32 %3, i32, ptr %format) {
  %7 = add i32 %3, %4
  call i32 (ptr, ...) @printf(ptr %format)
  %8 = add i32 %007, 1 ; %7 in a comment stays
  indirectbr ptr blockaddress(@f, %10), [label %10]

10:                                               ; preds = %5
  %20 = phi i32 [ %8, %5 ]
  store ptr blockaddress(@g, %10), ptr %format
  br label %21
  ret i32 %20
}

define void @g() {
  br label %10
10:
  ret void
}
