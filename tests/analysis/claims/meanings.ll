; Words that are easy to take for harmless, each beside its nearest case that is.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@kept = global ptr null
@next = global ptr @through_a_pointer
@env = global [64 x i64] zeroinitializer
@also_setjmp = alias i32 (ptr), ptr @own_setjmp

declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
declare ptr @memalign(i64, i64)
declare void @free(ptr)
declare ptr @pool_get(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="pool"
declare void @pool_put(ptr allocptr) allockind("free") "alloc-family"="pool"
declare void @apply(ptr)
declare i32 @_setjmp(ptr)
declare i64 @fwrite(ptr, i64, i64, ptr)
declare i32 @feof(ptr)
declare void @set_state() nounwind willreturn memory(target_mem0: write)
declare void @clear(i32, ...) nounwind willreturn memory(argmem: write)
declare void @put(ptr addrspace(256)) memory(argmem: write)
declare void @put_low(ptr) null_pointer_is_valid memory(argmem: write)
declare void @llvm.assume(i1)
declare ptr @llvm.invariant.start.p0(i64, ptr)
declare void @llvm.x86.sse2.mfence() nounwind willreturn nosync memory(none)
declare <2 x i64> @llvm.x86.pclmulqdq(<2 x i64>, <2 x i64>, i8)
declare void @llvm.novel() nounwind willreturn memory(none)

; FACT @fenced nosync no -- the declaration's attributes do not count
; FACT @fenced nounwind yes -- LLVM's do
define void @fenced() {
  call void @llvm.x86.sse2.mfence()
  ret void
}

; FACT @multiplied memory none -- a bare declaration has LLVM's attributes too
define <2 x i64> @multiplied(<2 x i64> %x) {
  %y = call <2 x i64> @llvm.x86.pclmulqdq(<2 x i64> %x, <2 x i64> %x, i8 0)
  ret <2 x i64> %y
}

; FACT @novel nounwind no -- another LLVM may know better than the declaration
define void @novel() {
  call void @llvm.novel()
  ret void
}

; FACT @configure memory write, argmem: none, inaccessiblemem: none -- only the default covers target state
define void @configure() {
  call void @set_state()
  ret void
}

; FACT @forward memory write, inaccessiblemem: none -- the callee writes through an argument that no operand shows
define void @forward(i32 %n, ...) {
  musttail call void (i32, ...) @clear(i32 %n, ...)
  ret void
}

; FACT @keep_variadics memory none -- only `musttail` passes them on
define void @keep_variadics(i32 %n, ...) {
  call void (i32, ...) @clear(i32 %n)
  ret void
}

; FACT @at_base memory write, inaccessiblemem: none -- null is an address in this space
define void @at_base() {
  call void @put(ptr addrspace(256) null)
  ret void
}

; FACT @at_zero memory write, inaccessiblemem: none -- and to this callee
define void @at_zero() {
  call void @put_low(ptr null)
  ret void
}

; FACT @append nofree no -- a memory stream frees its old buffer
; FACT @append nounwind no -- the thread may be cancelled
define void @append(ptr %stream, ptr %data) {
  %n = call i64 @fwrite(ptr %data, i64 1, i64 4, ptr %stream)
  ret void
}

; FACT @at_end nofree yes -- it only reads a flag
; FACT @at_end nounwind yes -- the same
define i32 @at_end(ptr %stream) {
  %r = call i32 @feof(ptr %stream)
  ret i32 %r
}

; FACT @contradicted memory write, argmem: none, inaccessiblemem: none -- the broken promise is taken back, and does not make it `none`
define void @contradicted() memory(read) {
  store ptr null, ptr @kept
  ret void
}

; FACT @with_prologue nounwind no -- machine code runs first
define void @with_prologue() prologue i8 144 {
  ret void
}

; FACT @thunk memory readwrite -- it passes on what its prototype does not show
define void @thunk() "thunk" {
  ret void
}

; FACT @tuned memory none -- any other string is an option
define void @tuned() "tune-cpu"="generic" {
  ret void
}

; HEAP @by_name %m no -- setjmp returns twice without saying so
define void @by_name() {
  %r = call i32 @_setjmp(ptr @env)
  %m = call ptr @malloc(i64 4)
  ret void
}

define weak i32 @own_setjmp(ptr %env) returns_twice {
  ret i32 0
}

; HEAP @by_alias %m no -- nor does an alias hide it
define void @by_alias() {
  %r = call i32 @also_setjmp(ptr @env)
  %m = call ptr @malloc(i64 4)
  ret void
}

; HEAP @by_another_type %m no -- or a call of another type
define void @by_another_type() {
  call void @own_setjmp(ptr @env)
  %m = call ptr @malloc(i64 4)
  ret void
}

; HEAP @unknown_callee %m no -- what irls does not know may return twice
define void @unknown_callee() {
  call void @llvm.novel()
  %m = call ptr @malloc(i64 4)
  ret void
}

; HEAP @guaranteed %m no -- the call must keep its `tail`
define swifttailcc void @guaranteed(ptr %f) {
  %m = call ptr @malloc(i64 4)
  store ptr %m, ptr @kept
  call void @free(ptr %m)
  tail call swifttailcc void %f(ptr null, i8 0)
  ret void
}

; HEAP @merely_tail %m yes -- this one can lose it
define void @merely_tail(ptr %f) {
  %m = call ptr @malloc(i64 4)
  store ptr %m, ptr @kept
  call void @free(ptr %m)
  tail call void %f(ptr null, i8 0)
  ret void
}

; HEAP @replaceable %m no -- this body recurses, whatever another would do
define linkonce_odr void @replaceable() {
  %m = call ptr @malloc(i64 4)
  call void @replaceable()
  ret void
}

; HEAP @through_a_pointer %m no -- @next may be this function
define void @through_a_pointer() {
  %m = call ptr @malloc(i64 4)
  %f = load ptr, ptr @next
  call void %f()
  ret void
}

; HEAP @not_taken %m yes -- nothing in view can point to this one
define void @not_taken() {
  %m = call ptr @malloc(i64 4)
  %f = load ptr, ptr @next
  call void %f()
  ret void
}

; HEAP @handed_over %m no -- it hands itself to code that may call it
define void @handed_over(i8 %unused) {
  %m = call ptr @malloc(i64 4)
  call void @apply(ptr @handed_over)
  ret void
}

; HEAP @aligned %huge no -- aligning the frame takes more than the limit
; HEAP @aligned %fair yes -- this does not
; HEAP @aligned %assumed no -- a stated alignment counts too
; HEAP @aligned %varying no -- and one that is not a constant may be any
define void @aligned(i64 %n) {
  %huge = call ptr @memalign(i64 1073741824, i64 32)
  %fair = call ptr @memalign(i64 64, i64 32)
  %assumed = call ptr @pool_get(i64 16)
  call void @llvm.assume(i1 true) [ "align"(ptr %assumed, i64 4096) ]
  call void @pool_put(ptr %assumed)
  %varying = call ptr @malloc(i64 16)
  call void @llvm.assume(i1 true) [ "align"(ptr %varying, i64 %n) ]
  call void @free(ptr %varying)
  ret void
}

define weak void @touch_page(ptr captures(none) nofree %p) {
  store i8 0, ptr %p, align 4096
  ret void
}

; HEAP @pooled %reloaded no -- `!align` speaks of it
; HEAP @pooled %lent no -- a body that can be replaced counts on what the pool gives
; HEAP @pooled %shown no -- so may whatever finds it in @kept
; HEAP @pooled %plain yes -- every access is in view
define void @pooled() {
  %slot = alloca ptr
  %reloaded = call ptr @pool_get(i64 16)
  store ptr %reloaded, ptr %slot
  %copy = load ptr, ptr %slot, !align !1
  %lent = call ptr @pool_get(i64 16)
  call void @touch_page(ptr %lent)
  %shown = call ptr @pool_get(i64 16)
  store ptr %shown, ptr @kept
  call void @pool_put(ptr %shown)
  %plain = call ptr @pool_get(i64 16)
  store i8 0, ptr %plain
  ret void
}

define i8 @read_invariant(ptr %p) {
  %v = load i8, ptr %p, !invariant.load !0
  ret i8 %v
}

define weak i8 @read_replaceably(ptr captures(none) nofree %p) {
  %v = load i8, ptr %p, !invariant.load !0
  ret i8 %v
}

; HEAP @promised %load no -- the slot would exist before it is zeroed
; HEAP @promised %group no -- a slot is the same pointer each time
; HEAP @promised %start no -- and outlives the free
; HEAP @promised %callee no -- a callee can promise too
; HEAP @promised %weak no -- even one that can be replaced
; HEAP @promised %novel no -- any other metadata may be a promise
; HEAP @promised %typed yes -- this one is not
define void @promised() {
  %load = call ptr @calloc(i64 1, i64 4)
  %a = load i8, ptr %load, !invariant.load !0
  %group = call ptr @malloc(i64 4)
  store i8 0, ptr %group, !invariant.group !0
  %start = call ptr @malloc(i64 4)
  %b = call ptr @llvm.invariant.start.p0(i64 4, ptr %start)
  %callee = call ptr @calloc(i64 1, i64 4)
  %c = call i8 @read_invariant(ptr %callee)
  %weak = call ptr @calloc(i64 1, i64 4)
  %d = call i8 @read_replaceably(ptr %weak)
  %novel = call ptr @malloc(i64 4)
  store i8 0, ptr %novel, !novel !0
  %typed = call ptr @calloc(i64 1, i64 4)
  store i8 0, ptr %typed, !nontemporal !2
  ret void
}

; HEAP @lagging %m no -- the previous turn's object is read back from the slot after the call has run again
define i32 @lagging(ptr %first, i1 %more) {
entry:
  %slot = alloca ptr
  br label %turn
turn:
  %prev = phi ptr [ %first, %entry ], [ %m, %turn ]
  store ptr %prev, ptr %slot
  %m = call ptr @malloc(i64 4)
  store i32 1, ptr %m
  %old = load ptr, ptr %slot
  %v = load i32, ptr %old
  br i1 %more, label %turn, label %done
done:
  ret i32 %v
}

!0 = !{}
!1 = !{i64 4096}
!2 = !{i32 1}
