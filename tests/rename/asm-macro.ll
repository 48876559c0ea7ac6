; RENAME @get_a x REFUSED builds names in a macro
; RENAME @f %v w GIVES %w = add
module asm ".macro jump which"
module asm "jmp get_\5Cwhich"
module asm ".endm"
module asm "jump a"
declare void @get_a()

define void @f() {
  %v = add i8 1, 1
  ret void
}
