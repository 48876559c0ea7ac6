; RENAME %T Int GIVES range(%Int 0, 4) %Int @f(i32 range(%Int 1, 9) %T) | @f(i32 range(%Int 1, 9) %T)
; RENAME @f %T value GIVES range(%T 0, 4) %T @f(i32 range(%T 1, 9) %value) | @f(i32 range(%T 1, 9) %value)
; RENAME %0 Byte GIVES range(%Byte 0, 4) i8 @g
%T = type i32
%0 = type i8

declare range(%0 0, 4) i8 @g()

define range(%T 0, 4) %T @f(i32 range(%T 1, 9) %T) {
  %r = call range(%T 0, 4) i32 @f(i32 range(%T 1, 9) %T)
  ret i32 %r
}
