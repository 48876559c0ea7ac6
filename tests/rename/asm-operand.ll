; RENAME @f g REFUSED builds a name from an operand
; RENAME @f_impl g REFUSED builds a name from an operand
declare void @f()
declare void @f_impl()

define void @user() {
  call void asm sideeffect "call ${0:P}_impl", "i"(ptr @f)
  ret void
}
