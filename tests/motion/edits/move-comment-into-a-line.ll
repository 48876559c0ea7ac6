; move 4.2 before 3
define i32 @f(i32 %x) {
entry: %a = add i32 %x, 1
  %b = add i32 %x, 2 %c = add i32 %x, 3 /* three */ ; must not swallow %a
  ret i32 %c
}
