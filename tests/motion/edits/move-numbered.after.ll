; move 14 before 7
%4 = type { i32 }
@resume = global ptr blockaddress(@f, %next)
declare i32 @pure(i32) nounwind willreturn memory(none)

define i32 @f(i32, ptr %1) {
  %3 = add i32 %0, 1 ; this one travels, in any script: ünï 😀
  call i32 @pure(i32 %0)
  %5 = getelementptr %4, ptr %1, i32 %4 ; %4 is a type too
  br label %6

6:                                                ; preds = %2
  %7 = phi i32 [ %4, %2 ]
  ; This comment stays.
  br label %next

next:                                             ; preds = %6
  %"7" = add i32 %7, %3
  ret i32 %"7"
}
