; What generated programs build on. Each takes only the entities that it uses.
@format = private constant [4 x i8] c"%d\0A\00"
@format.string = private constant [9 x i8] c"%.4s %d\0A\00"
@format.count = private constant [6 x i8] c"%d%n\0A\00"
@format.pointer = private constant [3 x i8] c"%p\00"
@sentence = private constant [32 x i8] c"31 characters and then a zero..\00"
@first = internal global [8 x i32] [i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8], align 16
@second = global [8 x i32] zeroinitializer, align 4
@stash = internal global ptr @second
@kept = internal global ptr null
@seen = global ptr null
@absent.variable = extern_weak global i64
@_ZTIPv = external constant ptr
declare extern_weak i32 @absent.function(i32) speculatable nounwind willreturn nosync memory(none)
declare ptr @mmap(ptr, i64, i32, i32, i32, i64)
declare i32 @mprotect(ptr, i64, i32)
declare i32 @printf(ptr, ...)
declare i32 @snprintf(ptr, i64, ptr, ...)
declare void @exit(i32)
declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
declare ptr @realloc(ptr, i64)
declare ptr @aligned_alloc(i64, i64)
declare ptr @strdup(ptr)
declare void @free(ptr)
declare ptr @_Znwm(i64)
declare void @_ZdlPv(ptr)
declare ptr @memcpy(ptr, ptr, i64)
declare ptr @strchr(ptr, i32)
declare i64 @strlen(ptr)
declare i64 @strtol(ptr, ptr, i32)
declare i64 @strtoul(ptr, ptr, i32)
declare void @qsort(ptr, i64, i64, ptr)
declare i32 @_setjmp(ptr) returns_twice
declare void @longjmp(ptr, i32)
declare i32 @__gxx_personality_v0(...)
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()
declare void @llvm.assume(i1)
declare ptr @llvm.invariant.start.p0(i64, ptr)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare ptr @llvm.ptrmask.p0.i64(ptr, i64)
declare void @llvm.va_start.p0(ptr)
declare void @llvm.va_end.p0(ptr)

define void @print(i32 %n) noinline {
  %r = call i32 (ptr, ...) @printf(ptr @format, i32 %n)
  ret void
}

define internal i32 @peek(ptr %p) noinline {
  %v = load i32, ptr %p, align 1
  ret i32 %v
}

define internal i32 @poke(i32 %n) noinline {
  %p = load ptr, ptr @stash
  %v = load i32, ptr %p, align 1
  store i32 %n, ptr %p, align 1
  ret i32 %v
}

define weak void @touch(ptr captures(none) nofree %p, i32 %n) nounwind willreturn {
  store i32 %n, ptr %p, align 1
  ret void
}

define weak void @ignore(ptr %p) nounwind willreturn {
  ret void
}

define weak ptr @mapping_end() {
  %pages = call ptr @mmap(ptr null, i64 8192, i32 3, i32 34, i32 -1, i64 0)
  %end = getelementptr i8, ptr %pages, i64 4096
  %r = call i32 @mprotect(ptr %end, i64 4096, i32 0)
  ret ptr %end
}

define internal ptr @pick(ptr %p, ptr %q, i1 %c) noinline {
  %r = select i1 %c, ptr %p, ptr %q
  ret ptr %r
}

define weak ptr @page_get(i64 %n) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="pages" {
  %p = call ptr @aligned_alloc(i64 256, i64 256)
  ret ptr %p
}

define weak void @page_put(ptr allocptr %p) allockind("free") "alloc-family"="pages" {
  call void @free(ptr %p)
  ret void
}

define internal void @exit_if_zero(i32 %n) noinline {
  %zero = icmp eq i32 %n, 0
  br i1 %zero, label %stop, label %go
stop:
  call void @exit(i32 3)
  unreachable
go:
  ret void
}

define void @throw_if(i1 %c, ptr %p) noinline {
  br i1 %c, label %throw, label %go
throw:
  %exception = call ptr @__cxa_allocate_exception(i64 8)
  store ptr %p, ptr %exception
  call void @__cxa_throw(ptr %exception, ptr @_ZTIPv, ptr null)
  unreachable
go:
  ret void
}
