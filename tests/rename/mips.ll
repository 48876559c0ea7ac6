; RENAME @hidden ra WARNS like a register
; RENAME @hidden t9 WARNS like a register
; RENAME @hidden "4" WARNS like a register
; RENAME @hidden total QUIET @total()
; RENAME @f ra QUIET @ra()
; RENAME @f a-b WARNS needs quotes
; RENAME @f größe WARNS needs quotes
; RENAME @hidden a-b WARNS needs quotes
; RENAME @f a_b QUIET @a_b()
target triple = "mips-linux-gnu"

define private void @hidden() {
  ret void
}

define void @f() {
  call void @hidden()
  ret void
}
