; RENAME @f other REFUSED the module's assembly
; RENAME @k other REFUSED inline assembly
; RENAME @plain text GIVES @text()
module asm "jmp .text.f"
$f = comdat any
declare void @plain()

define void @f() comdat {
  ret void
}

define i32 @k(i32 %x) {
  %r = call i32 asm "ld.param.u32 $0, [k_param_0];", "=r"()
  ret i32 %r
}
