; move 3-7 before 9
define i32 @f(i32 %x) {
	%a = add i32 %x, 1
	; between the two
	%b = add i32 ; inside
		%a,
		2 ; after
	%c = mul i32 %x, 3
	%d = add i32 %b, %c
	ret i32 %d
}
