; RENAME !1 7 REFUSED written with a gap
; RENAME !2 3 REFUSED written with a gap
; RENAME !2 7 GIVES !7 = !{!"! 2"}
@d = global i32 0, !note ! 1
!1 = !{}
!2 = !{!"! 2"}
! 3 = !{}
