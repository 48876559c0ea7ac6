; RENAME @first x REFUSED the module's assembly
; RENAME @second x REFUSED the module's assembly
; RENAME @sse2 second2 REFUSED the module's assembly
; RENAME @sse2 x GIVES @x = global | "+sse2"
module asm(target_features: "+sse2")
    ".quad first"
    ".quad second, second2"

@first = global i32 0
@second = global i32 0
@sse2 = global i32 0
