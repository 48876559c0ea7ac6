; What one call of a function does not show: its other callers, where its block lies, and what it frees.
; Model-labelled from the LangRef of LLVM 22.

declare ptr @bump(ptr, i64) allockind("alloc,uninitialized") allocsize(1) memory(argmem: readwrite)
declare noalias ptr @fresh(ptr, i64) allockind("alloc,uninitialized") allocsize(1) memory(argmem: readwrite)
declare noalias ptr @pool(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="pool"
declare void @drop(ptr allocptr captures(none)) allockind("free") "alloc-family"="pool" memory(inaccessiblemem: readwrite)
declare void @note(ptr captures(none)) memory(inaccessiblemem: readwrite)

; FACT @maybe_calls norecurse no -- @outermost's callback may call @passes_null
define internal void @maybe_calls(ptr %callback) {
  %none = icmp eq ptr %callback, null
  br i1 %none, label %done, label %call
call:
  call void %callback()
  br label %done
done:
  ret void
}

; FACT @passes_null norecurse no -- it then lies on a cycle
; FACT @passes_null nounwind yes -- its own run calls nothing
define void @passes_null() {
  call void @maybe_calls(ptr null)
  ret void
}

define void @outermost(ptr %callback) norecurse {
  call void @maybe_calls(ptr %callback)
  call void @always_calls(ptr %callback)
  ret void
}

; FACT @always_calls norecurse yes -- its only caller does not recurse
define internal void @always_calls(ptr %callback) {
  call void %callback()
  ret void
}

; FACT @carves %buffer access write -- the block is part of the buffer
define void @carves(ptr %buffer) {
  %arena = alloca ptr
  store ptr %buffer, ptr %arena
  %p = call ptr @bump(ptr %arena, i64 4)
  store i32 42, ptr %p
  ret void
}

; FACT @takes_fresh %buffer access none -- a `noalias` block is based on nothing
define void @takes_fresh(ptr %buffer) {
  %arena = alloca ptr
  store ptr %buffer, ptr %arena
  %p = call ptr @fresh(ptr %arena, i64 4)
  store i32 42, ptr %p
  ret void
}

; FACT @drops nofree no -- `allockind` says that it frees
; FACT @drops %p nofree no -- the same
define void @drops(ptr %p) {
  call void @drop(ptr %p)
  ret void
}

define void @counts(ptr allocptr captures(none) %p) allockind("free") memory(inaccessiblemem: readwrite) {
  call void @note(ptr null)
  ret void
}

; FACT @drops_in_view %p nofree no -- also with a body
define void @drops_in_view(ptr %p) {
  call void @counts(ptr %p)
  ret void
}

define void @apply(ptr %p, ptr %to) {
  call void %to(ptr %p)
  ret void
}

; HEAP @frees %direct yes -- its free goes with it
; HEAP @frees %noted yes -- @note cannot free it
; HEAP @frees %indirect no -- the slot would reach @drop
; HEAP @frees %plain no -- the same
define void @frees() {
  %direct = call ptr @pool(i64 8)
  call void @drop(ptr %direct)
  %noted = call ptr @pool(i64 8)
  call void @apply(ptr %noted, ptr @note)
  %indirect = call ptr @pool(i64 8)
  call void @apply(ptr %indirect, ptr @drop)
  %plain = call ptr @pool(i64 8)
  call void @drop(ptr %plain) nobuiltin
  ret void
}
