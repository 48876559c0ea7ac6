; Bounds and values that are reached through variables, copies, idioms and callees. Each `_2` is a correct twin.
target triple = "x86_64-pc-linux-gnu"

%Vec = type { ptr, i64, i64 }
%Node = type { i32, ptr }
@g = global i32 0
@gp = global ptr null
@table.m = global { i32, [2 x i32] } { i32 1, [2 x i32] [i32 2, i32 3] }
@zero = constant i32 0
@one = constant i32 1
@arr = internal global [4 x i32] zeroinitializer
declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
declare i64 @strlen(ptr)
declare ptr @strcpy(ptr, ptr)
declare void @free(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @want(i32 noundef)
declare void @ref(ptr nonnull noundef)
declare void @fail(ptr)
declare ptr @strncpy(ptr, ptr, i64)

define i32 @quot(i32 %a, i32 %b) {
  %q = sdiv i32 %a, %b
  ret i32 %q
}

define void @fill(ptr %p, i64 %n) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %n, i1 false)
  ret void
}

define void @put_at(ptr %p, i64 %i) {
  %e = getelementptr i32, ptr %p, i64 %i
  store i32 0, ptr %e
  ret void
}

define ptr @sizeof_ptr() {
  %p = call ptr @malloc(i64 ptrtoint (ptr getelementptr (ptr, ptr null, i32 1) to i64))
  %f = getelementptr %Vec, ptr %p, i32 0, i32 2
  store i64 0, ptr %f ; out-of-bounds
  ret ptr %p
}

define ptr @sizeof_ptr_2() {
  %p = call ptr @malloc(i64 ptrtoint (ptr getelementptr (%Vec, ptr null, i32 1) to i64))
  %f = getelementptr %Vec, ptr %p, i32 0, i32 2
  store i64 0, ptr %f
  ret ptr %p
}

define void @off_by_one() {
entry:
  %a = alloca [1000 x i32]
  %i = alloca i32
  store i32 0, ptr %i
  br label %test
test:
  %k = load i32, ptr %i
  %c = icmp sle i32 %k, 1000
  br i1 %c, label %body, label %done
body:
  %k2 = load i32, ptr %i
  %w = sext i32 %k2 to i64
  %e = getelementptr [1000 x i32], ptr %a, i64 0, i64 %w
  store i32 0, ptr %e ; out-of-bounds
  %k3 = load i32, ptr %i
  %n = add nsw i32 %k3, 1
  store i32 %n, ptr %i
  br label %test
done:
  ret void
}

define void @off_by_one_2() {
entry:
  %a = alloca [1000 x i32]
  %i = alloca i32
  store i32 0, ptr %i
  br label %test
test:
  %k = load i32, ptr %i
  %c = icmp slt i32 %k, 1000
  br i1 %c, label %body, label %done
body:
  %k2 = load i32, ptr %i
  %w = sext i32 %k2 to i64
  %e = getelementptr [1000 x i32], ptr %a, i64 0, i64 %w
  store i32 0, ptr %e
  %k3 = load i32, ptr %i
  %n = add nsw i32 %k3, 1
  store i32 %n, ptr %i
  br label %test
done:
  ret void
}

define void @field_overlap(ptr %v) {
  %x = load ptr, ptr %v
  %y = load ptr, ptr %v
  %from = getelementptr i64, ptr %y, i64 1
  call void @llvm.memcpy.p0.p0.i64(ptr %x, ptr %from, i64 24, i1 false) ; overlapping-copy fix
  ret void
}

define void @field_overlap_2(ptr %v) {
  %x = load ptr, ptr %v
  %y = load ptr, ptr %v
  %from = getelementptr i64, ptr %y, i64 1
  call void @llvm.memcpy.p0.p0.i64(ptr %x, ptr %from, i64 8, i1 false)
  ret void
}

define void @const_either(i1 %c) {
  %p = select i1 %c, ptr @zero, ptr @one
  store i32 1, ptr %p ; write-to-constant
  ret void
}

define void @const_either_2(i1 %c) {
  %p = select i1 %c, ptr @g, ptr @table.m
  store i32 1, ptr %p
  ret void
}

define void @null_zeroed(ptr %o) {
  %v = alloca %Vec
  call void @llvm.memset.p0.i64(ptr %v, i8 0, i64 24, i1 false)
  %p = load ptr, ptr %v
  store i8 1, ptr %p ; null-access
  ret void
}

define void @null_zeroed_2(ptr %o) {
  %v = alloca %Vec
  call void @llvm.memset.p0.i64(ptr %v, i8 0, i64 24, i1 false)
  store ptr %o, ptr %v
  %p = load ptr, ptr %v
  store i8 1, ptr %p
  ret void
}

define void @half_built(i32 %x) {
  %s = insertvalue { i32, i32 } undef, i32 %x, 0
  %v = extractvalue { i32, i32 } %s, 1
  call void @want(i32 %v) ; undefined-value
  ret void
}

define void @half_built_2(i32 %x) {
  %s = insertvalue { i32, i32 } undef, i32 %x, 0
  %v = extractvalue { i32, i32 } %s, 0
  call void @want(i32 %v)
  ret void
}

define noundef { i32, i32 } @half_ret(i32 %x) {
  %s = insertvalue { i32, i32 } poison, i32 %x, 0
  ret { i32, i32 } %s ; undefined-value
}

define noundef { i32, i32 } @half_ret_2(i32 %x) {
  %s = insertvalue { i32, i32 } zeroinitializer, i32 %x, 0
  ret { i32, i32 } %s
}

define void @copy_unset() {
  %a = alloca i32
  %b = alloca i32
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 4, i1 false)
  %v = load i32, ptr %b
  call void @want(i32 %v) ; undefined-value fix
  ret void
}

define void @copy_unset_2() {
  %a = alloca i32
  %b = alloca i32
  store i32 0, ptr %a
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 4, i1 false)
  %v = load i32, ptr %b
  call void @want(i32 %v)
  ret void
}

define i32 @div_const(i32 %x) {
  %d = load i32, ptr @zero
  %r = srem i32 %x, %d ; division-by-zero
  ret i32 %r
}

define i32 @div_const_2(i32 %x) {
  %d = load i32, ptr @one
  %r = srem i32 %x, %d
  ret i32 %r
}

define i32 @div_callee(i32 %x) {
  %r = call i32 @quot(i32 %x, i32 0) ; division-by-zero
  ret i32 %r
}

define i32 @div_callee_2(i32 %x) {
  %r = call i32 @quot(i32 0, i32 %x)
  ret i32 %r
}

define void @null_tested(ptr %p) {
  %z = icmp eq ptr %p, null
  br i1 %z, label %go, label %out
go:
  call void @ref(ptr %p) ; null-for-nonnull
  br label %out
out:
  ret void
}

define void @null_tested_2(ptr %p) {
  %z = icmp eq ptr %p, null
  br i1 %z, label %out, label %go
go:
  call void @ref(ptr %p)
  br label %out
out:
  ret void
}

define noundef nonnull ptr @null_phi(i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  br label %b
b:
  %r = phi ptr [ null, %entry ], [ @g, %a ]
  ret ptr %r ; null-for-nonnull: on the path shown
}

define noundef nonnull ptr @null_phi_2(i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  br label %b
b:
  %r = phi ptr [ @gp, %entry ], [ @g, %a ]
  ret ptr %r
}

define void @oob_len() {
  %a = alloca [8 x i8]
  call void @fill(ptr %a, i64 16) ; out-of-bounds
  ret void
}

define void @oob_len_2() {
  %a = alloca [8 x i8]
  call void @fill(ptr %a, i64 8)
  ret void
}

define void @oob_index() {
  call void @put_at(ptr @arr, i64 4) ; out-of-bounds
  ret void
}

define void @oob_index_2() {
  call void @put_at(ptr @arr, i64 3)
  ret void
}

define void @oob_strncpy(ptr %s) {
  %a = alloca [8 x i8]
  %r = call ptr @strncpy(ptr %a, ptr %s, i64 16) ; out-of-bounds
  ret void
}

define void @oob_strncpy_2(ptr %s) {
  %a = alloca [8 x i8]
  %r = call ptr @strncpy(ptr %a, ptr %s, i64 8)
  ret void
}

define void @oob_end(i64 %n, ptr %out) {
  %p = call ptr @malloc(i64 %n)
  store ptr %p, ptr %out
  %m = sub i64 %n, 1
  %e = getelementptr i8, ptr %p, i64 %n
  store i8 0, ptr %e ; out-of-bounds
  ret void
}

define void @oob_end_2(i64 %n, ptr %out) {
  %p = call ptr @malloc(i64 %n)
  store ptr %p, ptr %out
  %m = sub i64 %n, 1
  %e = getelementptr i8, ptr %p, i64 %m
  store i8 0, ptr %e
  ret void
}

define void @oob_under(i64 %n, ptr %out) {
  %p = call ptr @malloc(i64 %n)
  store ptr %p, ptr %out
  %e = getelementptr i8, ptr %p, i64 -8
  store i64 0, ptr %e ; out-of-bounds
  ret void
}

define void @oob_under_2(i64 %n, ptr %out) {
  %p = call ptr @malloc(i64 %n)
  store ptr %p, ptr %out
  %e = getelementptr i8, ptr %p, i64 0
  store i64 0, ptr %e
  ret void
}

define void @oob_long() {
entry:
  %a = alloca [4096 x i8]
  br label %l
l:
  %i = phi i64 [ 0, %entry ], [ %j, %l ]
  %e = getelementptr i8, ptr %a, i64 %i
  store i32 0, ptr %e, align 1 ; out-of-bounds
  %j = add i64 %i, 4
  %c = icmp ugt i64 %j, 4096
  br i1 %c, label %o, label %l
o:
  ret void
}

define void @oob_long_2() {
entry:
  %a = alloca [4096 x i8]
  br label %l
l:
  %i = phi i64 [ 0, %entry ], [ %j, %l ]
  %e = getelementptr i8, ptr %a, i64 %i
  store i32 0, ptr %e, align 1
  %j = add i64 %i, 4
  %c = icmp uge i64 %j, 4096
  br i1 %c, label %o, label %l
o:
  ret void
}

define void @sizeof_inst(ptr %out) {
  %e = getelementptr ptr, ptr null, i32 1
  %n = ptrtoint ptr %e to i64
  %m = mul i64 %n, 2
  %p = call ptr @malloc(i64 %m)
  store ptr %p, ptr %out
  store %Vec zeroinitializer, ptr %p ; out-of-bounds
  ret void
}

define void @sizeof_inst_2(ptr %out) {
  %e = getelementptr %Vec, ptr null, i32 1
  %n = ptrtoint ptr %e to i64
  %m = mul i64 %n, 2
  %p = call ptr @malloc(i64 %m)
  store ptr %p, ptr %out
  store %Vec zeroinitializer, ptr %p
  ret void
}

define void @null_later(ptr %o) {
  %s = alloca ptr
  store ptr null, ptr %s
  br label %use
use:
  %p = load ptr, ptr %s
  store i32 0, ptr %p ; null-access
  store ptr %o, ptr %s
  ret void
}

define void @null_later_2(ptr %o) {
  %s = alloca ptr
  store ptr %o, ptr %s
  br label %use
use:
  %p = load ptr, ptr %s
  store i32 0, ptr %p
  store ptr %o, ptr %s
  ret void
}

define void @null_calloc(ptr %out, ptr %o) {
  %n = call ptr @calloc(i64 1, i64 16)
  %f = getelementptr %Node, ptr %n, i32 0, i32 1
  %p = load ptr, ptr %f
  store i32 0, ptr %p ; null-access
  store ptr %n, ptr %out
  ret void
}

define void @null_calloc_2(ptr %out, ptr %o) {
  %n = call ptr @calloc(i64 1, i64 16)
  %f = getelementptr %Node, ptr %n, i32 0, i32 1
  store ptr %o, ptr %f
  %p = load ptr, ptr %f
  store i32 0, ptr %p
  store ptr %n, ptr %out
  ret void
}

define void @null_flag(i1 %c, ptr %o) {
entry:
  br i1 %c, label %b, label %a
a:
  br label %b
b:
  %p = phi ptr [ null, %a ], [ %o, %entry ]
  store i32 0, ptr %p ; null-access: on the path shown
  ret void
}

define void @null_flag_2(i1 %c, ptr %o) {
entry:
  br i1 %c, label %b, label %a
a:
  call void @fail(ptr %o)
  br label %b
b:
  %p = phi ptr [ null, %a ], [ %o, %entry ]
  store i32 0, ptr %p
  ret void
}

define i32 @div_self(i32 %x, i32 %y) {
  %d = sub i32 %y, %y
  %q = sdiv i32 %x, %d ; division-by-zero
  ret i32 %q
}

define i32 @div_self_2(i32 %x, i32 %y) {
  %d = sub i32 %y, %x
  %q = sdiv i32 %x, %d
  ret i32 %q
}

define void @undef_free() {
  %a = alloca ptr
  %p = load ptr, ptr %a
  call void @free(ptr %p) ; undefined-value fix
  ret void
}

define void @undef_free_2() {
  %a = alloca ptr
  store ptr null, ptr %a
  %p = load ptr, ptr %a
  call void @free(ptr %p)
  ret void
}

define void @undef_and(i1 %x) {
  %a = alloca i32
  %v = load i32, ptr %a
  %w = sitofp i32 %v to double
  %c = fcmp olt double %w, 1.0
  br i1 %c, label %y, label %n ; undefined-value fix
y:
  ret void
n:
  ret void
}

define void @undef_and_2(i1 %x) {
  %a = alloca i32
  store i32 0, ptr %a
  %v = load i32, ptr %a
  %w = sitofp i32 %v to double
  %c = fcmp olt double %w, 1.0
  br i1 %c, label %y, label %n
y:
  ret void
n:
  ret void
}

define void @undef_rescope() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  store i32 1, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  %v = load i32, ptr %a
  call void @want(i32 %v) ; undefined-value
  call void @llvm.lifetime.end.p0(ptr %a)
  ret void
}

define void @undef_rescope_2() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  store i32 1, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  store i32 1, ptr %a
  %v = load i32, ptr %a
  call void @want(i32 %v)
  call void @llvm.lifetime.end.p0(ptr %a)
  ret void
}

define ptr @dup_short(ptr %s) {
  %n = call i64 @strlen(ptr %s)
  %m = add i64 %n, 1
  %p = call ptr @malloc(i64 %n)
  %r = call ptr @strcpy(ptr %p, ptr %s) ; out-of-bounds
  ret ptr %p
}

define ptr @dup_short_2(ptr %s) {
  %n = call i64 @strlen(ptr %s)
  %m = add i64 %n, 1
  %p = call ptr @malloc(i64 %m)
  %r = call ptr @strcpy(ptr %p, ptr %s)
  ret ptr %p
}
