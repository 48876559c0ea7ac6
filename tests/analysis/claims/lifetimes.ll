; Whether an object outlives its function, and what libraries do with pointers. Model-labelled from the LangRef of LLVM 22.
target datalayout = "e-i64:64-n8:16:32:64-S128"

@sink = global ptr null

declare ptr @malloc(i64) nounwind willreturn
declare ptr @realloc(ptr, i64) nounwind willreturn
declare ptr @strdup(ptr) nounwind willreturn
declare void @free(ptr) nounwind willreturn
declare void @unknown(ptr)
declare i64 @strtol(ptr, ptr, i32)
declare void @qsort(ptr, i64, i64, ptr)
declare ptr @bsearch(ptr, ptr, i64, i64, ptr)
declare void @__kmpc_fork_call(ptr, i32, ptr, ...)
declare void @_ZNSt8__detail15_List_node_base7_M_hookEPS0_(ptr, ptr) nounwind
declare noalias ptr @__rust_alloc(i64, i64) nounwind
declare noalias ptr @__rust_realloc(ptr, i64, i64, i64) nounwind
declare i32 @personality(...)

; LOCAL @any_size %m yes -- no pointer to it gets out
; HEAP @any_size %m no -- its size has no bound
define void @any_size(i64 %n) {
  %m = call ptr @malloc(i64 %n)
  store i8 0, ptr %m
  ret void
}

; LOCAL @grown %a yes -- neither it nor its successor gets out
; LOCAL @grown %b no -- `realloc` may return the same object, which is returned
; LOCAL @grown %r no -- the same in Rust
define ptr @grown(i64 %n) {
  %a = call ptr @malloc(i64 8)
  %a2 = call ptr @realloc(ptr %a, i64 %n)
  %r = call ptr @__rust_alloc(i64 8, i64 8)
  %r2 = call ptr @__rust_realloc(ptr %r, i64 8, i64 8, i64 %n)
  store ptr %r2, ptr @sink
  %b = call ptr @malloc(i64 8)
  %b2 = call ptr @realloc(ptr %b, i64 %n)
  ret ptr %b2
}

; LOCAL @moved_by_realloc %inner no -- the copy of its holder is returned
define ptr @moved_by_realloc() {
  %inner = call ptr @malloc(i64 8)
  %outer = call ptr @malloc(i64 8)
  store ptr %inner, ptr %outer
  %larger = call ptr @realloc(ptr %outer, i64 64)
  ret ptr %larger
}

define ptr @copy(ptr %s) {
  %m = call ptr @strdup(ptr %s)
  ret ptr %m
}

define void @release(ptr %p) {
  call void @free(ptr %p)
  ret void
}

define void @release_if(ptr %p, i1 %c) {
  br i1 %c, label %yes, label %no
yes:
  call void @free(ptr %p)
  ret void
no:
  ret void
}

; LOCAL @wrappers %surely yes -- published, but the wrapper frees it
; LOCAL @wrappers %maybe no -- published, and the wrapper may not
define void @wrappers(ptr %s, i1 %c) {
  %surely = call ptr @copy(ptr %s)
  store ptr %surely, ptr @sink
  call void @release(ptr %surely)
  %maybe = call ptr @copy(ptr %s)
  store ptr %maybe, ptr @sink
  call void @release_if(ptr %maybe, i1 %c)
  ret void
}

; LOCAL @may_unwind %m no -- the callee may keep it and throw
define void @may_unwind() {
  %m = call ptr @malloc(i64 8)
  call void @unknown(ptr %m)
  call void @free(ptr %m)
  ret void
}

; LOCAL @may_not_unwind %m yes -- no exception may leave this function
; HEAP @may_not_unwind %m no -- but the callee may free it and never return
define void @may_not_unwind() nounwind {
  %m = call ptr @malloc(i64 8)
  call void @unknown(ptr %m)
  call void @free(ptr %m)
  ret void
}

; LOCAL @cleans_up %m yes -- the pad frees it too
define void @cleans_up() personality ptr @personality {
  %m = call ptr @malloc(i64 8)
  invoke void @unknown(ptr %m) to label %done unwind label %pad
done:
  call void @free(ptr %m)
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @free(ptr %m)
  resume { ptr, i32 } %e
}

; LOCAL @end_pointer %here yes -- the end pointer goes to a local
; LOCAL @end_pointer %there no -- the end pointer goes to the caller
define void @end_pointer(ptr %out) {
  %end = alloca ptr
  %here = call ptr @malloc(i64 8)
  %there = call ptr @malloc(i64 8)
  %a = call i64 @strtol(ptr %here, ptr %end, i32 10)
  %b = call i64 @strtol(ptr %there, ptr %out, i32 10)
  ret void
}

define i32 @compare(ptr %a, ptr %b) {
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @compare_and_keep(ptr %a, ptr %b) {
  store ptr %b, ptr @sink
  ret i32 0
}

; LOCAL @sorts %quiet yes -- its comparison only reads
; LOCAL @sorts %kept no -- its comparison keeps an element's address
; LOCAL @sorts %searched no -- the element that is found is returned
define ptr @sorts(ptr %key) {
  %quiet = call ptr @malloc(i64 16)
  %kept = call ptr @malloc(i64 16)
  %searched = call ptr @malloc(i64 16)
  call void @qsort(ptr %quiet, i64 4, i64 4, ptr @compare)
  call void @qsort(ptr %kept, i64 4, i64 4, ptr @compare_and_keep)
  %found = call ptr @bsearch(ptr %key, ptr %searched, i64 4, i64 4, ptr @compare)
  ret ptr %found
}

; FACT @sorted_about %p captures address, provenance -- sorting may bring it to the slot that is published
define void @sorted_about(ptr %p) {
  %array = alloca [2 x ptr]
  %second = getelementptr inbounds i8, ptr %array, i64 8
  store ptr %p, ptr %array
  store ptr null, ptr %second
  call void @qsort(ptr %array, i64 2, i64 8, ptr @compare)
  %x = load ptr, ptr %second
  store ptr %x, ptr @sink
  ret void
}

define void @region(ptr %thread, ptr %bound, ptr %used, ptr %kept) {
  store i32 0, ptr %used
  store ptr %kept, ptr @sink
  ret void
}

; HEAP @parallel %used yes -- all threads have ended when the call does
; LOCAL @parallel %kept no -- the region publishes it
define void @parallel() {
  %used = call ptr @malloc(i64 8)
  %kept = call ptr @malloc(i64 8)
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 2, ptr @region, ptr %used, ptr %kept)
  ret void
}

; LOCAL @lists %mine yes -- it is linked into a local list
; LOCAL @lists %theirs no -- it is linked into the caller's
define void @lists(ptr %list) {
  %head = alloca [2 x ptr]
  %last = getelementptr inbounds i8, ptr %head, i64 8
  store ptr %head, ptr %head
  store ptr %head, ptr %last
  %mine = call ptr @malloc(i64 24)
  %theirs = call ptr @malloc(i64 24)
  call void @_ZNSt8__detail15_List_node_base7_M_hookEPS0_(ptr %mine, ptr %head)
  call void @_ZNSt8__detail15_List_node_base7_M_hookEPS0_(ptr %theirs, ptr %list)
  ret void
}

declare noalias ptr @_ZnwmRKSt9nothrow_t(i64, ptr) nobuiltin
declare ptr @reallocarray(ptr, i64, i64)

; HEAP @other_allocators %expression yes -- a `new (std::nothrow)` expression
; LOCAL @other_allocators %array no -- its successor is returned
; LOCAL @other_allocators %scratch yes -- its successor stays here
define ptr @other_allocators(ptr %tag) {
  %expression = call ptr @_ZnwmRKSt9nothrow_t(i64 8, ptr %tag) builtin
  %scratch = call ptr @malloc(i64 8)
  %kept = call ptr @reallocarray(ptr %scratch, i64 4, i64 4)
  %array = call ptr @malloc(i64 8)
  %larger = call ptr @reallocarray(ptr %array, i64 4, i64 4)
  ret ptr %larger
}
