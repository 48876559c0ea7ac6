; `; SAYS @f %p text` wants that paragraph, word for word, with the notes on the lines below it.
@sink = global ptr null
declare void @free(ptr)
declare ptr @malloc(i64)
declare ptr @realloc(ptr, i64)
declare ptr @find(ptr captures(ret: address, provenance))
declare void @unknown(ptr)
declare void @reads(ptr captures(none))
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

; SAYS @select_free %p Could not tell `nofree`: `@free` frees `%s` (the pointer may get there by way of the `select`).
;   `%s` may be `%p`.
;   `@free` frees `%s`.
define void @select_free(i1 %c, ptr %p, ptr %q) {
  %s = select i1 %c, ptr %p, ptr %q
  call void @free(ptr %s)
  ret void
}

; SAYS @found %k Could not rule out `ret: address, provenance`: `%r` is returned (the pointer may get there by way of `@find`).
;   `%r` may be `%k`, returned by `@find`.
;   `%r` is returned.
define ptr @found(ptr %k) {
  %r = call ptr @find(ptr %k)
  ret ptr %r
}

; SAYS @passed %p Could not rule out `address, provenance`: `%p` is an argument here, but `@unknown` is only declared, and does not say `captures(none)` on parameter 1.
;   `%p` is an argument here, but `@unknown` is only declared, and does not say `captures(none)` on parameter 1.
;   If `captures(none)` on parameter 1 is true of `@unknown`, writing it there would remove this cause.
; SAYS @passed %p Earliest capture:
;   This is the first use that may capture it.
define void @passed(ptr %p) {
  call void @unknown(ptr %p)
  ret void
}

; SAYS @compared %m `%m` is local to the function, but stays on the heap: `%m` is compared, which tells something about its address.
;   `%m` is compared, which tells something about its address.
;   No pointer to it gets out before the function ends.
define i1 @compared(ptr %q) {
  %m = call ptr @malloc(i64 8)
  %c = icmp ult ptr %m, %q
  ret i1 %c
}

; SAYS @stored %p `captures(none)`: no use of it, or of a pointer derived from it, lets it escape.
define void @stored(ptr %p) {
  %s = alloca ptr
  store ptr %p, ptr %s
  ret void
}

; SAYS @stored_vol %p Captures `address, provenance`: `%p` is stored to `%s` by a volatile access, which the outside world sees.
;   `%p` is stored to `%s` by a volatile access, which the outside world sees.
define void @stored_vol(ptr %p) {
  %s = alloca ptr
  store volatile ptr %p, ptr %s
  ret void
}

; SAYS @stored_lent %p Could not rule out `address, provenance`: `@reads` is given `%s`, and may keep the pointers stored there.
;   `%p` is stored in `%s`.
;   `@reads` is given `%s`, and may keep the pointers stored there.
define void @stored_lent(ptr %p) {
  %s = alloca ptr
  store ptr %p, ptr %s
  call void @reads(ptr %s)
  ret void
}

define void @second(ptr %pair) {
  %at = getelementptr i8, ptr %pair, i64 8
  %x = load ptr, ptr %at
  store ptr %x, ptr @sink
  ret void
}

; SAYS @field %q Could not rule out `address, provenance`: in `@second`, `%x` is stored to `@sink`, where other code may read it (the pointer may get there by way of memory).
;   `%q` is stored in `%f`.
;   `%s` (which may lead to the pointer) is passed to `@second` as argument 1.
;   In `@second`, `%at` is derived from `%pair`.
;   In `@second`, `%x` is loaded from `%at`, and may be the pointer.
;   In `@second`, `%x` is stored to `@sink`, where other code may read it.
define void @field(ptr %q) {
  %s = alloca [2 x ptr]
  %f = getelementptr i8, ptr %s, i64 8
  store ptr %q, ptr %f
  call void @second(ptr %s)
  ret void
}

define void @drop(ptr %pair) {
  %at = getelementptr i8, ptr %pair, i64 8
  %x = load ptr, ptr %at
  call void @free(ptr %x)
  ret void
}

define void @set(ptr %pair, ptr %v) {
  %at = getelementptr i8, ptr %pair, i64 8
  store ptr %v, ptr %at
  ret void
}

define ptr @get(ptr %pair) {
  %at = getelementptr i8, ptr %pair, i64 8
  %x = load ptr, ptr %at
  ret ptr %x
}

; SAYS @field_free %q Could not tell `nofree`: in `@drop`, `@free` frees `%x` (the pointer may get there by way of memory).
;   `@set` may store `%q` in `%s`.
;   In `@set`, `%v` is stored in `%at`.
;   `%s` (which may lead to the pointer) is passed to `@drop` as argument 1.
;   In `@drop`, `%at` is derived from `%pair`.
;   In `@drop`, `%x` is loaded from `%at`, and may be the pointer.
;   In `@drop`, `@free` frees `%x`.
define void @field_free(ptr %q) {
  %s = alloca [2 x ptr]
  call void @set(ptr %s, ptr %q)
  call void @drop(ptr %s)
  ret void
}

; SAYS @getter %q Could not rule out `address, provenance`: `%y` is stored to `@sink`, where other code may read it (the pointer may get there by way of memory).
;   `@set` may store `%q` in `%s`.
;   In `@set`, `%v` is stored in `%at`.
;   `@llvm.memcpy.p0.p0.i64` may store the pointer behind `%s` in `%t`.
;   `%y` may be the pointer, which `@get` finds through `%t`.
;   In `@get`, `%at` is derived from `%pair`.
;   In `@get`, `%x` is loaded from `%at`, and may be the pointer.
;   In `@get`, `%x` is returned.
;   `%y` is stored to `@sink`, where other code may read it.
define void @getter(ptr %q) {
  %s = alloca [2 x ptr]
  %t = alloca [2 x ptr]
  call void @set(ptr %s, ptr %q)
  call void @llvm.memcpy.p0.p0.i64(ptr %t, ptr %s, i64 16, i1 false)
  %y = call ptr @get(ptr %t)
  store ptr %y, ptr @sink
  ret void
}

; SAYS @asint %q Could not rule out `address, provenance`: `%i` (which may hold the pointer) is stored to `@sink`, where other code may read it (the pointer may get there by way of memory).
;   `@set` may store `%q` in `%s`.
;   In `@set`, `%v` is stored in `%at`.
;   `%i` is loaded from `%a`, and may hold the pointer.
;   `%i` (which may hold the pointer) is stored to `@sink`, where other code may read it.
define void @asint(ptr %q) {
  %s = alloca [2 x ptr]
  call void @set(ptr %s, ptr %q)
  %a = getelementptr i8, ptr %s, i64 8
  %i = load i64, ptr %a
  store i64 %i, ptr @sink
  ret void
}

; SAYS @init %m `%m` stays on the heap, and outlives the function: `%m` is stored in `%o`, where the caller may find it.
;   `%m` is stored in `%o`, where the caller may find it.
define void @init(ptr %o) {
  %m = call ptr @malloc(i64 8)
  store ptr %m, ptr %o
  ret void
}

; SAYS @make %in `%in` stays on the heap, and may outlive the function: `%o` (which may lead to the pointer) is returned.
;   `%in` is stored in `%o`.
;   `%o` (which may lead to the pointer) is returned.
define ptr @make() {
  %o = call ptr @malloc(i64 8)
  %in = call ptr @malloc(i64 8)
  store ptr %in, ptr %o
  ret ptr %o
}

; SAYS @wrapped %o What `@make` allocates stays on the heap, and may outlive the function: `%x` is stored to `@sink`, where other code may read it (the pointer may get there by way of memory).
;   `@make` may allocate it, and store that in `%o`.
;   In `@make`, `%in` is stored in `%o`.
;   `%x` is loaded from `%o`, and may be the pointer.
;   `%x` is stored to `@sink`, where other code may read it.
define void @wrapped() {
  %o = call ptr @make()
  %x = load ptr, ptr %o
  store ptr %x, ptr @sink
  ret void
}

; SAYS @grown %m `%m` stays on the heap, and may outlive the function: `%n` is returned (the pointer may get there by way of `@realloc`).
;   `@realloc` may resize `%m`, and the result takes its place.
;   `%n` is returned.
define ptr @grown() {
  %m = call ptr @malloc(i64 8)
  %n = call ptr @realloc(ptr %m, i64 80)
  ret ptr %n
}

define { ptr, i64 } @agg(ptr %p) {
  %a = insertvalue { ptr, i64 } poison, ptr %p, 0
  %b = insertvalue { ptr, i64 } %a, i64 1, 1
  ret { ptr, i64 } %b
}

; SAYS @unagg %p Could not rule out `address, provenance`: `%x` is stored to `@sink`, where other code may read it (the pointer may get there by way of `@agg`).
;   `%a` may hold `%p`, returned by `@agg`.
;   `%x` is taken out of `%a`, and may be the pointer.
;   `%x` is stored to `@sink`, where other code may read it.
define void @unagg(ptr %p) {
  %a = call { ptr, i64 } @agg(ptr %p)
  %x = extractvalue { ptr, i64 } %a, 0
  store ptr %x, ptr @sink
  ret void
}

define internal void @apply(ptr %fn, ptr %x) {
  call void %fn(ptr %x)
  ret void
}

define void @keep(ptr %k) {
  store ptr %k, ptr @sink
  ret void
}

; SAYS @callback %p Could not rule out `address, provenance`: in `@keep`, `%k` is stored to `@sink`, where other code may read it.
;   `%p` is passed to `@apply` as argument 2.
;   In `@apply`, `%x` may be passed to `@keep` as argument 1.
;   In `@keep`, `%k` is stored to `@sink`, where other code may read it.
define void @callback(ptr %p) {
  call void @apply(ptr @keep, ptr %p)
  ret void
}

; SAYS @byv %p Could not rule out `address, provenance`: in `@second`, `%x` is stored to `@sink`, where other code may read it (the pointer may get there by way of memory).
;   `@set` may store `%p` in `%s`.
;   In `@set`, `%v` is stored in `%at`.
;   `%s` (which may lead to the pointer) is passed to `@bv` as argument 1.
;   In `@bv`, `%s` (which may lead to the pointer) is passed to `@second` as argument 1.
;   In `@second`, `%at` is derived from `%pair`.
;   In `@second`, `%x` is loaded from `%at`, and may be the pointer.
;   In `@second`, `%x` is stored to `@sink`, where other code may read it.
define void @byv(ptr %p) {
  %s = alloca [2 x ptr]
  call void @set(ptr %s, ptr %p)
  call void @bv(ptr byval([2 x ptr]) %s)
  ret void
}

define void @bv(ptr byval([2 x ptr]) %s) {
  call void @second(ptr %s)
  ret void
}

; SAYS @xchg %p Could not rule out `address, provenance`: `%p` is compared with what `%o` holds, which irls does not follow.
;   `%p` is compared with what `%o` holds, which irls does not follow.
define void @xchg(ptr %p, ptr %o) {
  %c = cmpxchg ptr %o, ptr %p, ptr null seq_cst seq_cst
  ret void
}

; SAYS @atomic_local %p `captures(none)`: follows from the function's effects, which leave it no other way out.
define void @atomic_local(ptr %p) {
  %s = alloca ptr
  %old = atomicrmw xchg ptr %s, ptr %p monotonic
  ret void
}

; SAYS @atomic_local_and_more %p Could not rule out `address, provenance`: `%p` is stored to `%s` by this `atomicrmw`, which irls does not follow.
;   `%p` is stored to `%s` by this `atomicrmw`, which irls does not follow.
define void @atomic_local_and_more(ptr %p) {
  %s = alloca ptr
  %old = atomicrmw xchg ptr %s, ptr %p monotonic
  store ptr null, ptr @sink
  ret void
}

define i1 @tests_then_keeps(ptr %k) {
  %null = icmp eq ptr %k, null
  store ptr %k, ptr @sink
  ret i1 %null
}

; SAYS @gravest %p Captures `address, provenance`: in `@tests_then_keeps`, `%k` is stored to `@sink`, where other code may read it.
;   `%p` is passed to `@tests_then_keeps` as argument 1.
;   In `@tests_then_keeps`, `%k` is stored to `@sink`, where other code may read it.
define void @gravest(ptr %p) {
  call i1 @tests_then_keeps(ptr %p)
  ret void
}

; SAYS @calls_back %p Could not rule out `address, provenance`: in `@apply`, `%x` is an argument here, but the callee is not known here, or has another type than the call.
;   `%p` is passed to `@apply` as argument 2.
;   In `@apply`, `%x` is an argument here, but the callee is not known here, or has another type than the call.
;   If `captures(none)` on parameter 1 is true of the call, writing it there would remove this cause.
define void @calls_back(ptr %fn, ptr %p) {
  call void @apply(ptr %fn, ptr %p)
  ret void
}

; SAYS @swaps %p Could not tell `nofree`: `@free` frees `%old` (the pointer may get there by way of memory).
;   `%p` is stored in `%o`; that runs only after the step that reads it, but irls does not keep the order of stores and loads.
;   `%old` is loaded from `%o`, and may be the pointer.
;   `@free` frees `%old`.
define void @swaps(ptr %p, ptr %o) {
  %old = load ptr, ptr %o
  call void @free(ptr %old)
  store ptr %p, ptr %o
  ret void
}

; SAYS @escapes_between %p Could not tell `nofree`: `@free` frees `%r` (an earlier capture may let the pointer get there).
;   `%p` may be captured here, and a later call may then find it.
;   `@free` frees `%r`.
define void @escapes_between(ptr %p, ptr %q, ptr %r) {
  call void @free(ptr %q)
  store ptr %p, ptr @sink
  call void @free(ptr %r)
  ret void
}

define void @sets_and_lends(ptr %o, ptr %v) {
  store ptr %v, ptr %o
  call void @unknown(ptr %v)
  ret void
}

; SAYS @set_in_a_local %m `%m` stays on the heap, and irls could not tell whether it outlives the function: in `@sets_and_lends`, `%v` is an argument here, but `@unknown` is only declared, and does not say `captures(none)` on parameter 1.
;   `%m` is passed to `@sets_and_lends` as argument 2.
;   In `@sets_and_lends`, `%v` is an argument here, but `@unknown` is only declared, and does not say `captures(none)` on parameter 1.
;   If `captures(none)` on parameter 1 is true of `@unknown`, writing it there would remove this cause.
define void @set_in_a_local() {
  %s = alloca ptr
  %m = call ptr @malloc(i64 8)
  call void @sets_and_lends(ptr %s, ptr %m)
  ret void
}

; SAYS @overwritten %p Could not rule out `address, provenance`: `%s` (which may lead to the pointer) is an argument here, but `@unknown` is only declared, and does not say `captures(none)` on parameter 1.
;   `%p` is stored in `%s`.
;   `%s` (which may lead to the pointer) is an argument here, but `@unknown` is only declared, and does not say `captures(none)` on parameter 1.
define void @overwritten(ptr %p) {
  %s = alloca ptr
  store ptr %p, ptr %s
  store ptr null, ptr %s
  call void @unknown(ptr %s)
  ret void
}

declare ptr @bsearch(ptr, ptr, i64, i64, ptr)
declare i32 @compares(ptr, ptr)

; SAYS @searches %key Could not rule out `address, provenance`: `@compares` is only declared, and does not say `captures(none)` on its parameter.
;   `%key` is passed to `@bsearch` as argument 1, which may hand it on through a function pointer.
;   `@compares` is only declared, and does not say `captures(none)` on its parameter.
;   If `captures(none)` on its parameter is true of `@compares`, writing it there would remove this cause.
define void @searches(ptr %key, ptr %all) {
  %found = call ptr @bsearch(ptr %key, ptr %all, i64 3, i64 8, ptr @compares)
  ret void
}

; SAYS @stored_in_a_pair %p Earliest capture:
;   This is the first use that may capture it.
define void @stored_in_a_pair(ptr %p) {
  %v = insertvalue { ptr, ptr } zeroinitializer, ptr %p, 0
  store { ptr, ptr } %v, ptr @sink
  ret void
}

define internal i8 @links(ptr %p, ptr %new, i64 %i) {
  store ptr %new, ptr %p
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  %c = load i8, ptr %at
  ret i8 %c
}

; SAYS @linked_in_a_local %m `%m` stays on the heap, and irls could not tell whether it outlives the function: in `@links`, the bytes at `%at` are used as plain data, so irls cannot follow a pointer stored there.
;   `%m` is passed to `@links` as argument 2.
;   In `@links`, `%new` is stored in `%p`.
;   In `@links`, `%at` is derived from `%p`.
;   In `@links`, the bytes at `%at` are used as plain data, so irls cannot follow a pointer stored there.
define i8 @linked_in_a_local(i64 %i) {
  %s = alloca [4 x ptr]
  %m = call ptr @malloc(i64 8)
  %c = call i8 @links(ptr %s, ptr %m, i64 %i)
  ret i8 %c
}

define internal void @links_deeper(ptr %p, ptr %new) {
  %node = load ptr, ptr %p
  store ptr %new, ptr %node
  call void @unknown(ptr %p)
  ret void
}

; SAYS @linked_deeper %m `%m` stays on the heap, and may outlive the function: in `@links_deeper`, `%new` is stored to `%node`, where other code may read it.
;   `%m` is passed to `@links_deeper` as argument 2.
;   In `@links_deeper`, `%new` is stored to `%node`, where other code may read it.
define void @linked_deeper(ptr %p) {
  %m = call ptr @malloc(i64 8)
  call void @links_deeper(ptr %p, ptr %m)
  ret void
}

; SAYS @packed_local %m `%m` stays on the heap, and may outlive the function: `%m` is stored to `%field` by this `store`, which irls does not follow.
;   `%m` is stored to `%field` by this `store`, which irls does not follow.
define void @packed_local() {
  %s = alloca <{ i8, ptr }>
  %m = call ptr @malloc(i64 8)
  %field = getelementptr i8, ptr %s, i64 1
  store ptr %m, ptr %field, align 1
  call void @reads(ptr %s)
  ret void
}

; SAYS @packed_block %m `%m` stays on the heap, and may outlive the function: `%m` is stored to `%s`, where other code may read it.
;   `%m` is stored to `%s`, where other code may read it.
define void @packed_block() {
  %s = call ptr @malloc(i64 16)
  %m = call ptr @malloc(i64 8)
  store ptr %m, ptr %s, align 1
  ret void
}

; SAYS @packed_outside %m `%m` stays on the heap, and outlives the function: `%m` is stored to `%s`, where other code may read it.
;   `%m` is stored to `%s`, where other code may read it.
define void @packed_outside(ptr %s) {
  %m = call ptr @malloc(i64 8)
  store ptr %m, ptr %s, align 1
  ret void
}
