; One call can do much: what a callback promises of its own run is no promise of the call that runs it.
; Model-labelled from the LangRef of LLVM 22.
target datalayout = "e-i64:64-n8:16:32:64-S128"

@last = global ptr null

declare ptr @malloc(i64)
declare ptr @realloc(ptr, i64)
declare void @free(ptr)
declare ptr @bsearch(ptr, ptr, i64, i64, ptr)
declare i32 @swaps(ptr nofree, ptr nofree)
declare i64 @malloc_usable_size(ptr) nounwind willreturn
declare i64 @length(ptr) nounwind willreturn

; FACT @swap %p nofree yes -- the free comes before the capture
define void @swap(ptr %p) {
  %old = load ptr, ptr @last
  call void @free(ptr %old)
  store ptr %p, ptr @last
  ret void
}

define void @twice(ptr %f, ptr %p) {
  call void %f(ptr %p)
  call void %f(ptr %p)
  ret void
}

; FACT @swapped %p nofree yes -- the callee speaks for its own call
define void @swapped(ptr %p) {
  call void @swap(ptr %p)
  ret void
}

; FACT @swapped_twice %p nofree no -- the second run of the callback frees what the first has kept
define void @swapped_twice(ptr %p) {
  call void @twice(ptr @swap, ptr %p)
  ret void
}

; FACT @searched %key nofree no -- so may the second comparison
define void @searched(ptr %key, ptr %all) {
  %found = call ptr @bsearch(ptr %key, ptr %all, i64 3, i64 8, ptr @swaps)
  ret void
}

define void @apply(ptr %f, ptr %p) {
  call void %f(ptr %p)
  ret void
}

define void @poke(ptr %p) {
  store i8 1, ptr %p
  ret void
}

define void @poke_anywhere(ptr %p) null_pointer_is_valid {
  store i8 1, ptr %p
  ret void
}

declare void @pokes_anywhere(ptr captures(none)) null_pointer_is_valid memory(argmem: write)

; FACT @poked memory argmem: write -- only through its parameter
define void @poked(ptr %p) {
  call void @apply(ptr @poke, ptr %p)
  ret void
}

; FACT @poked_at_null memory write, inaccessiblemem: none, errnomem: write -- to the callback, null is an address
define void @poked_at_null() {
  call void @apply(ptr @poke_anywhere, ptr null)
  ret void
}

; FACT @declared_at_null memory write, inaccessiblemem: none, errnomem: write -- so it is to a declared one
define void @declared_at_null() {
  call void @apply(ptr @pokes_anywhere, ptr null)
  ret void
}

; HEAP @measured %m yes -- its free must run
define i64 @measured(i1 %c) {
  %m = call ptr @malloc(i64 24)
  %f = select i1 %c, ptr @length, ptr null
  %n = call i64 %f(ptr %m)
  call void @free(ptr %m)
  ret i64 %n
}

; HEAP @asked %m no -- the pointer may lead to the allocator, which would look for its header on the stack
define i64 @asked(i1 %c) {
  %m = call ptr @malloc(i64 24)
  %f = select i1 %c, ptr @length, ptr @malloc_usable_size
  %n = call i64 %f(ptr %m)
  call void @free(ptr %m)
  ret i64 %n
}

define void @drop_if(ptr %p, i1 %c) {
  %q = select i1 %c, ptr %p, ptr null
  call void @free(ptr %q)
  ret void
}

define void @try_more(ptr %p, i64 %n) {
  %q = call ptr @realloc(ptr %p, i64 %n)
  call void @free(ptr %q)
  ret void
}

define void @try_more_behind(ptr %at, i64 %n) {
  %p = load ptr, ptr %at
  call void @try_more(ptr %p, i64 %n)
  ret void
}

; HEAP @tried %kept yes -- its free must run, so the callee does not free it
; HEAP @tried %resized no -- a `realloc` that fails reads the block's header, though no result leaves the callee
; HEAP @tried %behind no -- so it does further down
; LOCAL @tried %resized yes -- nothing that is made of it gets out
define void @tried(i1 %c, i64 %n) {
  %slot = alloca ptr
  %kept = call ptr @malloc(i64 16)
  call void @drop_if(ptr %kept, i1 %c)
  call void @free(ptr %kept)
  %resized = call ptr @malloc(i64 16)
  call void @try_more(ptr %resized, i64 %n)
  call void @free(ptr %resized)
  %behind = call ptr @malloc(i64 16)
  store ptr %behind, ptr %slot
  call void @try_more_behind(ptr %slot, i64 %n)
  call void @free(ptr %behind)
  ret void
}
