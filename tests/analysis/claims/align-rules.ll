; The rules of alignment, forward and backward. Model-labelled from the LangRef of LLVM 22.
target datalayout = "e-m:e-Fi8-i64:32-n8:16:32:64-S128"

@big = global [256 x i8] zeroinitializer, align 64
@outside = external global [64 x i8], align 32
@llvm.used = appending global [1 x ptr] [ptr @listed], section "llvm.metadata"
@other_name = alias void (ptr), ptr @aliased

declare void @show(ptr)
declare void @may_hang() nounwind
declare void @may_throw() willreturn
declare void @takes(ptr) nounwind willreturn
declare align 32 ptr @gives32()
declare ptr @same(ptr returned)
declare ptr @aligned(i64 allocalign, i64) allockind("alloc,uninitialized,aligned") allocsize(1)
declare ptr @llvm.ptrmask.p0.i64(ptr, i64)
declare void @llvm.assume(i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare i32 @__gxx_personality_v0(...)

; FACT @largest %p align 4294967296 -- the maximum is 2^32
define i8 @largest(ptr %p) {
  %v = load i8, ptr %p, align 4294967296
  ret i8 %v
}

; FACT @unstated %p align 4 -- with no `align` the layout decides, and this one aligns i64 to 4
define i64 @unstated(ptr %p) {
  %v = load i64, ptr %p
  ret i64 %v
}

; FACT @atomics %p align 8 -- the location of an atomicrmw
; FACT @atomics %q align 16 -- the location of a cmpxchg
; FACT @atomics %r align 1 -- only a value
define void @atomics(ptr %p, ptr %q, ptr %r) {
  %a = atomicrmw xchg ptr %p, ptr %r monotonic, align 8
  %b = cmpxchg ptr %q, ptr %r, ptr %r monotonic monotonic, align 16
  ret void
}

; FACT @around_hang %p align 8 -- before the call
; FACT @around_hang %q align 1 -- after a call that may not return
define void @around_hang(ptr %p, ptr %q) {
  store i64 0, ptr %p, align 8
  call void @may_hang()
  store i64 0, ptr %q, align 8
  ret void
}

; FACT @after_throw %p align 1 -- after a call that may unwind
define void @after_throw(ptr %p) {
  call void @may_throw()
  store i64 0, ptr %p, align 8
  ret void
}

; FACT @around_volatile %p align 8 -- the volatile store itself runs
; FACT @around_volatile %q align 1 -- execution need not go on after it
define void @around_volatile(ptr %p, ptr %q) {
  store volatile i64 0, ptr %p, align 8
  store i64 0, ptr %q, align 8
  ret void
}

; FACT @around_spin %p align 8 -- the first turn always runs
; FACT @around_spin %q align 1 -- the loop may not end
define void @around_spin(ptr %p, ptr %q, i1 %c) {
entry:
  br label %body
body:
  store i64 0, ptr %p, align 8
  br i1 %c, label %body, label %done
done:
  store i64 0, ptr %q, align 8
  ret void
}

; FACT @after_counted %p align 8 -- the loop ends
define void @after_counted(ptr %p) {
entry:
  br label %body
body:
  %i = phi i32 [ 0, %entry ], [ %j, %body ]
  %j = add i32 %i, 1
  %go = icmp ult i32 %j, 10
  br i1 %go, label %body, label %done
done:
  store i64 0, ptr %p, align 8
  ret void
}

; FACT @after_irreducible %p align 1 -- a cycle with two entries may not end
define void @after_irreducible(ptr %p, i1 %c, i1 %d) {
entry:
  br i1 %c, label %a, label %b
a:
  br i1 %d, label %b, label %done
b:
  br i1 %d, label %a, label %done
done:
  store i64 0, ptr %p, align 8
  ret void
}

; FACT @cases %p align 4 -- the least over all cases, and the undefined one demands anything
; FACT @cases %q align 1 -- one case leaves it alone
define void @cases(ptr %p, ptr %q, i32 %k) {
entry:
  switch i32 %k, label %never [ i32 0, label %a
                                i32 1, label %b ]
a:
  store i32 0, ptr %p, align 4
  store i32 0, ptr %q, align 4
  ret void
b:
  store i64 0, ptr %p, align 8
  ret void
never:
  unreachable
}

; FACT @after_invoke %p align 1 -- the pad skips the store
define void @after_invoke(ptr %p) personality ptr @__gxx_personality_v0 {
entry:
  invoke void @may_throw() to label %ok unwind label %pad
ok:
  store i64 0, ptr %p, align 8
  ret void
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret void
}

; FACT @through_select %p align 1 -- the other pointer may be the one accessed
define void @through_select(ptr %p, ptr %q, i1 %c) {
  %s = select i1 %c, ptr %p, ptr %q
  store i64 0, ptr %s, align 8
  ret void
}

; FACT @through_phi %p align 1 -- the other pointer may be the one accessed
define void @through_phi(ptr %p, ptr %q, i1 %c) {
entry:
  br i1 %c, label %other, label %join
other:
  br label %join
join:
  %s = phi ptr [ %p, %entry ], [ %q, %other ]
  store i64 0, ptr %s, align 8
  ret void
}

; FACT @offsets %p align 8 -- a negative offset that is a multiple of 8
; FACT @offsets %q align 4 -- a stride of 12
define void @offsets(ptr %p, ptr %q, i64 %i) {
  %a = getelementptr i8, ptr %p, i64 -24
  store i64 0, ptr %a, align 16
  %b = getelementptr [3 x i32], ptr %q, i64 %i
  store i64 0, ptr %b, align 16
  ret void
}

; FACT @at_the_call %p align 16 -- align with noundef
; FACT @at_the_call %q align 1 -- align alone only makes poison
; FACT @at_the_call %r align 16 -- dereferenceable implies noundef
define void @at_the_call(ptr %p, ptr %q, ptr %r) {
  call void @takes(ptr noundef align 16 %p)
  call void @takes(ptr align 16 %q)
  call void @takes(ptr dereferenceable(4) align 16 %r)
  store i8 0, ptr %q, align 1
  ret void
}

; FACT @copies %p align 16 -- the length is not 0, so poison would be accessed
; FACT @copies %q align 1 -- the length is 0
define void @copies(ptr %p, ptr %q, ptr %s) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %p, ptr %s, i64 32, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %q, ptr %s, i64 0, i1 false)
  store i8 0, ptr %q, align 1
  ret void
}

; FACT @assumed_at_offset %p align 8 -- p - 8 is a multiple of 32
define void @assumed_at_offset(ptr %p) {
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 32, i64 8) ]
  call void @show(ptr %p)
  ret void
}

define void @exact_store(ptr %p) {
  store i64 0, ptr %p, align 8
  ret void
}

define weak void @weak_store(ptr %p) {
  store i64 0, ptr %p, align 8
  ret void
}

; FACT @via_callees %p align 8 -- the exact callee always stores
; FACT @via_callees %q align 1 -- the weak one can be replaced
define void @via_callees(ptr %p, ptr %q) {
  call void @exact_store(ptr %p)
  call void @weak_store(ptr %q)
  ret void
}

; FACT @never_gets_there %p align 1 -- the recursion does not end
define void @never_gets_there(ptr %p) {
  call void @never_gets_there(ptr %p)
  store i64 0, ptr %p, align 8
  ret void
}

; FACT @even_steps %p align 16 -- entered 64-aligned, and calls itself with p + 16
define internal void @even_steps(ptr %p, i1 %c) {
entry:
  call void @show(ptr %p)
  br i1 %c, label %done, label %more
more:
  %q = getelementptr i8, ptr %p, i64 16
  call void @even_steps(ptr %q, i1 true)
  br label %done
done:
  ret void
}

; FACT @inner %p align 32 -- two levels below an alloca and an external global
define private void @inner(ptr %p) {
  call void @show(ptr %p)
  ret void
}

define internal void @outer(ptr %p) {
  call void @inner(ptr %p)
  ret void
}

; FACT @listed %p align 1 -- llvm.used stands for unknown uses
define internal void @listed(ptr %p) {
  call void @show(ptr %p)
  ret void
}

; FACT @aliased %p align 1 -- an exported alias names it
define internal void @aliased(ptr %p) {
  call void @show(ptr %p)
  ret void
}

; FACT @own_argument %p align 1 -- its address is also an argument of its call
define internal void @own_argument(ptr %p, ptr %f) {
  call void @show(ptr %p)
  call void @show(ptr %f)
  ret void
}

; FACT @mistyped %p align 1 -- one call has another type
define internal void @mistyped(ptr %p) {
  call void @show(ptr %p)
  ret void
}

; FACT @by_value %p align 4 -- it points to a copy, whatever the caller's object is
define internal void @by_value(ptr byval(i64) align 4 %p) {
  call void @show(ptr %p)
  ret void
}

define void @driver(i1 %c, ptr %any) {
  %a = alloca [64 x i8], align 128
  call void @even_steps(ptr @big, i1 %c)
  call void @outer(ptr %a)
  call void @outer(ptr @outside)
  call void @listed(ptr @big)
  call void @aliased(ptr @big)
  call void @own_argument(ptr @big, ptr @own_argument)
  call void @mistyped(ptr @big)
  call void @mistyped(ptr %any, i32 0)
  call void @by_value(ptr byval(i64) align 4 @big)
  ret void
}

; FACT @field ret align 4 -- this layout puts the i64 at offset 4
define ptr @field() {
  %q = getelementptr { i8, i64 }, ptr @big, i64 0, i32 1
  ret ptr %q
}

; FACT @constant_offset ret align 16 -- a constant expression
define ptr @constant_offset() {
  ret ptr getelementptr (i8, ptr @big, i64 48)
}

; FACT @scaled ret align 8 -- the stride is 24
define ptr @scaled(i64 %i) {
  %q = getelementptr [6 x i32], ptr @big, i64 %i
  ret ptr %q
}

; FACT @shifted_index ret align 16 -- the index is a multiple of 16
define ptr @shifted_index(i64 %i) {
  %k = shl i64 %i, 4
  %q = getelementptr i8, ptr @big, i64 %k
  ret ptr %q
}

; FACT @scalable ret align 16 -- the stride is a multiple of 16
define ptr @scalable() {
  %q = getelementptr <vscale x 4 x i32>, ptr @big, i64 1
  ret ptr %q
}

; FACT @mask_keeps ret align 64 -- a mask only clears bits
define ptr @mask_keeps(i64 %mask) {
  %q = call ptr @llvm.ptrmask.p0.i64(ptr @big, i64 %mask)
  ret ptr %q
}

; FACT @mask_high ret align 1 -- the mask keeps the low bits
define ptr @mask_high(ptr %p) {
  %q = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 72057594037927935)
  ret ptr %q
}

; FACT @thawed ret align 16 -- with noundef there is no poison to freeze
define ptr @thawed(ptr noundef align 16 %p) {
  %f = freeze ptr %p
  ret ptr %f
}

; FACT @thawed_offset ret align 1 -- an inbounds GEP may be poison
define ptr @thawed_offset(ptr noundef align 16 %p, i64 %i) {
  %q = getelementptr inbounds [16 x i8], ptr %p, i64 %i
  %f = freeze ptr %q
  ret ptr %f
}

; FACT @loaded ret align 16 -- aligned or poison
define ptr @loaded(ptr %slot) {
  %r = load ptr, ptr %slot, !align !0
  ret ptr %r
}

; FACT @loaded_thawed ret align 1 -- `!align` without `!noundef` may give poison
define ptr @loaded_thawed(ptr %slot) {
  %r = load ptr, ptr %slot, !align !0
  %f = freeze ptr %r
  ret ptr %f
}

; FACT @either ret align 32 -- the least of a callee's result and a global
define ptr @either(i1 %c) {
  %r = call ptr @gives32()
  %s = select i1 %c, ptr %r, ptr @big
  ret ptr %s
}

; FACT @handed_back ret align 64 -- a `returned` argument
define ptr @handed_back() {
  %r = call ptr @same(ptr @big)
  ret ptr %r
}

; FACT @handed_back_aligned ret align 16 -- the result's own attribute still counts
define ptr @handed_back_aligned(ptr %p) {
  %r = call align 16 ptr @same(ptr %p)
  ret ptr %r
}

; FACT @asked_for ret align 128 -- a constant allocalign
define ptr @asked_for() {
  %r = call ptr @aligned(i64 128, i64 256)
  ret ptr %r
}

; FACT @accessed_first ret align 8 -- the store ran before the return
define ptr @accessed_first(ptr %slot) {
  %r = load ptr, ptr %slot
  store i64 0, ptr %r, align 8
  ret ptr %r
}

; FACT @fixed_address ret align 4096 -- a constant address
define ptr @fixed_address() {
  ret ptr inttoptr (i64 12288 to ptr)
}

; FACT @code_address ret align 1 -- with `Fi` a function's `align` says nothing of its address
define ptr @code_address() align 64 {
  ret ptr @code_address
}

; FACT @descends ret align 16 -- optimism around a cycle is right going forward
define ptr @descends(i1 %c) {
entry:
  br i1 %c, label %done, label %again
done:
  ret ptr @big
again:
  %r = call ptr @descends(i1 true)
  %q = getelementptr i8, ptr %r, i64 16
  ret ptr %q
}

!0 = !{i64 16}

declare ptr @gives_its_copy(ptr returned byval(i32) align 4)

; FACT @returned_copy ret align 1 -- the callee's argument is the copy
define ptr @returned_copy(ptr align 64 %p) {
  %r = call ptr @gives_its_copy(ptr byval(i32) align 4 %p)
  ret ptr %r
}
