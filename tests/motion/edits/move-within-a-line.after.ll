; move 2.3 before 2.2
define i32 @f(i32 %x) { %1 = add i32 %x, 1 %2 = add i32 %x, 3 %3 = add i32 %x, 2 ret i32 %2 }
