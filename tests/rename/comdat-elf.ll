; RENAME $shared pooled GIVES @shared() comdat($pooled) {
; RENAME $shared .Ltmp0 REFUSED belong to the assembler
target triple = "x86_64-pc-windows-elf"

$shared = comdat any

define linkonce_odr i32 @shared() comdat {
  ret i32 4
}
