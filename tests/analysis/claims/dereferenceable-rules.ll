target triple = "x86_64-unknown-linux-gnu"

@table = global [64 x i8] zeroinitializer
@huge = global [1000000000 x i8] zeroinitializer
@own = thread_local global i64 0
@vtable = constant { [4 x ptr], [4 x ptr] } zeroinitializer
@flag = global i32 0

declare noalias ptr @malloc(i64)
declare noalias ptr @calloc(i64, i64)
declare void @free(ptr)
declare void @abort() noreturn
declare void @unknown()
declare void @quiet() nofree nosync
declare void @signals() nofree
declare void @takes(ptr dereferenceable(8))
declare nonnull ptr @pool(i64) allocsize(0)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare ptr @llvm.stacksave.p0()
declare void @llvm.stackrestore.p0(ptr)
declare i32 @personality(...)

; FACT @gap %p dereferenceable 4 -- with no inbounds, the bytes in between are not known
define void @gap(ptr %p) {
  store i32 1, ptr %p
  %far = getelementptr i8, ptr %p, i64 8
  store i32 2, ptr %far
  ret void
}

; FACT @straddling %p dereferenceable 6 -- the load begins two bytes before
define i64 @straddling(ptr %p) {
  %at = getelementptr i8, ptr %p, i64 -2
  %v = load i64, ptr %at, align 1
  ret i64 %v
}

; FACT @header %p dereferenceable 0 -- all that is read lies before it
define i64 @header(ptr %p) {
  %at = getelementptr inbounds i8, ptr %p, i64 -8
  %v = load i64, ptr %at
  ret i64 %v
}

; FACT @indexed %p dereferenceable 0 -- the index may be negative
define i32 @indexed(ptr %p, i64 %i) {
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %v = load i32, ptr %at
  ret i32 %v
}

; FACT @nothing_loaded %p nonnull no -- no byte is touched
define void @nothing_loaded(ptr %p) {
  %v = load {}, ptr %p
  ret void
}

; FACT @copied %to dereferenceable 24 -- the length is a constant
; FACT @copied %from dereferenceable 24 -- for both ends
define void @copied(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 24, i1 false)
  ret void
}

; FACT @copied_some %to dereferenceable 0 -- the length may be 0
; FACT @copied_some %to nonnull no -- and then null will do
define void @copied_some(ptr %to, ptr %from, i64 %n) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 %n, i1 false)
  ret void
}

; FACT @handed_on %p dereferenceable 24 -- the callee's 8 bytes, 16 further on
define void @handed_on(ptr %p) {
  %at = getelementptr inbounds i8, ptr %p, i64 16
  call void @takes(ptr %at)
  ret void
}

; FACT @through_a_body %p dereferenceable 24 -- what the callee's body needs
define void @through_a_body(ptr %p) {
  call void @handed_on(ptr %p)
  ret void
}

define weak void @replaceable(ptr %p) {
  store i64 0, ptr %p
  ret void
}

; FACT @through_a_weak_body %p dereferenceable 0 -- another body need not store
; FACT @replaceable %p dereferenceable 0 -- so no caller is told
define void @through_a_weak_body(ptr %p) {
  call void @replaceable(ptr %p)
  ret void
}

; FACT @kept ret dereferenceable 16 -- nothing can free it
define ptr @kept(ptr dereferenceable(16) %p) {
  call void @quiet()
  ret ptr %p
}

; FACT @perhaps_freed ret dereferenceable 0 -- the call may free it
; FACT @perhaps_freed ret nonnull yes -- which leaves its address as it was
define ptr @perhaps_freed(ptr dereferenceable(16) %p) {
  call void @unknown()
  ret ptr %p
}

; FACT @signalled ret dereferenceable 0 -- another thread may be told to
define ptr @signalled(ptr dereferenceable(16) %p) {
  call void @signals()
  ret ptr %p
}

; FACT @released ret dereferenceable 0 -- by an atomic store as well
define ptr @released(ptr dereferenceable(16) %p) {
  store atomic i32 1, ptr @flag release, align 4
  ret ptr %p
}

; FACT @used_again ret dereferenceable 4 -- the later store shows that much to be there still
define ptr @used_again(ptr dereferenceable(16) %p) {
  call void @unknown()
  store i32 0, ptr %p
  ret ptr %p
}

; FACT @consumed ret dereferenceable 0 -- the call that shows the bytes may also free them
define ptr @consumed(ptr %p) {
  call void @takes(ptr %p)
  ret ptr %p
}

; FACT @own_scratch ret dereferenceable 16 -- what it frees is its own
define ptr @own_scratch(ptr dereferenceable(16) %p) {
  %m = call ptr @malloc(i64 8)
  call void @free(ptr %m)
  ret ptr %p
}

; FACT @private_block ret dereferenceable 24 -- unknown code cannot reach it
define ptr @private_block() {
entry:
  %m = call ptr @calloc(i64 3, i64 8)
  call void @unknown()
  %failed = icmp eq ptr %m, null
  br i1 %failed, label %die, label %ok
die:
  call void @abort()
  unreachable
ok:
  ret ptr %m
}

; FACT @published_last ret dereferenceable 24 -- the unknown code ran before anyone else could find it
define ptr @published_last(ptr %out) {
  %m = call noundef nonnull ptr @malloc(i64 24)
  call void @unknown()
  store ptr %m, ptr %out
  ret ptr %m
}

; FACT @published_first ret dereferenceable 0 -- here it runs after
define ptr @published_first(ptr %out) {
  %m = call noundef nonnull ptr @malloc(i64 24)
  store ptr %m, ptr %out
  call void @unknown()
  ret ptr %m
}

; FACT @block_or_table ret dereferenceable 48 -- the block, where it is not null
define ptr @block_or_table() {
  %m = call ptr @malloc(i64 48)
  %failed = icmp eq ptr %m, null
  %r = select i1 %failed, ptr @table, ptr %m
  ret ptr %r
}

; FACT @sized ret dereferenceable 40 -- allocsize, and not null
define ptr @sized() {
  %m = call noundef ptr @pool(i64 40)
  ret ptr %m
}

; FACT @freed_by_the_invoke ret dereferenceable 0 -- the edge comes after the call
define ptr @freed_by_the_invoke(ptr dereferenceable(16) %p, i1 %c) personality ptr @personality {
entry:
  br i1 %c, label %call, label %join
call:
  invoke void @unknown() to label %join unwind label %pad
join:
  %r = phi ptr [ %p, %call ], [ @table, %entry ]
  ret ptr %r
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}

; FACT @freed_in_its_slot ret dereferenceable 0 -- between the store and the load
define ptr @freed_in_its_slot(ptr dereferenceable(16) %p, i1 %c) {
entry:
  %slot = alloca ptr
  store ptr @table, ptr %slot
  br i1 %c, label %swap, label %join
swap:
  store ptr %p, ptr %slot
  call void @free(ptr %p)
  br label %join
join:
  %r = load ptr, ptr %slot
  ret ptr %r
}

; FACT @in_a_turn %p dereferenceable 32 -- each turn's block is freed only after its call
define internal void @in_a_turn(ptr %p) nofree nosync {
  ret void
}

; FACT @in_every_turn %p dereferenceable 0 -- the second turn passes what the first one freed
define internal void @in_every_turn(ptr %p) nofree nosync {
  ret void
}

define void @turns(ptr dereferenceable(32) %old, i1 %more) {
entry:
  br label %loop
loop:
  %m = call noundef nonnull ptr @malloc(i64 32)
  call void @in_a_turn(ptr %m)
  call void @in_every_turn(ptr %old)
  call void @free(ptr %m)
  call void @free(ptr %old)
  br i1 %more, label %loop, label %done
done:
  ret void
}

; FACT @of_the_stack %p dereferenceable 16 -- no call can free a caller's stack object
define internal void @of_the_stack(ptr %p) {
  ret void
}

define internal void @relay(ptr %p) {
  call void @unknown()
  call void @of_the_stack(ptr %p)
  ret void
}

; FACT @of_a_restored_stack %p dereferenceable 0 -- but stackrestore can
define internal void @of_a_restored_stack(ptr %p) {
  ret void
}

define void @owner() {
  %fixed = alloca [16 x i8]
  call void @relay(ptr %fixed)
  %mark = call ptr @llvm.stacksave.p0()
  %brief = alloca [16 x i8]
  call void @llvm.stackrestore.p0(ptr %mark)
  call void @of_a_restored_stack(ptr %brief)
  ret void
}

; FACT @own_frame ret dereferenceable 0 -- gone with the return
define ptr @own_frame() {
  %slot = alloca i64
  ret ptr %slot
}

; FACT @own_copy %p dereferenceable 8 -- the copy is there for the callee
; FACT @own_copy ret dereferenceable 0 -- and no longer
define ptr @own_copy(ptr byval(i64) %p) {
  ret ptr %p
}

define internal ptr @same(ptr %p) {
  ret ptr %p
}

; FACT @own_frame_by_a_callee ret dereferenceable 0 -- the callee hands back this frame's slot
define ptr @own_frame_by_a_callee() {
  %slot = alloca i64
  %r = call ptr @same(ptr %slot)
  ret ptr %r
}

; FACT @of_this_thread ret dereferenceable 0 -- the thread may end
define ptr @of_this_thread() {
  ret ptr @own
}

; FACT @address_point ret dereferenceable 0 -- a load beyond the range is undefined
define ptr @address_point() {
  ret ptr getelementptr inbounds inrange(-16, 16) ({ [4 x ptr], [4 x ptr] }, ptr @vtable, i32 0, i32 0, i32 2)
}

; FACT @walk ret dereferenceable 0 -- a byte less on each turn, worked out in far fewer steps
define ptr @walk(i1 %more) {
entry:
  br label %loop
loop:
  %at = phi ptr [ @huge, %entry ], [ %next, %loop ]
  %next = getelementptr i8, ptr %at, i64 1
  br i1 %more, label %loop, label %done
done:
  ret ptr %at
}

; FACT @descend %p dereferenceable 0 -- and the same round a call cycle
define internal void @descend(ptr %p, i1 %more) {
entry:
  br i1 %more, label %again, label %done
again:
  %next = getelementptr i8, ptr %p, i64 1
  call void @descend(ptr %next, i1 %more)
  br label %done
done:
  ret void
}

define void @begin(i1 %more) {
  call void @descend(ptr @huge, i1 %more)
  ret void
}

define dereferenceable(8) ptr @zero_page() null_pointer_is_valid {
  ret ptr null
}

; FACT @from_the_zero_page ret dereferenceable 0 -- here the attribute would also say that it is not null
; FACT @from_the_zero_page ret nonnull no -- and it is
define ptr @from_the_zero_page() {
  %r = call ptr @zero_page()
  ret ptr %r
}
