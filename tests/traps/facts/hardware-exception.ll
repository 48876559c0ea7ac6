; Under structured exception handling, a fault in a nounwind callee still reaches the handler.
target triple = "x86_64-pc-windows-msvc"

@kept = global ptr null

declare i32 @__C_specific_handler(...)
declare ptr @malloc(i64)
declare void @free(ptr)

define void @probe(ptr %q) noinline nounwind willreturn {
  store i8 0, ptr %q
  ret void
}

; FACT @guarded %p captures address, provenance -- the handler stores it
; HEAP @guarded %m no -- and this too
define void @guarded(ptr %p, ptr %q) personality ptr @__C_specific_handler {
entry:
  %m = call ptr @malloc(i64 8)
  invoke void @probe(ptr %q) to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %pad = catchpad within %switch [ptr null]
  catchret from %pad to label %failed
failed:
  store ptr %p, ptr @kept
  store ptr %m, ptr %p
  ret void
done:
  call void @free(ptr %m)
  ret void
}
