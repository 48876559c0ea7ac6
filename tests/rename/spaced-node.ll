; RENAME !1 7 GIVES @d = global i32 0, !note ! 7
; RENAME !2 7 GIVES !7 = !{!"! 2"}
; RENAME !2 3 REFUSED already
; RENAME !2 5 REFUSED already
; RENAME !4 77 GIVES !77 = !{} |   77
; RENAME !5 77 GIVES !note ! ; not 5 | 77, !other !/* 5 */77 | 77 = !{!4}
@d = global i32 0, !note ! 1
@e = global i32 0, !note !
  4
@f = global i32 0, !note ! ; not 5
5, !other !/* 5 */5
!1 = !{}
!2 = !{!"! 2"}
! 3 = !{}
!4 = !{}
!
5 = !{!4}
