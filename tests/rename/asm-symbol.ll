; RENAME @seed start REFUSED the module's assembly, on line 3
; RENAME @fetch get REFUSED the module's assembly
; RENAME @see look GIVES @look = global
; RENAME @text words GIVES @words = global
target triple = "x86_64-unknown-linux-gnu"

module asm ".text; .globl fetch; fetch: movl seed(%rip), %eax; ret"

@seed = hidden global i32 0

declare i32 @fetch()

define i32 @main() {
  %v = call i32 @fetch()
  ret i32 %v
}

@see = global i8 0
@text = global i8 0
