; Pointers that a calling sequence uses, though no instruction of the body does.
; Model-labelled from the LangRef of LLVM 22.

@sink = global ptr null
@dispatcher = external global ptr

declare ptr @malloc(i64)
declare ptr @llvm.swift.async.context.addr()

; FACT @keeps %context captures address, provenance -- the extended frame record holds it
; FACT @keeps %self captures none
define swiftcc void @keeps(ptr swiftasync %context, ptr swiftself %self) {
  %record = call ptr @llvm.swift.async.context.addr()
  %copy = load ptr, ptr %record
  store ptr %copy, ptr @sink
  ret void
}

; HEAP @lends %context no
; LOCAL @lends %context no
; HEAP @lends %self yes
define void @lends() {
  %context = call ptr @malloc(i64 8)
  %self = call ptr @malloc(i64 8)
  call swiftcc void @keeps(ptr swiftasync %context, ptr swiftself %self)
  ret void
}

; FACT @dispatches %code captures address, provenance -- it is the code that runs
; FACT @dispatches %assumed captures address
define i32 @dispatches(ptr %code, ptr %assumed) {
  call void @llvm.assume(i1 true) [ "nonnull"(ptr %assumed) ]
  %guard = load ptr, ptr @dispatcher
  %result = call i32 %guard() [ "cfguardtarget"(ptr %code) ]
  ret i32 %result
}
