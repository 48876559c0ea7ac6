; move 14 before 7
%4 = type { i32 }
@resume = global ptr blockaddress(@f, %next)
declare i32 @pure(i32) nounwind willreturn memory(none)

define i32 @f(i32, ptr %1) {
  call i32 @pure(i32 %0)
  %4 = getelementptr %4, ptr %1, i32 %3 ; %4 is a type too
  br label %5

5:                                                ; preds = %2
  %6 = phi i32 [ %3, %2 ]
  ; This comment stays.
  %7 = add i32 %0, 1 ; this one travels, in any script: ünï 😀
  br label %next

next:                                             ; preds = %5
  %"7" = add i32 %6, %7
  ret i32 %"7"
}
