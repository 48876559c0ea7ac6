; Accesses outside their objects, through null and to constants.
@table = global [4 x i32] zeroinitializer
@elsewhere = external global [4 x i32]
@replaceable = weak global [4 x i32] zeroinitializer
@fixed = constant [6 x i8] c"hello\00"

declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
declare ptr @strcpy(ptr, ptr)
declare i64 @strlen(ptr)
declare void @unknown(ptr)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)

define void @set_wide(ptr %p) {
  store i64 0, ptr %p, align 1
  ret void
}

define void @set_if_given(ptr %p) {
  %none = icmp eq ptr %p, null
  br i1 %none, label %out, label %set
set:
  store i8 0, ptr %p
  br label %out
out:
  ret void
}

define void @set_second_pointer(ptr %p) {
  %at = getelementptr ptr, ptr %p, i64 1
  store ptr null, ptr %at
  ret void
}

define ptr @make() {
  %p = call ptr @malloc(i64 4)
  ret ptr %p
}

define ptr @heap() {
  %slot = alloca ptr
  %p = call ptr @calloc(i64 3, i64 4)
  store ptr %p, ptr %slot
  %q = load ptr, ptr %slot
  %last = getelementptr i32, ptr %q, i64 2
  store i32 0, ptr %last
  %past = getelementptr i32, ptr %q, i64 3
  store i32 0, ptr %past ; out-of-bounds: 4 bytes are written at offset 12 of `%p`, which has 12
  %before = getelementptr i8, ptr %q, i64 -1
  store i8 0, ptr %before ; out-of-bounds: 1 byte is written at offset -1
  ret ptr %p
}

define ptr @from_a_wrapper() {
  %p = call ptr @make()
  store i32 0, ptr %p
  store i64 0, ptr %p ; out-of-bounds: In `@make`
  ret ptr %p
}

define void @globals() {
  store i32 0, ptr getelementptr (i32, ptr @table, i64 4) ; out-of-bounds: `@table` is defined here.
  store i32 0, ptr getelementptr (i32, ptr @elsewhere, i64 4)
  store i32 0, ptr getelementptr (i32, ptr @replaceable, i64 4)
  ret void
}

define void @copies(ptr %from, i64 %n) {
  %a = alloca [8 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %from, i64 %n, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %from, i64 9, i1 false) ; out-of-bounds: 9 bytes are written
  call void @llvm.memcpy.p0.p0.i64(ptr %from, ptr @fixed, i64 8, i1 false) ; out-of-bounds: 8 bytes are read
  %end = getelementptr i8, ptr %a, i64 8
  call void @llvm.memset.p0.i64(ptr %end, i8 0, i64 0, i1 false)
  call void @llvm.memset.p0.i64(ptr %end, i8 0, i64 %n, i1 false)
  ret void
}

define void @strings() {
  %short = alloca [5 x i8]
  %long = alloca [6 x i8]
  call ptr @strcpy(ptr %short, ptr @fixed) ; out-of-bounds: 6 bytes are written
  call ptr @strcpy(ptr %long, ptr @fixed)
  ret void
}

define void @in_a_callee() {
  %narrow = alloca i32
  %wide = alloca i64
  call void @set_wide(ptr %narrow) ; out-of-bounds: In `@set_wide`, `%p` is written here.
  call void @set_wide(ptr %wide)
  call void @set_second_pointer(ptr %wide) ; out-of-bounds: at offset 8
  ret void
}

define void @index_in_a_slot() {
  %a = alloca [4 x i32]
  %i = alloca i32
  store i32 4, ptr %i
  %n = load i32, ptr %i
  %wide = sext i32 %n to i64
  %at = getelementptr inbounds [4 x i32], ptr %a, i64 0, i64 %wide
  store i32 0, ptr %at ; out-of-bounds: at offset 16
  ret void
}

define void @one_turn_too_many() {
entry:
  %a = alloca [10 x i32]
  %b = alloca [11 x i32]
  %i = alloca i32
  store i32 0, ptr %i
  br label %test
test:
  %now = load i32, ptr %i
  %more = icmp sle i32 %now, 10
  br i1 %more, label %body, label %out
body:
  %n = load i32, ptr %i
  %wide = sext i32 %n to i64
  %at = getelementptr inbounds [10 x i32], ptr %a, i64 0, i64 %wide
  store i32 0, ptr %at ; out-of-bounds: On one turn of the loop, 4 bytes are written at offset 40
  %fine = getelementptr inbounds [11 x i32], ptr %b, i64 0, i64 %wide
  store i32 0, ptr %fine
  %next = add nsw i32 %n, 1
  store i32 %next, ptr %i
  br label %test
out:
  ret void
}

define void @rotated_loop() {
entry:
  br label %turn
turn:
  %i = phi i64 [ 0, %entry ], [ %next, %turn ]
  %at = getelementptr i32, ptr @table, i64 %i
  store i32 0, ptr %at ; out-of-bounds: at offset 16
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 5
  br i1 %done, label %out, label %turn
out:
  ret void
}

define i32 @stops_early() {
entry:
  br label %turn
turn:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %at = getelementptr i32, ptr @table, i64 %i
  %v = load i32, ptr %at
  %found = icmp eq i32 %v, 0
  br i1 %found, label %out, label %latch
latch:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 9
  br i1 %more, label %turn, label %out
out:
  ret i32 %v
}

define void @under_tests_that_clash(i32 %n) {
  %a = alloca i32
  %small = icmp ult i32 %n, 4
  br i1 %small, label %inner, label %out
inner:
  %large = icmp ugt i32 %n, 8
  br i1 %large, label %never, label %out
never:
  store i64 0, ptr %a, align 4
  br label %out
out:
  ret void
}

define void @overlaps(ptr %p, i64 %i) {
  %at = getelementptr i8, ptr %p, i64 %i
  %next = getelementptr i8, ptr %at, i64 1
  call void @llvm.memcpy.p0.p0.i64(ptr %next, ptr %at, i64 8, i1 false) ; overlapping-copy fix: share 7 of their bytes
  call void @llvm.memmove.p0.p0.i64(ptr %next, ptr %at, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %at, ptr %at, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %next, ptr %p, i64 8, i1 false)
  ret void
}

define void @constants(ptr %from, i1 %c) {
  call ptr @strcpy(ptr @fixed, ptr %from) ; write-to-constant fix: `@fixed` is `constant`
  call void @set_if_given(ptr @fixed) ; write-to-constant fix: In `@set_if_given`
  call void @unknown(ptr @fixed)
  %either = select i1 %c, ptr @fixed, ptr %from
  store i8 0, ptr %either
  ret void
}

define void @nulls(i64 %n, ptr %from) {
  %slot = alloca ptr
  store ptr null, ptr %slot
  %p = load ptr, ptr %slot
  %field = getelementptr i8, ptr %p, i64 8
  store i32 0, ptr %field ; null-access: through `%field`, which is null
  store volatile i32 0, ptr null
  store i32 0, ptr addrspace(1) null
  %address = getelementptr i8, ptr null, i64 %n
  store i32 0, ptr %address
  call void @llvm.memcpy.p0.p0.i64(ptr null, ptr %from, i64 %n, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr null, ptr %from, i64 1, i1 false) ; null-access: is written
  call i64 @strlen(ptr null) ; null-access: is read
  call void @set_if_given(ptr null)
  call void @set_wide(ptr null) ; null-access: In `@set_wide`
  call void null() ; null-access: This calls null
  ret void
}

define void @null_is_real() null_pointer_is_valid {
  store i32 0, ptr null
  ret void
}

define void @test_the_wrong_way_round(ptr %p) {
  %none = icmp eq ptr %p, null
  br i1 %none, label %use, label %out
use:
  store i32 0, ptr %p ; null-access: only if the pointer is null
  br label %out
out:
  ret void
}

define void @marks_the_end() {
  store i1 true, ptr poison
  store i32 0, ptr null
  unreachable
}

define void @one_row_too_many() {
entry:
  %m = alloca [2 x [3 x i32]]
  br label %row
row:
  %i = phi i64 [ 0, %entry ], [ %i1, %next ]
  %r = getelementptr [2 x [3 x i32]], ptr %m, i64 0, i64 %i
  br label %cell
cell:
  %j = phi i64 [ 0, %row ], [ %j1, %cell ]
  %c = getelementptr [3 x i32], ptr %r, i64 0, i64 %j
  store i32 0, ptr %c ; out-of-bounds: at offset 24
  %j1 = add i64 %j, 1
  %more = icmp slt i64 %j1, 3
  br i1 %more, label %cell, label %next
next:
  %i1 = add i64 %i, 1
  %again = icmp slt i64 %i1, 3
  br i1 %again, label %row, label %out
out:
  ret void
}

define void @every_row() {
entry:
  %m = alloca [2 x [3 x i32]]
  br label %row
row:
  %i = phi i64 [ 0, %entry ], [ %i1, %next ]
  %r = getelementptr [2 x [3 x i32]], ptr %m, i64 0, i64 %i
  br label %cell
cell:
  %j = phi i64 [ 0, %row ], [ %j1, %cell ]
  %c = getelementptr [3 x i32], ptr %r, i64 0, i64 %j
  store i32 0, ptr %c
  %j1 = add i64 %j, 1
  %more = icmp slt i64 %j1, 3
  br i1 %more, label %cell, label %next
next:
  %i1 = add i64 %i, 1
  %again = icmp slt i64 %i1, 2
  br i1 %again, label %row, label %out
out:
  ret void
}

define void @volatile_of_unknown_size() {
  %slot = alloca [16 x i32]
  store volatile <vscale x 4 x i32> zeroinitializer, ptr %slot
  ret void
}
