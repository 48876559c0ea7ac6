; What may become of an object through a copy that irls does not follow.
; Model-labelled from the LangRef of LLVM 22.

@sink = global ptr null
@resizers = constant [1 x ptr] [ptr @realloc]

declare ptr @malloc(i64)
declare ptr @realloc(ptr, i64)
declare ptr @regrow(ptr allocptr, i64) allockind("realloc") allocsize(1) nounwind willreturn
declare void @free(ptr)
declare void @idle() nounwind willreturn

; HEAP @resizes %private yes -- no copy of it is within reach of the `realloc`
; HEAP @resizes %compared yes -- only its address gets out
; HEAP @resizes %published no -- a `realloc` that fails still reads the block's header
define i1 @resizes(ptr %other) {
  %private = call ptr @malloc(i64 8)
  %compared = call ptr @malloc(i64 8)
  %same = icmp eq ptr %compared, %other
  %published = call ptr @malloc(i64 8)
  store ptr %published, ptr @sink
  %copy = load ptr, ptr @sink
  %failed = call ptr @realloc(ptr %copy, i64 -1)
  call void @free(ptr %published)
  call void @free(ptr %compared)
  call void @free(ptr %private)
  ret i1 %same
}

define void @try_to_grow(ptr %holder) {
  %copy = load ptr, ptr %holder
  %failed = call ptr @regrow(ptr %copy, i64 -1)
  ret void
}

; HEAP @callee_resizes %m no -- the two parameters may be one
define void @callee_resizes(ptr %in, ptr %out) {
  %m = call ptr @malloc(i64 8)
  store ptr %m, ptr %in
  call void @try_to_grow(ptr %out)
  call void @free(ptr %m)
  ret void
}

; HEAP @resizes_by_table %m no -- the table holds `realloc`
define void @resizes_by_table() {
  %m = call ptr @malloc(i64 8)
  store ptr %m, ptr @sink
  %copy = load ptr, ptr @sink
  %resize = load ptr, ptr @resizers
  %failed = call ptr %resize(ptr %copy, i64 -1) nounwind willreturn
  call void @free(ptr %m)
  ret void
}

; HEAP @continued %before yes -- it is freed before the frame can be replaced
; HEAP @continued %across no -- a continuation finds it in the global, and the frame is gone
; LOCAL @continued %across yes -- the continuation does what the function would
define void @continued() {
  %before = call ptr @malloc(i64 8)
  store ptr %before, ptr @sink
  call void @idle()
  call void @free(ptr %before)
  %across = call ptr @malloc(i64 8)
  store ptr %across, ptr @sink
  call void @idle() [ "deopt"() ]
  call void @free(ptr %across)
  ret void
}

define linkonce_odr void @adopt(ptr captures(none) %p) {
  %grown = call ptr @realloc(ptr %p, i64 64)
  store ptr %grown, ptr @sink
  ret void
}

define linkonce_odr void @drop(ptr captures(none) %p) {
  call void @free(ptr %p)
  ret void
}

; LOCAL @gives_away %dropped yes -- the callee only frees it
; LOCAL @gives_away %adopted no -- what `realloc` makes of it is published
define void @gives_away() {
  %dropped = call ptr @malloc(i64 8)
  call void @drop(ptr %dropped)
  %adopted = call ptr @malloc(i64 8)
  call void @adopt(ptr %adopted)
  ret void
}
