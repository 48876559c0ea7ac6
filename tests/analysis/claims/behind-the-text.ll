; What the assembler, the code generator or a lowering pass does that no instruction shows.
; Model-labelled from the LangRef of LLVM 22.
target datalayout = "e-i64:64-n32:64-S128-Fn32"

module asm ".set other_name, in_module_asm"

@buffer = global [64 x i8] zeroinitializer, align 16

declare void @"\01respelled"(ptr)
declare ptr @llvm.coro.promise(ptr, i32, i1)
declare ptr @llvm.coro.subfn.addr(ptr, i8)
declare void @llvm.experimental.guard(i1, ...)

; FACT @hidden %p align 16 -- its one caller is known, and a comment that says asm "call hidden" is none
define internal void @hidden(ptr %p) { ; asm "call hidden"
  ret void
}

; FACT @memset %p align 1 -- `llvm.memset` becomes a call of this symbol
define internal void @memset(ptr %p) {
  ret void
}

; FACT @__udivti3 %p align 1 -- so does a wide division
define internal void @__udivti3(ptr %p) {
  ret void
}

; FACT @respelled %p align 1 -- a declaration is the same symbol
define internal void @respelled(ptr %p) {
  ret void
}

; FACT @in_asm %p align 1 -- inline assembly calls it
define internal void @in_asm(ptr %p) {
  ret void
}

; FACT @built_3 %p align 1 -- by a word that LLVM completes
define internal void @built_3(ptr %p) {
  ret void
}

; FACT @__xray_CustomEvent %p align 1 -- a code generator calls it
define internal void @__xray_CustomEvent(ptr %p) {
  ret void
}

; FACT @in_module_asm %p align 1 -- the module's assembly gives it another name
define internal void @in_module_asm(ptr %p) {
  ret void
}

; FACT @on_entry %p align 1 -- a pass adds calls of it
define internal void @on_entry(ptr %p) {
  ret void
}

define void @caller() #0 {
  call void @hidden(ptr @buffer)
  call void @memset(ptr @buffer)
  call void @__udivti3(ptr @buffer)
  call void @respelled(ptr @buffer)
  call void @in_asm(ptr @buffer)
  call void @built_3(ptr @buffer)
  call void @__xray_CustomEvent(ptr @buffer)
  call void asm sideeffect "call built_${0:c}", "i"(i32 3)
  call void @in_module_asm(ptr @buffer)
  call void @on_entry(ptr @buffer)
  call void asm sideeffect "call\09_in_asm", ""()
  ret void
}

define void @plain() align 16 {
  ret void
}

define void @prefixed() align 16 prefix i8 7 {
  ret void
}

define void @padded() align 16 "patchable-function-prefix"="1" {
  ret void
}

; FACT @of_plain ret align 16 -- the layout says that a function's address follows its `align`
define ptr @of_plain() {
  ret ptr @plain
}

; FACT @of_prefixed ret align 1 -- it is the prefix that is aligned
define ptr @of_prefixed() {
  ret ptr @prefixed
}

; FACT @of_padded ret align 1 -- or the padding
define ptr @of_padded() {
  ret ptr @padded
}

; FACT @resume_of %frame captures none -- the result is loaded from the frame
define ptr @resume_of(ptr %frame) {
  %f = call ptr @llvm.coro.subfn.addr(ptr %frame, i8 0)
  ret ptr %f
}

; FACT @promise_of %frame captures ret: address, provenance -- the result is an offset from the frame
define ptr @promise_of(ptr %frame) {
  %p = call ptr @llvm.coro.promise(ptr %frame, i32 8, i1 false)
  ret ptr %p
}

; FACT @guarded ret nonnull no -- where the guard fails, the runtime gives the result
define ptr @guarded(i1 %c) {
  call void (i1, ...) @llvm.experimental.guard(i1 %c) [ "deopt"() ]
  ret ptr @buffer
}

attributes #0 = { "instrument-function-entry-inlined"="on_entry" }
