; CUT to-parameter @f given REFUSED A parameter cannot have the type
; CUT to-parameter @f plain GIVES @f(i32 %plain.in)
%Giver = type i32 ()
declare i32 @give()
define i32 @f() {
  %given = call %Giver @give()
  %plain = call i32 @give()
  %sum = add i32 %given, %plain
  ret i32 %sum
}
