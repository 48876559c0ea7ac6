; Leaks. Each is marked at its allocation.
%Pair = type { i64, ptr }
@kept = global ptr null

declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
declare ptr @realloc(ptr, i64)
declare ptr @strdup(ptr)
declare void @free(ptr)
declare i64 @strlen(ptr)
declare i32 @puts(ptr)
declare nonnull ptr @_Znwm(i64)
declare void @_ZdlPv(ptr)
declare ptr @collected(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="gc"
declare void @unknown(ptr)
declare void @looks(ptr readonly captures(none)) nofree
declare void @may_throw()
declare i32 @step()
declare void @abort() noreturn
declare i32 @__gxx_personality_v0(...)

define ptr @make() {
  %p = call ptr @malloc(i64 16)
  ret ptr %p
}

define void @make_into(ptr %out) {
  %p = call ptr @malloc(i64 16)
  store ptr %p, ptr %out
  ret void
}

define i1 @always() {
  ret i1 true
}

define linkonce_odr void @construct(ptr %this) {
  store i32 0, ptr %this
  ret void
}

define void @never(ptr %s) {
  %copy = call ptr @strdup(ptr %s) ; leak fix: `%copy` is never freed
  call i32 @puts(ptr %copy)
  call void @looks(ptr %copy)
  %made = call ptr @make() ; leak fix: In `@make`, `%p` is allocated here.
  %object = call ptr @_Znwm(i64 4) ; leak fix: never freed
  call void @construct(ptr %object)
  ret void
}

define void @through_a_parameter() {
  %slot = alloca ptr
  call void @make_into(ptr %slot) ; leak: In `@make_into`, `%p` is allocated here.
  %other = alloca ptr
  call void @make_into(ptr %other)
  %p = load ptr, ptr %other
  call void @free(ptr %p)
  ret void
}

define ptr @given_away(ptr %out) {
  %a = call ptr @malloc(i64 8)
  call void @unknown(ptr %a)
  %b = call ptr @malloc(i64 8)
  store ptr %b, ptr @kept
  %c = call ptr @malloc(i64 8)
  store ptr %c, ptr %out
  %d = call ptr @malloc(i64 8)
  %e = call ptr @malloc(i64 16)
  store ptr %d, ptr %e
  %f = call ptr @collected(i64 8)
  %inside = getelementptr i8, ptr %e, i64 8
  ret ptr %inside
}

define i64 @as_a_number() {
  %p = call ptr @malloc(i64 8)
  %n = ptrtoint ptr %p to i64
  ret i64 %n
}

define void @owner_freed_first() {
  %node = call ptr @malloc(i64 16)
  %text = call ptr @malloc(i64 16) ; leak fix: never freed
  store ptr %text, ptr %node
  call void @free(ptr %node)
  ret void
}

define void @overwritten(i1 %again) {
entry:
  %slot = alloca ptr
  %first = call ptr @malloc(i64 8) ; leak-on-path: by way of `%replace`
  store ptr %first, ptr %slot
  br i1 %again, label %replace, label %out
replace:
  %second = call ptr @malloc(i64 8)
  store ptr %second, ptr %slot
  br label %out
out:
  %p = load ptr, ptr %slot
  call void @free(ptr %p)
  ret void
}

define ptr @second_allocation_fails() {
entry:
  %retval = alloca ptr
  %node = call ptr @malloc(i64 16) ; leak-on-path fix: by way of `%no_text` | The function returns here without it.
  %none = icmp eq ptr %node, null
  br i1 %none, label %no_node, label %more
no_node:
  store ptr null, ptr %retval
  br label %return
more:
  %text = call ptr @malloc(i64 16)
  %failed = icmp eq ptr %text, null
  br i1 %failed, label %no_text, label %fine
no_text:
  store ptr null, ptr %retval
  br label %return
fine:
  store ptr %text, ptr %node
  store ptr %node, ptr %retval
  br label %return
return:
  %result = load ptr, ptr %retval
  ret ptr %result
}

define ptr @merged_result() {
entry:
  %p = call ptr @make() ; leak-on-path: by way of `%out`
  %none = icmp eq ptr %p, null
  br i1 %none, label %out, label %try
try:
  %code = call i32 @step()
  %bad = icmp slt i32 %code, 0
  br i1 %bad, label %out, label %fine
fine:
  br label %out
out:
  %result = phi ptr [ null, %entry ], [ null, %try ], [ %p, %fine ]
  ret ptr %result
}

define ptr @chosen_result(i1 %bad) {
  %p = call ptr @malloc(i64 8) ; leak-on-path: returns
  %result = select i1 %bad, ptr null, ptr %p
  ret ptr %result
}

define i32 @either_fails() {
entry:
  %a = call ptr @malloc(i64 8) ; leak-on-path fix: by way of `%fail`
  %b = call ptr @malloc(i64 8) ; leak-on-path fix: by way of `%fail`
  %no_a = icmp eq ptr %a, null
  %no_b = icmp eq ptr %b, null
  %failed = or i1 %no_a, %no_b
  br i1 %failed, label %fail, label %fine
fail:
  ret i32 -1
fine:
  call void @free(ptr %a)
  call void @free(ptr %b)
  ret i32 0
}

define void @same_test_twice(ptr %options, i32 %n) {
entry:
  %own = load i32, ptr %options
  %wanted = icmp ne i32 %own, 0
  br i1 %wanted, label %take, label %work
take:
  %m = call ptr @malloc(i64 8)
  br label %work
work:
  %p = phi ptr [ %m, %take ], [ null, %entry ]
  call void @may_throw()
  %again = load i32, ptr %options
  %unwanted = icmp eq i32 %again, 0
  br i1 %unwanted, label %out, label %drop
drop:
  call void @free(ptr %p)
  br label %out
out:
  ret void
}

define void @callee_never_fails() {
  %p = call ptr @malloc(i64 8)
  %fine = call i1 @always()
  br i1 %fine, label %drop, label %out
drop:
  call void @free(ptr %p)
  br label %out
out:
  ret void
}

define void @ends_the_program(i1 %bad) {
  %p = call ptr @malloc(i64 8)
  call void @may_throw()
  br i1 %bad, label %stop, label %drop
stop:
  call void @abort()
  unreachable
drop:
  call void @free(ptr %p)
  ret void
}

define void @pad_forgets() personality ptr @__gxx_personality_v0 {
  %p = call ptr @_Znwm(i64 8) ; leak-on-path fix: when an exception leaves by way of `%pad`
  invoke void @may_throw() to label %fine unwind label %pad
fine:
  call void @_ZdlPv(ptr %p)
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}

define void @allocation_throws() personality ptr @__gxx_personality_v0 {
  %p = invoke ptr @_Znwm(i64 8) to label %fine unwind label %pad
fine:
  call void @_ZdlPv(ptr %p)
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}

define ptr @realloc_fails() {
  %old = call ptr @malloc(i64 8) ; leak-on-path: `@realloc` fails here
  %new = call ptr @realloc(ptr %old, i64 64)
  %failed = icmp eq ptr %new, null
  br i1 %failed, label %fail, label %fine
fail:
  ret ptr null
fine:
  ret ptr %new
}

define ptr @realloc_fails_and_frees() {
  %old = call ptr @malloc(i64 8)
  %new = call ptr @realloc(ptr %old, i64 64)
  %failed = icmp eq ptr %new, null
  br i1 %failed, label %fail, label %fine
fail:
  call void @free(ptr %old)
  ret ptr null
fine:
  ret ptr %new
}

define void @only_the_last(i32 %n) {
entry:
  br label %turn
turn:
  %i = phi i32 [ 0, %entry ], [ %next, %turn ]
  %p = call ptr @malloc(i64 8) ; leak-on-path: before the next turn
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 100
  br i1 %more, label %turn, label %out
out:
  call void @free(ptr %p)
  ret void
}

define void @frees_the_one_before(i32 %n) {
entry:
  br label %turn
turn:
  %i = phi i32 [ 0, %entry ], [ %next, %turn ]
  %before = phi ptr [ null, %entry ], [ %p, %turn ]
  %p = call ptr @malloc(i64 8)
  call void @free(ptr %before)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %turn, label %out
out:
  call void @free(ptr %p)
  ret void
}

define void @after_a_long_loop(i1 %bad) {
entry:
  %p = call ptr @calloc(i64 100, i64 1) ; leak-on-path fix: by way of `%fail`
  br label %turn
turn:
  %i = phi i64 [ 0, %entry ], [ %next, %turn ]
  %at = getelementptr i8, ptr %p, i64 %i
  store i8 1, ptr %at
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 100
  br i1 %more, label %turn, label %done
done:
  br i1 %bad, label %fail, label %fine
fail:
  ret void
fine:
  call void @free(ptr %p)
  ret void
}

define void @two_loops(i64 %n) {
entry:
  %all = alloca [8 x ptr]
  br label %fill
fill:
  %i = phi i64 [ 0, %entry ], [ %i.next, %one ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %one, label %drain
one:
  %p = call ptr @malloc(i64 8)
  %to = getelementptr ptr, ptr %all, i64 %i
  store ptr %p, ptr %to
  %i.next = add nsw i64 %i, 1
  br label %fill
drain:
  %j = phi i64 [ 0, %fill ], [ %j.next, %drop ]
  %left = icmp slt i64 %j, %n
  br i1 %left, label %drop, label %out
drop:
  %from = getelementptr ptr, ptr %all, i64 %j
  %q = load ptr, ptr %from
  call void @free(ptr %q)
  %j.next = add nsw i64 %j, 1
  br label %drain
out:
  ret void
}

define void @counted_references() {
  %p = call ptr @_Znwm(i64 8)
  store i64 1, ptr %p
  %was = atomicrmw sub ptr %p, i64 1 release
  %last = icmp eq i64 %was, 1
  br i1 %last, label %drop, label %out
drop:
  call void @_ZdlPv(ptr %p)
  br label %out
out:
  ret void
}

; A deallocator takes the block even where it is said to be `nofree`.
declare noalias ptr @pool_get(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="pool"
declare void @pool_put(ptr allocptr captures(none)) nofree allockind("free") "alloc-family"="pool"

define void @given_back_to_a_pool() {
  %p = call ptr @pool_get(i64 8)
  store i8 1, ptr %p
  call void @pool_put(ptr %p)
  ret void
}
