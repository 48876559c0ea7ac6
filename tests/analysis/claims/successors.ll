; What a call may leave behind of an allocation: a resized copy, or an object that its result does not point to.
; Model-labelled from the LangRef of LLVM 22.
target datalayout = "e-i64:64-n8:16:32:64-S128"

@sink = global ptr null

declare ptr @malloc(i64) nounwind willreturn
declare ptr @realloc(ptr captures(none), i64) nounwind willreturn
declare void @free(ptr captures(none)) nounwind willreturn
declare ptr @xrealloc(ptr captures(none), i64) nounwind willreturn
declare ptr @look_up(ptr captures(none) nofree) nounwind willreturn
declare void @consume(ptr captures(none)) nounwind willreturn
declare void @may_throw()

define void @stash(ptr %p) {
  %r = call ptr @realloc(ptr %p, i64 16)
  store ptr %r, ptr @sink
  ret void
}

define void @drop(ptr %p) {
  call void @free(ptr %p)
  ret void
}

define ptr @grow(ptr %p, i64 %n) {
  %r = call ptr @realloc(ptr %p, i64 %n)
  ret ptr %r
}

define ptr @apply(ptr %f, ptr %p) {
  %r = call ptr %f(ptr captures(none) %p, i64 16)
  ret ptr %r
}

; LOCAL @by_attributes %key yes -- the callee does not free it
; LOCAL @by_attributes %eaten yes -- the callee has no result
; LOCAL @by_attributes %dropped yes -- the body only frees it
; LOCAL @by_attributes %plain no -- `nobuiltin` hides the name, but the result may be what it becomes
; LOCAL @by_attributes %bundled no -- so it may with a bundle
; LOCAL @by_attributes %wrapped no -- or from a wrapper
; LOCAL @by_attributes %applied no -- or from a callee's call through a pointer
; LOCAL @by_attributes %stashed no -- the body resizes it, and publishes the result
define void @by_attributes(ptr %out) {
  %key = call ptr @malloc(i64 256)
  %a = call ptr @look_up(ptr %key)
  store ptr %a, ptr %out
  %eaten = call ptr @malloc(i64 8)
  call void @consume(ptr %eaten)
  %dropped = call ptr @malloc(i64 8)
  call void @drop(ptr %dropped) [ "deopt"() ]
  %plain = call ptr @malloc(i64 8)
  %b = call ptr @realloc(ptr %plain, i64 16) nobuiltin
  store ptr %b, ptr %out
  %bundled = call ptr @malloc(i64 8)
  %c = call ptr @realloc(ptr %bundled, i64 16) [ "deopt"() ]
  store ptr %c, ptr %out
  %wrapped = call ptr @malloc(i64 8)
  %d = call ptr @xrealloc(ptr %wrapped, i64 16)
  store ptr %d, ptr %out
  %applied = call ptr @malloc(i64 8)
  %e = call ptr @apply(ptr @grow, ptr %applied)
  store ptr %e, ptr %out
  %stashed = call ptr @malloc(i64 8)
  call void @stash(ptr %stashed) [ "deopt"() ]
  ret void
}

; HEAP @fails_to_grow %seen yes -- its free must run, so the callee did not free it
; HEAP @fails_to_grow %grown no -- a `realloc` that fails still needs a heap pointer
; LOCAL @fails_to_grow %grown yes -- its free must run, so nothing was made of it
define void @fails_to_grow() {
  %seen = call ptr @malloc(i64 8)
  call void @consume(ptr %seen)
  call void @free(ptr %seen)
  %grown = call ptr @malloc(i64 8)
  %r = call ptr @xrealloc(ptr %grown, i64 -1)
  call void @free(ptr %grown)
  ret void
}

define ptr @registers(i1 %ok) {
entry:
  %m = call ptr @malloc(i64 8)
  %null = icmp eq ptr %m, null
  br i1 %null, label %done, label %made
made:
  store ptr %m, ptr @sink
  br i1 %ok, label %done, label %undo
undo:
  call void @free(ptr %m)
  br label %done
done:
  %r = phi ptr [ null, %entry ], [ %m, %made ], [ null, %undo ]
  ret ptr %r
}

define ptr @registers_or_null(i1 %ok) {
  %m = call ptr @malloc(i64 8)
  store ptr %m, ptr @sink
  %r = select i1 %ok, ptr %m, ptr null
  ret ptr %r
}

define ptr @hands_out_or_null(i1 %ok, ptr %out) {
  %m = call ptr @malloc(i64 8)
  store ptr %m, ptr %out
  %r = select i1 %ok, ptr %m, ptr null
  ret ptr %r
}

define ptr @forwards(i1 %ok) {
  %m = call ptr @registers_or_null(i1 %ok)
  ret ptr %m
}

define ptr @registers_or_throws() {
  %m = call ptr @malloc(i64 8)
  store ptr %m, ptr @sink
  call void @may_throw()
  ret ptr %m
}

; LOCAL @frees_results %sure yes -- the callee returns it or frees it
; LOCAL @frees_results %null no -- after a null result, the global still points to it
; LOCAL @frees_results %out no -- and so does the caller's memory
; LOCAL @frees_results %deep no -- through one more call too
; LOCAL @frees_results %thrown no -- and after an exception
define void @frees_results(i1 %ok, ptr %to) {
  %sure = call ptr @registers(i1 %ok)
  call void @free(ptr %sure)
  %null = call ptr @registers_or_null(i1 %ok)
  call void @free(ptr %null)
  %out = call ptr @hands_out_or_null(i1 %ok, ptr %to)
  call void @free(ptr %out)
  %deep = call ptr @forwards(i1 %ok)
  call void @free(ptr %deep)
  %thrown = call ptr @registers_or_throws()
  call void @free(ptr %thrown)
  ret void
}
