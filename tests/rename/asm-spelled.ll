; RENAME @a first REFUSED may build this name
; RENAME @rbx other REFUSED may build this name
; RENAME @"a\22b" other REFUSED inline assembly
; RENAME @plain other QUIET @other()
declare void @a()
declare void @rbx()
declare void @"a\22b"()
declare void @plain()

define void @user() {
  call void asm sideeffect ".irpc c,ab\0Acall \5Cc\0A.endr", ""()
  call void asm sideeffect "call ${0:V}", "{rbx}"(i64 1)
  call void asm sideeffect "call \22a\5C\22b\22", ""()
  ret void
}
