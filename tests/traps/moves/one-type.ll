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

; MOVE @odd_nodes A Z no -- a root that names itself is not the root that names it, and two roots say nothing
; MOVE @odd_nodes B Y no -- the width of a number makes two roots
; MOVE @odd_nodes C X no -- the offset wraps, so the two structs are one
; MOVE @odd_nodes D Z yes -- two types under one nameless root
define void @odd_nodes(ptr noalias %p, ptr noalias %q, ptr noalias %r, i64 %i) {
  %pi = getelementptr i32, ptr %p, i64 %i
  %qi = getelementptr i32, ptr %q, i64 %i
  %ri = getelementptr i32, ptr %r, i64 %i
  store i32 1, ptr %pi, !tbaa !{!7, !7, i64 0} ; <Z>
  %a = load i32, ptr %p, !tbaa !{!8, !8, i64 0} ; <A>
  %d = load i32, ptr %p, !tbaa !{!9, !9, i64 0} ; <D>
  store i32 1, ptr %qi, !tbaa !{!10, !10, i64 0} ; <Y>
  %b = load i32, ptr %q, !tbaa !{!11, !11, i64 0} ; <B>
  store i32 1, ptr %ri, !tbaa !{!12, !2, i32 0} ; <X>
  %c = load i32, ptr %r, !tbaa !{!13, !2, i32 0} ; <C>
  ret void
}

!5 = !{!5}
!6 = !{!5}
!7 = !{!"a", !5}
!8 = !{!"b", !6}
!9 = !{!"b", !5}
!10 = !{!"a", !{i32 1}}
!11 = !{!"b", !{i64 1}}
!12 = !{!"pair", !2, i32 0, !2, i32 4}
!13 = !{!"pair", !2, i32 0, !2, i32 4294967300}
