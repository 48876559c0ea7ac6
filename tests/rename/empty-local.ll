; RENAME @result %0 x GIVES %x = call i8 @g(i8 1) | ret i8 %x
; RENAME @result %1 x GIVES %"" = call i8 @g(i8 1) | %x = call i8 @g(i8 2) | ret i8 %0
; RENAME @others %0 x GIVES (i8 %x, i8 %0) | br label %2 | %3 = add i8 %x, %0
; RENAME @others %3 x GIVES br label %x | x: | %3 = add i8 %0, %1
declare i8 @g(i8)

define i8 @result() {
entry:
  %"" = call i8 @g(i8 1)
  call i8 @g(i8 2)
  ret i8 %0
}

define i8 @others(i8 %0, i8 %1) {
  br label %3
"":
  %4 = add i8 %0, %1
  ret i8 %4
}
