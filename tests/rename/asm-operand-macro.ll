; RENAME @f g REFUSED builds names in a macro
module asm ".macro jump which"
module asm "call get.\5Cwhich"
module asm ".endm"
declare dso_local void @f()

define void @user() {
  call void asm sideeffect "jump ${0:P}", "i"(ptr @f)
  ret void
}
