; A variadic pointer passes through two thunks, and is read from the list without `va_arg`.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @llvm.va_start.p0(ptr)

@kept = global ptr null

define void @clear(i32 %n, ...) noinline {
  %ap = alloca { i32, i32, ptr, ptr }, align 16
  call void @llvm.va_start.p0(ptr %ap)
  %field = getelementptr i8, ptr %ap, i64 16
  %area = load ptr, ptr %field
  %second = getelementptr i8, ptr %area, i64 8
  %p = load ptr, ptr %second
  store i32 %n, ptr %p
  ret void
}

define void @inner(i32 %n, ...) noinline optnone {
  musttail call void (i32, ...) @clear(i32 %n, ...)
  ret void
}

define void @outer(i32 %n, ...) noinline optnone {
  musttail call void (i32, ...) @inner(i32 %n, ...)
  ret void
}

define void @pass(ptr %p) noinline {
  call void (i32, ...) @outer(i32 0, ptr %p)
  ret void
}

define i32 @main() {
  %x = alloca i32
  store i32 1, ptr %x
  call void @pass(ptr %x)
  %v = load i32, ptr %x
  ret i32 %v
}
