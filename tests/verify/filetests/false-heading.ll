define void @f() {
  call void @g()
;--- middle
  ret void
}
;--- Helpers.
declare void @g()
define void @h() {
  call void @nowhere() ; error undefined-symbol: `@nowhere`
  ret void
}
; *** IR Dump After GVNPass on h ***
define void @h() { ; error redefinition: `@h`
  call void @nor_this() ; error undefined-symbol: `@nor_this`
  ret void
}
