; Pointers that pass for others: a slot's end, frozen garbage, a lent copy, a cached object, a string's new buffer.
; Model-labelled from the LangRef of LLVM 22.
target datalayout = "e-i64:64-n8:16:32:64-S128"

@sink = global ptr null
@number = global i64 0

declare ptr @malloc(i64)
declare void @free(ptr)
declare i64 @malloc_usable_size(ptr) nofree nounwind willreturn
declare noalias ptr @pool(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="pool"
declare ptr @_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE9_M_createERmm(ptr, ptr, i64)

; HEAP @inside_a_slot %m yes -- no other slot can lie there, so the free runs
define void @inside_a_slot() {
  %m = call ptr @malloc(i64 16)
  %slot = alloca [16 x i8]
  store ptr %m, ptr @sink
  %last = getelementptr inbounds i8, ptr %slot, i64 15
  %same = icmp eq ptr %m, %last
  br i1 %same, label %done, label %drop
drop:
  call void @free(ptr %m)
  br label %done
done:
  ret void
}

; HEAP @past_a_slot %m no -- its own slot could start there, and the function would keep it
define void @past_a_slot() {
  %m = call ptr @malloc(i64 16)
  %slot = alloca [16 x i8]
  store ptr %m, ptr @sink
  %end = getelementptr inbounds i8, ptr %slot, i64 16
  %same = icmp eq ptr %m, %end
  br i1 %same, label %done, label %drop
drop:
  call void @free(ptr %m)
  br label %done
done:
  ret void
}

; HEAP @dead_slot %m no -- its own slot could take the bytes of one whose life has ended
; LOCAL @dead_slot %m yes -- on the heap it cannot
define void @dead_slot() {
  %slot = alloca [16 x i8]
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void @llvm.lifetime.end.p0(ptr %slot)
  %m = call ptr @malloc(i64 16)
  store ptr %m, ptr @sink
  %same = icmp eq ptr %m, %slot
  br i1 %same, label %done, label %drop
drop:
  call void @free(ptr %m)
  br label %done
done:
  ret void
}

; HEAP @frozen %within yes -- a difference within the object says nothing of its address
; HEAP @frozen %against no -- frozen garbage is an address of its own, which can be added again
; LOCAL @frozen %against no -- the sum leads back to it
define void @frozen() {
  %within = call ptr @malloc(i64 16)
  %second = getelementptr inbounds i8, ptr %within, i64 8
  %a = ptrtoint ptr %second to i64
  %b = ptrtoint ptr %within to i64
  %length = sub i64 %a, %b
  store i64 %length, ptr @number
  %unset = alloca ptr
  %undef = load ptr, ptr %unset
  %garbage = freeze ptr %undef
  %against = call ptr @malloc(i64 16)
  %c = ptrtoint ptr %against to i64
  %d = ptrtoint ptr %garbage to i64
  %distance = sub i64 %c, %d
  %again = ptrtoint ptr %garbage to i64
  %address = add i64 %distance, %again
  store i64 %address, ptr @number
  ret void
}

define i64 @current_size() {
  %p = load ptr, ptr @sink
  %size = call i64 @malloc_usable_size(ptr %p)
  ret i64 %size
}

define i64 @lend(ptr captures(none) %lent, ptr captures(none) %own) {
  store i8 0, ptr %own
  store ptr %lent, ptr @sink
  %size = call i64 @current_size()
  store ptr null, ptr @sink
  ret i64 %size
}

define i64 @measure_next(ptr %own, ...) {
  store i8 0, ptr %own
  %list = alloca [24 x i8], align 16
  call void @llvm.va_start.p0(ptr %list)
  %p = va_arg ptr %list, ptr
  %size = call i64 @malloc_usable_size(ptr %p)
  call void @llvm.va_end.p0(ptr %list)
  ret i64 %size
}

; HEAP @borrowed %own yes -- all its uses are in view
; HEAP @borrowed %lent no -- the copy in the global reaches `malloc_usable_size`
; HEAP @borrowed %variadic no -- and so does this one, through the list
define void @borrowed() {
  %own = call ptr @malloc(i64 24)
  %lent = call ptr @malloc(i64 24)
  %variadic = call ptr @malloc(i64 24)
  %one = call i64 @lend(ptr %lent, ptr %own)
  %other = call i64 (ptr, ...) @measure_next(ptr %own, ptr captures(none) nofree %variadic)
  call void @free(ptr %own)
  call void @free(ptr %lent)
  call void @free(ptr %variadic)
  ret void
}

define ptr @as_is(ptr %p) {
  ret ptr %p
}

define align 256 ptr @as_aligned(ptr %p) {
  ret ptr %p
}

; HEAP @handed_back %plain yes -- nothing asks for alignment
; HEAP @handed_back %aligned no -- a target's result asks for more than the limit
define void @handed_back(i1 %c) {
  %f = select i1 %c, ptr @as_is, ptr @as_is
  %plain = call ptr @pool(i64 8)
  %a = call ptr %f(ptr %plain)
  %g = select i1 %c, ptr @as_is, ptr @as_aligned
  %aligned = call ptr @pool(i64 8)
  %b = call ptr %g(ptr %aligned)
  ret void
}

define ptr @fresh_or_global(i1 %c) {
  %own = call ptr @malloc(i64 8)
  %either = select i1 %c, ptr %own, ptr @number
  ret ptr %either
}

define ptr @cached(i1 %c) {
  %new = call ptr @malloc(i64 8)
  store ptr %new, ptr @sink
  %kept = load ptr, ptr @sink
  ret ptr %kept
}

define ptr @fresh_or_cached(i1 %c) {
  %own = call ptr @malloc(i64 8)
  %kept = call ptr @cached(i1 %c)
  %reloaded = load ptr, ptr @sink
  %either = select i1 %c, ptr %own, ptr %reloaded
  ret ptr %either
}

define ptr @fresh_or_loaded(i1 %c) {
  %own = call ptr @malloc(i64 8)
  %loaded = load ptr, ptr @sink
  %either = select i1 %c, ptr %own, ptr %loaded
  ret ptr %either
}

define i32 @fill(i1 %c, ptr %out) {
  %r = call ptr @fresh_or_cached(i1 %c)
  store ptr %r, ptr %out
  ret i32 0
}

define i32 @fill_by(i1 %c, ptr %out, ptr %make) {
  %r = call ptr %make(i1 %c)
  store ptr %r, ptr %out
  ret i32 0
}

; LOCAL @caches %named yes -- a global is no allocation
; LOCAL @caches %older yes -- what the global holds is not of this call
; LOCAL @caches %returned no -- the result may be the new object that the global keeps
; LOCAL @caches %stored no -- so may what it stores
; LOCAL @caches %named_by yes -- the same through a callback
; LOCAL @caches %stored_by no -- the same through a callback
define void @caches(i1 %c) {
  %out = alloca ptr
  %named = call ptr @fresh_or_global(i1 %c)
  %older = call ptr @fresh_or_loaded(i1 %c)
  %returned = call ptr @fresh_or_cached(i1 %c)
  %stored = call i32 @fill(i1 %c, ptr %out)
  %named_by = call i32 @fill_by(i1 %c, ptr %out, ptr @fresh_or_global)
  %stored_by = call i32 @fill_by(i1 %c, ptr %out, ptr @fresh_or_cached)
  ret void
}

define ptr @registered_pair() {
  %outer = call ptr @malloc(i64 8)
  %inner = call ptr @malloc(i64 8)
  store ptr %inner, ptr %outer
  store ptr %outer, ptr @sink
  ret ptr %outer
}

; LOCAL @unpacks %one yes -- it is all that the call gives, and is freed
; LOCAL @unpacks %pair no -- the object behind it is returned
define ptr @unpacks() {
  %one = call ptr @registered()
  call void @free(ptr %one)
  %pair = call ptr @registered_pair()
  %inner = load ptr, ptr %pair
  call void @free(ptr %pair)
  ret ptr %inner
}

define ptr @registered() {
  %m = call ptr @malloc(i64 8)
  store ptr %m, ptr @sink
  ret ptr %m
}

; FACT @characters ret noalias no -- it comes from `new`, and a program's own may keep a copy
define ptr @characters(ptr %string, ptr %size) {
  %r = call ptr @_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE9_M_createERmm(ptr %string, ptr %size, i64 0)
  ret ptr %r
}

define i32 @peek(ptr dereferenceable(4) %p) {
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @peek_writable(ptr writable dereferenceable(4) %p) {
  %v = load i32, ptr %p
  ret i32 %v
}

; FACT @reads memory argmem: read -- the callee only loads
define i32 @reads(ptr %p) {
  %v = call i32 @peek(ptr %p)
  ret i32 %v
}

; FACT @stores_back memory argmem: readwrite -- `writable` stores the bytes back on entry
define i32 @stores_back(ptr %p) {
  %v = call i32 @peek_writable(ptr %p)
  ret i32 %v
}
