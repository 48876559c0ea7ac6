; RENAME @f g REFUSED builds a name from an operand
declare dso_local void @f()

define internal void @through(ptr %p) alwaysinline {
  call void asm sideeffect "call ${0:P}.impl", "i"(ptr %p)
  ret void
}

define void @user() {
  call void @through(ptr @f)
  ret void
}
