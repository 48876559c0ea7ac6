; RENAME @get.a other REFUSED may build this name
; RENAME @step0 other REFUSED may build this name
; RENAME @turn0 other REFUSED may build this name
; RENAME @plain steps GIVES @steps()
; RENAME @plain size6 GIVES @size6()
module asm ".MACRO jump which, count"
module asm "jmp get.\5Cwhich; jmp step\5C@; push $\5Ccount; push $16"
module asm ".ENDM"
module asm "jump a, 1"
module asm ".rept 1; jmp turn\5C+; .endr"
declare void @get.a()
declare void @step0()
declare void @turn0()
declare void @plain()
