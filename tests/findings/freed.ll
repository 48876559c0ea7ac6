; Use after free, double free, and frees of what may not be freed.
%Pair = type { i64, ptr }
@buffer = global ptr null
@storage = global [8 x i8] zeroinitializer
@text = private constant [3 x i8] c"%s\00"
@address = private constant [3 x i8] c"%p\00"

declare ptr @malloc(i64)
declare ptr @realloc(ptr, i64)
declare ptr @strdup(ptr)
declare void @free(ptr)
declare i64 @strlen(ptr)
declare i32 @printf(ptr, ...)
declare nonnull ptr @_Znwm(i64)
declare nonnull ptr @_Znam(i64)
declare void @_ZdlPv(ptr)
declare void @_ZdaPv(ptr)
declare void @unknown(ptr)
declare void @work()
declare i1 @decide()
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define i32 @get(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @get_if(ptr %p, i1 %wanted) {
  br i1 %wanted, label %yes, label %no
yes:
  %v = call i32 @get(ptr %p)
  ret i32 %v
no:
  ret i32 0
}

define void @release(ptr %p) {
  %p.addr = alloca ptr
  store ptr %p, ptr %p.addr
  %a = load ptr, ptr %p.addr
  %none = icmp eq ptr %a, null
  br i1 %none, label %out, label %some
some:
  %b = load ptr, ptr %p.addr
  call void @free(ptr %b)
  br label %out
out:
  ret void
}

define void @release_twice_removed(ptr %p) {
  call void @release(ptr %p)
  ret void
}

define void @release_if(ptr %p, i1 %owned) {
  br i1 %owned, label %yes, label %no
yes:
  call void @free(ptr %p)
  br label %no
no:
  ret void
}

define void @drop_field(ptr %pair) {
  %at = getelementptr %Pair, ptr %pair, i32 0, i32 1
  %data = load ptr, ptr %at
  call void @free(ptr %data)
  ret void
}

define void @clear_field(ptr %pair) {
  %at = getelementptr %Pair, ptr %pair, i32 0, i32 1
  %data = load ptr, ptr %at
  call void @free(ptr %data)
  store ptr null, ptr %at
  ret void
}

define i8 @first_of_field(ptr %pair) {
  %at = getelementptr %Pair, ptr %pair, i32 0, i32 1
  %data = load ptr, ptr %at
  %v = load i8, ptr %data
  ret i8 %v
}

define ptr @make() {
  %p = call ptr @malloc(i64 16)
  ret ptr %p
}

define void @at_an_index(ptr %p, i64 %i) {
  %at = getelementptr i32, ptr %p, i64 %i
  call void @free(ptr %p)
  store i32 0, ptr %at ; use-after-free: `%at` is written after it was freed
  ret void
}

define i1 @only_compared(ptr %p, ptr %q) {
  call void @free(ptr %p)
  call void @unknown(ptr %p)
  call i32 (ptr, ...) @printf(ptr @address, ptr %p)
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 0, i1 false)
  %same = icmp eq ptr %p, %q
  ret i1 %same
}

define void @by_the_library(ptr %p, ptr %q, ptr %r, i64 %n) {
  call void @free(ptr %p)
  call i64 @strlen(ptr %p) ; use-after-free: is read
  call void @free(ptr %q)
  call i32 (ptr, ...) @printf(ptr @text, ptr %q) ; use-after-free: is read
  call void @free(ptr %r)
  call void @llvm.memset.p0.i64(ptr %r, i8 0, i64 %n, i1 false) ; use-after-free: is written
  ret void
}

define void @in_callees(ptr %p) {
  call void @release_twice_removed(ptr %p)
  call i32 @get_if(ptr %p, i1 false)
  call i32 @get_if(ptr %p, i1 true) ; use-after-free: In `@release`, `%b` is freed here. | In `@get`, `%p` is read here.
  ret void
}

define void @by_a_flag(ptr %p) {
  call void @release_if(ptr %p, i1 false)
  store i8 0, ptr %p
  call void @release_if(ptr %p, i1 true)
  call void @release(ptr %p) ; double-free: a second time
  ret void
}

define void @field_of_a_parameter(ptr %pair) {
  %at = getelementptr %Pair, ptr %pair, i32 0, i32 1
  %a = load ptr, ptr %at
  call void @free(ptr %a)
  store i64 0, ptr %pair
  %b = load ptr, ptr %at
  call void @free(ptr %b) ; double-free fix: a second time
  ret void
}

define void @field_that_may_change(ptr %pair) {
  %at = getelementptr %Pair, ptr %pair, i32 0, i32 1
  %a = load ptr, ptr %at
  call void @free(ptr %a)
  call void @work()
  %b = load ptr, ptr %at
  call void @free(ptr %b)
  ret void
}

define void @field_in_callees(ptr %one, ptr %two, ptr %three) {
  call void @drop_field(ptr %one)
  call void @drop_field(ptr %one) ; double-free: a second time
  call void @clear_field(ptr %two)
  call void @clear_field(ptr %two)
  call void @drop_field(ptr %three)
  call i8 @first_of_field(ptr %three) ; use-after-free: In `@first_of_field`
  ret void
}

define i8 @name_of_a_cleared_field() {
  %pair = alloca %Pair
  %data = call ptr @_Znwm(i64 8)
  %p = call ptr @malloc(i64 8)
  %at = getelementptr %Pair, ptr %pair, i32 0, i32 1
  store ptr %p, ptr %at
  store i8 1, ptr %p
  call void @clear_field(ptr %pair)
  call void @_ZdlPv(ptr %data)
  %v = load i8, ptr %p ; use-after-free: `%p` is allocated here.
  ret i8 %v
}

define void @global() {
  %a = load ptr, ptr @buffer
  call void @free(ptr %a)
  %b = load ptr, ptr @buffer
  store i8 0, ptr %b ; use-after-free: is written
  ret void
}

define void @copy_in_another_slot(i1 %c) {
  %one = alloca ptr
  %two = alloca ptr
  store ptr null, ptr %one
  store ptr null, ptr %two
  %p = call ptr @_Znwm(i64 4)
  store ptr %p, ptr %one
  br label %copy
copy:
  %a = load ptr, ptr %one
  store ptr %a, ptr %two
  br label %drop
drop:
  %b = load ptr, ptr %one
  call void @_ZdlPv(ptr %b)
  store ptr null, ptr %one
  br label %use
use:
  %d = load ptr, ptr %two
  store i32 0, ptr %d ; use-after-free: after it was freed
  ret void
}

define void @copy_of_a_struct() {
  %one = alloca %Pair
  %two = alloca %Pair
  %p = call ptr @malloc(i64 4)
  %at = getelementptr %Pair, ptr %one, i32 0, i32 1
  store ptr %p, ptr %at
  call void @llvm.memcpy.p0.p0.i64(ptr %two, ptr %one, i64 16, i1 false)
  call void @drop_field(ptr %one)
  call void @drop_field(ptr %two) ; double-free: a second time
  ret void
}

define void @on_one_path(ptr %p, i1 %failed, i1 %wanted) {
  br i1 %failed, label %drop, label %join
drop:
  call void @free(ptr %p)
  br label %join
join:
  br i1 %wanted, label %use, label %out
use:
  store i8 0, ptr %p ; use-after-free: on the path shown | The path goes to `%use`.
  br label %out
out:
  ret void
}

define void @guarded_by_a_flag(ptr %p, i32 %n) {
entry:
  %gone = alloca i8
  store i8 0, ptr %gone
  %bad = icmp slt i32 %n, 0
  br i1 %bad, label %drop, label %join
drop:
  call void @free(ptr %p)
  store i8 1, ptr %gone
  br label %join
join:
  %flag = load i8, ptr %gone
  %set = trunc i8 %flag to i1
  br i1 %set, label %next, label %use
use:
  store i8 0, ptr %p
  br label %next
next:
  %large = icmp sgt i32 %n, 9
  br i1 %large, label %again, label %out
again:
  store i8 1, ptr %p
  br label %out
out:
  ret void
}

define void @tied_by_unseen_code(ptr %p) {
  %first = call i1 @decide()
  br i1 %first, label %drop, label %join
drop:
  call void @free(ptr %p)
  br label %join
join:
  %second = call i1 @decide()
  br i1 %second, label %out, label %use
use:
  store i8 0, ptr %p
  br label %out
out:
  ret void
}

define void @next_of_a_freed_node(ptr %head) {
entry:
  br label %test
test:
  %node = phi ptr [ %head, %entry ], [ %next, %body ]
  %end = icmp eq ptr %node, null
  br i1 %end, label %out, label %body
body:
  call void @free(ptr %node)
  %next = load ptr, ptr %node ; use-after-free: is read
  br label %test
out:
  ret void
}

define void @next_read_first(ptr %head) {
entry:
  br label %test
test:
  %node = phi ptr [ %head, %entry ], [ %next, %body ]
  %end = icmp eq ptr %node, null
  br i1 %end, label %out, label %body
body:
  %next = load ptr, ptr %node
  call void @free(ptr %node)
  br label %test
out:
  ret void
}

define void @on_each_turn(ptr %p, i32 %n) {
entry:
  br label %turn
turn:
  %i = phi i32 [ 0, %entry ], [ %next, %turn ]
  call void @free(ptr %p) ; double-free: on the path shown
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %turn, label %out
out:
  ret void
}

define void @on_the_last_turn(ptr %p, i32 %n) {
entry:
  br label %turn
turn:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  store i32 %i, ptr %p
  %next = add nsw i32 %i, 1
  %last = icmp eq i32 %next, %n
  br i1 %last, label %drop, label %latch
drop:
  call void @free(ptr %p)
  br label %latch
latch:
  %more = icmp slt i32 %next, %n
  br i1 %more, label %turn, label %out
out:
  ret void
}

define void @elements(ptr %all, i64 %i, i64 %j) {
  %one = getelementptr ptr, ptr %all, i64 %i
  %a = load ptr, ptr %one
  call void @free(ptr %a)
  %two = getelementptr ptr, ptr %all, i64 %j
  %b = load ptr, ptr %two
  store i8 0, ptr %b
  ret void
}

define void @one_element(ptr %all, i64 %i) {
  %one = getelementptr ptr, ptr %all, i64 %i
  %a = load ptr, ptr %one
  call void @free(ptr %a)
  %two = getelementptr ptr, ptr %all, i64 %i
  %b = load ptr, ptr %two
  store i8 0, ptr %b ; use-after-free: is written
  ret void
}

define void @chosen(ptr %p, ptr %q, i1 %c) {
  %gone = select i1 %c, ptr %p, ptr %q
  %kept = select i1 %c, ptr %q, ptr %p
  call void @free(ptr %gone)
  store i8 0, ptr %kept
  ret void
}

define ptr @stale_after_realloc(ptr %old) {
  %tail = getelementptr i8, ptr %old, i64 4
  %new = call ptr @realloc(ptr %old, i64 64)
  store i8 0, ptr %tail ; use-after-free: after a `realloc` that succeeded
  ret ptr %new
}

define ptr @realloc_or_keep(ptr %old) {
entry:
  %new = call ptr @realloc(ptr %old, i64 64)
  %failed = icmp eq ptr %new, null
  %now = select i1 %failed, ptr %old, ptr %new
  store i8 0, ptr %now
  ret ptr %now
}

define ptr @realloc_in_place(ptr %old) {
entry:
  %new = call ptr @realloc(ptr %old, i64 64)
  %same = icmp eq ptr %new, %old
  br i1 %same, label %stayed, label %out
stayed:
  store i8 0, ptr %new
  br label %out
out:
  ret ptr %new
}

define void @null_twice(ptr %p) {
  %none = icmp eq ptr %p, null
  br i1 %none, label %both, label %out
both:
  call void @free(ptr %p)
  call void @free(ptr %p)
  br label %out
out:
  ret void
}

define void @families(ptr %s) {
  %array = call ptr @_Znam(i64 8)
  call void @_ZdlPv(ptr %array) ; wrong-deallocator fix: comes from `operator new[]`
  %copy = call ptr @strdup(ptr %s)
  call void @_ZdaPv(ptr %copy) ; wrong-deallocator fix: comes from `malloc`
  %made = call ptr @make()
  call void @_ZdlPv(ptr %made) ; wrong-deallocator fix: In `@make`, `%p` is allocated here.
  %object = call ptr @_Znwm(i64 8)
  call void @release(ptr %object) ; wrong-deallocator: In `@release`
  %right = call ptr @_Znam(i64 8)
  call void @_ZdaPv(ptr %right)
  ret void
}

define void @family_by_a_flag(i1 %c) {
entry:
  br i1 %c, label %one, label %two
one:
  %a = call ptr @malloc(i64 8)
  br label %join
two:
  %b = call ptr @_Znwm(i64 8)
  br label %join
join:
  %p = phi ptr [ %a, %one ], [ %b, %two ]
  br i1 %c, label %c_way, label %cpp_way
c_way:
  call void @free(ptr %p)
  ret void
cpp_way:
  call void @_ZdlPv(ptr %p)
  ret void
}

define void @interior(ptr %outside) {
  %p = call ptr @malloc(i64 32)
  %inside = getelementptr i8, ptr %p, i64 8
  call void @free(ptr %inside) ; free-of-interior fix: at offset 8 of `%p`
  %further = getelementptr i8, ptr %outside, i64 8
  call void @free(ptr %further)
  ret void
}

define void @walked_cursor(ptr %s) {
entry:
  %copy = call ptr @strdup(ptr %s)
  br label %turn
turn:
  %at = phi ptr [ %copy, %entry ], [ %next, %turn ]
  %c = load i8, ptr %at
  %next = getelementptr inbounds i8, ptr %at, i64 1
  %more = icmp ne i8 %c, 0
  br i1 %more, label %turn, label %out
out:
  call void @free(ptr %next) ; free-of-interior fix: past its start
  ret void
}

define void @not_on_the_heap(i1 %c, ptr %heap) {
  %local = alloca i32
  %either = select i1 %c, ptr %local, ptr %heap
  call void @free(ptr %either)
  call void @release(ptr %local) ; free-of-stack: In `@release`
  call void @release_if(ptr @storage, i1 false)
  call void @free(ptr getelementptr (i8, ptr @storage, i64 4)) ; free-of-global fix: `@storage` is a global
  ret void
}

define void @small_buffer(i64 %n) {
entry:
  %local = alloca [64 x i8]
  %large = icmp ugt i64 %n, 64
  br i1 %large, label %heap, label %join
heap:
  %m = call ptr @malloc(i64 %n)
  br label %join
join:
  %p = phi ptr [ %local, %entry ], [ %m, %heap ]
  store i8 0, ptr %p
  %moved = icmp ne ptr %p, %local
  br i1 %moved, label %drop, label %out
drop:
  call void @free(ptr %p)
  br label %out
out:
  ret void
}

define ptr @data_of(ptr %pair) {
  %at = getelementptr %Pair, ptr %pair, i32 0, i32 1
  %data = load ptr, ptr %at
  ret ptr %data
}

define void @through_a_getter() {
  %pair = alloca %Pair
  %p = call ptr @_Znwm(i64 8)
  %at = getelementptr %Pair, ptr %pair, i32 0, i32 1
  store ptr %p, ptr %at
  %before = call ptr @data_of(ptr %pair)
  call void @_ZdlPv(ptr %before)
  %after = call ptr @data_of(ptr %pair)
  store i8 0, ptr %after ; use-after-free: `%after` is written
  ret void
}

define void @drop_field_if_any(ptr %pair) {
  %none = icmp eq ptr %pair, null
  br i1 %none, label %out, label %some
some:
  %data = load ptr, ptr %pair
  call void @free(ptr %data)
  br label %out
out:
  ret void
}

define void @holder_tested_first(ptr %pair) {
  %data = load ptr, ptr %pair
  call void @drop_field_if_any(ptr %pair)
  store i8 0, ptr %data ; use-after-free: In `@drop_field_if_any`
  ret void
}

define void @moved_in_its_slot(i1 %skip) {
entry:
  %slot = alloca ptr
  %p = call ptr @malloc(i64 32)
  store ptr %p, ptr %slot
  br i1 %skip, label %move, label %drop
move:
  %a = load ptr, ptr %slot
  %further = getelementptr i8, ptr %a, i64 4
  store ptr %further, ptr %slot
  br label %drop
drop:
  %b = load ptr, ptr %slot
  call void @free(ptr %b) ; free-of-interior fix: at offset 4 | The path goes to `%move`.
  ret void
}
