; LLVM reads each of these spellings of `int` as one type.

; MOVE @scalar_tags A B no -- a scalar type that stands as a tag loses its third operand
define i32 @scalar_tags(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !1 ; <B>
  %v = load i32, ptr %q, !tbaa !2 ; <A>
  ret i32 %v
}

; MOVE @hexadecimal A B no -- the offsets are one number
define i32 @hexadecimal(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !{!1, !1, i64 0} ; <B>
  %v = load i32, ptr %q, !tbaa !{!3, !3, i64 0} ; <A>
  ret i32 %v
}

; MOVE @two_types A B yes -- the names differ
define i32 @two_types(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !1 ; <B>
  %v = load i32, ptr %q, !tbaa !4 ; <A>
  ret i32 %v
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"int", !0}
!3 = !{!"int", !0, i64 u0x0}
!4 = !{!"float", !0}
