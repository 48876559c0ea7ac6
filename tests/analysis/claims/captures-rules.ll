; The rules of capture tracking, each beside its nearest opposite. Model-labelled from the LangRef of LLVM 22.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@slot = global ptr null
@word = global i64 0

declare void @opaque(ptr)
declare void @nothing() nounwind willreturn memory(none)
declare i1 @tests_null(ptr captures(address_is_null))
declare void @hashes(ptr captures(address))
declare void @keeps_to_read(ptr captures(address, read_provenance))
declare ptr @advance(ptr captures(ret: address, provenance))
declare ptr @same(ptr returned captures(ret: address, provenance))
declare void @looks(ptr) nounwind willreturn memory(read)
declare void @looks_or_throws(ptr) willreturn memory(read)
declare void @two(ptr captures(none), ptr)
declare ptr @llvm.ptrmask.p0.i64(ptr, i64)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @llvm.experimental.memset.pattern.p0.i32.i64(ptr captures(none), i32, i64, i1) nounwind willreturn memory(argmem: write)
declare ptr @llvm.launder.invariant.group.p0(ptr)
declare void @llvm.masked.store.v4i32.p0(<4 x i32>, ptr, <4 x i1>)
declare i32 @__gxx_personality_v0(...)

; FACT @null_first %p captures address_is_null -- null may be either operand
define i1 @null_first(ptr %p) {
  %z = icmp ne ptr null, %p
  ret i1 %z
}

; FACT @compared %p captures address -- the other operand is not null
define i1 @compared(ptr %p, ptr %q) {
  %z = icmp eq ptr %p, %q
  ret i1 %z
}

; FACT @masked_null %p captures address -- the test reads the bits that the mask keeps
define i1 @masked_null(ptr %p) {
  %m = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 8)
  %z = icmp eq ptr %m, null
  ret i1 %z
}

; FACT @masked_read %p captures none -- the masked pointer is only read through
define i8 @masked_read(ptr %p) {
  %m = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -8)
  %v = load i8, ptr %m
  ret i8 %v
}

; FACT @callee_tests %p captures address_is_null -- the callee gets the pointer unshifted
; FACT @callee_tests %q captures address -- the callee's null test is of a shifted pointer
define i1 @callee_tests(ptr %p, ptr %q, i64 %k) {
  %a = call i1 @tests_null(ptr %p)
  %s = getelementptr i8, ptr %q, i64 %k
  %b = call i1 @tests_null(ptr %s)
  %r = xor i1 %a, %b
  ret i1 %r
}

; FACT @result_tested %p captures address -- the callee may have shifted it
; FACT @result_tested %q captures address_is_null -- a `returned` argument comes back unchanged
define i1 @result_tested(ptr %p, ptr %q) {
  %n = call ptr @advance(ptr %p)
  %a = icmp eq ptr %n, null
  %s = call ptr @same(ptr %q)
  %b = icmp eq ptr %s, null
  %r = xor i1 %a, %b
  ret i1 %r
}

; FACT @result_returned %p captures ret: address, provenance -- from one result to the next
define ptr @result_returned(ptr %p) {
  %n = call ptr @advance(ptr %p)
  ret ptr %n
}

; FACT @merged_null %p captures address_is_null -- a phi hands it on unchanged
define i1 @merged_null(ptr %p, ptr %q, i1 %c) {
entry:
  br i1 %c, label %other, label %join
other:
  br label %join
join:
  %m = phi ptr [ %p, %entry ], [ %q, %other ]
  %z = icmp eq ptr %m, null
  ret i1 %z
}

; FACT @walks_to_null %p captures address -- from the second turn on the tested pointer is shifted
define i64 @walks_to_null(ptr %p) {
entry:
  br label %body
body:
  %c = phi ptr [ %p, %entry ], [ %d, %body ]
  %i = phi i64 [ 0, %entry ], [ %j, %body ]
  %d = getelementptr i8, ptr %c, i64 1
  %j = add i64 %i, 1
  %z = icmp eq ptr %c, null
  br i1 %z, label %done, label %body
done:
  ret i64 %i
}

; FACT @components %p captures address -- the callee's components carry over
; FACT @components %q captures address, read_provenance -- the callee's components carry over
define void @components(ptr %p, ptr %q) {
  call void @hashes(ptr %p)
  call void @keeps_to_read(ptr %q)
  ret void
}

; FACT @at_the_call %p captures none -- an attribute at the call counts
; FACT @at_the_call %q captures address, provenance -- the callee is unknown
define void @at_the_call(ptr %p, ptr %q, ptr %f) {
  call void %f(ptr captures(none) %p, ptr %q)
  ret void
}

; FACT @one_slot %p captures none -- passed in the slot that promises
; FACT @one_slot %q captures address, provenance -- passed in the other
define void @one_slot(ptr %p, ptr %q) {
  call void @two(ptr %p, ptr %q)
  ret void
}

; FACT @read_only_calls %p captures none -- no write, result, exception or hang can carry anything out
; FACT @read_only_calls %q captures address, provenance -- an exception can carry the pointer
define void @read_only_calls(ptr %p, ptr %q) {
  call void @looks(ptr %p)
  call void @looks_or_throws(ptr %q)
  ret void
}

; FACT @fills %p captures none -- a plain memset
; FACT @fills %q captures address, provenance -- a volatile memset
define void @fills(ptr %p, ptr %q) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 false)
  call void @llvm.memset.p0.i64(ptr %q, i8 0, i64 8, i1 true)
  ret void
}

; FACT @fills_pattern %p captures none -- the volatile flag is clear
; FACT @fills_pattern %q captures address, provenance -- the volatile flag overrides the declaration
define void @fills_pattern(ptr %p, ptr %q) {
  call void @llvm.experimental.memset.pattern.p0.i32.i64(ptr %p, i32 1, i64 4, i1 false)
  call void @llvm.experimental.memset.pattern.p0.i32.i64(ptr %q, i32 1, i64 4, i1 true)
  ret void
}

; FACT @moves %p captures none -- a plain memmove
; FACT @moves %q captures address, provenance -- the source of a volatile memcpy
define void @moves(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr @word, ptr %p, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr @word, ptr %q, i64 8, i1 true)
  ret void
}

; FACT @exchanges %p captures none -- only the location
; FACT @exchanges %q captures address, provenance -- the new value is stored
; FACT @exchanges %r captures address, provenance -- the location of a volatile atomic
define void @exchanges(ptr %p, ptr %q, ptr %r) {
  %a = cmpxchg ptr %p, ptr null, ptr %q seq_cst seq_cst
  %b = atomicrmw volatile add ptr %r, i32 1 monotonic
  ret void
}

; FACT @stored_in_itself %p captures address, provenance -- it is the value as well as the location
define void @stored_in_itself(ptr %p) {
  store ptr %p, ptr %p
  ret void
}

; FACT @loaded_from %p captures none -- what it points to escapes, not the pointer
define void @loaded_from(ptr %p) {
  %v = load ptr, ptr %p
  call void @opaque(ptr %v)
  ret void
}

; FACT @narrow_stores %p captures address -- `!captures` leaves the provenance out
; FACT @narrow_stores %q captures address, provenance -- a second store has no `!captures`
define void @narrow_stores(ptr %p, ptr %q, ptr %out) {
  store ptr %p, ptr @slot, !captures !0
  store ptr %q, ptr @word, !captures !0
  store ptr %q, ptr %out
  ret void
}

; FACT @bundles %p captures none -- deopt only reads
; FACT @bundles %q captures address, provenance -- an unknown bundle
define void @bundles(ptr %p, ptr %q) {
  call void @nothing() [ "deopt"(ptr %p) ]
  call void @nothing() [ "audit"(ptr %q) ]
  ret void
}

; FACT @frozen %p captures none -- the frozen copy is only read through
; FACT @frozen %q captures ret: address, provenance -- the frozen copy is returned
define ptr @frozen(ptr %p, ptr %q) {
  %a = freeze ptr %p
  %v = load i64, ptr %a
  store i64 %v, ptr @word
  %b = freeze ptr %q
  ret ptr %b
}

; FACT @cast %p captures none -- read through another address space
; FACT @cast %q captures address -- a pointer that is not null may be cast to null
define i1 @cast(ptr %p, ptr %q) {
  %a = addrspacecast ptr %p to ptr addrspace(270)
  store i8 0, ptr addrspace(270) %a
  %b = addrspacecast ptr %q to ptr addrspace(270)
  %z = icmp eq ptr addrspace(270) %b, null
  ret i1 %z
}

; FACT @in_vector %p captures address, provenance -- the vector is stored
define void @in_vector(ptr %p, ptr %out) {
  %v = insertelement <2 x ptr> zeroinitializer, ptr %p, i32 0
  store <2 x ptr> %v, ptr %out
  ret void
}

; FACT @in_struct %p captures address, provenance -- the aggregate is stored
define void @in_struct(ptr %p, ptr %out) {
  %v = insertvalue { ptr, i64 } zeroinitializer, ptr %p, 0
  store { ptr, i64 } %v, ptr %out
  ret void
}

; FACT @splat %p captures address, provenance -- a vector of derived pointers is stored
define void @splat(ptr %p, ptr %out) {
  %v = getelementptr i8, ptr %p, <2 x i64> <i64 0, i64 8>
  store <2 x ptr> %v, ptr %out
  ret void
}

; FACT @thrown %p captures address, provenance -- it leaves in the exception
define void @thrown(ptr %p) personality ptr @__gxx_personality_v0 {
  %e = insertvalue { ptr, i32 } zeroinitializer, ptr %p, 0
  resume { ptr, i32 } %e
}

; FACT @slots %p captures ret: address, provenance -- reloaded from a private slot and returned
; FACT @slots %q captures address_is_null -- reloaded from the other field and tested
define ptr @slots(ptr %p, ptr %q, ptr %out) {
  %a = alloca { ptr, ptr }
  call void @llvm.lifetime.start.p0(ptr %a)
  %b = getelementptr inbounds i8, ptr %a, i64 8
  store ptr %p, ptr %a
  store ptr %q, ptr %b
  %x = load ptr, ptr %a
  %y = load ptr, ptr %b
  %z = icmp eq ptr %y, null
  store i1 %z, ptr %out
  call void @llvm.lifetime.end.p0(ptr %a)
  ret ptr %x
}

; FACT @slot_escapes %p captures address, provenance -- the callee reads the slot
define void @slot_escapes(ptr %p) {
  %a = alloca ptr
  store ptr %p, ptr %a
  call void @two(ptr %a, ptr null)
  ret void
}

; FACT @slot_as_integer %p captures address, provenance -- reloaded as an integer
define void @slot_as_integer(ptr %p) {
  %a = alloca ptr
  store ptr %p, ptr %a
  %i = load i64, ptr %a
  store i64 %i, ptr @word
  ret void
}

; FACT @slot_volatile %p captures address, provenance -- a volatile store is observable
define void @slot_volatile(ptr %p) {
  %a = alloca ptr
  store volatile ptr %p, ptr %a
  ret void
}

; FACT @slot_by_value %p captures address, provenance -- the callee's copy of the slot holds the pointer
define void @slot_by_value(ptr %p, ptr %f) {
  %a = alloca ptr
  store ptr %p, ptr %a
  call void %f(ptr byval(ptr) %a)
  ret void
}

; FACT @in_assembly %p captures address, provenance -- assembly can do anything with an operand
define void @in_assembly(ptr %p) {
  call void asm sideeffect "", "r"(ptr %p)
  ret void
}

; FACT @laundered %p captures none -- the result is only stored to
define void @laundered(ptr %p, <4 x i1> %mask) {
  %q = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  call void @llvm.masked.store.v4i32.p0(<4 x i32> zeroinitializer, ptr %q, <4 x i1> %mask)
  ret void
}

define linkonce_odr void @odr(ptr %p) {
  ret void
}

define available_externally void @copied(ptr %p) {
  ret void
}

; FACT @promised %p captures none -- a written attribute binds every replacement
define weak void @promised(ptr captures(none) %p) {
  ret void
}

define internal void @exact(ptr %p) {
  ret void
}

define void @coroutine(ptr %p) presplitcoroutine {
  ret void
}

; FACT @linkages %a captures address, provenance -- another copy of an ODR body may be less optimised
; FACT @linkages %b captures address, provenance -- available_externally is not exact
; FACT @linkages %c captures none -- written on the weak callee
; FACT @linkages %d captures none -- an exact body
; FACT @linkages %e captures address, provenance -- splitting a coroutine saves its arguments in the frame
define void @linkages(ptr %a, ptr %b, ptr %c, ptr %d, ptr %e) {
  call void @odr(ptr %a)
  call void @copied(ptr %b)
  call void @promised(ptr %c)
  call void @exact(ptr %d)
  call void @coroutine(ptr %e)
  ret void
}

define void @first_only(ptr %kept, ptr %ignored) {
  store ptr %kept, ptr @slot
  ret void
}

; FACT @mismatched %p captures address, provenance -- with another type the slots need not line up
define void @mismatched(ptr %p) {
  call void @first_only(double 0.0, ptr %p)
  ret void
}

; FACT @ping %p captures none -- nothing in the cycle keeps it
; FACT @ping %q captures ret: address, provenance -- the other function of the cycle returns it
define ptr @ping(ptr %p, ptr %q, i32 %n) {
  store i32 %n, ptr %p
  %r = call ptr @pong(ptr %p, ptr %q, i32 %n)
  ret ptr %r
}

define ptr @pong(ptr %p, ptr %q, i32 %n) {
entry:
  %z = icmp eq i32 %n, 0
  br i1 %z, label %done, label %again
done:
  ret ptr %q
again:
  %m = sub i32 %n, 1
  %r = call ptr @ping(ptr %p, ptr %q, i32 %m)
  ret ptr %r
}

; FACT @keeps_own_result %p captures address, provenance -- what the recursive call returns is stored
define ptr @keeps_own_result(ptr %p, i1 %c) {
entry:
  br i1 %c, label %done, label %again
done:
  ret ptr %p
again:
  %r = call ptr @keeps_own_result(ptr %p, i1 true)
  store ptr %r, ptr @slot
  ret ptr null
}

; FACT @recurses_shifted %p captures address -- the recursive call tests a shifted pointer
define i1 @recurses_shifted(ptr %p, i64 %k, i1 %c) {
entry:
  br i1 %c, label %done, label %again
done:
  %z = icmp eq ptr %p, null
  ret i1 %z
again:
  %s = getelementptr i8, ptr %p, i64 %k
  %r = call i1 @recurses_shifted(ptr %s, i64 0, i1 true)
  ret i1 %r
}

; FACT @dead_store %p captures none -- no path reaches the store
define void @dead_store(ptr %p) {
entry:
  ret void
dead:
  store ptr %p, ptr @slot
  ret void
}

!0 = !{!"address"}
