; The rules of nofree, nosync, nounwind, willreturn and norecurse. Model-labelled from the LangRef of LLVM 22.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@saved = global ptr null
@flag = global i32 0

declare noalias ptr @malloc(i64) nounwind willreturn allockind("alloc,uninitialized") allocsize(0) "alloc-family"="malloc"
declare void @free(ptr allocptr captures(none)) nounwind willreturn allockind("free") "alloc-family"="malloc"
declare noalias ptr @realloc(ptr allocptr captures(none), i64) nounwind willreturn allockind("realloc") allocsize(1) "alloc-family"="malloc"
declare void @qsort(ptr, i64, i64, ptr)
declare i64 @strlen(ptr)
declare void @unknown()
declare void @quiet() nofree nosync nounwind willreturn
declare void @throws() nofree nosync willreturn
declare void @dies() noreturn nounwind
declare void @borrow(ptr captures(none) nofree)
declare void @consume(ptr captures(none))
declare ptr @advance(ptr captures(ret: address, provenance)) nofree nosync
declare ptr @fetch() nofree nosync
declare void @pure() nounwind willreturn memory(none)
declare void @writes(ptr) nosync memory(argmem: write)
declare i32 @vote(i32) convergent nounwind willreturn memory(none)
declare i32 @lane(i32) convergent nosync nounwind willreturn memory(none)
declare i32 @setjmp(ptr) returns_twice nofree nosync
declare void @longjmp(ptr, i32) noreturn nofree nosync
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.matrix.column.major.store.v4i32.i64(<4 x i32>, ptr, i64, i1, i32, i32) nosync nounwind willreturn
declare void @llvm.trap()
declare i32 @__gxx_personality_v0(...)
declare i32 @__CxxFrameHandler3(...)

; FACT @regrows_own nofree yes -- it resizes and frees only its own object
define void @regrows_own() {
  %m = call ptr @malloc(i64 512)
  %r = call ptr @realloc(ptr %m, i64 4096)
  call void @free(ptr %r)
  ret void
}

define ptr @make() {
  %m = call ptr @malloc(i64 512)
  ret ptr %m
}

; FACT @frees_made nofree yes -- its callee allocated the object during this call
define void @frees_made() {
  %m = call ptr @make()
  call void @free(ptr %m)
  ret void
}

; FACT @frees_fetched nofree no -- the callee may return an older object
define void @frees_fetched() {
  %m = call ptr @fetch()
  call void @free(ptr %m)
  ret void
}

; FACT @frees_null nofree yes -- freeing null does nothing
define void @frees_null() {
  call void @free(ptr null)
  ret void
}

; FACT @frees_pointee nofree no -- the loaded pointer is the caller's
; FACT @frees_pointee %p nofree yes -- it is only read, and being noalias has no older copy
define void @frees_pointee(ptr noalias %p) {
  store i8 0, ptr %p
  %f = getelementptr i8, ptr %p, i64 8
  %q = load ptr, ptr %f
  call void @free(ptr %q)
  ret void
}

; FACT @sorts nofree no -- the comparison function can do anything
define void @sorts(ptr %p, ptr %compare) {
  call void @qsort(ptr %p, i64 4, i64 8, ptr %compare)
  ret void
}

; FACT @measures nofree yes -- strlen is known by name
define i64 @measures(ptr %p) {
  %n = call i64 @strlen(ptr %p)
  ret i64 %n
}

; FACT @measures_freestanding nofree no -- without builtins the name means nothing
define i64 @measures_freestanding(ptr %p) "no-builtins" {
  %n = call i64 @strlen(ptr %p)
  ret i64 %n
}

; FACT @callee_writes nofree no -- a callee that writes its argument may free it
define void @callee_writes(ptr %p) {
  call void @writes(ptr %p)
  ret void
}

; FACT @indirect nofree no -- an unknown callee
; FACT @indirect nosync no -- an unknown callee
; FACT @indirect norecurse no -- the pointer may be this function
; FACT @indirect nounwind yes -- the call says so
define void @indirect(ptr %f) {
  call void %f() nounwind
  ret void
}

; FACT @lends %p nofree yes -- neither freed nor kept by the callee
; FACT @lends %q nofree no -- not kept, but perhaps freed
define void @lends(ptr noalias %p, ptr noalias %q) {
  store i8 0, ptr %p
  call void @borrow(ptr %p)
  call void @consume(ptr %q)
  call void @unknown()
  ret void
}

; FACT @parks %p nofree no -- stored before the call that may free
; FACT @parks %q nofree yes -- stored after it
define void @parks(ptr %p, ptr noalias %q, ptr %out) {
  store i8 0, ptr %q
  store ptr %p, ptr @saved
  call void @unknown()
  store ptr %q, ptr %out
  call void @quiet()
  ret void
}

; FACT @parks_in_loop %p nofree no -- the call of the next turn comes after the store
define void @parks_in_loop(ptr %p, i1 %c) {
entry:
  br label %body
body:
  call void @unknown()
  store ptr %p, ptr @saved
  br i1 %c, label %body, label %done
done:
  ret void
}

; FACT @parks_then_jumps %p nofree no -- longjmp goes back to before the call that may free
define void @parks_then_jumps(ptr %p, ptr %buffer) {
  %r = call i32 @setjmp(ptr %buffer)
  call void @unknown()
  store ptr %p, ptr @saved
  call void @longjmp(ptr %buffer, i32 1)
  unreachable
}

; FACT @frees_copies %p nofree no -- through the result of a nofree callee
; FACT @frees_copies %q nofree no -- through an integer
; FACT @frees_copies %r nofree no -- through a private slot
define void @frees_copies(ptr %p, ptr %q, ptr %r) {
  %slot = alloca ptr
  %a = call ptr @advance(ptr %p)
  call void @free(ptr %a)
  %i = ptrtoint ptr %q to i64
  %b = inttoptr i64 %i to ptr
  call void @free(ptr %b)
  store ptr %r, ptr %slot
  %c = load ptr, ptr %slot
  call void @free(ptr %c)
  ret void
}

; FACT @swaps %p nofree no -- the recursive call frees it as %q
; FACT @swaps nofree no -- the cycle holds a free
define void @swaps(ptr %p, ptr %q, i1 %c) {
entry:
  br i1 %c, label %again, label %done
again:
  call void @swaps(ptr %q, ptr %p, i1 false)
  ret void
done:
  call void @free(ptr %q)
  ret void
}

; FACT @fenced nosync no -- a fence
define void @fenced() {
  fence acquire
  ret void
}

; FACT @relaxed nosync yes -- nothing above monotonic
define void @relaxed(ptr %p) {
  %v = load atomic i32, ptr %p unordered, align 4
  %r = cmpxchg ptr @flag, i32 0, i32 %v monotonic monotonic
  ret void
}

; FACT @acquires_on_failure nosync no -- the second ordering counts too
define void @acquires_on_failure() {
  %r = cmpxchg ptr @flag, i32 0, i32 1 monotonic acquire
  ret void
}

; FACT @acquires nosync no -- an acquire load
define i32 @acquires() {
  %v = load atomic i32, ptr @flag acquire, align 4
  ret i32 %v
}

; FACT @copies nosync yes -- a plain memcpy
; FACT @copies willreturn yes -- a plain memcpy
; FACT @copies nofree yes -- a plain memcpy
define void @copies(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}

; FACT @copies_volatile nosync no -- the flag makes it volatile
; FACT @copies_volatile willreturn no -- it is a volatile store
define void @copies_volatile(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 true)
  ret void
}

; FACT @stores_matrix nosync no -- its volatile flag is not the last argument
define void @stores_matrix(ptr %p) {
  call void @llvm.matrix.column.major.store.v4i32.i64(<4 x i32> zeroinitializer, ptr %p, i64 2, i1 true, i32 2, i32 2)
  ret void
}

; FACT @calls_pure nosync yes -- a callee that touches no memory and is not convergent
define void @calls_pure() {
  call void @pure()
  ret void
}

; FACT @calls_pure_bundled nosync no -- the bundle adds unknown effects
define void @calls_pure_bundled() {
  call void @pure() [ "audit"() ]
  ret void
}

; FACT @votes nosync no -- the callee is convergent, whether or not the caller says so
define i32 @votes(i32 %x) {
  %r = call i32 @vote(i32 %x)
  ret i32 %r
}

; FACT @reads_lane nosync yes -- a convergent callee can be nosync
define i32 @reads_lane(i32 %x) convergent {
  %r = call i32 @lane(i32 %x)
  ret i32 %r
}

; FACT @endless nosync yes -- optimism around a cycle is right here
; FACT @endless nounwind yes -- and here
; FACT @endless willreturn no -- but not here
; FACT @endless norecurse no -- nor here
define void @endless() {
  call void @endless()
  ret void
}

; FACT @above_a_cycle norecurse yes -- its callee recurses, but never through this function
; FACT @above_a_cycle willreturn no -- its callee does not return
define void @above_a_cycle() {
  call void @endless()
  ret void
}

; FACT @only_from_top norecurse yes -- its only caller is in no cycle
define internal void @only_from_top() {
  call void @unknown()
  ret void
}

; FACT @from_anywhere norecurse no -- the unknown callee may call its exported caller
define internal void @from_anywhere() {
  call void @unknown()
  ret void
}

define void @top() norecurse {
  call void @only_from_top()
  ret void
}

define void @entry_point() {
  call void @from_anywhere()
  ret void
}

; FACT @may_throw willreturn yes -- unwinding counts as coming back
; FACT @may_throw nounwind no -- the callee may throw
define void @may_throw() {
  call void @throws()
  ret void
}

; FACT @traps willreturn no -- a trap does not come back
; FACT @traps nounwind yes -- a trap is no exception
define void @traps() {
  call void @llvm.trap()
  unreachable
}

; FACT @after_exit nounwind yes -- nothing runs after a noreturn call
define void @after_exit() {
  call void @dies()
  call void @throws()
  ret void
}

; FACT @chases willreturn yes -- mustprogress, and the loop only reads
define void @chases(ptr %p) mustprogress {
entry:
  br label %body
body:
  %c = phi ptr [ %p, %entry ], [ %n, %body ]
  %n = load ptr, ptr %c
  %z = icmp eq ptr %n, null
  br i1 %z, label %done, label %body
done:
  ret void
}

; FACT @chases_freely willreturn no -- the list may be a ring
define void @chases_freely(ptr %p) {
entry:
  br label %body
body:
  %c = phi ptr [ %p, %entry ], [ %n, %body ]
  %n = load ptr, ptr %c
  %z = icmp eq ptr %n, null
  br i1 %z, label %done, label %body
done:
  ret void
}

; FACT @waits willreturn no -- an atomic load is progress
define void @waits() mustprogress {
entry:
  br label %body
body:
  %v = load atomic i32, ptr @flag acquire, align 4
  %z = icmp eq i32 %v, 0
  br i1 %z, label %body, label %done
done:
  ret void
}

; FACT @irreducible willreturn no -- a cycle with two entries
define void @irreducible(i1 %c, i1 %d) {
entry:
  br i1 %c, label %a, label %b
a:
  br i1 %d, label %b, label %done
b:
  br label %a
done:
  ret void
}

; FACT @irreducible_bound willreturn yes -- mustprogress binds a cycle of any shape
define void @irreducible_bound(i1 %c, i1 %d) mustprogress {
entry:
  br i1 %c, label %a, label %b
a:
  br i1 %d, label %b, label %done
b:
  br label %a
done:
  ret void
}

; FACT @counts_up willreturn yes -- the counter reaches any bound
define void @counts_up(i32 %n) {
entry:
  br label %body
body:
  %i = phi i32 [ 0, %entry ], [ %j, %body ]
  %j = add i32 %i, 1
  %go = icmp ult i32 %j, %n
  br i1 %go, label %body, label %done
done:
  ret void
}

; FACT @counts_through willreturn no -- with the largest bound the test always holds
define void @counts_through(i32 %n) {
entry:
  br label %body
body:
  %i = phi i32 [ 0, %entry ], [ %j, %body ]
  %j = add i32 %i, 1
  %go = icmp ule i32 %j, %n
  br i1 %go, label %body, label %done
done:
  ret void
}

; FACT @steps_over willreturn no -- an even counter never meets an odd bound
define void @steps_over() {
entry:
  br label %body
body:
  %i = phi i32 [ 0, %entry ], [ %j, %body ]
  %j = add i32 %i, 2
  %go = icmp ne i32 %j, 11
  br i1 %go, label %body, label %done
done:
  ret void
}

; FACT @catches_one_type nounwind no -- other exceptions pass the pad
define void @catches_one_type() personality ptr @__gxx_personality_v0 {
entry:
  invoke void @throws() to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } catch ptr @flag
  br label %done
done:
  ret void
}

; FACT @throws_in_handler nounwind no -- the handler's own call may throw
define void @throws_in_handler() personality ptr @__gxx_personality_v0 {
entry:
  invoke void @throws() to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  call void @throws()
  br label %done
done:
  ret void
}

; FACT @dead_resume nounwind yes -- the callee never reaches the pad
define void @dead_resume() personality ptr @__gxx_personality_v0 {
entry:
  invoke void @quiet() to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
done:
  ret void
}

; FACT @funclet_cleanup nounwind no -- the cleanup unwinds to the caller
define void @funclet_cleanup() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @throws() to label %done unwind label %pad
pad:
  %t = cleanuppad within none []
  cleanupret from %t unwind to caller
done:
  ret void
}

define linkonce_odr void @odr() nounwind {
  ret void
}

; FACT @calls_odr nounwind yes -- written on the callee
; FACT @calls_odr nofree no -- an ODR body is not exact
; FACT @calls_odr willreturn no -- an ODR body is not exact
define void @calls_odr() {
  call void @odr()
  ret void
}

; FACT @bare nofree no -- the assembly is the real body
; FACT @bare willreturn no -- the assembly is the real body
define void @bare() naked {
  unreachable
}
