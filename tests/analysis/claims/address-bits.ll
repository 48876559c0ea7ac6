; Pointers of 64 bits, of which only the low 32 are the address.
; Model-labelled from the LangRef of LLVM 22.
target datalayout = "e-p:64:64:64:32"

; FACT @low ret nonnull yes
define ptr @low() {
  ret ptr inttoptr (i64 2147483648 to ptr)
}

; FACT @high ret nonnull no -- `nonnull` speaks of the address bits alone
define ptr @high() {
  ret ptr inttoptr (i64 4294967296 to ptr)
}
