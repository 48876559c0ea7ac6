; RENAME !1 7 GIVES @d = global i32 0, !note !7
; RENAME !2 7 GIVES !7 = !{!"! 2"}
; RENAME !2 3 REFUSED already
; RENAME !4 7 REFUSED written with a gap
@d = global i32 0, !note ! 1
@e = global i32 0, !note !
  4
!1 = !{}
!2 = !{!"! 2"}
! 3 = !{}
!4 = !{}
