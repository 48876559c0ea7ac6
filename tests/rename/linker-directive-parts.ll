; A directive in several parts may name any symbol.
; RENAME @fallback other REFUSED a linker directive
; RENAME %T U QUIET %U = type
target triple = "x86_64-pc-windows-msvc"

%T = type { i8 }

@parts = constant <{ [12 x i8], [6 x i8] }> <{ [12 x i8] c" /export:fal", [6 x i8] c"lback " }>, section ".drectve"

declare i32 @fallback()
