; RENAME @f g GIVES "i"(ptr @g)
declare void @f()

define void @user() {
  call void asm sideeffect "call ${0:P}@PLT", "i"(ptr @f)
  call void asm sideeffect "step${0:c}_done:", "i"(i32 1)
  call void @f()
  ret void
}
