; *** IR Dump After SROAPass on f ***
define void @f(ptr %p) #0 {
  %q = getelementptr %struct.S, ptr %p, i64 0, i32 1
  call void @elsewhere(ptr %q), !dbg !7
  ret void
}
; *** IR Dump After LICMPass on loop %body in function f ***
; Preheader:
entry:
  br label %body
*** IR Dump After GVNPass on f ***
define void @f(ptr %p) {
  store i8 0, ptr %q ; error undefined-local: `%q`
  ret void
}
*** IR Dump After DSEPass on f ***
 entry:
   call void @only.the.context.of.a.diff()
