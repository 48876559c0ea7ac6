; name
%0 = type { i32 }
@target = global ptr blockaddress(@f, %5)
declare i32 @next(i32)

define i32 @f(i32, ptr byval(%0) %1) {
  call i32 @next(i32 %0)
  %v3 = getelementptr %0, ptr %1, i32 %3
  br label %4
  br label %5

5:                                                ; preds = %4
  %6 = phi i32 [ %3, %4 ]
  ret i32 %6
}
