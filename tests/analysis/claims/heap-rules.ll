; The rules of heap to stack, under a 128-byte limit. Model-labelled from the LangRef of LLVM 22.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@kept = global ptr null

declare noalias ptr @malloc(i64) nounwind willreturn allockind("alloc,uninitialized") allocsize(0) "alloc-family"="malloc"
declare void @free(ptr allocptr captures(none)) nounwind willreturn allockind("free") "alloc-family"="malloc"
declare ptr @calloc(i64, i64)
declare ptr @strdup(ptr)
declare nonnull ptr @_Znwm(i64) nobuiltin allocsize(0)
declare void @_ZdlPv(ptr) nobuiltin nounwind
declare noalias ptr @pool_get(i64) nounwind willreturn allockind("alloc,uninitialized") allocsize(0) "alloc-family"="pool"
declare void @pool_put(ptr allocptr captures(none)) nounwind willreturn allockind("free") "alloc-family"="pool"
declare noalias ptr @only_sized(i64) allocsize(0)
declare void @fill(ptr captures(none) nofree) nofree nosync nounwind willreturn
declare void @fill_or_throw(ptr captures(none) nofree) nofree nosync
declare void @consume(ptr captures(none)) nounwind willreturn
declare void @share(ptr) nounwind willreturn
declare void @share_or_throw(ptr) willreturn
declare void @may_jump() nounwind
declare void @idle() nofree nosync nounwind willreturn
declare void @by_copy(ptr byval(i64))
declare ptr @advance(ptr captures(ret: address, provenance)) nofree nosync nounwind willreturn
declare i32 @setjmp(ptr) returns_twice
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare i32 @__gxx_personality_v0(...)

; HEAP @allocators %bare yes -- known by name, and of the same family as a free with attributes
; HEAP @allocators %pool yes -- a custom allocator with its own free
; HEAP @allocators %new yes -- the calls say builtin
; HEAP @allocators %sized no -- allocsize alone does not make an allocator
; HEAP @allocators %copy no -- strdup fills the object
; HEAP @allocators %plain no -- the call says nobuiltin
define void @allocators(ptr %s) {
  %bare = call ptr @calloc(i64 2, i64 8)
  call void @fill(ptr %bare)
  call void @free(ptr %bare)
  %pool = call ptr @pool_get(i64 16)
  call void @fill(ptr %pool)
  call void @pool_put(ptr %pool)
  %new = call ptr @_Znwm(i64 8) builtin
  call void @fill(ptr %new)
  call void @_ZdlPv(ptr %new) builtin
  %sized = call ptr @only_sized(i64 8)
  call void @fill(ptr %sized)
  %copy = call ptr @strdup(ptr %s)
  call void @free(ptr %copy)
  %plain = call ptr @malloc(i64 8) nobuiltin
  call void @free(ptr %plain)
  ret void
}

; HEAP @freestanding %m no -- the caller has no builtins
define void @freestanding() "no-builtins" {
  %m = call ptr @calloc(i64 2, i64 8)
  call void @fill(ptr %m)
  ret void
}

; HEAP @wrong_free %m no -- the free is of another family
; HEAP @wrong_free %n no -- the delete is an ordinary call, which needs a heap pointer
define void @wrong_free() {
  %m = call ptr @malloc(i64 8)
  call void @pool_put(ptr %m)
  %n = call ptr @_Znwm(i64 8) builtin
  call void @_ZdlPv(ptr %n)
  ret void
}

; HEAP @folded %m yes -- the size folds to 32
define void @folded() {
  %n = shl i64 4, 3
  %m = call ptr @malloc(i64 %n)
  call void @fill(ptr %m)
  call void @free(ptr %m)
  ret void
}

; HEAP @free_or_null %m yes -- it does not escape, and the free gets only this object or null
define void @free_or_null(i1 %c) {
  %m = call ptr @malloc(i64 8)
  call void @fill(ptr %m)
  %x = select i1 %c, ptr %m, ptr null
  call void @free(ptr %x)
  ret void
}

; HEAP @free_shared %m no -- on the other path the free gets an object that must stay on the heap
define void @free_shared(i1 %c, i64 %n) {
entry:
  br i1 %c, label %small, label %large
small:
  %m = call ptr @malloc(i64 8)
  br label %join
large:
  %big = call ptr @malloc(i64 %n)
  br label %join
join:
  %x = phi ptr [ %m, %small ], [ %big, %large ]
  call void @fill(ptr %x)
  call void @free(ptr %x)
  ret void
}

; HEAP @read_merged %m yes -- a merge with another pointer is harmless when it is only read
define i8 @read_merged(ptr %p, i1 %c) {
  %m = call ptr @malloc(i64 8)
  call void @fill(ptr %m)
  %x = select i1 %c, ptr %m, ptr %p
  %v = load i8, ptr %x
  call void @free(ptr %m)
  ret i8 %v
}

; HEAP @in_slot %m yes -- followed through a private slot
; HEAP @in_slot %n no -- the callee can read the other slot
define void @in_slot() {
  %a = alloca ptr
  %b = alloca ptr
  %m = call ptr @malloc(i64 8)
  store ptr %m, ptr %a
  %x = load ptr, ptr %a
  call void @fill_or_throw(ptr %x)
  %y = load ptr, ptr %a
  call void @free(ptr %y)
  %n = call ptr @malloc(i64 8)
  store ptr %n, ptr %b
  call void @fill(ptr %b)
  ret void
}

; HEAP @through_results %m yes -- the result is only read
; HEAP @through_results %n no -- the result is returned
define ptr @through_results() {
  %m = call ptr @malloc(i64 8)
  %a = call ptr @advance(ptr %m)
  call void @fill(ptr %a)
  %n = call ptr @malloc(i64 8)
  %b = call ptr @advance(ptr %n)
  ret ptr %b
}

; HEAP @scans %m yes -- two pointers into the object are compared
define void @scans() {
entry:
  %m = call ptr @malloc(i64 64)
  %end = getelementptr inbounds i8, ptr %m, i64 64
  br label %body
body:
  %c = phi ptr [ %m, %entry ], [ %d, %body ]
  call void @fill_or_throw(ptr %c)
  %d = getelementptr inbounds i8, ptr %c, i64 8
  %go = icmp ne ptr %d, %end
  br i1 %go, label %body, label %done
done:
  ret void
}

; HEAP @ordered %m no -- compared with another object, and never freed
; HEAP @ordered %n yes -- compared too, but its free must run
define i1 @ordered(ptr %p) {
  %m = call ptr @malloc(i64 8)
  %a = icmp ult ptr %m, %p
  %n = call ptr @malloc(i64 8)
  %b = icmp ult ptr %n, %p
  call void @free(ptr %n)
  %r = xor i1 %a, %b
  ret i1 %r
}

; HEAP @only_read %m yes -- memcpy and byval read the contents and keep no pointer
define void @only_read(ptr %out) {
  %m = call ptr @malloc(i64 8)
  call void @fill(ptr %m)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %m, i64 8, i1 false)
  call void @by_copy(ptr byval(i64) %m)
  ret void
}

; HEAP @nested %inner no -- it stays reachable from an object that is returned
define ptr @nested() {
  %outer = call ptr @malloc(i64 8)
  %inner = call ptr @malloc(i64 8)
  store ptr %inner, ptr %outer
  ret ptr %outer
}

; HEAP @freed_by_copy %m no -- the free of the reloaded copy cannot be deleted
define void @freed_by_copy() {
  %m = call ptr @malloc(i64 8)
  store ptr %m, ptr @kept
  call void @idle()
  %x = load ptr, ptr @kept
  call void @free(ptr %x)
  ret void
}

; HEAP @lent_then_freed %m yes -- the callee cannot have freed it, since this free must run
define void @lent_then_freed() {
  %m = call ptr @malloc(i64 8)
  call void @consume(ptr %m)
  call void @free(ptr %m)
  ret void
}

; HEAP @shared_on_arms %m yes -- each arm frees it
; HEAP @shared_on_arms %n no -- one arm does not
define void @shared_on_arms(i1 %c) {
entry:
  %m = call ptr @malloc(i64 8)
  %n = call ptr @malloc(i64 8)
  call void @share(ptr %m)
  call void @share(ptr %n)
  br i1 %c, label %a, label %b
a:
  call void @free(ptr %m)
  call void @free(ptr %n)
  ret void
b:
  call void @free(ptr %m)
  ret void
}

; HEAP @shared_checked %m yes -- the path without a free has no object
define void @shared_checked() {
entry:
  %m = call ptr @malloc(i64 8)
  %z = icmp eq ptr %m, null
  br i1 %z, label %done, label %ok
ok:
  call void @share(ptr %m)
  call void @free(ptr %m)
  br label %done
done:
  ret void
}

; HEAP @shared_then_jump %m no -- a longjmp skips the free
define void @shared_then_jump() {
  %m = call ptr @malloc(i64 8)
  call void @share(ptr %m)
  call void @may_jump()
  call void @free(ptr %m)
  ret void
}

; HEAP @shared_then_spin %m no -- the loop may not end, and then the callee may have freed it
define void @shared_then_spin(i1 %c) {
entry:
  %m = call ptr @malloc(i64 8)
  call void @share(ptr %m)
  br label %body
body:
  br i1 %c, label %body, label %done
done:
  call void @free(ptr %m)
  ret void
}

; HEAP @shared_then_count %m yes -- the loop ends
define void @shared_then_count() {
entry:
  %m = call ptr @malloc(i64 8)
  call void @share(ptr %m)
  br label %body
body:
  %i = phi i32 [ 0, %entry ], [ %j, %body ]
  %j = add i32 %i, 1
  %go = icmp ult i32 %j, 10
  br i1 %go, label %body, label %done
done:
  call void @free(ptr %m)
  ret void
}

; HEAP @shared_with_cleanup %m yes -- the pad frees it too
; HEAP @shared_with_cleanup %n no -- the pad does not
define void @shared_with_cleanup() personality ptr @__gxx_personality_v0 {
entry:
  %m = call ptr @malloc(i64 8)
  %n = call ptr @malloc(i64 8)
  call void @share(ptr %n)
  invoke void @share_or_throw(ptr %m) to label %ok unwind label %pad
ok:
  call void @free(ptr %m)
  call void @free(ptr %n)
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @free(ptr %m)
  resume { ptr, i32 } %e
}

; HEAP @invoked %m yes -- the rewrite turns the invoke into a branch and mends the pad's phi
define i32 @invoked() personality ptr @__gxx_personality_v0 {
entry:
  %m = invoke ptr @_Znwm(i64 8) builtin to label %use unwind label %pad
use:
  invoke void @fill_or_throw(ptr %m) to label %ok unwind label %pad
ok:
  call void @_ZdlPv(ptr %m) builtin
  ret i32 0
pad:
  %which = phi i32 [ 1, %entry ], [ 2, %use ]
  %e = landingpad { ptr, i32 } catch ptr null
  ret i32 %which
}

; HEAP @turns %m yes -- it escapes, but is freed in the same turn
; HEAP @turns %n no -- it escapes, and only the last one is freed
; HEAP @turns %o yes -- never freed, but nothing reaches it in the next turn
define void @turns(i1 %c) {
entry:
  br label %body
body:
  %m = call ptr @malloc(i64 8)
  %n = call ptr @malloc(i64 8)
  %o = call ptr @malloc(i64 8)
  call void @share(ptr %m)
  call void @share(ptr %n)
  call void @fill(ptr %o)
  call void @free(ptr %m)
  br i1 %c, label %body, label %done
done:
  call void @free(ptr %n)
  ret void
}

; HEAP @freed_before_next %m yes -- the earlier object is dead when the call runs again
define void @freed_before_next(i1 %c) {
entry:
  br label %body
body:
  %old = phi ptr [ null, %entry ], [ %m, %body ]
  call void @free(ptr %old)
  %m = call ptr @malloc(i64 8)
  call void @fill(ptr %m)
  br i1 %c, label %body, label %done
done:
  call void @free(ptr %m)
  ret void
}

; HEAP @carried_in_slot %m no -- a slot keeps the earlier object in use
define void @carried_in_slot(ptr %seed, i1 %c) {
entry:
  %a = alloca ptr
  store ptr %seed, ptr %a
  br label %body
body:
  %m = call ptr @malloc(i64 8)
  %old = load ptr, ptr %a
  call void @fill(ptr %m)
  call void @fill(ptr %old)
  store ptr %m, ptr %a
  br i1 %c, label %body, label %done
done:
  ret void
}

; HEAP @irreducible %m no -- the earlier object is in use, in a cycle with two entries
define void @irreducible(ptr %seed, i1 %c, i1 %d) {
entry:
  br i1 %c, label %a, label %b
a:
  %old = phi ptr [ %seed, %entry ], [ %last, %b ]
  %m = call ptr @malloc(i64 8)
  call void @fill(ptr %m)
  call void @fill(ptr %old)
  br label %b
b:
  %last = phi ptr [ %seed, %entry ], [ %m, %a ]
  br i1 %d, label %a, label %done
done:
  ret void
}

; HEAP @after_setjmp %m no -- a longjmp runs the call again while the slot holds the earlier object
define void @after_setjmp(ptr %buffer, ptr %seed) {
  %a = alloca ptr
  store volatile ptr %seed, ptr %a
  %r = call i32 @setjmp(ptr %buffer)
  %m = call ptr @malloc(i64 8)
  %old = load volatile ptr, ptr %a
  call void @fill(ptr %m)
  call void @fill(ptr %old)
  store volatile ptr %m, ptr %a
  call void @may_jump()
  ret void
}

; HEAP @tail_after_escape %m yes -- the rewrite drops `tail` from every call
define void @tail_after_escape() {
  %m = call ptr @malloc(i64 8)
  store ptr %m, ptr @kept
  tail call void @idle()
  call void @free(ptr %m)
  ret void
}

; HEAP @musttail_elsewhere %m yes -- the musttail call cannot reach the object
define void @musttail_elsewhere(ptr %p) {
  %m = call ptr @malloc(i64 8)
  call void @fill(ptr %m)
  call void @free(ptr %m)
  musttail call void @fill(ptr %p)
  ret void
}

define void @release(ptr %p) {
  call void @free(ptr %p)
  ret void
}

; HEAP @freed_by_callee %m no -- the callee's free cannot be deleted
define void @freed_by_callee() {
  %m = call ptr @malloc(i64 8)
  call void @release(ptr %m)
  ret void
}
