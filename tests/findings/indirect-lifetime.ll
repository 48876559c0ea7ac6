; Frees, leaks and allocas that are reached through aggregates, fields and merges. Each `_2` is a correct twin.
target triple = "x86_64-pc-linux-gnu"

%Vec = type { ptr, i64, i64 }
%Node = type { i32, ptr }
@lit = private constant [3 x i8] c"hi\00"
declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
declare ptr @strdup(ptr)
declare void @free(ptr)
declare void @abort() noreturn nounwind
declare nonnull ptr @_Znwm(i64)
declare nonnull ptr @_Znam(i64)
declare void @_ZdlPv(ptr) nounwind
declare void @_ZdaPv(ptr) nounwind
declare void @sink(ptr)
declare void @peek(ptr captures(none)) nofree
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @deref16(ptr dereferenceable(16))

define void @vec_drop(ptr %v) {
  %d = load ptr, ptr %v
  call void @free(ptr %d)
  ret void
}

define ptr @xmalloc(i64 %n) {
  %p = call ptr @malloc(i64 %n)
  %z = icmp eq ptr %p, null
  br i1 %z, label %die, label %ok
die:
  call void @abort()
  unreachable
ok:
  ret ptr %p
}

define { ptr, i64 } @make_slice() {
  %p = call ptr @malloc(i64 8)
  %s = insertvalue { ptr, i64 } undef, ptr %p, 0
  %t = insertvalue { ptr, i64 } %s, i64 8, 1
  ret { ptr, i64 } %t
}

define void @drop_slice({ ptr, i64 } %s) {
  %p = extractvalue { ptr, i64 } %s, 0
  call void @free(ptr %p)
  ret void
}

define void @aggregate() {
  %p = call ptr @malloc(i64 8)
  %s0 = insertvalue { ptr, i64 } undef, ptr %p, 0
  %s = insertvalue { ptr, i64 } %s0, i64 8, 1
  call void @free(ptr %p)
  %q = extractvalue { ptr, i64 } %s, 0
  store i8 0, ptr %q ; use-after-free
  ret void
}

define void @aggregate_2() {
  %p = call ptr @malloc(i64 8)
  %s0 = insertvalue { ptr, i64 } undef, ptr %p, 0
  %s = insertvalue { ptr, i64 } %s0, i64 8, 1
  %q = extractvalue { ptr, i64 } %s, 0
  store i8 0, ptr %q
  call void @free(ptr %p)
  ret void
}

define void @aggregate_slot() {
  %slot = alloca { ptr, i64 }
  %p = call ptr @malloc(i64 8)
  %s0 = insertvalue { ptr, i64 } undef, ptr %p, 0
  %s = insertvalue { ptr, i64 } %s0, i64 8, 1
  store { ptr, i64 } %s, ptr %slot
  call void @free(ptr %p)
  %t = load { ptr, i64 }, ptr %slot
  %q = extractvalue { ptr, i64 } %t, 0
  call void @free(ptr %q) ; double-free fix
  ret void
}

define void @aggregate_slot_2() {
  %slot = alloca { ptr, i64 }
  %p = call ptr @malloc(i64 8)
  %s0 = insertvalue { ptr, i64 } undef, ptr %p, 0
  %s = insertvalue { ptr, i64 } %s0, i64 8, 1
  store { ptr, i64 } %s, ptr %slot
  %t = load { ptr, i64 }, ptr %slot
  %q = extractvalue { ptr, i64 } %t, 0
  call void @free(ptr %q)
  ret void
}

define void @leak_field() {
  %n = call ptr @_Znwm(i64 16)
  %t = call ptr @_Znam(i64 32) ; leak fix
  %f = getelementptr %Node, ptr %n, i32 0, i32 1
  store ptr %t, ptr %f
  call void @_ZdlPv(ptr %n)
  ret void
}

define void @leak_field_2() {
  %n = call ptr @_Znwm(i64 16)
  %t = call ptr @_Znam(i64 32)
  %f = getelementptr %Node, ptr %n, i32 0, i32 1
  store ptr %t, ptr %f
  %u = load ptr, ptr %f
  call void @_ZdaPv(ptr %u)
  call void @_ZdlPv(ptr %n)
  ret void
}

define ptr @leak_retval(i32 %k) {
  %ret = alloca ptr
  %p = call ptr @xmalloc(i64 8) ; leak-on-path fix
  switch i32 %k, label %other [ i32 0, label %give
    i32 1, label %give ]
give:
  store ptr %p, ptr %ret
  br label %out
other:
  store ptr null, ptr %ret
  br label %out
out:
  %r = load ptr, ptr %ret
  ret ptr %r
}

define ptr @leak_retval_2(i32 %k) {
  %ret = alloca ptr
  %p = call ptr @xmalloc(i64 8)
  switch i32 %k, label %other [ i32 0, label %give
    i32 1, label %give ]
give:
  store ptr %p, ptr %ret
  br label %out
other:
  call void @free(ptr %p)
  store ptr null, ptr %ret
  br label %out
out:
  %r = load ptr, ptr %ret
  ret ptr %r
}

define void @literal_free() {
  %v = alloca %Vec
  store ptr @lit, ptr %v
  call void @vec_drop(ptr %v) ; free-of-global: on the path shown
  ret void
}

define void @literal_free_2() {
  %v = alloca %Vec
  %d = call ptr @strdup(ptr @lit)
  store ptr %d, ptr %v
  call void @vec_drop(ptr %v)
  ret void
}

define void @sbo(i1 %small) {
entry:
  %buf = alloca [16 x i8]
  br i1 %small, label %use, label %big
big:
  %h = call ptr @malloc(i64 99)
  br label %use
use:
  %p = phi ptr [ %buf, %entry ], [ %h, %big ]
  call void @peek(ptr %p)
  br i1 %small, label %rel, label %out
rel:
  call void @free(ptr %p) ; free-of-stack: on the path shown
  br label %out
out:
  call void @sink(ptr %p)
  ret void
}

define void @sbo_2(i1 %small) {
entry:
  %buf = alloca [16 x i8]
  br i1 %small, label %use, label %big
big:
  %h = call ptr @malloc(i64 99)
  br label %use
use:
  %p = phi ptr [ %buf, %entry ], [ %h, %big ]
  call void @peek(ptr %p)
  br i1 %small, label %out, label %rel
rel:
  call void @free(ptr %p)
  br label %out
out:
  ret void
}

define void @sret_copy(ptr sret(%Vec) %out, ptr %o) {
  %l = alloca [8 x i8]
  %t = alloca %Vec
  store ptr %l, ptr %t
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %t, i64 24, i1 false)
  ret void ; dangling-alloca
}

define void @sret_copy_2(ptr sret(%Vec) %out, ptr %o) {
  %l = alloca [8 x i8]
  %t = alloca %Vec
  store ptr %o, ptr %t
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %t, i64 24, i1 false)
  ret void
}

define void @slice_leak() {
  %s = call { ptr, i64 } @make_slice() ; leak
  ret void
}

define void @slice_leak_2() {
  %s = call { ptr, i64 } @make_slice()
  call void @drop_slice({ ptr, i64 } %s)
  ret void
}

define void @slice_twice() {
  %s = call { ptr, i64 } @make_slice()
  %p = extractvalue { ptr, i64 } %s, 0
  %q = extractvalue { ptr, i64 } %s, 0
  call void @free(ptr %p)
  call void @free(ptr %q) ; double-free fix
  ret void
}

define void @slice_twice_2() {
  %s = call { ptr, i64 } @make_slice()
  %p = extractvalue { ptr, i64 } %s, 0
  %q = extractvalue { ptr, i64 } %s, 0
  call void @free(ptr %q)
  ret void
}

define void @slice_param({ ptr, ptr } %s) {
  %p = extractvalue { ptr, ptr } %s, 0
  call void @free(ptr %p)
  %q = extractvalue { ptr, ptr } %s, 0
  store i8 0, ptr %q ; use-after-free
  ret void
}

define void @slice_param_2({ ptr, ptr } %s) {
  %p = extractvalue { ptr, ptr } %s, 0
  call void @free(ptr %p)
  %q = extractvalue { ptr, ptr } %s, 1
  store i8 0, ptr %q
  ret void
}

define void @reuse_slot() {
  %s = alloca ptr
  %a = call ptr @malloc(i64 8)
  store ptr %a, ptr %s
  br label %one
one:
  %x = load ptr, ptr %s
  call void @free(ptr %x)
  %b = call ptr @_Znwm(i64 8)
  store ptr %b, ptr %s
  br label %two
two:
  %y = load ptr, ptr %s
  call void @free(ptr %y) ; wrong-deallocator: on the path shown
  ret void
}

define void @reuse_slot_2() {
  %s = alloca ptr
  %a = call ptr @malloc(i64 8)
  store ptr %a, ptr %s
  br label %one
one:
  %x = load ptr, ptr %s
  call void @free(ptr %x)
  %b = call ptr @_Znwm(i64 8)
  store ptr %b, ptr %s
  br label %two
two:
  %y = load ptr, ptr %s
  call void @_ZdlPv(ptr %y)
  ret void
}

define void @uaf_decl() {
  %p = call ptr @calloc(i64 1, i64 16)
  call void @free(ptr %p)
  call void @deref16(ptr %p) ; use-after-free
  ret void
}

define void @uaf_decl_2() {
  %p = call ptr @calloc(i64 1, i64 16)
  call void @deref16(ptr %p)
  call void @free(ptr %p)
  ret void
}

define void @agg_out(ptr %out, ptr %o) {
  %l = alloca [8 x i8]
  %s = insertvalue { ptr, i64 } undef, ptr %l, 0
  %t = insertvalue { ptr, i64 } %s, i64 8, 1
  store { ptr, i64 } %t, ptr %out
  ret void ; dangling-alloca
}

define void @agg_out_2(ptr %out, ptr %o) {
  %l = alloca [8 x i8]
  %s = insertvalue { ptr, i64 } undef, ptr %o, 0
  %t = insertvalue { ptr, i64 } %s, i64 8, 1
  store { ptr, i64 } %t, ptr %out
  ret void
}
