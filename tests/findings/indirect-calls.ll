; Promises that only a call makes, and callees behind another name. Each `_2` is a correct twin.
target triple = "x86_64-pc-linux-gnu"

@gp = global ptr null
@_ZTIi = external constant ptr
@f.d = private constant [3 x i8] c"%d\00"
@f.s = private constant [3 x i8] c"%s\00"
@twice.alias = alias i32 (i32), ptr @twice
declare ptr @malloc(i64)
declare void @abort() noreturn nounwind
declare ptr @__cxa_allocate_exception(i64) nounwind
declare void @__cxa_throw(ptr, ptr, ptr) noreturn
declare i32 @dprintf(i32, ptr, ...)

define i32 @twice(i32 %x) {
  %r = add i32 %x, %x
  ret i32 %r
}

define void @set(ptr %p) {
  store i32 1, ptr %p
  ret void
}

define i32 @get(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}

define void @keep(ptr %p) {
  store ptr %p, ptr @gp
  ret void
}

define void @throws() {
  %e = call ptr @__cxa_allocate_exception(i64 4)
  call void @__cxa_throw(ptr %e, ptr @_ZTIi, ptr null)
  unreachable
}

define void @dies() {
  call void @abort()
  unreachable
}

define void @ro_site(ptr %p) {
  call void @set(ptr readonly %p) ; readonly-contradicted fix
  ret void
}

define void @ro_site_2(ptr %p) {
  %v = call i32 @get(ptr readonly %p)
  ret void
}

define void @mem_site(ptr %p) {
  call void @set(ptr %p) memory(none) ; memory-contradicted fix
  ret void
}

define void @mem_site_2(ptr %p) {
  call void @set(ptr %p) memory(argmem: write)
  ret void
}

define void @nr_site(ptr %p) {
  call void @set(ptr %p) noreturn ; noreturn-contradicted fix
  ret void
}

define void @nr_site_2(ptr %p) {
  call void @dies() noreturn
  ret void
}

define void @rec_slot(i1 %c) norecurse {
  %s = alloca ptr
  store ptr @rec_slot, ptr %s
  br i1 %c, label %go, label %o
go:
  %f = load ptr, ptr %s
  call void %f(i1 false) ; norecurse-contradicted fix
  br label %o
o:
  ret void
}

define void @rec_slot_2(i1 %c) norecurse {
  %s = alloca ptr
  store ptr @twice, ptr %s
  br i1 %c, label %go, label %o
go:
  %f = load ptr, ptr %s
  %r = call i32 %f(i32 0)
  br label %o
o:
  ret void
}

define void @ty_alias() {
  %r = call i32 @twice.alias(double 1.0) ; call-mismatch
  ret void
}

define void @ty_alias_2() {
  %r = call i32 @twice.alias(i32 1)
  ret void
}

define void @pf_fd(i32 %x) {
  %r = call i32 (i32, ptr, ...) @dprintf(i32 2, ptr @f.s, i32 %x) ; format-mismatch
  ret void
}

define void @pf_fd_2(i32 %x) {
  %r = call i32 (i32, ptr, ...) @dprintf(i32 2, ptr @f.d, i32 %x)
  ret void
}

define void @site_cap(ptr %p) {
  call void @keep(ptr captures(none) %p) ; captures-contradicted fix
  ret void
}

define void @site_cap_2(ptr %p) {
  call void @keep(ptr %p)
  ret void
}

define void @site_nounwind() {
  call void @throws() nounwind ; nounwind-contradicted fix
  ret void
}

define void @site_nounwind_2() {
  call void @throws()
  ret void
}

define ptr @mem_alloc() memory(none) {
  %p = call ptr @malloc(i64 4) ; memory-contradicted fix
  ret ptr %p
}

define ptr @mem_alloc_2() {
  %p = call ptr @malloc(i64 4)
  ret ptr %p
}
