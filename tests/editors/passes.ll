; *** IR Dump After SROAPass on sum ***
define void @sum(ptr %early) {
  store i64 7, ptr %early, align 8
  ret void
}
; *** IR Dump After InstCombinePass on sum ***
define void @sum(ptr %latest) {
  store i64 7, ptr %latest, align 8
  ret void
}
; *** IR Dump After SROAPass on buffers ***
define void @buffers(ptr %p) {
  call void @sum(ptr %p)
  ret void
}
; *** IR Dump After GVNPass on sum ***
define void @sum(ptr %later) {
  ret void
}
